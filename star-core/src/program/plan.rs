//! A captured function as plain data. Not part of the stable API.
//!
//! As recorded, each variable is given its value once, but for those in which the turns of a loop
//! or the arms of a choice meet. The compiler then merges variables, until each is one buffer or
//! one register.

use std::collections::BTreeSet;

use crate::Error;
pub use crate::error::Site;
use crate::isa::{Calculation, Gate, Op, Planes, Procedure};

/// The most columns of a step that can be part of a pass: a GPU thread holds them in registers.
/// That is 64 and some more, for carries.
pub const FUSED_COLUMNS: usize = 72;
/// The most reductions in a pass.
pub const FUSED_REDUCTIONS: usize = 16;

/// The selection of every row, and the number whose every bit is one.
pub const ALL_ROWS: Term = Term::Number(-1);

/// A program.
#[derive(Clone, Debug, Default)]
pub struct Plan {
    /// Indexed by [`Var`].
    pub variables: Vec<Variable>,
    /// The variables that hold the state, the arguments and the constants, in that order.
    pub inputs: Vec<Var>,
    /// How many of them are state, which the program may overwrite.
    pub writable_inputs: usize,
    /// The variables that end up with the state and the results.
    pub outputs: Vec<Var>,
    /// What it does.
    pub body: Block,
}

/// Statements that run in order.
pub type Block = Vec<Statement>;
/// Some variables.
pub type Vars = BTreeSet<Var>;

/// The number of a variable.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Var(pub usize);

/// What a variable holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Variable {
    /// The bits in each plane; for a register, its width.
    pub rows: usize,
    /// The number of planes.
    pub columns: usize,
    /// Where it lives.
    pub home: Home,
}

/// Where a variable lives.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Home {
    /// In the control unit: one number of at most 128 bits.
    Register,
    /// Nowhere between passes.
    Pass,
    /// In a buffer, though a pass may work on a copy of its rows.
    Buffer,
    /// In a buffer at all times, because it is too wide to copy or its columns are indexed.
    Indexed,
}

/// Consecutive columns of a variable.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Window {
    /// The variable.
    pub var: Var,
    /// The first column.
    pub first: usize,
    /// A register that is added to `first`.
    pub offset: Option<Var>,
    /// How many there are.
    pub columns: usize,
}

/// An input: an [`Operand`](crate::isa::Operand) that has no address yet.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub enum Term {
    Table { window: Window, signed: bool },
    Word { var: Var, first: usize, width: usize, signed: bool },
    Number(i128),
}

/// What a step does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Action {
    /// An instruction.
    Run(Op),
    /// A calculation, whose inputs and output are registers.
    Calculate(Calculation),
    /// Gives some columns a name of their own.
    Columns,
    /// Copies a whole variable. The compiler removes this wherever it can merge the two.
    Copy,
}

/// How a step's first output relates to earlier values.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Effect {
    /// It is new.
    Creates,
    /// It is new, and takes the place of the first input.
    Replaces,
    /// Part of it keeps its value.
    Updates,
}

/// One instruction of a program.
#[derive(Clone, Debug)]
#[allow(missing_docs)]
pub struct Step {
    pub action: Action,
    pub inputs: Vec<Term>,
    pub outputs: Vec<Window>,
    pub effect: Effect,
    pub(crate) site: Option<Site>,
}

/// Row-wise steps and reductions that are done together, for some rows at a time.
#[derive(Clone, Debug)]
pub struct Pass {
    /// The rows of all its tables.
    pub rows: usize,
    /// None of them reads the result of a reduction among them.
    pub steps: Vec<Step>,
    /// The tables that it writes and that are needed afterwards.
    pub stored: Vars,
    /// The tables that are needed neither before nor afterwards.
    pub local: Vars,
}

/// A step, a pass or a construct, with the registers that matter around it.
#[derive(Clone, Debug)]
pub struct Statement {
    /// What it does.
    pub kind: Kind,
    /// The registers whose values are needed when it starts; for a loop, when a turn starts.
    pub live_before: Vec<Var>,
    /// Those that are needed when it ends.
    pub live_after: Vec<Var>,
}

/// What a statement does.
#[derive(Clone, Debug)]
#[allow(missing_docs)]
pub enum Kind {
    Step(Step),
    Pass(Pass),
    /// Adds to the cost in steps of the STAR model.
    Count(u64),
    If {
        condition: Term,
        then: Block,
        otherwise: Block,
    },
    /// Repeats until a `Break`.
    Loop {
        body: Block,
        site: Site,
    },
    Break,
}

