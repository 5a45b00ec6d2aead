//! A pass of a program: all of its steps on one block of rows, and then on the next.
//!
//! To a step, a block is a short table of its own, so it runs the same kernel as outside a program.
//! Tables that live only within the pass lie in a scratch of the thread's, and stay in its cache.

mod gates;
mod layout;

use std::cell::Cell;
use std::ops::Range;
use std::sync::Arc;

use super::block::Steps;
use super::extreme::Extreme;
use super::simd::{Kernel, Line, prefetch};
use super::workers::Workers;
use super::{movement, reduce, sweep};
use crate::Result;
use crate::frame::{Frame, Routine};
use crate::isa::{LINE_BYTES, LINE_ROWS, Op, Operand, Planes};
use crate::plan::{Action, FUSED_REDUCTIONS, Kind, Pass, Plan, Statement, Step};
use gates::{Circuit, Wire};
use layout::{Layout, Operation, Place, Placed};

/// The routine for a statement, if it is one that the host leaves to the back end.
pub(super) fn compile(
    workers: &Arc<Workers>,
    plan: &Plan,
    statement: &Statement,
) -> Option<Box<dyn Routine>> {
    match &statement.kind {
        Kind::Pass(pass) if !pass.is_over_elements() => {
            Some(Box::new(Fused::new(workers, plan, pass)))
        }
        Kind::Step(step) if step.action == Action::Run(Op::ReadRow) => {
            plan.is_register(step.outputs[0].var).then(|| Box::new(ReadNumber(step.clone())) as _)
        }
        _ => None,
    }
}

#[derive(Clone, Copy, Debug, Default)]
#[repr(align(64))]
struct Aligned {
    _line: [u64; 8],
}

/// Reads a row or a word into a register.
#[derive(Debug)]
struct ReadNumber(Step);

impl Routine for ReadNumber {
    unsafe fn run(&self, frame: &mut Frame) -> Result<()> {
        let Self(step) = self;
        let (source, row) = (frame.operand(step.inputs[0]), frame.number(step.inputs[1]) as usize);
        let width = frame.window(step.outputs[0]).rows;
        // SAFETY: the frame's buffers are readable, and an earlier step has checked the row.
        frame.set_result(step, unsafe { movement::row_as_number(source, row, width) });
        Ok(())
    }
}

/// A reduction of some blocks: a sum, a position or an extreme, if any row has had a part in it.
#[derive(Clone, Copy)]
struct Total(Option<i128>);

impl Total {
    const NONE: Self = Self(None);

    /// The sum or the extreme of these blocks and some more.
    ///
    /// # Safety
    /// The operands must be readable, and as [`Op::Sum`] or [`Op::Extreme`] documents them.
    #[inline]
    unsafe fn and(self, workers: &Workers, op: Op, values: Operand, selected: Operand) -> Self {
        // SAFETY: passed on from the caller.
        Self(unsafe {
            match op {
                Op::Extreme { largest } => {
                    let blocks = reduce::blocks(values.planes()).0;
                    workers.here(&Extreme { largest, values, selected, best: self.0 }, 0..blocks)
                }
                _ => Some(self.0.unwrap_or(0) + reduce::sum(workers, values, selected)),
            }
        })
    }

    fn join(self, later: Self, op: Op) -> Self {
        Self(match op {
            Op::Extreme { largest } => Extreme::better(largest, self.0, later.0),
            Op::First => self.0.or(later.0),
            _ => Some(self.0.unwrap_or(0) + later.0.unwrap_or(0)),
        })
    }

    /// What the instruction gives for a table of that many rows.
    fn word(self, op: Op, rows: usize) -> i128 {
        match op {
            Op::Sum => self.0.unwrap_or(0),
            Op::First => reduce::finding(self.0, rows),
            _ => reduce::finding(self.0, 0),
        }
    }
}

type Totals = [Total; FUSED_REDUCTIONS];

#[derive(Debug)]
struct Fused {
    workers: Arc<Workers>,
    rows: usize,
    layout: Layout,
    reductions: Vec<(Op, Step)>,
}

/// What a thread keeps from pass to pass, so that none of them allocates.
#[derive(Default)]
struct Workspace {
    scratch: Vec<Aligned>,
    wires: Vec<Wire>,
}

thread_local! {
    static WORKSPACE: Cell<Workspace> = Cell::default();
}

impl Fused {
    fn new(workers: &Arc<Workers>, plan: &Plan, pass: &Pass) -> Self {
        let reductions = pass.steps.iter().filter_map(|step| match step.action {
            Action::Run(op) if step.is_reduction() => Some((op, step.clone())),
            _ => None,
        });
        Self {
            workers: Arc::clone(workers),
            rows: pass.rows,
            layout: Layout::new(plan, pass),
            reductions: reductions.collect(),
        }
    }

