//! Reading and writing rows, columns and bands.

use star_machine::{Device, Scalar, Word};

use crate::support::case::{Case, Given, Model, found};
use crate::support::data::{self, Random};
use crate::support::expect;
use crate::support::kind::Kind;
use crate::updates::width_after_write;

on_every_device!(rows, columns, bands_of_columns, runs_of_rows);

fn rows(device: &Device) {
    for_each_case!(device, check_rows);
}

fn columns(device: &Device) {
    for_each_case!(device, check_columns, i16, Word);
}

fn bands_of_columns(device: &Device) {
    for_each_case!(device, check_bands_of_columns, u32, Word);
}

fn runs_of_rows(device: &Device) {
    for_each_case!(device, check_runs_of_rows, u8, i64, Word);
}

fn values(model: &Model) -> Vec<i128> {
    data::repeated(&model.column(|r| r.x), model.plan.len)
}

fn check_rows<T: Kind>(case: &Case<T>) {
    let Case { field, y, model, .. } = case;
    let Some(last) = field.len().checked_sub(1) else { return };
    let (device, middle) = (field.device(), model.plan.seed % field.len());
    let mut values = values(model);
    assert_eq!(T::read(&field.row(0)), values[0]);
    assert_eq!(T::read(&field.row(Scalar::new(device, middle))), values[middle]);
    assert_eq!(T::read(&field.row(found(device, last))), values[last]);

    let mut target = field.clone();
    match y.given() {
        Given::Host(number) => target.set_row(found(device, middle), number),
        Given::Single(single) => target.set_row(middle, single),
        Given::Field(_) => return,
    }
    if let Some(width) = width_after_write(case, &target) {
        target.set_row(last, target.row(0));
        values[middle] = model.lines[0].y;
        values[last] = values[0];
        expect::field(&target, width, &values);
    }
}

fn check_columns<T: Kind>(case: &Case<T>) {
    let Case { field, mask, model, .. } = case;
    let (device, width) = (field.device(), field.width());
    let j = model.plan.seed % width;
    model.marks(&field.column(width - 1), &|r| r.x >> (width - 1) & 1 == 1);
    model.marks(&field.column(found(device, j)), &|r| r.x >> j & 1 == 1);
    model.holds(&field.columns(j..), width - j, &|r| r.x >> j);
    model.holds(&field.columns(..=j), j + 1, &|r| r.x);
    model.holds(&field.columns(j..j), 0, &|_| 0);
    // A view of a view.
    model.marks(&field.columns(j / 2..).column(j - j / 2), &|r| r.x >> j & 1 == 1);

    if let Some(mask) = mask {
        let mut target = field.clone();
        target.set_column(Scalar::new(device, j), mask);
        model.holds(&target, width, &|r| r.x & !(1 << j) | i128::from(r.selected) << j);
    }
}

fn check_bands_of_columns<T: Kind>(case: &Case<T>) {
    let Case { field, model, .. } = case;
    let (device, width, random) =
        (field.device(), field.width(), &mut Random::new(model.plan.seed));
    let size = random.pick(&[1, 3, width]).min(width);
    let (band, start) = (random.below(width / size), random.below(width - size + 1));
    describe!("band {band} of {size} columns, and as many from {start}");
    model.holds(&field.band(band, size), size, &|r| r.x >> (band * size));
    model.holds(&field.band(found(device, band), size), size, &|r| r.x >> (band * size));

    let source = data::periodic_table(device, field.len(), size, &model.column(|r| r.y));
    let replaced = |x: i128, start: usize, y: i128| {
        let place = ((1 << size) - 1) << start;
        x & !place | y << start & place
    };
    let mut target = field.clone();
    target.set_band(Scalar::new(device, band), &source);
    model.holds(&target, width, &|r| replaced(r.x, band * size, r.y));
    let mut target = field.clone();
    target.set_columns(start, &source);
    model.holds(&target, width, &|r| replaced(r.x, start, r.y));
    // The source is a view of the target, and may overlap its own destination.
    let mut target = field.duplicate();
    target.set_columns(start, &target.band(band, size));
    model.holds(&target, width, &|r| replaced(r.x, start, r.x >> (band * size)));
}

fn check_runs_of_rows<T: Kind>(case: &Case<T>) {
    let Case { field, y, model, .. } = case;
    let Given::Field(other) = y.given() else { return };
    let (device, len, random) = (field.device(), field.len(), &mut Random::new(model.plan.seed));
    let (xs, ys) = (values(model), data::repeated(&model.column(|r| r.y), len));
    let overwritten = |target, start: usize, count: usize| {
        if let Some(width) = width_after_write(case, &target) {
            let expected = [&xs[..start], &ys[..count], &xs[start + count..]].concat();
            expect::field(&target, width, &expected);
        }
    };

    let run = random.range(len);
    describe!("the rows {run:?}");
    let mut target = field.clone();
    target.set_section(found(device, run.start), &other.section(..run.len()));
    overwritten(target, run.start, run.len());

    if len > 0 {
        let height = 1 + random.below(len.div_ceil(2));
        let band = random.below(len / height);
        describe!("band {band} of {height} rows");
        let expected = &xs[band * height..][..height];
        expect::field(&field.row_band(Scalar::new(device, band), height), field.width(), expected);
        let mut target = field.clone();
        target.set_row_band(band, &other.row_band(0, height));
        overwritten(target, band * height, height);
    }
}
