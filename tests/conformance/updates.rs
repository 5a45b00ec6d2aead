//! Writes to the selected rows.

use star_machine::{Device, ErrorKind, Field, Slice};

use crate::support::case::{Case, Form, Line};
use crate::support::expect;
use crate::support::kind::Kind;

on_every_device!(selected_rows);

fn selected_rows(device: &Device) {
    for_each_case!(device, check_updates);
}

pub fn check_updates<T: Kind>(case: &Case<T>) {
    let Case { field, y, mask, model, .. } = case;
    let updated = |update: &dyn Fn(&mut Field<T>), rule: fn(&Line) -> i128| {
        let mut target = field.clone();
        update(&mut target);
        if let Some(width) = width_after_write(case, &target) {
            model.holds(&target, width, &|r| if r.selected { rule(r) } else { r.x });
        }
    };
    updated(&|x| with!(y = y, rows in case => x.merge(y, rows)), |r| r.y);
    updated(&|x| with!(y = y, rows in case => x.or_assign(y, rows)), |r| r.x | r.y);
    updated(&|x| with!(y = y, rows in case => x.and_assign(y, rows)), |r| r.x & r.y);
    updated(&|x| with!(y = y, rows in case => x.xor_assign(y, rows)), |r| r.x ^ r.y);

    let mut cleared = field.clone();
    with!(rows in case => cleared.clear(rows));
    model.holds(&cleared, field.width(), &|r| if r.selected { 0 } else { r.x });

    let rows = mask.clone().unwrap_or_else(|| Slice::ones(field.device(), field.len()));
    let spread = with!(y = y => Field::<T>::spread(y, &rows));
    model.holds(&spread, y.width.max(1), &|r| if r.selected { r.y } else { 0 });
}

/// The width of `target` after the case's first operand was written to it. A field grows to fit;
/// a table must have refused what it cannot take, and then this gives `None`.
#[track_caller]
pub fn width_after_write<T: Kind>(case: &Case<T>, target: &Field<T>) -> Option<usize> {
    let (left, right) = (case.field.width(), case.y.width);
    let refusal = match case.model.plan.forms[0] {
        Form::Host if right > left => ErrorKind::Overflow { needed: right, available: left },
        Form::Single | Form::Field if right != left => {
            ErrorKind::Mismatch { what: "widths", left, right }
        }
        _ => return Some(left),
    };
    if !T::IS_TABLE {
        return Some(left.max(right));
    }
    assert_eq!(*expect::failure(target.check()).kind(), refusal);
    None
}
