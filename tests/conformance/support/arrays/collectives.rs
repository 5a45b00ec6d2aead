//! The calls of the public API for the operations in which elements meet or move.

use star_machine::{Array, Border, Nested};

use super::operations::take;
use super::{Dynamic, Typed};
use crate::model::arrays::{Fold, Indexing, Move, Outside, Over, Sorted};

pub fn fold(how: Fold, over: Over, x: Dynamic, offsets: Option<Array<usize>>) -> Dynamic {
    if let Fold::Place { largest } = how {
        return typed!(real x.ty(), T => match (over, x.array::<T>()) {
            (Over::All, x) if largest => x.argmax().unwrap_or(usize::MAX).into(),
            (Over::All, x) => x.argmin().unwrap_or(usize::MAX).into(),
            (Over::Axis(axis), x) if largest => x.argmax_axis(axis).into(),
            (Over::Axis(axis), x) => x.argmin_axis(axis).into(),
            (Over::Rows, x) if largest => Nested::from_offsets(&x, &offsets.unwrap()).argmax().into(),
            (Over::Rows, x) => Nested::from_offsets(&x, &offsets.unwrap()).argmin().into(),
        });
    }
    typed!(any x.ty(), T => {
        let x = x.array::<T>();
        let rows = || Nested::from_offsets(&x, &offsets.unwrap());
        Dynamic::from(match (how, over) {
            (Fold::Reduce(combine), Over::All) => return x.reduce(combine).into(),
            (Fold::Reduce(combine), Over::Axis(axis)) => x.reduce_axis(axis, combine),
            (Fold::Reduce(combine), Over::Rows) => rows().reduce(combine),
            (Fold::Scan(combine), Over::All) => x.scan(combine),
            (Fold::Scan(combine), Over::Axis(axis)) => x.scan_axis(axis, combine),
            (Fold::Scan(combine), Over::Rows) => rows().scan(combine).values().clone(),
            (Fold::ScanExclusive(combine), Over::All) => x.scan_exclusive(combine),
            (Fold::ScanExclusive(combine), Over::Axis(axis)) => x.scan_axis_exclusive(axis, combine),
            (Fold::ScanExclusive(combine), Over::Rows) => {
                rows().scan_exclusive(combine).values().clone()
            }
            (Fold::Place { .. }, _) => unreachable!("it is done above"),
        })
    })
}

fn border<T: Typed>(outside: Outside) -> Border<T> {
    match outside {
        Outside::Value(number) => Border::Value(T::of(number)),
        Outside::Clamp => Border::Clamp,
        Outside::Wrap => Border::Wrap,
    }
}

pub fn moved(how: &Move, x: Dynamic, mut others: Vec<Dynamic>) -> Dynamic {
    let mut next = || others.remove(0);
    typed!(any x.ty(), T => {
        let mut x = x.array::<T>();
        Dynamic::from(match *how {
            Move::Reshape(shape) => x.reshape(&shape[..]),
            Move::Broadcast(shape) => x.broadcast(&shape[..]),
            Move::Shift(ref by, outside) => x.shift(&by[..], border(outside)),
            Move::Rotate(ref by) => x.rotate(&by[..]),
            Move::Stencil(ref offsets, outside) => x.map(border(outside), |cell| {
                let mut rest = cell.value().clone();
                for offset in offsets {
                    rest -= cell.neighbour(&offset[..]);
                }
                rest
            }),
            Move::Reverse(axis) => x.reverse(axis),
            Move::Transpose => x.transpose(),
            Move::SwapAxes(a, b) => x.swap_axes(a, b),
            Move::Section(axis, ref range) => x.section(axis, range.clone()),
            Move::StepBy(axis, step) => x.step_by(axis, step),
            Move::Repeat(axis, times) => x.repeat(axis, times),
            Move::RepeatEach(axis, times) => x.repeat_each(axis, times),
            Move::At(axis) => {
                let index = next();
                held!(single index: usize => x.at(axis, index))
            }
            Move::Element => {
                let index = next();
                return held!(single index: usize => x.element(index)).into();
            }
            Move::SetSection(axis) => {
                let (start, part) = (next(), next().array());
                held!(single start: usize => x.set_section(axis, start, &part));
                x
            }
            Move::Concat(axis) => x.concat(axis, &next().array()),
        })
    })
}

pub fn indexed(how: Indexing, x: Dynamic, others: Vec<Dynamic>) -> Dynamic {
    match how {
        Indexing::Gather => {
            let [indices] = take(others);
            typed!(index indices.ty(), I => on!(any x: T => x.gather(&indices.array::<I>())))
        }
        Indexing::Scatter(combine) => {
            let [indices, source] = take(others);
            typed!(index indices.ty(), I => {
                let indices = indices.array::<I>();
                on!(any mut x: T => held!(source: T => match combine {
                    Some(combine) => x.scatter_with(&indices, source, combine),
                    None => x.scatter(&indices, source),
                }))
            })
        }
        Indexing::Pack(fill) => {
            let [marks] = take(others).map(Dynamic::slice);
            on!(any x: T => match fill {
                Some(fill) => x.pack_padded(&marks, T::of(fill)),
                None => x.pack(&marks),
            })
        }
        Indexing::Unpack(fill) => {
            let [marks] = take(others).map(Dynamic::slice);
            on!(any x: T => x.unpack(&marks, T::of(fill)))
        }
        Indexing::Spread => {
            let [offsets, values] = take(others);
            let rows = Nested::<u8>::from_offsets(&values.array(), &offsets.array());
            on!(any x: T => rows.spread(&x).values().clone())
        }
        Indexing::Sort { descending, gives: Sorted::Values } => {
            on!(real x: T => if descending { x.sort_descending() } else { x.sort() })
        }
        Indexing::Sort { descending, gives } => typed!(real x.ty(), T => {
            let x = x.array::<T>();
            let (values, ranks) =
                if descending { x.sort_descending_with_indices() } else { x.sort_with_indices() };
            if gives == Sorted::Ranks { ranks.into() } else { values.into() }
        }),
    }
}
