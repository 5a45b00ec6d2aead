//! A step outside any pass as CUDA. `cuda/single.cuh` has the functions that it calls.

use star_core::isa::{LINE_ROWS, Op, Procedure};
use star_core::plan::{Action, Step, Term, Window};

use super::barriers::{Access, Accesses};
use super::kernel::Writer;
use crate::kernels::tuning::{STEP_NS, WIDE_BATCH};
use crate::kernels::{Kernel, Operands};

/// What memory delivers for the sake of one bit.
const SECTOR_BYTES: usize = 32;

/// Whether a step matches a table with a pattern and a mask that are the same for all rows.
fn is_word_match(step: &Step) -> bool {
    matches!(step.action, Action::Run(Op::Sweep { procedure: Procedure::Match, .. }))
        && step.inputs[..3].iter().map(|term| term.window().is_some()).eq([true, false, false])
}

impl Writer<'_> {
    pub fn single(&mut self, step: &Step, op: Op) {
        let mut accesses = Accesses::default();
        let uses = step.reads().map(|var| (var, false)).chain(step.writes().map(|var| (var, true)));
        for (var, writes) in uses.filter(|&(var, _)| !self.plan.is_register(var)) {
            accesses.add(Access { var, writes, dealt_by: None });
        }
        self.before(&accesses);
        let (threads, bytes) = self.estimate(step, op);
        self.work().add_step(threads, bytes);
        if let Op::Sweep { procedure, width, .. } = op
            && !matches!(procedure, Procedure::Logic(_))
            && !is_word_match(step)
        {
            // One thread waits for each batch of planes in turn.
            self.work().latency_ns += width.div_ceil(WIDE_BATCH) as f64 * STEP_NS;
        }

        let output = step.outputs[0];
        if self.plan.is_register(output.var) {
            let (name, width) = (self.plan.name(output.var), self.plan[output.var].rows);
            let (source, row) =
                (self.operand(step.inputs[0]), self.parameters.number(step.inputs[1]));
            return self.code.line(format!("{name} = read_number<{width}>({source}, {row});"));
        }
        let (function, steps) = match op {
            Op::Sweep { procedure, width, signed } => {
                let tables = std::array::from_fn(|i| step.inputs[i].window().is_some());
                let definition = self.procedure(procedure, Operands { tables, one_plane: false });
                let function = match procedure {
                    Procedure::Logic(_) => "wide_gate",
                    _ if is_word_match(step) => "wide_match",
                    _ => "wide_sweep",
                };
                let (width, in_place) =
                    (self.parameters.count(width), step.inputs[0].window() == Some(output));
                (
                    format!("{function}<{definition}>"),
                    format!(", all_steps({width}, {signed}, {in_place})"),
                )
            }
            _ => (Kernel::moving(op).function(), String::new()),
        };
        let function = if self.shares_steps { format!("shared<{function}>") } else { function };
        let inputs: Vec<String> = step.inputs.iter().map(|&term| self.operand(term)).collect();
        let outputs: Vec<String> = step.outputs.iter().map(|&window| self.planes(window)).collect();
        let arguments = format!("{{{{{}}}, {{{}}}{steps}}}", inputs.join(", "), outputs.join(", "));
        if is_word_match(step) {
            self.code.line(format!("start_match({arguments});"));
            self.meet("team.barrier();");
            self.before(&accesses);
        }
        self.code.line(format!("{function}({arguments});"));
    }

    fn operand(&mut self, term: Term) -> String {
        match term {
            Term::Table { window, signed } => format!("table({}, {signed})", self.planes(window)),
            Term::Word { var, first, width, signed } if !self.plan.is_register(var) => {
                let (address, width) = (self.parameters.buffer(var), self.parameters.count(width));
                format!("word({address}, {first}, {width}, {signed})")
            }
            number => format!("number({})", self.parameters.number(number)),
        }
    }

    fn planes(&mut self, window: Window) -> String {
        let parameters = &mut self.parameters;
        let (address, stride) = (parameters.address(window), parameters.stride(window.var));
        let rows = parameters.rows(self.plan[window.var].rows);
        let columns =
            if window.columns == 1 { "1".into() } else { parameters.count(window.columns) };
        format!("{{{address}, {stride}, {rows}, {columns}}}")
    }

    /// The threads that a step has work for, and the bytes that it moves.
    fn estimate(&self, step: &Step, op: Op) -> (usize, usize) {
        let Window { var, columns, .. } = step.outputs[0];
        let rows = self.plan[var].rows.next_multiple_of(LINE_ROWS);
        let plane_bytes = rows / 8;
        match op {
            Op::ReadRow if self.plan.is_register(var) => (1, self.plan[var].rows * SECTOR_BYTES),
            Op::ReadRow => (rows, rows * SECTOR_BYTES),
            Op::WriteRow => (columns, 2 * columns * SECTOR_BYTES),
            Op::Sweep { procedure: Procedure::Logic(_), width, .. } => {
                (rows / 128 * width.div_ceil(WIDE_BATCH), 2 * plane_bytes * width)
            }
            // A search by levels reads each plane in only one of them.
            Op::Sweep { width, .. } if is_word_match(step) => {
                (rows / 128 * width.div_ceil(32), plane_bytes * width / 8)
            }
            Op::Sweep { width, .. } => (rows / 128, 2 * plane_bytes * width),
            Op::Gather => (rows, rows * columns * SECTOR_BYTES),
            _ => (rows / 64 * columns, 2 * plane_bytes * columns),
        }
    }
}
