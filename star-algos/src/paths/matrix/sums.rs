//! Shortest and longest paths, as min-plus on numbers that are not negative.
//!
//! The kernels add without a check, and treat `CAP` as no path. Negative weights are first raised by
//! Johnson's potentials, whose search also finds a negative cycle before anything can overflow.
//!
//! That would cost floats digits, so they keep their signs, unless a cycle weighs nearly nothing. Its
//! rounding error might then be negative, and would double with each pivot.

use std::borrow::Cow;

use star_core::DeviceKind;

use super::solve::{Solved, ensure_fits};
use super::{Control, Matrix, Rewrite, Survey};
use crate::paths::blocked::Native;
use crate::paths::potentials::{Arcs, Margin, potentials, real_potentials, topological_order};
use crate::paths::{Error, Result, Value};

/// Which sum of weights is the best.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Aim {
    Least,
    Greatest,
}

impl Aim {
    fn no_path<T: Value>(self) -> T {
        if self == Self::Least { T::GREATEST } else { T::LEAST }
    }

    /// A weight as a cost, of which less is better.
    fn cost<T: Value>(self, weight: T) -> T::Wide {
        if self == Self::Least { weight.widen() } else { -weight.widen() }
    }

    /// The least and the greatest cost, which are 0 if there are no weights.
    fn costs<T: Value>(self, weights: &Survey<T>) -> [T::Wide; 2] {
        let ends = [weights.all.least, weights.all.greatest].map(|weight| self.cost(weight));
        match self {
            _ if weights.all.count == 0 => Default::default(),
            Self::Least => ends,
            Self::Greatest => [ends[1], ends[0]],
        }
    }

    /// Turns weights into the costs that the kernels take.
    fn encoding<T: Value>(self, least: T) -> Rewrite<T> {
        let rule = Rewrite::replacing(self.no_path(), T::CAP);
        Rewrite { negates: self == Self::Greatest, least, greatest: T::CAP, ..rule }
    }

    fn decoding<T: Value>(self) -> Rewrite<T> {
        Rewrite { negates: self == Self::Greatest, ..Rewrite::replacing(T::CAP, self.no_path()) }
    }
}

/// Whether the kernels hold a sum of this size. Floats leave room for the rounding on the way to it.
fn holds<T: Value>(sum: T::Wide) -> bool {
    let limit = if T::IS_FLOAT { T::from_f64(T::GREATEST_FINITE.to_f64() / 2.0) } else { T::CAP };
    sum < limit.widen()
}

fn larger<W: PartialOrd>(a: W, b: W) -> W {
    if a > b { a } else { b }
}

pub(super) fn solve<T: Value>(
    aim: Aim,
    mut matrix: Matrix<T>,
    weights: &Survey<T>,
    control: Control<'_>,
) -> Result<Solved<T>> {
    let (nought, [least, greatest]) = (T::Wide::default(), aim.costs(weights));
    let is_moved = aim == Aim::Greatest || least < nought;
    let (found, is_signed) =
        if is_moved { find_potentials(aim, &matrix)? } else { (Vec::new(), false) };
    let depth = found.iter().fold(nought, |depth, &potential| larger(depth, -potential));
    let heaviest = larger(greatest, nought) + depth;
    ensure_fits::<T>(holds::<T>(depth) && heaviest <= T::GREATEST_FINITE.widen())?;

    let found = Some(found).filter(|_| depth > nought && !is_signed);
    let shifts = |sign: fn(T::Wide) -> T::Wide| {
        found.as_ref().map(|all| all.iter().map(|&potential| T::narrow(sign(potential))).collect())
    };
    let has_gaps = weights.all.count < (matrix.rows * matrix.rows) as u64;
    if is_moved || !T::IS_FLOAT && (has_gaps || !holds::<T>(heaviest)) {
        let least = if is_signed { T::LEAST } else { T::NOUGHT };
        matrix.rewrite(&Rewrite { potentials: shifts(|p| p), ..aim.encoding(least) })?;
    }

    let native = if is_signed { Native::SignedMinPlus } else { Native::MinPlus };
    let (mut closure, predecessors) = matrix.solve_natively(native, control)?;

    let is_complete = weights.pairs.count == closure.pair_count();
    let arcs = if is_complete { 1 } else { closure.rows as u32 };
    let is_proved = holds::<T>(heaviest * arcs.into());
    if !is_proved {
        let kept = closure.survey(T::CAP)?;
        let farthest = larger(kept.all.greatest.widen(), nought);
        ensure_fits::<T>(holds::<T>(farthest))?;
        let is_whole = match holds::<T>(heaviest) {
            // A pair whose distance was lost is one arc beyond a pair whose distance was kept.
            true => holds::<T>(farthest + heaviest) || closure.lost_no_pair(T::CAP, &kept)?,
            // The kernels took such an arc for none, and nothing is left that shows where it was.
            false => kept.pairs.count == closure.pair_count(),
        };
        ensure_fits::<T>(is_whole)?;
    }
    if is_moved || !T::IS_FLOAT && !is_complete {
        let potentials = if aim == Aim::Least { shifts(|p| -p) } else { shifts(|p| p) };
        closure.rewrite(&Rewrite { potentials, ..aim.decoding() })?;
    }
    Ok((closure, predecessors))
}

