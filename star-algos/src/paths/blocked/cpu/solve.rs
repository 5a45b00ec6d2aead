//! A solve's working memory, and the threads that run its rounds.

use std::ops::Range;
use std::sync::{Mutex, RwLock};

use star_core::Simd;
use star_core::backend::Cores;

use super::schedule::Cuts;
use super::tasks::even_height;
use super::work::{Shared, Work};
use super::{DEPTH, Kernels};
use crate::paths::blocked::{Algebra, NO_VERTEX, Progress, Rounds, in_rounds};
use crate::paths::{Matrix, Result, Value};

pub(in crate::paths::blocked) struct Solve<'a, T> {
    cores: &'a dyn Cores,
    algebra: Algebra<T>,
    kernels: Kernels<T>,
    cuts: Cuts,
    /// The right panels, with a strip in each row.
    panels: Matrix<T>,
    /// The predecessors of the matrix, and those of the panels.
    trace: Option<(Matrix<u32>, Matrix<u32>)>,
    cycles: Vec<T>,
}

impl<'a, T: Value> Solve<'a, T> {
    pub fn new(
        simd: Simd,
        cores: &'a dyn Cores,
        algebra: Algebra<T>,
        matrix: &mut Matrix<T>,
        is_traced: bool,
    ) -> Result<Self> {
        // A clone gets its own entries now, before the panels take what memory is left.
        matrix.host_mut()?;
        let (kernels, device, size) = ((algebra.cpu)(simd), matrix.device(), matrix.rows());
        let (strips, height) = (size.div_ceil(kernels.width), even_height(cores, size));
        let before = is_traced.then(|| tails(matrix, algebra.zero)).transpose()?;
        let with_panels = |panels: usize| -> Result<_> {
            let (rows, len) = (panels * strips, DEPTH * kernels.width);
            let before = is_traced.then(|| Matrix::zeroed(device, rows, len)).transpose()?;
            let cuts = Cuts { size, first_row: 0, row_count: size, strips, panels, height };
            Ok((cuts, Matrix::zeroed(device, rows, len)?, before))
        };
        // The second panel only saves time, so a lack of memory does without it.
        let (cuts, panels, panels_before) = with_panels(2).or_else(|_| with_panels(1))?;
        let trace = before.zip(panels_before);
        Ok(Self { cores, algebra, kernels, cuts, panels, trace, cycles: Vec::new() })
    }

    /// Runs the rounds of some pivots, which start at a multiple of `DEPTH`.
    fn run(
        &mut self,
        matrix: &mut Matrix<T>,
        pivots: Range<usize>,
        progress: Progress<'_>,
    ) -> Result<()> {
        let Self { cores, algebra, kernels, cuts, panels, trace, cycles } = self;
        let (device, cuts) = (matrix.device().clone(), *cuts);
        let (before, panels_before) = match trace {
            Some((before, panels)) => (Shared::of(before)?, Shared::of(panels)?),
            None => (Shared::empty(), Shared::empty()),
        };
        let work = Work {
            algebra,
            kernels,
            cuts,
            entries: Shared::of(matrix)?,
            before,
            panels: Shared::of(panels)?,
            panels_before,
            history: RwLock::default(),
            cycles: Mutex::new(cycles),
        };
        work.share(*cores, &pivots, pivots.start, |work_until| {
            let round = |some: Range<usize>| work_until(pivots.start + some.end);
            in_rounds(&device, pivots.len(), DEPTH, cuts.size.pow(2), progress, round)
        })
    }
}

impl<T: Value> Rounds<T> for Solve<'_, T> {
    fn depth(&self) -> usize {
        DEPTH
    }

    fn round(&mut self, matrix: &mut Matrix<T>, pivots: Range<usize>) -> Result<()> {
        self.run(matrix, pivots, None)
    }

    fn all(&mut self, matrix: &mut Matrix<T>, progress: Progress<'_>) -> Result<()> {
        self.run(matrix, 0..self.cuts.size, progress)
    }

    fn cycles(&self) -> Result<Vec<T>> {
        Ok(self.cycles.clone())
    }

    fn into_predecessors(self: Box<Self>) -> Option<Matrix<u32>> {
        self.trace.map(|(before, _)| before)
    }
}

/// The predecessors on paths of one arc.
fn tails<T: Value>(matrix: &Matrix<T>, zero: T) -> Result<Matrix<u32>> {
    let (n, weights) = (matrix.rows(), matrix.host()?);
    Matrix::from_fn(matrix.device(), n, n, |tail, before| {
        for (before, &weight) in before.iter_mut().zip(&weights[tail * matrix.stride()..]) {
            *before = if weight == zero { NO_VERTEX } else { tail as u32 };
        }
    })
}
