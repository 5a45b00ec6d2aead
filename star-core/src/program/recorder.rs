//! Writes down the instructions that a thread issues during a capture.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::sync::atomic::{AtomicU64, Ordering};

use super::cost::model_steps;
use super::plan::{Action, Block, Effect, Home, Kind, Plan, Step, Term, Var, Variable, Window};
use crate::error::Site;
use crate::isa::{Calculation, Op, Procedure};
use crate::value::{Input, Shape, Source, Value};
use crate::{Device, Error, ErrorKind, Result};

/// A word of fewer bits than this is a register. One of just as many would gain a sign there.
pub(crate) const REGISTER_BITS: usize = 128;

thread_local! {
    static RECORDER: RefCell<Option<Recorder>> = const { RefCell::new(None) };
    /// The device whose instructions are recorded, in a form that is quick to ask for.
    static RECORDED_DEVICE: Cell<usize> = const { Cell::new(0) };
}

/// A value that exists only in a recording.
pub(crate) struct Recorded {
    pub device: Device,
    var: Var,
    /// The block that made it, outside which it has no meaning.
    scope: u64,
}

pub(crate) struct Recorder {
    device: Device,
    pub plan: Plan,
    /// The open blocks, the innermost last.
    scopes: Vec<Scope>,
    /// Values from outside the function, and their variables.
    pub constants: Vec<(Value, Var)>,
    constant_at: HashMap<usize, Var>,
    /// What a break must hand to each open loop.
    pub loops: Vec<crate::control::Exit>,
    pub failure: Option<Error>,
}

struct Scope {
    id: u64,
    block: Block,
    /// The model's cost of the steps since the last statement of control.
    uncounted: u64,
}

/// Whether this thread is capturing a function.
#[inline(always)]
pub(crate) fn is_active() -> bool {
    RECORDED_DEVICE.get() != 0
}

/// Whether this thread records the instructions for `device`.
#[inline(always)]
pub(crate) fn records(device: &Device) -> bool {
    RECORDED_DEVICE.get() == device.identity()
}

/// The device for which this thread is capturing.
pub(crate) fn device() -> Option<Device> {
    edit(|recorder| recorder.device.clone()).ok().filter(records)
}

/// Fails the capture, if there is one, for a call that has no line to blame.
pub(crate) fn fail(error: &Error) {
    _ = edit(|recorder| _ = recorder.failure.get_or_insert_with(|| error.clone()));
}

/// Works with this thread's recorder. A recorded value is all that can lead here without one.
pub(crate) fn with<R>(work: impl FnOnce(&mut Recorder) -> Result<R>) -> Result<R> {
    RECORDER.with_borrow_mut(|recorder| recorder.as_mut().map_or_else(|| Err(escaped()), work))
}

/// As [`with`], for work that cannot fail.
pub(crate) fn edit<R>(work: impl FnOnce(&mut Recorder) -> R) -> Result<R> {
    with(|recorder| Ok(work(recorder)))
}

/// Runs `function` with a new recorder, and gives that back.
pub(crate) fn record<R>(device: &Device, function: impl FnOnce() -> R) -> (R, Recorder) {
    /// Puts the recorder of an enclosing capture back, even after a panic.
    struct Outer(Option<Recorder>);

    impl Drop for Outer {
        fn drop(&mut self) {
            RECORDER.set(self.0.take());
        }
    }

    let _outer = Outer(RECORDER.replace(Some(Recorder::new(device))));
    let result = recording(device.identity(), function);
    (result, RECORDER.take().expect("the recorder is still there"))
}

/// Runs `function` at once, even in a capture, for which its results are then constants.
pub(crate) fn suspended<R>(function: impl FnOnce() -> R) -> R {
    recording(0, function)
}

fn recording<R>(device: usize, function: impl FnOnce() -> R) -> R {
    struct Before(usize);

    impl Drop for Before {
        fn drop(&mut self) {
            RECORDED_DEVICE.set(self.0);
        }
    }

    let _before = Before(RECORDED_DEVICE.replace(device));
    function()
}

