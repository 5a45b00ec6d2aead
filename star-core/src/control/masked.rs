//! The loop that each element of an array leaves by itself.

use crate::data::{self, Data, Part};
use crate::dense::check_indices;
use crate::error::{Site, ensure_equal};
use crate::isa::arrays::Type;
use crate::program::{fuse, recorder};
use crate::value::{Input, Value};
use crate::{Error, Result, ScalarOperand, Slice};

/// Runs `body` on each element for as long as `condition` holds for that element, but at most
/// `most_turns` times. The condition is asked after the last of those too.
///
/// The state is arrays and slices of one length. The loop is part of one pass over them, even
/// outside a capture, and each block of elements leaves it as soon as all of its own are done.
///
/// Both functions must treat each element of the state by itself: they may use element-wise
/// operations, gates, [`select`](Slice::select), [`merge`](crate::Array::merge), this loop, and
/// [`gather`](crate::Array::gather) from arrays outside it. Whatever does not depend on the state is
/// done once, before the loop. They are called to be recorded, not for each turn. A GPU cannot be
/// interrupted in the loop, so keep `most_turns` to what the work needs.
///
/// ```
/// # use star_core::*;
/// # let device = Device::cpu();
/// // The steps that take each number to 1 in the Collatz problem.
/// let numbers = Array::from_values(&device, &[1_u64, 6, 27])?;
/// let mut state = (numbers, Array::<u32>::zeros(&device, 3));
/// control::while_each(1000, &mut state, |(n, _)| n.ne(1), |(n, steps)| {
///     *n = (&*n & 1).eq(0).select(&*n >> 1, &*n * 3 + 1);
///     *steps += 1;
/// });
/// assert_eq!(state.1.to_vec()?, [0, 8, 111]);
/// # Ok::<(), Error>(())
/// ```
#[doc(alias = "masked")]
#[track_caller]
pub fn while_each<S: Data>(
    most_turns: impl ScalarOperand<u32>,
    state: &mut S,
    condition: impl Fn(&S) -> Slice + Sync,
    body: impl Fn(&mut S) + Sync,
) {
    let outcome = Site::of("while_each").run(|| {
        let (len, types) = layout(state)?;
        let device = data::device(state).expect("the state has an array or a slice");
        fuse(&device, state, |state| {
            record((len, &types), most_turns.input(), state, &condition, &body)
        })
    });
    outcome.unwrap_or_else(|error| data::poison(state, &error));
}

/// The length of the state's parts, and the types of the condition and of each part.
fn layout(state: &mut dyn Data) -> Result<(usize, Vec<Type>)> {
    let unsuitable = || Error::invalid("the state of `while_each` must be arrays and slices");
    let (mut len, mut types) = (None, vec![Type::Bit]);
    data::try_each(state, |mut part| {
        part.value().map_or(Ok(()), |value| value.check())?;
        let (own, ty) = match part {
            Part::Array(array) => (array.len(), array.ty),
            Part::Matrix(slice) if slice.columns() == 1 => (slice.rows(), Type::Bit),
            Part::Fixed(_) => return Ok(()),
            _ => return Err(unsuitable()),
        };
        types.push(ty);
        ensure_equal("lengths", *len.get_or_insert(own), own)
    })?;
    Ok((len.ok_or_else(unsuitable)?, types))
}

fn record<S: Data>(
    (len, types): (usize, &[Type]),
    turns: Input<'_>,
    state: &mut S,
    condition: &dyn Fn(&S) -> Slice,
    body: &dyn Fn(&mut S),
) -> Result<()> {
    let with_condition = |state: &mut S| -> Result<Vec<Value>> {
        let goes_on = condition(state).0;
        goes_on.input().ensure_rows(len)?;
        Ok([vec![goes_on], data::values(state)].concat())
    };
    let (forms, starts) = (super::enter(state)?, with_condition(state)?);
    let carried = recorder::edit(|recorder| recorder.open_turn(len, types))?;
    data::set_values(state, carried[1..].iter().cloned());
    body(state);
    let nexts = super::leave(state, &forms).and_then(|()| with_condition(state));
    let (ends, unchecked) = recorder::with(|recorder| match nexts {
        Ok(nexts) => recorder.close_turn((len, types), turns, [&starts, &carried, &nexts]),
        Err(error) => {
            recorder.close();
            Err(error)
        }
    })?;
    data::set_values(state, ends.into_iter().skip(1));
    unchecked.into_iter().try_for_each(check_indices)
}