    /// Runs all steps on some blocks.
    ///
    /// # Safety
    /// As [`Routine::run`], and `blocks` must be among the pass's and this thread's alone.
    #[inline(never)]
    unsafe fn blocks(&self, frame: &Frame, blocks: Range<usize>, totals: &mut Totals) {
        let Layout { block_lines, scratch_lines, ref operations, ref gates, .. } = self.layout;
        // A sweep would wait for memory at each plane in turn. In rising order, the hardware helps.
        for planes in self.layout.indexed.iter().map(|&window| frame.window(window)) {
            for plane in (0..planes.columns).map(|column| planes.plane(column)) {
                (0..block_lines).for_each(|line| prefetch(plane + line * LINE_BYTES));
            }
        }
        let mut workspace = WORKSPACE.take();
        if workspace.scratch.len() < scratch_lines {
            workspace.scratch.resize(scratch_lines, Aligned::default());
        }
        let scratch = workspace.scratch.as_mut_ptr() as usize;
        let mut block = Block { frame, scratch, first_row: 0, rows: 0 };
        workspace.wires.clear();
        for gate in gates {
            workspace.wires.push(Wire::new(gate, &block, &workspace.wires));
        }

        for number in blocks {
            block.first_row = number * block_lines * LINE_ROWS;
            block.rows = (self.rows - block.first_row).min(block_lines * LINE_ROWS);
            let mut totals = totals.iter_mut();
            for operation in operations {
                // SAFETY: the block's rows exist in every table, and no other thread has them.
                unsafe {
                    match operation {
                        Operation::Gates(run) => {
                            let wires = &workspace.wires[run.clone()];
                            self.workers.here(&Circuit::new(wires, &block, self.rows), 0..1);
                        }
                        Operation::Step(step) => self.step(step, &block, &mut totals),
                    }
                }
            }
        }
        WORKSPACE.set(workspace);
    }

    /// # Safety
    /// As [`Self::blocks`], for a step of this pass and a block with the layout's scratch.
    #[inline(always)]
    unsafe fn step<'a>(
        &self,
        step: &Placed,
        block: &Block<'_>,
        totals: &mut impl Iterator<Item = &'a mut Total>,
    ) {
        let (workers, operands) = (&*self.workers, Operands { step, block });
        let mut total = || totals.next().expect("a pass has a bounded number of reductions");
        // SAFETY: each kernel gets the operands that its `Op` documents, cut to the block.
        unsafe {
            match step.op {
                Op::Sweep { procedure, width, signed } => {
                    let inputs = [
                        operands.input(0),
                        operands.input(1),
                        operands.input(2),
                        operands.input(3),
                    ];
                    let steps = Steps { width, signed };
                    let outputs = [operands.output(0), operands.output(step.outputs.len() - 1)];
                    let outputs = &outputs[..step.outputs.len()];
                    sweep::run(workers, procedure, steps, &inputs, outputs, step.streams);
                }
                Op::RowNumbers => {
                    let first = operands.input(0).count();
                    movement::row_numbers(workers, first, block.first_row, operands.output(0));
                }
                Op::WriteRow => {
                    // A row before the block wraps around to one beyond it.
                    let row = operands.input(1).count().wrapping_sub(block.first_row);
                    movement::write_row(
                        operands.input(0),
                        Operand::Number(row as i128),
                        operands.output(0),
                    );
                }
                Op::First => {
                    let total = total();
                    let found = || reduce::first(workers, operands.input(0).planes());
                    total.0 =
                        total.0.or_else(|| found().map(|row| (block.first_row + row) as i128));
                }
                op => {
                    let total = total();
                    *total = total.and(workers, op, operands.input(0), operands.input(1));
                }
            }
        }
    }
}

/// A step's operands, cut to a block. Closures would not be inlined, and their results be copied.
struct Operands<'a> {
    step: &'a Placed,
    block: &'a Block<'a>,
}

impl Operands<'_> {
    #[inline(always)]
    fn input(&self, i: usize) -> Operand {
        self.block.operand(self.step.inputs[i])
    }

    #[inline(always)]
    fn output(&self, i: usize) -> Planes {
        self.block.operand(self.step.outputs[i]).planes()
    }
}

struct Blocks<'a>(&'a Fused, &'a Frame);

impl Kernel for Blocks<'_> {
    type Output = Totals;

    unsafe fn run<L: Line>(&self, blocks: Range<usize>) -> Totals {
        let mut totals = [Total::NONE; FUSED_REDUCTIONS];
        // SAFETY: passed on from the caller.
        unsafe { self.0.blocks(self.1, blocks, &mut totals) };
        totals
    }
}

impl Routine for Fused {
    unsafe fn run(&self, frame: &mut Frame) -> Result<()> {
        let Layout { block_lines, planes_swept, .. } = self.layout;
        let blocks = self.rows.div_ceil(block_lines * LINE_ROWS);
        let join = |mut totals: Totals, later: Totals| {
            for (i, &(op, _)) in self.reductions.iter().enumerate() {
                totals[i] = totals[i].join(later[i], op);
            }
            totals
        };
        let mut totals = [Total::NONE; FUSED_REDUCTIONS];
        // SAFETY: passed on from the caller; each task has blocks of its own.
        unsafe {
            if blocks == 1 {
                self.blocks(frame, 0..1, &mut totals);
            } else {
                let bytes = block_lines * LINE_BYTES * planes_swept;
                totals = self.workers.reduce(&Blocks(self, frame), blocks, bytes, join);
            }
        }
        for ((op, step), total) in self.reductions.iter().zip(&totals) {
            frame.set_result(step, total.word(*op, self.rows));
        }
        frame.launches += 1;
        Ok(())
    }
}

/// Some rows of a pass, on one thread.
struct Block<'a> {
    frame: &'a Frame,
    scratch: usize,
    first_row: usize,
    rows: usize,
}

impl Block<'_> {
    #[inline(always)]
    fn operand(&self, place: Place) -> Operand {
        let rows = self.rows;
        match place {
            Place::Number(term) => Operand::Number(self.frame.number(term)),
            Place::Scratch { planes, signed } => {
                let planes = Planes { address: self.scratch + planes.address, rows, ..planes };
                Operand::Table { planes, signed }
            }
            Place::Buffer { window, signed } => {
                let planes = self.frame.window(window);
                let planes =
                    Planes { address: planes.address + self.first_row / 8, rows, ..planes };
                Operand::Table { planes, signed }
            }
        }
    }
}