/// Ends a call from the user's program: its steps get its name, and its error fails the capture.
#[cold]
pub(crate) fn end_call(site: Site, error: Option<&Error>) {
    RECORDER.with_borrow_mut(|recorder| {
        let Some(recorder) = recorder else { return };
        recorder.failure = recorder.failure.take().or(error.cloned());
        for statement in recorder.scope().block.iter_mut().rev() {
            match &mut statement.kind {
                Kind::Step(step) if step.site.is_none() => step.site = Some(site),
                _ => break,
            }
        }
    });
}

fn escaped() -> Error {
    let message = "this value has escaped the capture, loop or choice that made it; \
                   return it, or keep it in the state";
    ErrorKind::Capture(message.into()).into()
}

impl Recorded {
    /// Why the value has no bits to read.
    pub fn absence(&self) -> Error {
        let message = "a value cannot be read back during capture, when it has no bits yet; \
                       return it, or act on it with the functions of `control`";
        let var = RECORDER.with(|recorder| recorder.try_borrow().ok()?.as_ref()?.own(self).ok());
        var.map_or_else(escaped, |_| ErrorKind::Capture(message.into()).into())
    }
}

impl Recorder {
    fn new(device: &Device) -> Self {
        let mut recorder = Self {
            device: device.clone(),
            plan: Plan::default(),
            scopes: Vec::new(),
            constants: Vec::new(),
            constant_at: HashMap::new(),
            loops: Vec::new(),
            failure: None,
        };
        recorder.open();
        recorder
    }

    /// Starts a nested block.
    pub fn open(&mut self) {
        static SCOPES: AtomicU64 = AtomicU64::new(0);
        let id = SCOPES.fetch_add(1, Ordering::Relaxed);
        self.scopes.push(Scope { id, block: Block::new(), uncounted: 0 });
    }

    /// Ends the innermost block.
    pub fn close(&mut self) -> Block {
        self.count();
        self.scopes.pop().expect("a block is open").block
    }

    fn scope(&mut self) -> &mut Scope {
        self.scopes.last_mut().expect("a block is open")
    }

    /// Adds to the model's cost.
    pub fn charge(&mut self, steps: u64) {
        self.scope().uncounted += steps;
    }

    fn count(&mut self) {
        let scope = self.scope();
        if scope.uncounted > 0 {
            scope.block.push(Kind::Count(std::mem::take(&mut scope.uncounted)).into());
        }
    }

    /// Adds a choice, a loop or a break.
    pub fn control(&mut self, kind: Kind) {
        self.count();
        self.scope().block.push(kind.into());
    }

    pub fn push(&mut self, step: Step) {
        self.scope().block.push(step.into());
    }

    pub fn variable(&mut self, Shape { rows, columns }: Shape, in_register: bool) -> Var {
        let home = if in_register { Home::Register } else { Home::Buffer };
        self.plan.add(Variable { rows, columns, home })
    }

    /// The value that stands for a variable in the current block.
    pub fn value(&mut self, var: Var) -> Value {
        let Variable { rows, columns, .. } = self.plan[var];
        let recorded = Recorded { device: self.device.clone(), var, scope: self.scope().id };
        Value::recorded(recorded, Shape { rows, columns })
    }

    fn own(&self, recorded: &Recorded) -> Result<Var> {
        let is_open = self.scopes.iter().any(|scope| scope.id == recorded.scope);
        if is_open { Ok(recorded.var) } else { Err(escaped()) }
    }

    /// The variable of a value, which becomes a constant if it is from outside.
    fn var(&mut self, value: &Value) -> Result<Var> {
        value.check()?;
        self.device.ensure_same(value.device())?;
        if let Some(recorded) = value.as_recorded() {
            return self.own(recorded);
        }
        if let Some(&var) = self.constant_at.get(&value.identity()) {
            return Ok(var);
        }
        let var = self.variable(value.shape(), false);
        self.constants.push((value.clone(), var));
        self.constant_at.insert(value.identity(), var);
        Ok(var)
    }

    /// The variable of a value, in a buffer.
    pub fn buffer(&mut self, value: &Value) -> Result<Var> {
        let var = self.var(value)?;
        if !self.plan.is_register(var) {
            return Ok(var);
        }
        let (var, store) = self.moved(self.plan.term(var), false);
        self.push(store);
        Ok(var)
    }

