//! Four range conditions and a count. Every library brings the count to the host.

use std::array;

use rayon::prelude::*;
use star_machine::prelude::*;

use super::peers;
use crate::heat::Heat;
use crate::random::{self, Stream};
use crate::trial::Trial;
use crate::{Bench, OURS, Outcomes, Result, UNCAPTURED};

pub(super) const COLUMNS: usize = 4;
const VALUES: [Stream; COLUMNS] = [Stream(1), Stream(2), Stream(3), Stream(4)];
const BOUNDS: Stream = Stream(5);
const HALF: u32 = 1 << 31;
/// The peers' arrays hold a multiple of this many rows.
const PADDING: usize = 64;

/// The least and the greatest value that pass, for each column.
pub(super) type Bounds = [[u32; 2]; COLUMNS];
pub(super) type Arrays = [Array<u32>; COLUMNS];
type Fields = [Field<u32>; COLUMNS];
type DeviceBounds = [[Scalar<u32>; 2]; COLUMNS];

fn count(fields: &Fields, bounds: &DeviceBounds) -> Scalar<usize> {
    let within = |i: usize| fields[i].between(&bounds[i][0], &bounds[i][1], ..);
    (within(0) & within(1) & within(2) & within(3)).count()
}

pub(super) fn line_up(bench: &Bench, rows: usize, heat: Heat<'_>) -> Result<Outcomes> {
    // An array and a field for each column, and room for one in the making.
    let column_bytes = 4 * rows as u128;
    bench.admit((2 * COLUMNS as u128 + 1) * column_bytes, column_bytes)?;
    let device = &bench.device;
    let (arrays, fields) = &columns(device, rows)?;
    let on_device = |bounds: &Bounds| bounds.map(|ends| ends.map(|end| Scalar::new(device, end)));
    let prepare = |call| Ok(bounds(call));
    let check = |bounds: &Bounds, &count: &usize| Ok(count == expected(rows, bounds));

    let (trial, program) = Trial::capturing(device, || {
        Program::capture(device, (fields, &on_device(&bounds(0))), |(fields, bounds)| {
            count(fields, bounds)
        })
    })?;
    let captured = |bounds: &mut Bounds| Ok(program.run((fields, &on_device(bounds)))?.get()?);
    let uncaptured = |bounds: &mut Bounds| Ok(count(fields, &on_device(bounds)).get()?);
    let by_peer = |variant| {
        let library = bench.peers()?;
        let count =
            move |bounds: &mut Bounds| peers::count_in_ranges(library, variant, arrays, bounds);
        Trial::new(device).calling(library).of(prepare, count, check)
    };
    Ok(heat
        .enter(OURS, || trial.of(prepare, captured, check))
        .enter(UNCAPTURED, || Trial::new(device).of(prepare, uncaptured, check))
        .enter_each(peers::range_counters(bench).iter().copied(), by_peer)
        .finish())
}

/// The columns as the peers read them, padded with zeros, and as we do.
fn columns(device: &Device, rows: usize) -> Result<(Arrays, Fields)> {
    let mut values = vec![0; rows.next_multiple_of(PADDING)];
    let mut arrays = array::from_fn(|_| Array::zeros(device, 0));
    let mut fields = array::from_fn(|_| Field::zeros(device, 0, 32));
    for (i, stream) in VALUES.into_iter().enumerate() {
        random::fill(&mut values[..rows], |row| stream.at(row) as u32);
        arrays[i] = Array::from_values(device, &values)?;
        fields[i] = if rows == values.len() {
            Field::from_array_with_width(&arrays[i], 32)
        } else {
            Field::from_array_with_width(&Array::from_values(device, &values[..rows])?, 32)
        };
        fields[i].check()?;
    }
    Ok((arrays, fields))
}

/// Each range starts at random and holds half of all values, but never the zero of the padding.
fn bounds(call: usize) -> Bounds {
    array::from_fn(|column| {
        let low = 1 + BOUNDS.below(HALF as usize, call * COLUMNS + column) as u32;
        [low, low + (HALF - 1)]
    })
}

fn expected(rows: usize, bounds: &Bounds) -> usize {
    let passes = |row: usize| {
        let within = |(stream, &[low, high]): (&Stream, &[u32; 2])| {
            (low..=high).contains(&(stream.at(row as u64) as u32))
        };
        // Counted, since the branches of `all` would go either way at random.
        VALUES.iter().zip(bounds).filter(|&condition| within(condition)).count() == COLUMNS
    };
    (0..rows).into_par_iter().filter(|&row| passes(row)).count()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_bounds_change_and_pass_a_sixteenth_of_the_rows() {
        assert_ne!(bounds(0), bounds(1));
        assert!((0..5).all(|call| (900..1100).contains(&expected(16_000, &bounds(call)))));
    }
}
