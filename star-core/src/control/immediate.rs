//! Control flow outside a capture: the host reads each condition.

use std::ops::ControlFlow;

use super::{Body, enter, leave};
use crate::data::{self, Data};
use crate::{Result, Scalar};

pub(super) fn choose<S: Data>(
    condition: &Scalar<bool>,
    state: &mut S,
    [then, otherwise]: [Body<'_, S>; 2],
) -> Result<ControlFlow<()>> {
    let forms = enter(state)?;
    let device = data::device(state).unwrap_or_else(|| condition.device().clone());
    let arm = if condition.as_input().read(&device)? != 0 { then } else { otherwise };
    let flow = arm(state);
    leave(state, &forms).map(|()| flow)
}

pub(super) fn looping<S: Data, O: Data>(
    state: &mut S,
    own: &mut O,
    turn: &dyn Fn(&mut S, &mut O) -> ControlFlow<()>,
) -> Result<()> {
    let forms = enter(state)?;
    let watch = data::device(state).map(|device| device.watch());
    loop {
        let flow = turn(state, own);
        leave(state, &forms)?;
        if flow.is_break() {
            return Ok(());
        }
        watch.as_ref().map_or(Ok(()), |watch| watch.check())?;
    }
}
