//! Searches of integer fields and narrow tables.

use star_machine::{Device, Element};

use crate::model::{COMPARISONS, Format, passes};
use crate::support::case::{Case, Line};
use crate::support::kind::Kind;

on_every_device!(comparisons, ranges, sets, bit_patterns);

fn comparisons(device: &Device) {
    for_each_case!(device, check_comparisons);
}

fn ranges(device: &Device) {
    for_each_case!(device, check_ranges);
}

fn sets(device: &Device) {
    for_each_case!(device, check_sets, u8, i16, u64, i64);
}

fn bit_patterns(device: &Device) {
    for_each_case!(device, check_bit_patterns);
}

pub fn check_comparisons<T: Kind>(case: &Case<T>) {
    let Case { field, y, model, .. } = case;
    for comparison in COMPARISONS {
        describe!("{comparison:?}");
        let found = with!(key = y, rows in case => field.compare(comparison, key, rows));
        model.marks(&found, &|r| r.selected && passes(comparison, Some(r.x.cmp(&r.y))));
    }
    model.marks(&with!(key = y => field.eq(key)), &|r| r.x == r.y);
    model.marks(&with!(key = y => field.ne(key)), &|r| r.x != r.y);
    model.marks(&with!(key = y => field.lt(key)), &|r| r.x < r.y);
    model.marks(&with!(key = y => field.le(key)), &|r| r.x <= r.y);
    model.marks(&with!(key = y => field.gt(key)), &|r| r.x > r.y);
    model.marks(&with!(key = y => field.ge(key)), &|r| r.x >= r.y);
    let (greater, less) = with!(key = y => field.greater_and_less(key));
    model.marks(&greater, &|r| r.x > r.y);
    model.marks(&less, &|r| r.x < r.y);
}

pub fn check_ranges<T: Kind>(case: &Case<T>) {
    let Case { field, y, z, model, .. } = case;
    // Both ways round, since one of them is empty.
    for (low, high, swapped) in [(y, z, false), (z, y, true)] {
        let found = with!(low = low => with!(high = high, rows in case => {
            field.between(low, high, rows)
        }));
        let range = |r: &Line| if swapped { r.z..=r.y } else { r.y..=r.z };
        model.marks(&found, &|r| r.selected && range(r).contains(&r.x));
    }
}

fn check_sets<T: Kind<Host = T> + Element>(case: &Case<T>) {
    let Case { field, model, .. } = case;
    let (min, max) = (T::FULL.min(), T::FULL.max());
    // Runs, repeats and gaps of one, in no order.
    let near = |r: &Line| [r.x + 1, r.y, r.x, r.x + 3, r.x, r.x - 1].map(|x| x.clamp(min, max));
    let members = model.lines.iter().take(2).flat_map(near).chain([max, min]).collect();
    for set in [vec![], vec![0], members] {
        describe!("the set {set:?}");
        let keys: Vec<T> = set.iter().map(|&x| T::host(x)).collect();
        let found = with!(rows in case => field.is_in(&keys, rows));
        model.marks(&found, &|r| r.selected && set.contains(&r.x));
    }
}

pub fn check_bit_patterns<T: Kind>(case: &Case<T>) {
    let Case { field, y, z, model, .. } = case;
    let found = with!(pattern = y => with!(care = z, rows in case => {
        field.matches(pattern, care, rows)
    }));
    model.marks(&found, &|r| r.selected && (r.x ^ r.y) & r.z == 0);

    let unsigned = Format { signed: false, ..T::FULL };
    let distance = |r: &Line| i128::from(unsigned.wrap(r.x ^ r.y).count_ones());
    let farthest = if T::FULL.signed { T::LIMIT } else { field.width().max(y.width) };
    let distances = with!(key = y => field.hamming_distance(key));
    model.holds(&distances, unsigned.width_of(farthest as i128), &distance);

    let least = model.lines.iter().filter(|r| r.selected).map(distance).min();
    let nearest = with!(key = y, rows in case => field.nearest_rows(key, rows));
    model.marks(&nearest, &|r| r.selected && Some(distance(r)) == least);
}
