//! Blocked Warshall-Floyd over any semiring.
//!
//! A round takes some consecutive vertices as pivots, in three phases:
//!
//! 1. Plain Warshall-Floyd on their diagonal block. It records the *history*: each pivot's column as it
//!    was at that pivot's step.
//! 2. The same steps, replayed from the history, on the whole pivot rows. Those become the *right
//!    panel*, and the old pivot columns the *left panel*.
//! 3. Every other row gains the product of the two panels. This is nearly all of the work.
//!
//! In the pivot columns, the pivot rows start as the identity and the others as `ZERO`, so those
//! columns need no phase of their own.
//!
//! A *traced* solve also finds predecessors. An entry that improves takes that of the same column in
//! the row of the first pivot that gives its new value. Taking the first keeps each row a tree, even
//! where cycles cost nothing.

mod algebra;
pub(super) mod cpu;
pub(super) mod cuda;
mod panels;

use std::ops::Range;

use star_core::Device;
use star_core::backend::Processor;

pub use algebra::{Algebra, Native};
pub(crate) use panels::{GRAIN, Panels, panel_entries, panels};

use super::{Matrix, Result, Value};

/// The predecessor of a vertex that has none.
pub(crate) const NO_VERTEX: u32 = u32::MAX;

/// Is told the share of a solve that is done.
pub(crate) type Progress<'a> = Option<&'a (dyn Fn(f64) + Sync)>;

/// The rounds of one solve on one kind of processor.
trait Rounds<T: Value> {
    /// The most pivots in a round.
    fn depth(&self) -> usize;

    fn round(&mut self, matrix: &mut Matrix<T>, pivots: Range<usize>) -> Result<()>;

    /// All rounds. With nothing between them, they may overlap.
    fn all(&mut self, matrix: &mut Matrix<T>, progress: Progress<'_>) -> Result<()> {
        let (n, device) = (matrix.rows(), matrix.device().clone());
        in_rounds(&device, n, self.depth(), n * n, progress, |pivots| self.round(matrix, pivots))
    }

    /// The entry of each pivot at its step, before the star.
    fn cycles(&self) -> Result<Vec<T>>;

    fn into_predecessors(self: Box<Self>) -> Option<Matrix<u32>>;
}

/// A solve, with its working memory.
pub(crate) struct Engine<'a, T: Value> {
    rounds: Box<dyn Rounds<T> + 'a>,
}

impl<'a, T: Value> Engine<'a, T> {
    /// Prepares to solve a square matrix on `device`, which is its own.
    pub fn new(
        device: &'a Device,
        algebra: Algebra<T>,
        matrix: &mut Matrix<T>,
        is_traced: bool,
    ) -> Result<Self> {
        let rounds: Box<dyn Rounds<T> + 'a> = match device.backend().processor() {
            Processor::Cpu { simd, cores } => {
                Box::new(cpu::Solve::new(simd, cores, algebra, matrix, is_traced)?)
            }
            Processor::Cuda(gpu) => Box::new(cuda::Solve::new(gpu, algebra, matrix, is_traced)?),
        };
        Ok(Self { rounds })
    }

    /// Replaces the matrix by its closure.
    pub fn run(&mut self, matrix: &mut Matrix<T>, progress: Progress<'_>) -> Result<()> {
        self.rounds.all(matrix, progress)
    }

    /// The same, where `before_round` may exchange rows that have not been pivots.
    pub fn run_exchanging(
        &mut self,
        matrix: &mut Matrix<T>,
        progress: Progress<'_>,
        mut before_round: impl FnMut(&mut Matrix<T>, Range<usize>) -> Result<()>,
    ) -> Result<()> {
        let (n, device) = (matrix.rows(), matrix.device().clone());
        in_rounds(&device, n, self.rounds.depth(), n * n, progress, |pivots| {
            before_round(matrix, pivots.clone())?;
            self.rounds.round(matrix, pivots)
        })
    }

    /// The value of the cycles through each vertex and those before it, whose star the solve took.
    pub fn cycles(&self) -> Result<Vec<T>> {
        self.rounds.cycles()
    }

    pub fn into_predecessors(self) -> Option<Matrix<u32>> {
        self.rounds.into_predecessors()
    }
}

/// The least that a solve of `n` vertices takes on a device beside the matrix.
pub(crate) fn working_bytes<T: Value>(device: &Device, n: usize, is_traced: bool) -> u128 {
    let predecessors = if is_traced { Matrix::<u32>::memory_needed(n, n) } else { 0 };
    let entry = size_of::<T>() + if is_traced { size_of::<u32>() } else { 0 };
    let lines = match device.backend().processor() {
        Processor::Cpu { .. } => cpu::DEPTH,
        Processor::Cuda(_) => 2 * cuda::MOST_DEPTH,
    };
    // Panels are padded to whole tiles, and the history is about as large as that padding.
    predecessors + (n as u128 + 256) * (lines * entry) as u128
}

/// `target += left * right`.
pub(crate) fn multiply<T: Value>(
    algebra: Algebra<T>,
    left: &Matrix<T>,
    right: &Matrix<T>,
    target: &mut Matrix<T>,
) -> Result<()> {
    match left.device().backend().processor() {
        Processor::Cpu { simd, cores } => cpu::multiply(simd, cores, algebra, left, right, target),
        Processor::Cuda(gpu) => cuda::multiply(gpu, algebra, left, right, target),
    }
}

/// Cuts a range into runs of `len`, of which the last may be shorter.
pub(crate) fn runs(whole: Range<usize>, len: usize) -> impl Iterator<Item = Range<usize>> {
    whole.clone().step_by(len).map(move |start| start..whole.end.min(start + len))
}

/// Calls `round` on `0..pivots` in runs of `depth`, while it reports progress and heeds interrupts.
/// Each pivot updates `entries` numbers.
pub(super) fn in_rounds(
    device: &Device,
    pivots: usize,
    depth: usize,
    entries: usize,
    progress: Progress<'_>,
    mut round: impl FnMut(Range<usize>) -> Result<()>,
) -> Result<()> {
    /// About 20 ms on an H100, against the 20 µs for which a wait leaves it idle.
    const UPDATES_BETWEEN_WAITS: usize = 1 << 38;
    let (watch, mut queued) = (device.watch(), 0_usize);
    let is_queued = matches!(device.backend().processor(), Processor::Cuda(_));
    progress.inspect(|report| report(0.0));
    for run in runs(0..pivots, depth) {
        let end = run.end;
        watch.check()?;
        round(run)?;
        queued = queued.saturating_add(entries.saturating_mul(depth));
        if !is_queued || queued >= UPDATES_BETWEEN_WAITS {
            queued = 0;
            device.synchronize()?;
            progress.inspect(|report| report(end as f64 / pivots as f64));
        }
    }
    progress.inspect(|report| report(1.0));
    Ok(())
}
