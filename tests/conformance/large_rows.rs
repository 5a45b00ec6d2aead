//! Millions of rows: many threads, many blocks of a GPU, and stores that pass the cache.

use star_machine::{Array, Device, Field, Slice, Word};

use crate::model::moves::Move;
use crate::movement::moved;
use crate::support::case::{self, Case, FORMS, Form, Plan};
use crate::support::data::{self, Density, PERIOD, Random, Spread};
use crate::support::expect;
use crate::support::kind::Kind;
use crate::{arithmetic, conversion, order, search, updates};

on_every_device!(searches, arithmetic_and_updates, conversions, streamed_results, ranks);
on_every_device!(beyond_one_grid, needles, movement, gathering, transposition);

const MILLIONS: usize = 2_500_001;
/// More than the threads of a GPU cover at once, and with four columns more than 16 MiB.
const GRIDS: usize = 40_000_003;

fn run<T: Kind>(device: &Device, len: usize, width: usize, form: Form, checks: &[fn(&Case<T>)]) {
    let (spread, density) = match form {
        Form::Host => (Spread::Uniform, None),
        Form::Single => (Spread::Sorted, Some(Density::Sparse)),
        Form::Field => (Spread::Skewed, Some(Density::Half)),
    };
    let (forms, period, seed) = ([form, Form::Host], PERIOD, len);
    let plan = Plan { len, period, width, other_width: width, forms, spread, density, seed };
    checks.iter().for_each(|&check| case::run(device, plan, check));
}

fn searches(device: &Device) {
    run::<i16>(device, MILLIONS, 13, Form::Host, &[search::check_comparisons]);
    run::<i16>(device, MILLIONS, 13, Form::Single, &[search::check_ranges]);
    run::<i16>(device, MILLIONS, 13, Form::Field, &[search::check_bit_patterns]);
    run::<i16>(device, MILLIONS, 16, Form::Single, &[order::check_extreme_rows_and_sums]);
}

fn arithmetic_and_updates(device: &Device) {
    for form in FORMS {
        run::<u8>(device, MILLIONS, 7, form, &[arithmetic::check_wrapping, updates::check_updates]);
    }
    let checks = [arithmetic::check_bounded, arithmetic::check_widening, arithmetic::check_shifts];
    run::<i16>(device, MILLIONS, 7, Form::Field, &checks);
}

fn conversions(device: &Device) {
    conversion::check_round_trip::<i16>(device, MILLIONS, 11, Spread::Uniform);
    conversion::check_round_trip::<u32>(device, 2 * MILLIONS, 32, Spread::Uniform);
    conversion::check_round_trip::<i64>(device, MILLIONS, 57, Spread::Skewed);
}

fn streamed_results(device: &Device) {
    run::<u32>(device, 2 * MILLIONS, 32, Form::Field, &[arithmetic::check_wrapping]);
    // Even one plane is above 16 MiB.
    const LEN: usize = 140_000_001;
    let (early, late) = (Slice::mask(device, LEN, ..LEN - 9), Slice::mask(device, LEN, 5..));
    let ends: Vec<usize> = (0..5).chain(LEN - 9..LEN).collect();
    assert_eq!((&early ^ &late).indices().to_vec().unwrap(), ends);
    assert_eq!(Field::<u8>::spread(3, &late).lt(1).indices().to_vec().unwrap(), ends[..5]);
    assert_eq!((!early).count().get().unwrap(), 9);
}

fn beyond_one_grid(device: &Device) {
    let check = |Case { field, y, mask, model, .. }: &Case<u8>| {
        let (rows, mut target) = (mask.as_ref().unwrap(), field.clone());
        // Each result is compared as a number of bytes, which is cheaper than as `bool`s.
        let less = Field::<u8>::spread(1, &with!(y = y => field.lt(y)));
        model.holds(&less, 1, &|r| (r.x < r.y).into());
        with!(y = y => target.wrapping_add_assign(y, rows));
        model.holds(&target, 5, &|r| if r.selected { r.x + r.y } else { r.x });
        model.holds(&with!(y = y => field.maximum(y)), 5, &|r| r.x.max(r.y));
    };
    run::<u8>(device, GRIDS, 5, Form::Field, &[check]);
}