impl From<Kind> for Statement {
    fn from(kind: Kind) -> Self {
        Self { kind, live_before: Vec::new(), live_after: Vec::new() }
    }
}

impl From<Step> for Statement {
    fn from(step: Step) -> Self {
        Kind::Step(step).into()
    }
}

impl std::ops::Index<Var> for Plan {
    type Output = Variable;

    #[inline]
    fn index(&self, var: Var) -> &Variable {
        &self.variables[var.0]
    }
}

impl Plan {
    pub(crate) fn add(&mut self, variable: Variable) -> Var {
        self.variables.push(variable);
        Var(self.variables.len() - 1)
    }

    /// All columns of a variable.
    pub fn whole(&self, var: Var) -> Window {
        Window { var, first: 0, offset: None, columns: self[var].columns }
    }

    /// All of a variable, without a sign.
    pub fn term(&self, var: Var) -> Term {
        match self[var].home {
            Home::Register => Term::Word { var, first: 0, width: self[var].rows, signed: false },
            _ => Term::Table { window: self.whole(var), signed: false },
        }
    }

    /// Whether a variable is one number in the control unit.
    pub fn is_register(&self, var: Var) -> bool {
        self[var].home == Home::Register
    }

    /// Keeps the steps that `keep` accepts, and may change. There must be no passes yet.
    pub(super) fn retain_steps(&mut self, mut keep: impl FnMut(&mut Step) -> bool) {
        fn retain(block: &mut Block, keep: &mut impl FnMut(&mut Step) -> bool) {
            block.retain_mut(|statement| {
                statement.kind.blocks_mut().for_each(|block| retain(block, keep));
                statement.kind.steps_mut().iter_mut().all(&mut *keep)
            });
        }
        retain(&mut self.body, &mut keep);
    }

    /// Gives every variable the name that `rename` has for it.
    pub(super) fn rename(&mut self, mut rename: impl FnMut(Var) -> Var) {
        self.inputs.iter_mut().for_each(|var| *var = rename(*var));
        for_each_var(&mut self.body, &mut |var| *var = rename(*var));
        self.outputs.iter_mut().for_each(|var| *var = rename(*var));
    }
}

fn for_each_var(block: &mut Block, visit: &mut impl FnMut(&mut Var)) {
    for statement in block {
        if let Kind::If { condition, .. } = &mut statement.kind {
            condition.vars_mut().for_each(&mut *visit);
        }
        for step in statement.kind.steps_mut() {
            step.inputs.iter_mut().flat_map(Term::vars_mut).for_each(&mut *visit);
            for output in &mut step.outputs {
                [&mut output.var].into_iter().chain(&mut output.offset).for_each(&mut *visit);
            }
        }
        statement.kind.blocks_mut().for_each(|block| for_each_var(block, visit));
    }
}

/// Visits every statement, those in nested blocks included.
pub fn for_each_statement<'a>(block: &'a [Statement], visit: &mut impl FnMut(&'a Statement)) {
    for statement in block {
        visit(statement);
        statement.kind.blocks().for_each(|block| for_each_statement(block, visit));
    }
}

/// Visits every step, those in passes and nested blocks included.
pub fn for_each_step<'a>(block: &'a [Statement], visit: &mut impl FnMut(&'a Step)) {
    for_each_statement(block, &mut |statement| statement.kind.steps().iter().for_each(&mut *visit));
}

impl Pass {
    pub(super) fn over(rows: usize) -> Self {
        Self { rows, steps: Vec::new(), stored: Vars::new(), local: Vars::new() }
    }
}

impl Variable {
    /// Whether it needs memory on the device.
    pub fn has_buffer(self) -> bool {
        matches!(self.home, Home::Buffer | Home::Indexed)
    }

    /// Its layout in a buffer at `address`.
    #[inline]
    pub fn planes(self, address: usize) -> Planes {
        let Self { rows, columns, .. } = self;
        Planes { address, stride: Planes::stride_for(rows, columns), rows, columns }
    }
}

impl Term {
    /// The variables that it reads: the one that holds it, then its offset.
    pub fn vars(self) -> impl Iterator<Item = Var> {
        match self {
            Self::Table { window, .. } => [Some(window.var), window.offset],
            Self::Word { var, .. } => [Some(var), None],
            Self::Number(_) => [None, None],
        }
        .into_iter()
        .flatten()
    }

