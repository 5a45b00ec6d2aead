//! Over a million elements, which take many tiles and threads. The model would be too slow for
//! these, so each has a plain loop of its own.

use std::sync::LazyLock;

use star_machine::{Array, Border, Combine, Device, Item, Nested};

use crate::support::arrays::offsets;
use crate::support::data::Random;
use crate::support::expect;

on_the_best_devices!(elements_and_moves, folds, nested, indexing, sorts);

const ROWS: usize = 1031;
const COLUMNS: usize = 1033;
const LEN: usize = ROWS * COLUMNS;

static VALUES: LazyLock<Vec<u32>> = LazyLock::new(|| {
    let random = &mut Random::new(1);
    (0..LEN).map(|_| random.next() as u32).collect()
});

fn numbers(device: &Device) -> (Array<u32>, &'static [u32]) {
    (Array::from_values(device, &VALUES).unwrap(), &VALUES)
}

#[track_caller]
fn holds<T: Item>(actual: &Array<T>, len: usize, rule: impl FnMut(usize) -> T) {
    expect::same(&actual.to_vec().unwrap(), &(0..len).map(rule).collect::<Vec<_>>());
}

fn elements_and_moves(device: &Device) {
    let (x, v) = numbers(device);
    let matrix = x.reshape([ROWS, COLUMNS]);
    let chosen = x.gt(1 << 31).select(x.cast::<u8>(), 7).reshape([ROWS, COLUMNS])
        ^ matrix.at(0, 0).cast::<u8>();
    holds(&chosen, LEN, |i| (if v[i] > 1 << 31 { v[i] } else { 7 } ^ v[i % COLUMNS]) as u8);
    holds(&matrix.transpose(), LEN, |i| v[i % ROWS * COLUMNS + i / ROWS]);
    holds(&matrix.shift([1, -1], Border::Value(0)), LEN, |i| {
        if i < COLUMNS || i % COLUMNS == COLUMNS - 1 { 0 } else { v[i - COLUMNS + 1] }
    });
}

fn folds(device: &Device) {
    let (x, v) = numbers(device);
    let mut sum = 0_u32;
    holds(&x.scan(Combine::Sum), LEN, |i| {
        sum = sum.wrapping_add(v[i]);
        sum
    });
    assert_eq!(x.sum().get().unwrap(), sum);
    let high = &x >> 16;
    assert_eq!(high.argmax().get().unwrap(), v.iter().position(|x| x >> 16 == 0xffff));

    for (shape, axis) in
        [([ROWS, COLUMNS], 0), ([ROWS, COLUMNS], 1), ([LEN / 3, 3], 0), ([3, LEN / 3], 1)]
    {
        describe!("axis {axis} of {shape:?}");
        let (len, mut totals) = (shape[0] * shape[1], vec![0; shape[1 - axis]]);
        let matrix = x.section(0, ..len).reshape(shape);
        holds(&matrix.scan_axis_exclusive(axis, Combine::Xor), len, |i| {
            let total = &mut totals[if axis == 0 { i % shape[1] } else { i / shape[1] }];
            *total ^= v[i];
            *total ^ v[i]
        });
        expect::same(&matrix.reduce_axis(axis, Combine::Xor).to_vec().unwrap(), &totals);
    }
}

fn nested(device: &Device) {
    let ((x, v), random) = (numbers(device), &mut Random::new(2));
    let mut lengths: Vec<usize> =
        (0..60_000).map(|_| 30_000 / (1 + random.below(60_000))).collect();
    lengths.insert(20_000, LEN - lengths.iter().sum::<usize>());
    let rows = Nested::from_lengths(&x, &Array::from_values(device, &lengths).unwrap());
    let (mut prefixes, mut totals) = (v.to_vec(), Vec::new());
    for ends in offsets(&lengths).windows(2) {
        (ends[0] + 1..ends[1]).for_each(|i| prefixes[i] ^= prefixes[i - 1]);
        totals.push(if ends[0] < ends[1] { prefixes[ends[1] - 1] } else { 0 });
    }
    expect::same(&rows.scan(Combine::Xor).values().to_vec().unwrap(), &prefixes);
    expect::same(&rows.reduce(Combine::Xor).to_vec().unwrap(), &totals);
}

fn indexing(device: &Device) {
    let (x, v) = numbers(device);
    let (is_odd, odd) = ((&x & 1).eq(1), v.iter().copied().filter(|x| x % 2 == 1));
    let packed = x.pack(&is_odd);
    expect::same(&packed.to_vec().unwrap(), &odd.collect::<Vec<_>>());
    holds(&packed.unpack(&is_odd, 0), LEN, |i| v[i] % 2 * v[i]);

    for places in [5, LEN] {
        describe!("{places} places");
        let (indices, mut expected) = (&x % places as u32, vec![[0_u32; 3]; places]);
        for &x in v {
            let [last, count, largest] = &mut expected[x as usize % places];
            (*last, *count, *largest) = (x, *count + 1, x.max(*largest));
        }
        let [mut last, mut counts, mut largest] = [(); 3].map(|()| Array::zeros(device, places));
        last.scatter(&indices, &x);
        counts.scatter_with(&indices, 1, Combine::Sum);
        largest.scatter_with(&indices, &x, Combine::Max);
        for (j, actual) in [&last, &counts, &largest].into_iter().enumerate() {
            holds(actual, places, |i| expected[i][j]);
        }
        holds(&last.gather(&indices), LEN, |i| expected[v[i] as usize % places][0]);
    }
}

/// Pairs of key and rank that rise strictly are all distinct, so they are the one stable order.
fn sorts(device: &Device) {
    let (x, v) = numbers(device);
    for mask in [u32::MAX, 0x0300_f001] {
        let keys = &x & mask;
        let (sorted, ranks) = keys.sort_with_indices();
        let (ranks, key) = (ranks.to_vec().unwrap(), |rank: usize| v[rank] & mask);
        assert!(ranks.is_sorted_by(|&a, &b| (key(a), a) < (key(b), b)), "with the mask {mask:x}");
        holds(&sorted, LEN, |i| key(ranks[i]));
        let falling = keys.cast::<f64>().sort_descending().cast::<u32>();
        expect::same(&falling.reverse(0).to_vec().unwrap(), &sorted.to_vec().unwrap());
    }
}
