//! Where the operands of a pass lie, and how many rows it takes at a time.

use std::collections::HashMap;
use std::ops::Range;

use super::super::block::BLOCK_LINES;
use super::super::short::SHORT_LINES;
use super::super::simd::STREAMED_BYTES;
use super::gates::{CIRCUIT_LINES, Input, PlacedGate};
use crate::isa::{LINE_BYTES, LINE_ROWS, Op, Planes, Procedure};
use crate::plan::{Action, Effect, Pass, Plan, Step, Term, Var, Vars, Window};

#[derive(Clone, Copy, Debug)]
pub(super) enum Place {
    Buffer {
        window: Window,
        signed: bool,
    },
    /// The address counts from the start of the scratch.
    Scratch {
        planes: Planes,
        signed: bool,
    },
    Number(Term),
}

#[derive(Debug)]
pub(super) struct Placed {
    pub op: Op,
    pub inputs: Vec<Place>,
    pub outputs: Vec<Place>,
    /// Whether its output goes past the cache.
    pub streams: bool,
}

#[derive(Debug)]
pub(super) enum Operation {
    Step(Placed),
    /// Some of the layout's gates.
    Gates(Range<usize>),
}

#[derive(Debug)]
pub(super) struct Layout {
    pub block_lines: usize,
    pub scratch_lines: usize,
    /// A measure of the work on each line.
    pub planes_swept: usize,
    pub operations: Vec<Operation>,
    pub gates: Vec<PlacedGate>,
    /// The bands of a short table that an index chooses, and that are seldom in the cache.
    pub indexed: Vec<Window>,
}

impl Layout {
    pub fn new(plan: &Plan, pass: &Pass) -> Self {
        let planes_swept = pass.steps.iter().map(Step::planes).sum();
        // Slices alone are best kept in the first-level cache; a table needs long runs of memory.
        let most = if planes_swept == pass.steps.len() { CIRCUIT_LINES } else { BLOCK_LINES };
        let block_lines = pass.rows.div_ceil(LINE_ROWS).clamp(1, most);

        let mut last_use = HashMap::new();
        for (i, step) in pass.steps.iter().enumerate() {
            last_use.extend(step.windows().map(|window| (window.var, i)));
        }
        let mut scratch =
            Scratch { plan, block_lines, lines: 0, used: HashMap::new(), free: Vec::new() };
        let (mut operations, mut gates) = (Vec::new(), Gates::of(plan, pass));
        let mut earlier = Vars::new();
        for (i, step) in pass.steps.iter().enumerate() {
            step.writes().filter(|var| pass.local.contains(var)).for_each(|var| scratch.take(var));
            let is_final = step.writes().all(|var| last_use[&var] == i && !earlier.contains(&var));
            let placed =
                scratch.place(step, is_final && pass.stored.contains(&step.outputs[0].var));
            match (gates.add(step, &placed), operations.last_mut()) {
                (Some(_), Some(Operation::Gates(run))) => run.end += 1,
                (Some(gate), _) => operations.push(Operation::Gates(gate..gate + 1)),
                (None, _) => operations.push(Operation::Step(placed)),
            }
            for window in step.windows() {
                earlier.insert(window.var);
                if last_use[&window.var] == i {
                    scratch.release(window.var);
                }
            }
        }
        let gates = gates.placed;
        let is_short = block_lines <= SHORT_LINES && pass.rows <= block_lines * LINE_ROWS;
        let windows = pass.steps.iter().flat_map(Step::windows);
        let mut indexed: Vec<Window> = windows.filter(|x| is_short && x.offset.is_some()).collect();
        indexed.dedup();
        Self { block_lines, scratch_lines: scratch.lines, planes_swept, operations, gates, indexed }
    }
}

/// The procedure of a step that is a gate of at most two slices.
fn gate_of(step: &Step) -> Option<Procedure> {
    let Action::Run(Op::Sweep { procedure: gate @ Procedure::Logic(_), width: 1, .. }) =
        step.action
    else {
        return None;
    };
    (step.inputs.iter().filter_map(|input| input.window()).count() <= 2).then_some(gate)
}

/// Connects the gates of a pass.
struct Gates {
    placed: Vec<PlacedGate>,
    written: Vars,
    /// The slices that only gates of this pass use.
    internal: Vars,
    last_writers: HashMap<Var, usize>,
}

impl Gates {
    fn of(plan: &Plan, pass: &Pass) -> Self {
        let mut internal: Vars =
            pass.local.iter().copied().filter(|&var| plan[var].columns == 1).collect();
        let others = pass.steps.iter().filter(|step| gate_of(step).is_none());
        others.flat_map(Step::windows).for_each(|window| _ = internal.remove(&window.var));
        let written = pass.steps.iter().flat_map(Step::writes).collect();
        Self { placed: Vec::new(), written, internal, last_writers: HashMap::new() }
    }

    /// The number of the step among the gates, if it is one.
    fn add(&mut self, step: &Step, placed: &Placed) -> Option<usize> {
        let procedure = gate_of(step)?;
        let inputs = [0, 1, 3].map(|i| {
            let var = step.inputs[i].window().map(|window| window.var);
            match var.and_then(|var| self.last_writers.get(&var)) {
                Some(&gate) => Input::Gate(gate),
                None => {
                    let is_steady = var.is_some_and(|var| !self.written.contains(&var));
                    Input::Placed { place: placed.inputs[i], is_steady }
                }
            }
        });
        let (number, output) = (self.placed.len(), step.outputs[0].var);
        let is_internal = self.internal.contains(&output);
        self.last_writers.extend(is_internal.then_some((output, number)));
        self.placed.push(PlacedGate { procedure, inputs, output: placed.outputs[0], is_internal });
        Some(number)
    }
}

/// Hands out the scratch, and reuses at once what is no longer needed.
struct Scratch<'a> {
    plan: &'a Plan,
    block_lines: usize,
    lines: usize,
    used: HashMap<Var, Planes>,
    free: Vec<Planes>,
}

impl Scratch<'_> {
    fn take(&mut self, var: Var) {
        let columns = self.plan[var].columns;
        if self.used.contains_key(&var) {
            return;
        }
        let planes = match self.free.iter().rposition(|planes| planes.columns == columns) {
            Some(i) => self.free.remove(i),
            None => {
                // With an odd stride, the same line of different planes falls in different sets.
                let (address, lines) = (self.lines * LINE_BYTES, self.block_lines | 1);
                self.lines += lines * columns;
                Planes { address, stride: lines * LINE_BYTES, rows: 0, columns }
            }
        };
        self.used.insert(var, planes);
    }

    fn release(&mut self, var: Var) {
        self.free.extend(self.used.remove(&var));
    }

    /// `is_final` tells that the pass does nothing else with the step's output.
    fn place(&self, step: &Step, is_final: bool) -> Placed {
        let Action::Run(op) = step.action else { unreachable!("a pass has only instructions") };
        let table = |window: Window, signed| match self.used.get(&window.var) {
            Some(planes) => {
                Place::Scratch { planes: planes.band(window.first, window.columns), signed }
            }
            None => Place::Buffer { window, signed },
        };
        let input = |&term: &Term| match term {
            Term::Table { window, signed } => table(window, signed),
            number => Place::Number(number),
        };
        let output = step.outputs[0];
        let is_large = self.plan[output.var].rows / 8 * output.columns >= STREAMED_BYTES;
        Placed {
            op,
            inputs: step.inputs.iter().map(input).collect(),
            outputs: step.outputs.iter().map(|&window| table(window, false)).collect(),
            streams: is_final && is_large && step.effect != Effect::Updates,
        }
    }
}