    /// A register that holds just `input`, in `width` bits.
    pub fn register(&mut self, input: Input<'_>, width: usize) -> Result<Var> {
        Ok(match self.number(input)? {
            Term::Word { var, first: 0, width: used, .. }
                if used == width && self.plan[var].rows == width =>
            {
                var
            }
            term => self.calculation(Calculation::Convert, vec![term], width),
        })
    }

    /// A step that takes a word from a register to a buffer, or the other way, and its output.
    fn moved(&mut self, word: Term, to_register: bool) -> (Var, Step) {
        let Term::Word { width, .. } = word else { unreachable!("only words move") };
        let var = self.variable(Shape::bits(width), to_register);
        let (inputs, outputs) = (vec![word, Term::Number(0)], vec![self.plan.whole(var)]);
        (var, Step::new(Action::Run(Op::ReadRow), inputs, outputs))
    }

    /// An input of an instruction whose output is `target`. Short words are put in registers.
    fn term(&mut self, input: Input<'_>, target: Option<Window>) -> Result<Term> {
        let (first, width, signed) = (input.first, input.width, input.signed && input.width > 0);
        Ok(match input.source {
            Source::Table(value) => {
                let var = self.buffer(value)?;
                Term::Table { window: Window { var, first, offset: None, columns: width }, signed }
            }
            Source::Target => Term::Table { window: target.expect("this is an update"), signed },
            Source::Word(value) if width >= REGISTER_BITS && !value.is_known() => {
                Term::Word { var: self.var(value)?, first, width, signed }
            }
            _ => self.number(input)?,
        })
    }

    /// An input that is a number from the host or a register.
    pub fn number(&mut self, input: Input<'_>) -> Result<Term> {
        let (first, width, signed) = (input.first, input.width, input.signed && input.width > 0);
        match input.source {
            Source::Word(value) if !value.is_known() => {
                let var = self.var(value)?;
                let word = Term::Word { var, first, width, signed };
                if self.plan.is_register(var) {
                    return Ok(word);
                }
                // The word is loaded in the block that made it, and so not in each turn of a loop.
                let made_in = value.as_recorded().map(|recorded| recorded.scope);
                let depth = self.scopes.iter().position(|x| Some(x.id) == made_in).unwrap_or(0);
                let (var, load) = self.moved(word, true);
                self.scopes[depth].block.push(load.into());
                Ok(Term::Word { var, first: 0, width, signed })
            }
            _ => input.read(&self.device).map(Term::Number),
        }
    }

    fn calculation(&mut self, calculation: Calculation, inputs: Vec<Term>, width: usize) -> Var {
        let var = self.variable(Shape::bits(width), true);
        self.push(Step::new(Action::Calculate(calculation), inputs, vec![self.plan.whole(var)]));
        var
    }

