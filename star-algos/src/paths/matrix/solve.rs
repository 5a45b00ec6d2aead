//! Closures and products: the checks that each kind of semiring needs around the engine.

use super::checks::{self, ensure_fits};
use super::sums::{self, Aim};
use super::{Matrix, Rewrite, Routes, Survey, ensure_equal, ensure_square, inverse};
use crate::paths::blocked::{self, Algebra, Engine, Native, Progress};
use crate::paths::semiring::lanes::{One, Op};
use crate::paths::{Result, Selective, Semiring, Value};

/// How a semiring is solved.
#[derive(Clone, Copy, Debug)]
pub enum Rules<T> {
    /// By its own operations. `once_more(x, s)` is `ONE + x * s`.
    Own {
        algebra: Algebra<T>,
        once_more: fn(T, T) -> T,
    },
    Sums(Aim),
    /// Each result is one of the weights, so nothing can overflow.
    Bottleneck(Native),
    Probabilities,
    Real,
}

impl<T: Value> Rules<T> {
    pub(crate) fn of<S: Semiring<T>>() -> Self {
        let once_more = |cycle, star| S::add(One(S::ONE), S::mul(One(cycle), One(star))).0;
        Self::Own { algebra: Algebra::of::<S>(), once_more }
    }
}

/// What a caller within the crate may add to a solve.
#[derive(Clone, Copy, Default)]
pub(crate) struct Control<'a> {
    pub progress: Progress<'a>,
    pub is_traced: bool,
}

/// A closure, with its predecessors if it was traced.
pub(super) type Solved<T> = (Matrix<T>, Option<Matrix<u32>>);

/// # Path problems
///
/// Each first checks that the weights lie in the semiring's domain. With the library's semirings, a
/// result that the type may not hold is an [`Overflow`](crate::paths::ErrorKind::Overflow).
impl<T: Value> Matrix<T> {
    /// The semiring's sum over all paths between each pair of vertices, the empty path included. It is
    /// found in the matrix's own memory, unless a clone shares that.
    pub fn closure<S: Semiring<T>>(self, _semiring: S) -> Result<Self> {
        Ok(self.solve::<S>(Control::default())?.0)
    }

    /// The [closure](Self::closure), with a best path for each pair.
    pub fn routes<S: Selective<T>>(self, _semiring: S) -> Result<Routes<T>> {
        let (values, predecessors) =
            self.solve::<S>(Control { is_traced: true, ..Control::default() })?;
        Ok(Routes { values, predecessors: predecessors.expect("the solve was traced") })
    }

    /// The matrix product in a semiring: the sum over the paths of one arc of this matrix and one of `right`.
    ///
    /// ```
    /// # use star_algos::paths::{Error, Matrix, Shortest};
    /// # let device = star_core::Device::cpu();
    /// let to_hubs = Matrix::from_values(&device, 1, 2, &[3, 5])?;
    /// let from_hubs = Matrix::from_values(&device, 2, 2, &[9, 1, 4, i32::MAX])?;
    /// assert_eq!(to_hubs.product(Shortest, &from_hubs)?.to_vec()?, [9, 4]);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn product<S: Semiring<T>>(&self, _semiring: S, right: &Self) -> Result<Self> {
        self.device().ensure_same(right.device())?;
        ensure_equal("columns of the left matrix and rows of the right", self.columns, right.rows)?;
        let surveys = [self.admit(S::ZERO, &S::DOMAIN)?, right.admit(S::ZERO, &S::DOMAIN)?];
        let multiply = |native| self.multiply(T::algebra(native), right);
        match S::rules() {
            Rules::Own { algebra, .. } => self.multiply(algebra, right)?.without_nan(),
            Rules::Sums(aim) => sums::product(aim, [self, right], &surveys),
            Rules::Bottleneck(native) => multiply(native),
            Rules::Probabilities => {
                let product = multiply(Native::MaxTimes)?;
                let result = product.survey(T::NOUGHT)?.all;
                let is_full = result.count == (product.rows * product.columns) as u64;
                let least = T::apply(Op::Mul, surveys[0].all.least, surveys[1].all.least);
                ensure_fits::<T>(least >= T::TINY || is_full && result.least >= T::TINY)?;
                Ok(product)
            }
            Rules::Real => {
                let product = multiply(Native::Elimination)?;
                ensure_fits::<T>(product.is_finite()?)?;
                Ok(product)
            }
        }
    }

    pub(crate) fn solve<S: Semiring<T>>(mut self, control: Control<'_>) -> Result<Solved<T>> {
        ensure_square(self.rows, self.columns)?;
        let weights = self.admit(S::ZERO, &S::DOMAIN)?;
        match S::rules() {
            Rules::Own { algebra, once_more } => self.solve_own(algebra, once_more, control),
            Rules::Sums(aim) => sums::solve(aim, self, &weights, control),
            Rules::Bottleneck(native) => self.solve_natively(native, control),
            Rules::Probabilities => self.solve_probabilities(&weights, control),
            Rules::Real => {
                self.negate()?;
                self.add_identity()?;
                Ok((inverse::invert(&self, control.progress)?, None))
            }
        }
    }

    pub(super) fn solve_natively(
        mut self,
        native: Native,
        control: Control<'_>,
    ) -> Result<Solved<T>> {
        let device = self.device().clone();
        let mut engine = Engine::new(&device, T::algebra(native), &mut self, control.is_traced)?;
        engine.run(&mut self, control.progress)?;
        Ok((self, engine.into_predecessors()))
    }

    fn solve_own(
        mut self,
        algebra: Algebra<T>,
        once_more: fn(T, T) -> T,
        control: Control<'_>,
    ) -> Result<Solved<T>> {
        let device = self.device().clone();
        let mut engine = Engine::new(&device, algebra, &mut self, control.is_traced)?;
        engine.run(&mut self, control.progress)?;
        for (vertex, cycle) in engine.cycles()?.into_iter().enumerate() {
            checks::ensure_converges(algebra, once_more, vertex, cycle)?;
        }
        Ok((self.without_nan()?, engine.into_predecessors()))
    }

    fn solve_probabilities(self, weights: &Survey<T>, control: Control<'_>) -> Result<Solved<T>> {
        let (closure, predecessors) = self.solve_natively(Native::MaxTimes, control)?;
        let kept = closure.survey(T::NOUGHT)?;
        checks::ensure_no_underflow(weights, &kept, || closure.lost_no_pair(T::NOUGHT, &kept))?;
        Ok((closure, predecessors))
    }

    pub(super) fn multiply(&self, algebra: Algebra<T>, right: &Self) -> Result<Self> {
        let mut product = Self::zeroed(self.device(), self.rows, right.columns)?;
        product.rewrite(&Rewrite::replacing(T::NOUGHT, algebra.zero))?;
        blocked::multiply(algebra, self, right, &mut product)?;
        Ok(product)
    }

    pub(super) fn negate(&mut self) -> Result<()> {
        self.rewrite(&Rewrite { negates: true, ..Rewrite::replacing(T::NOUGHT, T::NOUGHT) })
    }

    pub(super) fn is_finite(&self) -> Result<bool> {
        Ok(self.survey(T::NOUGHT)?.is_finite())
    }

    fn without_nan(self) -> Result<Self> {
        ensure_fits::<T>(!T::IS_FLOAT || !self.survey(T::NOUGHT)?.has_nan())?;
        Ok(self)
    }
}