/// Integers are moved so that each factor's least cost is 0. Floats need no such help.
pub(super) fn product<T: Value>(
    aim: Aim,
    factors: [&Matrix<T>; 2],
    surveys: &[Survey<T>; 2],
) -> Result<Matrix<T>> {
    let costs = surveys.each_ref().map(|survey| aim.costs(survey));
    let [least, greatest] = [0, 1].map(|end| costs[0][end] + costs[1][end]);
    let range = T::GREATEST_FINITE.widen();
    ensure_fits::<T>(
        greatest < range && -least < range && (T::IS_FLOAT || holds::<T>(greatest - least)),
    )?;

    let offset = |cost: T::Wide| if T::IS_FLOAT { T::NOUGHT } else { T::narrow(cost) };
    let is_moved = !T::IS_FLOAT || aim == Aim::Greatest;
    let encode = |side: usize| -> Result<_> {
        let mut factor = factors[side].clone();
        if is_moved {
            factor
                .rewrite(&Rewrite { offset: offset(-costs[side][0]), ..aim.encoding(T::LEAST) })?;
        }
        Ok(factor)
    };
    let is_signed = T::IS_FLOAT && costs.iter().any(|ends| ends[0] < T::Wide::default());
    let native = if is_signed { Native::SignedMinPlus } else { Native::MinPlus };
    let mut product = encode(0)?.multiply(T::algebra(native), &encode(1)?)?;
    if is_moved {
        let offset = offset(if aim == Aim::Least { least } else { -least });
        product.rewrite(&Rewrite { offset, ..aim.decoding() })?;
    }
    Ok(product)
}

/// The potentials of the costs, and whether those can be solved without them.
fn find_potentials<T: Value>(aim: Aim, matrix: &Matrix<T>) -> Result<(Vec<T::Wide>, bool)> {
    let (entries, stride) = match matrix.device().info().kind {
        DeviceKind::Cpu => (Cow::Borrowed(matrix.host()?), matrix.stride()),
        _ => (Cow::Owned(matrix.to_vec()?), matrix.columns),
    };
    let (costs, watch) =
        (Costs { aim, entries: &entries, stride, n: matrix.rows }, matrix.device().watch());
    if aim == Aim::Greatest {
        topological_order(&costs, 0..costs.n, &watch)?;
    }
    if !T::IS_FLOAT {
        return Ok((potentials(&costs, 0..costs.n, &watch)?, false));
    }
    let within = |margin: fn(f64) -> Margin| {
        let found = real_potentials(
            &costs,
            |cost| T::narrow(cost).to_f64(),
            0..costs.n,
            margin(T::EPSILON),
            &watch,
        )?;
        Ok(found.into_iter().map(|potential| T::from_f64(potential).widen()).collect())
    };
    match within(Margin::Strict) {
        Err(Error::NegativeCycle(_)) => Ok((within(Margin::Lenient)?, false)),
        outcome => Ok((outcome?, true)),
    }
}

/// The arcs of a matrix on the host.
struct Costs<'a, T> {
    aim: Aim,
    entries: &'a [T],
    stride: usize,
    n: usize,
}

impl<T: Value> Arcs for Costs<'_, T> {
    type Weight = T::Wide;

    fn vertex_count(&self) -> usize {
        self.n
    }

    fn leaving(&self, tail: usize) -> impl Iterator<Item = (usize, T::Wide)> {
        let row = self.entries[tail * self.stride..][..self.n].iter().enumerate();
        let no_path: T = self.aim.no_path();
        row.filter(move |(_, weight)| **weight != no_path)
            .map(|(head, &weight)| (head, self.aim.cost(weight)))
    }
}
