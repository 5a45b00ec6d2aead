//! No write shows in another value, and keeping it so costs no copy of a table.

use star_machine::{Array, Device, Field, Options, Slice, Table, Word};

use crate::support::data::{self, Random};
use crate::support::devices::another;
use crate::support::expect;

on_every_device!(
    no_write_shows_in_a_clone_or_a_view,
    a_write_to_a_view_leaves_its_table,
    a_value_may_be_its_own_operand,
    values_outlive_their_sources,
    warshall_copies_no_table,
    floyd_copies_no_table,
);

fn no_write_shows_in_a_clone_or_a_view(device: &Device) {
    let ones = |x: &Table| !Slice::zeros(x.device(), 4);
    let writes: [&dyn Fn(&mut Table); 13] = [
        &|x| x.set_row(1, 7),
        &|x| x.set_column(1, &ones(x)),
        &|x| x.set_columns(0, &x.columns(1..)),
        &|x| x.set_band(1, &x.band(0, 1)),
        &|x| x.set_row_band(0, &x.row_band(1, 2)),
        &|x| x.set_section(1, &x.section(2..)),
        &|x| x.merge(7, ..),
        &|x| x.clear(..),
        &|x| x.or_assign(2, ..),
        &|x| x.and_assign(1, ..),
        &|x| x.xor_assign(2, ..),
        &|x| x.wrapping_add_assign(2, ..),
        &|x| x.wrapping_sub_assign(2, ..),
    ];
    for (i, write) in writes.iter().enumerate() {
        // With a clone the table is copied, and without one its views are.
        for with_clone in [false, true] {
            describe!("write {i}, with a clone: {with_clone}");
            let mut table = data::periodic_table(device, 4, 3, &[0, 1, 6, 3]).duplicate();
            let (column, row) = (table.column(1), table.row(1));
            let clone = with_clone.then(|| table.clone());
            write(&mut table);
            assert_ne!(table.column(1).to_bools().unwrap(), [false, false, true, true]);
            expect::slice(&column, &[false, false, true, true]);
            assert_eq!(row.to_number().unwrap(), 1);
            clone.iter().for_each(|clone| expect::field(clone, 3, &[0, 1, 6, 3]));
        }
    }
}

fn a_write_to_a_view_leaves_its_table(device: &Device) {
    let field = Field::from_values(device, &[5_u8, 2]).unwrap();
    let (mut column, mut band) = (field.column(0), field.columns(1..));
    let (mut same_bits, mut word) = (field.clone().into_table(), Word::from(column.clone()));
    assert_eq!(column.step().get().unwrap(), Some(0));
    band.set_row(0, 1);
    same_bits.clear(..);
    word.set_bit(1, true);
    assert_eq!(field.to_vec().unwrap(), [5, 2]);
    expect::slice(&column, &[false, false]);
    expect::field(&band, 2, &[1, 1]);
    expect::word(&word, &[true, true]);
}

fn a_value_may_be_its_own_operand(device: &Device) {
    let mut field = Field::<usize>::row_numbers(device, 1024);
    // The mask is the column that the first step of the sum changes.
    field.wrapping_add_assign(1, field.column(0));
    field.wrapping_add_assign(field.clone(), ..);
    field.xor_assign(field.shr(1), ..);
    let expected = (0..1024).map(|i| (i + i % 2) * 2 % 1024).map(|x| x ^ x >> 1);
    expect::same(&field.to_vec().unwrap(), &expected.collect::<Vec<usize>>());
}

fn values_outlive_their_sources(shared: &Device) {
    let device = another(shared, Options::default());
    let array = Array::from_values(&device, &[1_u8, 2, 3]).unwrap();
    let column = Field::from_array(&array).column(1);
    // This would take the field's memory, had it been freed.
    drop((Field::<u8>::zeros(&device, 3, 2), array, device));
    expect::slice(&column, &[false, true, true]);
}

/// The memory that values took during `work`.
pub fn allocated(device: &Device, work: impl FnOnce()) -> usize {
    let before = device.stats().bytes_allocated;
    work();
    (device.stats().bytes_allocated - before) as usize
}

const NO_PATH: u8 = u8::MAX;

/// Random arcs, and the lengths of the shortest paths that they make, by Floyd on the host.
fn graph(n: usize, arcs: usize) -> [Vec<Vec<u8>>; 2] {
    let (mut weights, random) = (vec![vec![NO_PATH; n]; n], &mut Random::new(n));
    for _ in 0..arcs {
        weights[random.below(n)][random.below(n)] = random.below(4) as u8;
    }
    let mut distances = weights.clone();
    for k in 0..n {
        let onward = distances[k].clone();
        for from in distances.iter_mut().filter(|from| from[k] != NO_PATH) {
            for j in 0..n {
                from[j] = from[j].min(from[k].saturating_add(onward[j]));
            }
        }
    }
    [weights, distances]
}

fn warshall_copies_no_table(shared: &Device) {
    const N: usize = 130;
    let device = &another(shared, Options::default());
    let [arcs, paths] = graph(N, 200).map(|table| {
        table.iter().map(|row| row.iter().map(|&x| x != NO_PATH).collect()).collect::<Vec<_>>()
    });
    let mut reach = data::table(device, N, &arcs);
    let table_bytes = device.stats().bytes_in_use;
    for k in 0..N {
        let bytes = allocated(device, || reach.or_assign(reach.row(k), reach.column(k)));
        assert!(bytes < table_bytes / 10, "step {k} took {bytes} bytes, of {table_bytes}");
    }
    expect::table(&reach, N, &paths);
}

fn floyd_copies_no_table(shared: &Device) {
    const N: usize = 40;
    const H: usize = 8;
    let device = &another(shared, Options::default());
    let [weights, expected] = graph(N, 90);
    // Band `i` holds the distances from `i`.
    let mut distances = Table::zeros(device, N, N * H);
    for (i, from) in weights.iter().enumerate() {
        distances.set_band(i, &Field::from_values(device, from).unwrap().widen(H).into_table());
    }
    let table_bytes = device.stats().bytes_in_use;
    for k in 0..N {
        let from_k = distances.band(k, H);
        for i in 0..N {
            let bytes = allocated(device, || {
                let mut from_i = distances.band(i, H);
                let through_k = from_k.saturating_add(from_i.row(k));
                from_i.merge(&through_k, through_k.lt(&from_i));
                distances.set_band(i, &from_i);
            });
            assert!(bytes < table_bytes / 4, "step {k}, {i} took {bytes} bytes, of {table_bytes}");
        }
    }
    for (i, from) in expected.iter().enumerate() {
        assert_eq!(Field::<u8>::from_table(distances.band(i, H)).to_vec().unwrap(), *from);
    }
}
