//! A run of gates on slices, such as a user's own bit-serial procedure.
//!
//! A gate on a block is too little work to repay the start of a sweep. So its operands are looked
//! up once for many blocks, and it becomes one of the 16 functions of two bits.

use std::ops::Range;

use super::super::simd::{Kernel, Line, prefetch};
use super::super::source::last_rows;
use super::Block;
use super::layout::{Place, Placed};
use crate::isa::{Bits, LINE_BYTES, LINE_ROWS, Op, Operand, Plane, Procedure, Sweep, SweepVisitor};
use crate::plan::Window;

/// The lines in a block of gates: 2 KiB of each plane, so that a dozen fit the first-level cache.
pub(super) const CIRCUIT_LINES: usize = 32;

#[derive(Debug)]
pub(super) struct PlacedGate {
    procedure: Procedure,
    /// `a`, `b` and the selection, of which at most two are tables.
    inputs: [Place; 3],
    output: Place,
    /// Whether it is the first to read one of its planes from memory.
    fetches: bool,
}

impl PlacedGate {
    /// The step as a gate, if it is one. `cached` lists the planes that earlier gates have used.
    pub fn of(step: &Placed, cached: &mut Vec<Window>) -> Option<Self> {
        let Op::Sweep { procedure: procedure @ Procedure::Logic(_), width: 1, .. } = step.op else {
            return None;
        };
        let inputs = [step.inputs[0], step.inputs[1], step.inputs[3]];
        if !inputs.iter().any(|input| matches!(input, Place::Number(_))) {
            return None;
        }
        let known = cached.len();
        for place in inputs {
            match place {
                Place::Buffer { window, .. } if !cached.contains(&window) => cached.push(window),
                _ => {}
            }
        }
        Some(Self { procedure, inputs, output: step.outputs[0], fetches: cached.len() > known })
    }
}

/// A plane, which moves on from block to block unless it is in the scratch.
#[derive(Clone, Copy)]
struct Pin {
    address: usize,
    /// All ones if it moves.
    moves: usize,
}

impl Pin {
    fn new(place: Place, address: usize) -> Self {
        Self { address, moves: if matches!(place, Place::Buffer { .. }) { !0 } else { 0 } }
    }

    #[inline(always)]
    fn at(self, offset: usize) -> usize {
        self.address + (offset & self.moves)
    }
}

/// A gate with the keys and addresses of one run.
pub(super) struct Wire {
    /// Bit `x + 2 * y` is the result for the bits `x` and `y`.
    truth: u8,
    inputs: [Pin; 2],
    output: Pin,
    fetches: bool,
}

impl Wire {
    /// `block` must be the first.
    #[inline]
    pub fn new(gate: &PlacedGate, block: &Block<'_>) -> Self {
        let output = Pin::new(gate.output, block.operand(gate.output).planes().address);
        // An input that the function ignores is never read.
        let (mut inputs, mut tables, mut truths) = ([output; 2], 0, [0; 3]);
        for (truth, place) in truths.iter_mut().zip(gate.inputs) {
            *truth = match block.operand(place) {
                Operand::Table { planes, .. } => {
                    inputs[tables] = Pin::new(place, planes.address);
                    tables += 1;
                    [0b1010, 0b1100][tables - 1]
                }
                number => u8::splat(number.count() & 1 == 1),
            };
        }
        let truth = gate.procedure.define(TruthOf(truths)) & 0b1111;
        Self { truth, inputs, output, fetches: gate.fetches }
    }
}

impl Bits for u8 {
    fn splat(bit: bool) -> Self {
        Self::from(bit).wrapping_neg()
    }
}

/// Runs a procedure's step on truth tables.
struct TruthOf([u8; 3]);

impl SweepVisitor for TruthOf {
    type Output = u8;

    fn visit<const N: usize, S: Sweep<N>>(self, sweep: S) -> u8 {
        let [a, b, selected] = self.0;
        sweep.step(&mut sweep.start(selected), Plane { a, b, c: 0, selected, sign: 0 })
    }
}

/// Some gates on one block. It has one unit.
pub(super) struct Circuit<'a> {
    wires: &'a [Wire],
    /// Where the block starts in a plane.
    offset: usize,
    rows: usize,
    is_last: bool,
}

impl<'a> Circuit<'a> {
    #[inline]
    pub fn new(wires: &'a [Wire], block: &Block<'_>, all_rows: usize) -> Self {
        let is_last = block.first_row + block.rows == all_rows;
        Self { wires, offset: block.first_row / 8, rows: block.rows, is_last }
    }

    #[inline(always)]
    unsafe fn gate<L: Line, const TRUTH: u8>(&self, wire: &Wire) {
        let [x, y] = [wire.inputs[0].at(self.offset), wire.inputs[1].at(self.offset)];
        let (output, bytes) =
            (wire.output.at(self.offset), self.rows.div_ceil(LINE_ROWS) * LINE_BYTES);
        // The hardware cannot follow so many planes, so each asks for its own next block.
        let [next_x, next_y] = wire.inputs.map(|pin| pin.at(self.offset + bytes));
        let fetches = wire.fetches && !self.is_last;
        for line in (0..bytes).step_by(LINE_BYTES) {
            if fetches {
                prefetch(next_x + line);
                prefetch(next_y + line);
            }
            // SAFETY: all three planes have the block's lines, and the output's are ours.
            unsafe {
                let (if_one, if_zero) = (unary::<L>(TRUTH >> 2, x + line), unary(TRUTH, x + line));
                let ignores_y = TRUTH >> 2 == TRUTH & 0b11;
                let bits =
                    if ignores_y { if_zero } else { L::load(y + line).choose(if_one, if_zero) };
                bits.store(output + line);
            }
        }
    }
}

/// The function of the line at `address` whose results are the two lowest bits of `truth`.
#[inline(always)]
unsafe fn unary<L: Line>(truth: u8, address: usize) -> L {
    match truth & 0b11 {
        constant @ (0b00 | 0b11) => L::splat(constant != 0),
        // SAFETY: passed on from the caller.
        varying => (unsafe { L::load(address) }) ^ L::splat(varying == 0b01),
    }
}

impl Kernel for Circuit<'_> {
    type Output = ();

    #[inline(always)]
    unsafe fn run<L: Line>(&self, _: Range<usize>) {
        macro_rules! by_truth {
            ($wire:ident: $($truth:literal)*) => {
                match $wire.truth {
                    $($truth => self.gate::<L, $truth>($wire),)*
                    _ => unreachable!("a function of two bits has four results"),
                }
            };
        }
        for wire in self.wires {
            // SAFETY: passed on from the caller.
            unsafe {
                by_truth!(wire: 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15);
                if !self.rows.is_multiple_of(LINE_ROWS) {
                    let last = wire.output.at(self.offset) + self.rows / LINE_ROWS * LINE_BYTES;
                    (L::load(last) & last_rows(self.rows)).store(last);
                }
            }
        }
    }
}
