//! Arithmetic on integer fields and narrow tables.

use star_machine::Device;

use crate::support::case::Case;
use crate::support::kind::Kind;

on_every_device!(wrapping, bounded, widening, shifts);

fn wrapping(device: &Device) {
    for_each_case!(device, check_wrapping);
}

fn bounded(device: &Device) {
    for_each_case!(device, check_bounded);
}

fn widening(device: &Device) {
    for_each_case!(device, check_widening);
}

fn shifts(device: &Device) {
    for_each_case!(device, check_shifts);
}

pub fn check_wrapping<T: Kind>(case: &Case<T>) {
    let Case { field, y, model, .. } = case;
    let width = field.width();
    let sum = with!(y = y, rows in case => field.wrapping_add(y, rows));
    model.holds(&sum, width, &|r| if r.selected { r.x + r.y } else { 0 });
    let difference = with!(y = y, rows in case => field.wrapping_sub(y, rows));
    model.holds(&difference, width, &|r| if r.selected { r.x - r.y } else { 0 });

    let mut sum = field.clone();
    with!(y = y, rows in case => sum.wrapping_add_assign(y, rows));
    model.holds(&sum, width, &|r| if r.selected { r.x + r.y } else { r.x });
    let mut difference = field.duplicate();
    with!(y = y, rows in case => difference.wrapping_sub_assign(y, rows));
    model.holds(&difference, width, &|r| if r.selected { r.x - r.y } else { r.x });
}

pub fn check_bounded<T: Kind>(case: &Case<T>) {
    let Case { field, y, model, .. } = case;
    let (width, min, max) = (field.width(), model.format.min(), model.format.max());
    let (sum, overflowed) = with!(y = y => field.overflowing_add(y));
    model.holds(&sum, width, &|r| r.x + r.y);
    model.marks(&overflowed, &|r| r.x + r.y < min || r.x + r.y > max);
    let (difference, overflowed) = with!(y = y => field.overflowing_sub(y));
    model.holds(&difference, width, &|r| r.x - r.y);
    model.marks(&overflowed, &|r| r.x - r.y < min || r.x - r.y > max);

    model.holds(&with!(y = y => field.saturating_add(y)), width, &|r| (r.x + r.y).clamp(min, max));
    model.holds(&with!(y = y => field.saturating_sub(y)), width, &|r| (r.x - r.y).clamp(min, max));
    model.holds(&field.abs(), width, &|r| r.x.abs());
}

pub fn check_widening<T: Kind>(case: &Case<T>) {
    let Case { field, y, model, .. } = case;
    let wider = field.width().max(y.width);
    model.holds(&with!(y = y => field.minimum(y)), wider, &|r| r.x.min(r.y));
    model.holds(&with!(y = y => field.maximum(y)), wider, &|r| r.x.max(r.y));

    let width = [wider + 1, T::WIDE_LIMIT];
    model.holds_within(&with!(y = y => field.widening_add(y)), width, &|r| r.x + r.y);
    model.holds_within(&with!(y = y => field.widening_sub(y)), width, &|r| r.x - r.y);
    let width = [field.width() + y.width, T::WIDE_LIMIT];
    model.holds_within(&with!(y = y => field.widening_mul(y)), width, &|r| r.x.wrapping_mul(r.y));
}

pub fn check_shifts<T: Kind>(case: &Case<T>) {
    let Case { field, model, .. } = case;
    let width = field.width();
    let amounts = [0, 1, 2, width - 1, width, width + 1];
    for bits in [0, 3].map(|i| amounts[i + model.plan.seed % 3]) {
        describe!("a shift by {bits}");
        let left = bits.min(64);
        model.holds_within(&field.shl(left), [width + left, T::LIMIT], &|r| r.x << left);
        let kept = width.saturating_sub(bits);
        model.holds(&field.shr(bits), kept.max(1), &|r| r.x >> bits);
        let rounded_width = if bits == 0 { width } else { kept + 1 };
        model.holds(&field.rounding_shr(bits), rounded_width, &|r| (r.x + (1 << bits) / 2) >> bits);
    }
    model.holds(&field.shr(usize::MAX), 1, &|r| -i128::from(r.x < 0));
    model.holds(&field.rounding_shr(usize::MAX), 1, &|_| 0);
}
