//! Extremes, ranks and sums of integer fields and narrow tables.

use star_machine::{Device, Element, Scalar, Word};

use crate::model::Ranking;
use crate::support::case::{self, Case, Model, Plan};
use crate::support::data::{Density, SPREADS};
use crate::support::expect;
use crate::support::kind::Kind;

on_every_device!(extreme_rows_and_sums, extreme_values, first_k, extremes_across_blocks);

fn extreme_rows_and_sums(device: &Device) {
    for_each_case!(device, check_extreme_rows_and_sums);
}

fn extreme_values(device: &Device) {
    for_each_case!(device, check_extreme_values, u8, i16, u64, i64);
}

fn first_k(device: &Device) {
    for_each_case!(device, check_first_k, u8, i16, Word);
}

/// Data that never repeats, so that the blocks disagree about the extreme.
fn extremes_across_blocks(device: &Device) {
    let (len, usual) = (140_000, case::plans(32, 0)[0]);
    for (i, spread) in SPREADS.into_iter().enumerate() {
        let density = [None, Some(Density::Sparse)][i / 2 % 2];
        let plan = Plan { len, period: len, width: 32, spread, density, ..usual };
        case::run::<i64>(device, plan, check_extreme_rows_and_sums);
    }
}

fn selected_values(model: &Model) -> impl Iterator<Item = i128> {
    model.lines.iter().filter(|r| r.selected).map(|r| r.x)
}

/// The values and the selection of every row, not only of one period.
fn all_rows(model: &Model) -> (Vec<i128>, Vec<bool>) {
    model.lines.iter().map(|r| (r.x, r.selected)).cycle().take(model.plan.len).unzip()
}

pub fn check_extreme_rows_and_sums<T: Kind>(case: &Case<T>) {
    let Case { field, model, .. } = case;
    let (min, max) = (selected_values(model).min(), selected_values(model).max());
    model.marks(&with!(rows in case => field.min_rows(rows)), &|r| r.selected && Some(r.x) == min);
    model.marks(&with!(rows in case => field.max_rows(rows)), &|r| r.selected && Some(r.x) == max);

    let repeats = |row: usize| (model.plan.len - row).div_ceil(model.lines.len()) as i128;
    let selected = model.lines.iter().enumerate().filter(|(_, r)| r.selected);
    let sum: i128 = selected.map(|(row, r)| r.x * repeats(row)).sum();
    assert_eq!(T::read_sum(&with!(rows in case => field.sum(rows))), sum);
}

fn check_extreme_values<T: Kind<Host = T> + Element>(case: &Case<T>) {
    let Case { field, model, .. } = case;
    let (min, max) = (selected_values(model).min(), selected_values(model).max());
    assert_eq!(with!(rows in case => field.min(rows)).get().unwrap(), min.map(T::host));
    assert_eq!(with!(rows in case => field.max(rows)).get().unwrap(), max.map(T::host));

    let (values, selected) = all_rows(model);
    let ranking = Ranking::new(&values, &selected, false);
    let k = ranking.telling_ranks()[model.plan.seed % 6];
    let kth = with!(rows in case => field.kth_smallest(k, rows)).get().unwrap();
    assert_eq!(kth, ranking.value(k).map(|&x| T::host(x)), "rank {k}");
}

fn check_first_k<T: Kind>(case: &Case<T>) {
    let Case { field, model, .. } = case;
    let (values, selected) = all_rows(model);
    let largest = model.plan.seed % 2 == 1;
    let ranking = Ranking::new(&values, &selected, largest);
    let k = ranking.telling_ranks()[model.plan.seed / 2 % 6];
    describe!("k = {k}");
    let taken = match largest {
        true => with!(rows in case => field.top_k(k, rows)),
        false => with!(rows in case => field.bottom_k(Scalar::new(field.device(), k), rows)),
    };
    expect::slice(&taken, &ranking.first(k));
}