    pub fn calculate(
        &mut self,
        calculation: Calculation,
        inputs: &[Input<'_>],
        width: usize,
    ) -> Result<Value> {
        let inputs = inputs.iter().map(|&input| self.number(input)).collect::<Result<_>>()?;
        let var = self.calculation(calculation, inputs, width);
        Ok(self.value(var))
    }

    /// Records an instruction with new outputs.
    pub fn issue<const N: usize>(
        &mut self,
        op: Op,
        inputs: &[Input<'_>],
        shapes: [Shape; N],
    ) -> Result<[Value; N]> {
        let vars = match self.as_calculation(op, inputs, shapes[0])? {
            Some(var) => [var; N],
            None => {
                let inputs = inputs.iter().map(|&input| self.term(input, None));
                let inputs = inputs.collect::<Result<_>>()?;
                let in_register = matches!(op, Op::Sum | Op::First | Op::Extreme { .. })
                    || op == Op::ReadRow && shapes[0].rows < REGISTER_BITS;
                let vars = shapes.map(|shape| self.variable(shape, in_register));
                let outputs = vars.map(|var| self.plan.whole(var)).into();
                self.push_counted(Step::new(Action::Run(op), inputs, outputs));
                vars
            }
        };
        Ok(vars.map(|var| self.value(var)))
    }

    /// Gives the control unit an instruction that works on short words only.
    fn as_calculation(
        &mut self,
        op: Op,
        inputs: &[Input<'_>],
        shape: Shape,
    ) -> Result<Option<Var>> {
        let is_short = |input: &Input<'_>| !input.is_table() && input.width < REGISTER_BITS;
        let is_whole = inputs.get(3).and_then(|rows| rows.as_number()) == Some(Input::ALL);
        let (calculation, operands) = match (op, inputs[0].source) {
            (Op::ReadRow, _) if is_short(&inputs[0]) && shape.rows < REGISTER_BITS => {
                (Calculation::Convert, [inputs[0], Input::ZEROS])
            }
            (Op::ReadRow, Source::Table(word)) if self.is_in_register(word) => {
                (Calculation::Bit, [Input::word(word, false), inputs[1]])
            }
            (Op::Sweep { procedure: Procedure::Compare(comparison), signed, .. }, _)
                if shape == Shape::bits(1) && inputs.iter().all(is_short) && is_whole =>
            {
                (Calculation::Compare { comparison, signed }, [inputs[0], inputs[1]])
            }
            (Op::Sweep { procedure: Procedure::Logic(gate), width: 1, .. }, _) => {
                match (self.as_word(inputs[0]), self.as_word(inputs[1]), gate.on_words()) {
                    (Some(a), Some(b), Some(calculation)) if is_whole && inputs[0].is_table() => {
                        (calculation, [a, b])
                    }
                    _ => return Ok(None),
                }
            }
            _ => return Ok(None),
        };
        let operands = vec![self.number(operands[0])?, self.number(operands[1])?];
        Ok(Some(self.calculation(calculation, operands, shape.rows)))
    }

    /// One plane of an input as a number, if the control unit has it.
    fn as_word<'a>(&self, input: Input<'a>) -> Option<Input<'a>> {
        match input.source {
            Source::Table(word) if input.width == 1 && self.is_in_register(word) => {
                Some(Input::word(word, false))
            }
            _ => input.as_number().map(|bits| Input::number(-(bits & 1), true)),
        }
    }

    fn is_in_register(&self, value: &Value) -> bool {
        let var = value.as_recorded().and_then(|recorded| self.own(recorded).ok());
        var.is_some_and(|var| self.plan.is_register(var))
    }

    /// Records an instruction whose output is some columns of `table`, and gives the new table.
    pub fn update(
        &mut self,
        table: &Value,
        (first, columns): (Input<'_>, usize),
        op: Op,
        inputs: &[Input<'_>],
    ) -> Result<Value> {
        let old = self.buffer(table)?;
        let read = self.window(old, first, columns)?;
        let new = self.variable(table.shape(), false);
        let written = Window { var: new, ..read };
        let replaces = matches!(op, Op::Sweep { .. }) && read == self.plan.whole(old);
        let (target, effect) =
            if replaces { (read, Effect::Replaces) } else { (written, Effect::Updates) };
        let inputs = inputs.iter().map(|&input| self.term(input, Some(target)));
        let inputs = inputs.collect::<Result<_>>()?;
        if !replaces {
            self.push(self.copy(new, old));
        }
        self.push_counted(Step { effect, ..Step::new(Action::Run(op), inputs, vec![written]) });
        Ok(self.value(new))
    }

    /// Records a view of some columns.
    pub fn columns(&mut self, table: &Value, first: Input<'_>, columns: usize) -> Result<Value> {
        let whole = self.buffer(table)?;
        let inputs =
            vec![Term::Table { window: self.window(whole, first, columns)?, signed: false }];
        let var = self.variable(Shape { columns, ..table.shape() }, false);
        self.push_counted(Step::new(Action::Columns, inputs, vec![self.plan.whole(var)]));
        Ok(self.value(var))
    }

    fn window(&mut self, var: Var, first: Input<'_>, columns: usize) -> Result<Window> {
        Ok(match first.as_number() {
            Some(first) => Window { var, first: first as usize, offset: None, columns },
            None => {
                Window { var, first: 0, offset: Some(self.register(first, first.width)?), columns }
            }
        })
    }

    pub fn copy(&self, to: Var, from: Var) -> Step {
        Step::new(Action::Copy, vec![self.plan.term(from)], vec![self.plan.whole(to)])
    }

    fn push_counted(&mut self, step: Step) {
        self.charge(model_steps(&step));
        self.push(step);
    }
}