/// One row decides, in the first block, the last, or one between.
fn needles(device: &Device) {
    let hay = Field::<i16>::spread(5, &Slice::ones(device, GRIDS));
    for row in [0, 1_048_576, GRIDS / 2, GRIDS - 70_000, GRIDS - 1] {
        describe!("the row {row}");
        let mut field = hay.clone();
        field.set_row(row, -3);
        let needle = field.ne(5);
        assert_eq!(needle.first().get().unwrap(), Some(row));
        assert_eq!(field.min_rows(..).indices().to_vec().unwrap(), [row]);
        assert_eq!(field.max(&needle).get().unwrap(), Some(-3));
        assert_eq!(field.sum(..).get().unwrap(), 5 * GRIDS as i128 - 8);
    }
}

/// Sorted data makes every block beat the one before, and reversed data none.
fn ranks(device: &Device) {
    const K: usize = 1_000_003;
    let rising = Field::row_numbers(device, MILLIONS);
    let sum = MILLIONS as u128 * (MILLIONS as u128 - 1) / 2;
    for (field, top) in [(rising.reverse(), 0..K), (rising.clone(), MILLIONS - K..MILLIONS)] {
        assert_eq!(field.max(..).get().unwrap(), Some(MILLIONS - 1));
        assert_eq!(field.min(field.gt(K)).get().unwrap(), Some(K + 1));
        assert_eq!(field.sum(..).get().unwrap(), sum);
        assert_eq!(field.kth_smallest(K, ..).get().unwrap(), Some(K));
        assert!((field.top_k(K, ..) ^ Slice::mask(device, MILLIONS, top)).none().get().unwrap());
    }
    // All rows tie, so the earliest are taken.
    let taken = Field::<u8>::zeros(device, MILLIONS, 2).top_k(K, ..);
    assert!((taken ^ Slice::mask(device, MILLIONS, ..K)).none().get().unwrap());
}

/// Rows spread over all of `0..len`, with every one at the two ends.
fn sampled_rows(len: usize) -> impl Iterator<Item = usize> {
    (0..1100).chain((0..len).step_by((len / 5000) | 1)).chain(len - 1100..len)
}

fn movement(device: &Device) {
    const LEN: usize = 9 << 22;
    let period: Vec<u8> = (0..PERIOD).map(|i| (i * i / 7 % 4) as u8).collect();
    let values = data::repeated(&period, LEN);
    let field = Field::from_values(device, &values).unwrap();
    let runs = [Move::Section(77..LEN - 1), Move::Shift(-1_000_001), Move::Rotate(20_000_003)];
    let orders = [Move::Mirror, Move::Shuffle(LEN), Move::Unshuffle(LEN / 3), Move::Shuffle(9)];
    for movement in runs.iter().chain(&orders).chain(&[Move::BitReverse(1 << 22)]) {
        describe!("{movement:?}");
        let actual = moved!(field, movement).to_vec().unwrap();
        assert_eq!(actual.len(), movement.result_len(LEN));
        for row in sampled_rows(actual.len()) {
            let expected = movement.source(row, LEN).map_or(0, |from| values[from]);
            assert_eq!(actual[row], expected, "row {row}");
        }
    }
}

fn gathering(device: &Device) {
    let numbers = Field::row_numbers(device, MILLIONS);
    let odd: Vec<usize> = (0..MILLIONS / 2).map(|i| 2 * i + 1).collect();
    expect::same(&numbers.column(0).indices().to_vec().unwrap(), &odd);
    expect::same(&numbers.pack(&numbers.column(0)).to_vec().unwrap(), &odd);
    let scattered: Vec<usize> = odd[..300_000].iter().map(|i| i * 7919 % MILLIONS).collect();
    let indices = Array::from_values(device, &scattered).unwrap();
    expect::same(&numbers.gather(&indices).to_vec().unwrap(), &scattered);
}

fn transposition(device: &Device) {
    let (len, width) = (5003, 8001);
    let bits = data::repeated(&Random::new(0).bits(PERIOD, Density::Half), len * width);
    let table = Word::from_bools(device, &bits).unwrap().cut(width);
    let transposed = table.transpose();
    for i in (0..len).step_by(61).chain([len - 1]) {
        describe!("the row {i}");
        expect::word(&table.row(i), &bits[i * width..][..width]);
        expect::slice(&transposed.column(i), &bits[i * width..][..width]);
    }
}