    pub(super) fn vars_mut(&mut self) -> impl Iterator<Item = &mut Var> {
        match self {
            Self::Table { window, .. } => [Some(&mut window.var), window.offset.as_mut()],
            Self::Word { var, .. } => [Some(var), None],
            Self::Number(_) => [None, None],
        }
        .into_iter()
        .flatten()
    }

    /// Its columns, if it is a table.
    pub fn window(self) -> Option<Window> {
        match self {
            Self::Table { window, .. } => Some(window),
            _ => None,
        }
    }
}

impl Step {
    /// What follows the source among the inputs of [`Op::copy`].
    pub const COPY_OPERANDS: [Term; 3] = [Term::Number(0), Term::Number(0), ALL_ROWS];

    pub(super) fn new(action: Action, inputs: Vec<Term>, outputs: Vec<Window>) -> Self {
        Self { action, inputs, outputs, effect: Effect::Creates, site: None }
    }

    /// The variables whose values it needs.
    pub fn reads(&self) -> impl Iterator<Item = Var> {
        let updated = (self.effect == Effect::Updates).then(|| self.outputs[0].var);
        let offsets = self.outputs.iter().filter_map(|output| output.offset);
        self.inputs.iter().flat_map(|input| input.vars()).chain(updated).chain(offsets)
    }

    /// The variables that it changes.
    pub fn writes(&self) -> impl Iterator<Item = Var> {
        self.outputs.iter().map(|output| output.var)
    }

    /// The columns that it reads or writes.
    pub fn windows(&self) -> impl Iterator<Item = Window> {
        self.inputs.iter().filter_map(|input| input.window()).chain(self.outputs.iter().copied())
    }

    /// The most planes that it reads or writes in one table.
    pub fn planes(&self) -> usize {
        self.windows().map(|window| window.columns).max().unwrap_or(0)
    }

    /// Whether it can fail.
    pub fn is_checked(&self) -> bool {
        matches!(self.action, Action::Calculate(calculation) if calculation.is_checked())
    }

    /// Whether it combines all rows into one number.
    pub fn is_reduction(&self) -> bool {
        matches!(self.action, Action::Run(Op::Sum | Op::First | Op::Extreme { .. }))
    }

    /// The gate and its operands, if the step is just that, on all rows of one plane.
    pub(super) fn as_gate(&self) -> Option<(Gate, Term, Term)> {
        match (self.action, &self.inputs[..]) {
            (
                Action::Run(Op::Sweep { procedure: Procedure::Logic(gate), width: 1, .. }),
                &[a, b, _, ALL_ROWS],
            ) if self.effect != Effect::Updates => Some((gate, a, b)),
            _ => None,
        }
    }

    /// The error as that of the call which recorded this step.
    #[cold]
    pub(super) fn blame(&self, error: Error) -> Error {
        self.site.map_or(error.clone(), |site| site.blame(error))
    }

    /// The variable that a new output takes the place of, and should share its buffer with.
    pub(super) fn predecessor(&self) -> Option<Var> {
        let follows = self.action == Action::Copy || self.effect == Effect::Replaces;
        self.inputs.first().filter(|_| follows).and_then(|input| input.vars().next())
    }
}

impl Kind {
    /// The steps that it has itself.
    pub fn steps(&self) -> &[Step] {
        match self {
            Self::Step(step) => std::slice::from_ref(step),
            Self::Pass(pass) => &pass.steps,
            _ => &[],
        }
    }

    pub(super) fn steps_mut(&mut self) -> &mut [Step] {
        match self {
            Self::Step(step) => std::slice::from_mut(step),
            Self::Pass(pass) => &mut pass.steps,
            _ => &mut [],
        }
    }

    /// The blocks nested in it.
    pub fn blocks(&self) -> impl Iterator<Item = &Block> {
        match self {
            Self::If { then, otherwise, .. } => [Some(then), Some(otherwise)],
            Self::Loop { body, .. } => [Some(body), None],
            _ => [None, None],
        }
        .into_iter()
        .flatten()
    }

    pub(super) fn blocks_mut(&mut self) -> impl Iterator<Item = &mut Block> {
        match self {
            Self::If { then, otherwise, .. } => [Some(then), Some(otherwise)],
            Self::Loop { body, .. } => [Some(body), None],
            _ => [None, None],
        }
        .into_iter()
        .flatten()
    }
}
