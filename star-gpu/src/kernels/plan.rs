//! Which kernel an instruction needs, and on how many threads.

use star_core::isa::{Instruction, Op, Operand, Order, Planes, Procedure, Sweep, SweepVisitor};
use star_core::{ErrorKind, Result};

use super::arguments::Steps;
use super::source::{Kernel, Operands};
use super::tuning::{BLOCK_THREADS, INDEX_WARPS, LOADS_IN_FLIGHT, THREADS_PER_MULTIPROCESSOR};

const WARP: usize = 32;
/// Kernels count planes in 32 bits, with room to step past the last.
const MOST_PLANES: usize = 1 << 31;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Plan {
    /// A launch that must come just before the main one.
    pub prelude: Option<Launch>,
    pub main: Launch,
    pub steps: Steps,
}

/// A kernel and the size of its grid.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Launch {
    pub kernel: Kernel,
    /// How many threads would have one piece of work each.
    threads: usize,
    /// Whether it gets only the blocks that run at once, because each ends with a reduction.
    persistent: bool,
}

impl Launch {
    fn wide(kernel: Kernel, threads: usize) -> Self {
        Self { kernel, threads, persistent: false }
    }

    fn reducing(kernel: Kernel, threads: usize) -> Self {
        Self { kernel, threads, persistent: true }
    }

    /// Kernels loop if the grid is too small for their work. A sweep does not, and need not: the
    /// largest grid covers 2^45 rows.
    pub fn blocks(self, resident: usize) -> u32 {
        let most = if self.persistent { resident } else { i32::MAX as usize };
        self.threads.div_ceil(BLOCK_THREADS).clamp(1, most) as u32
    }
}

/// The pieces of 128 rows in a plane, padding included.
fn vectors(planes: Planes) -> usize {
    planes.lines() * 4
}

pub(crate) fn plan(instruction: Instruction<'_>, multiprocessors: usize) -> Result<Plan> {
    let Instruction { op, inputs, outputs } = instruction;
    let output = outputs[0];
    let table = || inputs[0].planes();
    // The 32-bit words of an output plane, and the 64-bit words of the whole output.
    let (plane_words, all_words) = (output.lines() * 16, output.lines() * 8 * output.columns);
    let (mut prelude, mut steps) = (None, Steps::default());
    let main = match op {
        Op::Sweep { procedure, width, signed } => {
            steps = sweep_steps(width, signed)?;
            steps.in_place = inputs[0].is(output).into();
            let bands = bands(procedure, width, vectors(output), multiprocessors);
            steps.per_thread = width.div_ceil(bands).next_multiple_of(LOADS_IN_FLIGHT) as u32;
            let bands = width.div_ceil(steps.per_thread.max(1) as usize).max(1);
            let operands = Operands { tables: tables(inputs), one_plane: width == 1 };
            Launch::wide(Kernel::Sweep(procedure, operands), vectors(output) * bands)
        }
        Op::Extreme { largest } => {
            steps = sweep_steps(table().columns, inputs[0].is_signed_table())?;
            let masked = matches!(inputs[1], Operand::Table { .. });
            Launch::reducing(Kernel::Extreme { largest, masked }, vectors(table()))
        }
        Op::Sum => {
            Launch::reducing(Kernel::Sum { one_plane: table().columns == 1 }, vectors(table()))
        }
        Op::First => Launch::reducing(Kernel::First, vectors(table())),
        Op::Indices => {
            let threads = (table().lines() * 16).min(INDEX_WARPS * WARP);
            prelude = Some(Launch::wide(Kernel::CountOnes, threads));
            Launch::wide(Kernel::ListOnes, threads)
        }
        Op::RowNumbers => Launch::wide(Kernel::RowNumbers, all_words),
        Op::ReadRow => Launch::wide(Kernel::ReadRow, plane_words * WARP),
        Op::WriteRow => Launch::wide(Kernel::WriteRow, output.columns),
        Op::CopyRows { keep_others } => {
            let touched = (inputs[3].count() / 64 + 2) * output.columns;
            Launch::wide(
                Kernel::CopyRows { keep_others },
                if keep_others { touched } else { all_words },
            )
        }
        Op::Permute(order) => Launch::wide(Kernel::Permute(order), all_words),
        Op::Transpose => Launch::wide(
            Kernel::Transpose,
            output.lines() * output.columns.div_ceil(256) * BLOCK_THREADS,
        ),
        Op::Gather => {
            Launch::wide(Kernel::Gather, plane_words * output.columns.div_ceil(WARP) * WARP)
        }
        Op::Pack(format) => Launch::reducing(Kernel::Pack(format), plane_words),
        Op::Unpack(format) => Launch::wide(Kernel::Unpack(format), table().lines() * 16),
    };
    Ok(Plan { prelude, main, steps })
}

fn tables(inputs: &[Operand]) -> [bool; 4] {
    std::array::from_fn(|i| matches!(inputs[i], Operand::Table { .. }))
}

fn sweep_steps(width: usize, signed: bool) -> Result<Steps> {
    if width > MOST_PLANES {
        return Err(ErrorKind::Overflow { needed: width, available: MOST_PLANES }.into());
    }
    let width = width as u32;
    let sign_plane = if signed { width.wrapping_sub(1) } else { u32::MAX };
    Ok(Steps { width, per_thread: width, sign_plane, in_place: 0 })
}

/// Among how many threads the planes of 128 rows are shared.
fn bands(procedure: Procedure, width: usize, vectors: usize, multiprocessors: usize) -> usize {
    struct IsIndependent;

    impl SweepVisitor for IsIndependent {
        type Output = bool;

        fn visit<const N: usize, S: Sweep<N>>(self, _: S) -> bool {
            S::ORDER == Order::Any
        }
    }

    let wanted = (multiprocessors * THREADS_PER_MULTIPROCESSOR).checked_div(vectors).unwrap_or(1);
    if procedure.define(IsIndependent) { wanted.min(width).max(1) } else { 1 }
}
