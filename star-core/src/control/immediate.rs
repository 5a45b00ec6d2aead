//! Control flow outside a capture: the host reads each condition.
//!
//! A capture takes a break to leave its loop at once, with the state as it is. Here a break is a
//! value that the user's code passes up, so it is checked to arrive, and with nothing changed.

use std::cell::RefCell;
use std::ops::ControlFlow;

use super::{Body, NO_LOOP, PART_OF_STATE, address_of, enter, leave};
use crate::data::{self, Data, Form};
use crate::value::Value;
use crate::{Error, ErrorKind, Result, Scalar};

thread_local! {
    /// For each loop that is running, the break that is on its way to it.
    static LOOPS: RefCell<Vec<Option<Departure>>> = const { RefCell::new(Vec::new()) };
}

/// The state of a break. While its values are held here, any write to them makes new ones.
struct Departure {
    address: usize,
    values: Vec<Value>,
}

pub(super) fn choose<S: Data>(
    condition: &Scalar<bool>,
    state: &mut S,
    [then, otherwise]: [Body<'_, S>; 2],
) -> Result<ControlFlow<()>> {
    let (forms, device) = (enter(state)?, data::device(state));
    let holds = condition.as_input().read(device.as_ref().unwrap_or(condition.device()))? != 0;
    let flow = if holds { then(state) } else { otherwise(state) };
    leave_unless_on_host(state, &forms)?;
    if flow.is_break() {
        let departure = Departure { address: address_of(state), values: data::values(state) };
        let noted =
            LOOPS.with_borrow_mut(|loops| Some(_ = loops.last_mut()?.get_or_insert(departure)));
        noted.ok_or_else(|| misuse(NO_LOOP))?;
    }
    Ok(flow)
}

pub(super) fn looping<S: Data, O: Data>(
    state: &mut S,
    own: &mut O,
    turn: &dyn Fn(&mut S, &mut O) -> ControlFlow<()>,
) -> Result<()> {
    /// Ends the loop's entry in `LOOPS`, even after a panic.
    struct Running;

    impl Drop for Running {
        fn drop(&mut self) {
            LOOPS.with_borrow_mut(Vec::pop);
        }
    }

    let forms = enter(state)?;
    let watch = data::device(state).map(|device| device.watch());
    LOOPS.with_borrow_mut(|loops| loops.push(None));
    let _running = Running;
    loop {
        let flow = turn(state, own);
        leave_unless_on_host(state, &forms)?;
        if let Some(departure) = LOOPS.with_borrow_mut(|loops| loops.last_mut()?.take()) {
            departure.ensure_arrived(state, flow)?;
        }
        if flow.is_break() {
            return Ok(());
        }
        watch.as_ref().map_or(Ok(()), |watch| watch.check())?;
    }
}

impl Departure {
    fn ensure_arrived<S: Data>(self, state: &mut S, flow: ControlFlow<()>) -> Result<()> {
        let values = data::values(state);
        if self.address != address_of(state) || self.values.len() != values.len() {
            return Err(misuse(PART_OF_STATE));
        }
        let is_unchanged =
            self.values.iter().map(Value::identity).eq(values.iter().map(Value::identity));
        if flow.is_break() && is_unchanged {
            return Ok(());
        }
        Err(misuse("the body went on after a break; put `?` after each call that can break"))
    }
}

/// A state with nothing on a device could not carry an error, so it may change as Rust allows.
fn leave_unless_on_host(state: &mut dyn Data, forms: &[Form]) -> Result<()> {
    let is_on_host = forms.iter().all(|form| matches!(form, Form::Fixed(_)));
    if is_on_host { Ok(()) } else { leave(state, forms) }
}

fn misuse(message: &str) -> Error {
    ErrorKind::Capture(message.into()).into()
}
