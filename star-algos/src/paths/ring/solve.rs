//! The checks that each kind of semiring needs around a ring. They are the matrix's, made row by row.

use star_core::host_memory_available;

use super::RingMatrix;
use super::ranks::gather;
use super::run::{Input, Run, SAMPLES};
use super::scratch::Scratch;
use super::source::{Filled, RowArcs, Source, map_rows};
use crate::paths::blocked::Native;
use crate::paths::matrix::checks::{self, ensure_fits};
use crate::paths::matrix::{Aim, Coding, Rewrite, Rules, Survey, count_paths, find_potentials};
use crate::paths::matrix::{PROBES, is_sound};
use crate::paths::semiring::lanes::{One, Op};
use crate::paths::{ErrorKind, Result, Semiring, Value};

impl Run<'_> {
    pub fn closure<T: Value, S: Semiring<T>>(
        &self,
        source: &dyn Source<T>,
    ) -> Result<RingMatrix<T>> {
        let [a, b] = SAMPLES.map(|sample| One(T::from_f64(sample)));
        let conduct = [S::ZERO, S::ONE, S::add(a, b).0, S::mul(a, b).0];
        let input = self.admit(source, &S::DOMAIN, conduct)?;
        self.close(&input, S::rules())
    }

    pub fn inverse<T: Value>(&self, source: &dyn Source<T>) -> Result<RingMatrix<T>> {
        let [a, b] = SAMPLES;
        let conduct = [0.0, 1.0, a + b, a * b].map(T::from_f64);
        let input = self.admit(source, &(T::LEAST_FINITE..=T::GREATEST_FINITE), conduct)?;
        let refusal = || ErrorKind::NeedsPivoting { number_type: T::NAME }.into();
        let judge = |_, pivot: T| pivot.to_f64().is_normal().then_some(()).ok_or_else(refusal);
        let negation = Rewrite { negates: true, ..Rewrite::replacing(T::NOUGHT, T::NOUGHT) };
        let algebra = T::algebra(Native::Elimination);
        let inverse = self.circulate(&input, Some(&negation), algebra, Some(&judge))?;

        let rows = inverse.own_rows();
        let times = |factor: &dyn Source<T>, vectors: &[f64]| {
            let own = map_rows((self.device, self.watch), factor, rows.clone(), |_, entries| {
                row_times(entries, vectors)
            })?;
            Ok(gather(self.ring.all_ranks(), &own)?.into_flattened())
        };
        // What needs no pivoting errs like a sum of about √n terms, and `f32` has no digits to spare.
        let (n, is_short) = (source.size(), size_of::<T>() < size_of::<f64>());
        let terms = if is_short { n.isqrt() } else { n };
        let is_sound = self.survey(&inverse, T::NOUGHT)?.is_finite()
            && is_sound::<T>([n, terms], |x| times(source, x), |x| times(&inverse, x))?;
        self.or_discard(if is_sound { Ok(inverse) } else { Err(refusal()) })
    }

    fn close<T: Value>(&self, input: &Input<'_, T>, rules: Rules<T>) -> Result<RingMatrix<T>> {
        let natively = |native| self.circulate(input, None, T::algebra(native), None);
        match rules {
            Rules::Own { algebra, once_more } => {
                let judge =
                    |vertex, cycle| checks::ensure_converges(algebra, once_more, vertex, cycle);
                let closure = self.circulate(input, None, algebra, Some(&judge))?;
                let has_nan = T::IS_FLOAT && self.survey(&closure, T::NOUGHT)?.has_nan();
                self.or_discard(ensure_fits::<T>(!has_nan).map(|()| closure))
            }
            Rules::Sums(aim) => self.add_up(input, aim),
            Rules::Bottleneck(native) => natively(native),
            Rules::Probabilities => {
                let closure = natively(Native::MaxTimes)?;
                let kept = self.survey(&closure, T::NOUGHT)?;
                let lost_none = || self.lost_no_pair(input, T::NOUGHT, &kept);
                self.or_discard(checks::ensure_no_underflow(&input.weights, &kept, lost_none))?;
                Ok(closure)
            }
            Rules::Real => self.inverse(&Filled(input.source.size(), |row, entries: &mut [T]| {
                input.source.fill(row, entries)?;
                entries.iter_mut().for_each(|entry| *entry = T::apply(Op::Sub, T::NOUGHT, *entry));
                entries[row] = T::apply(Op::Add, entries[row], T::UNIT);
                Ok(())
            })),
        }
    }

    fn add_up<T: Value>(&self, input: &Input<'_, T>, aim: Aim) -> Result<RingMatrix<T>> {
        let (source, no_path) = (input.source, aim.no_path());
        let coding = Coding::new(aim, &input.weights, || match source.lists() {
            Some(lists) => find_potentials(aim, lists, self.watch),
            None => {
                let copy =
                    source.is_read_across().then(|| self.copy_by_rows(source).ok()).flatten();
                let rows = copy.as_ref().map_or(source, |copy| copy);
                RowArcs::search(rows, no_path, |arcs| find_potentials(aim, arcs, self.watch))
            }
        })?;
        let closure =
            self.circulate(input, coding.encoding.as_ref(), T::algebra(coding.native), None)?;
        self.or_discard(coding.ensure_whole(
            || self.survey(&closure, T::CAP),
            |kept| self.lost_no_pair(input, no_path, kept),
        ))?;
        Ok(RingMatrix { decoding: coding.decoding, ..closure })
    }

    /// A copy on disk, for a search that takes rows in any order.
    fn copy_by_rows<T: Value>(&self, source: &dyn Source<T>) -> Result<impl Source<T> + use<T>> {
        let n = source.size();
        let file = Scratch::new(&self.ring.scratch_folder(), n, n * size_of::<T>())?;
        let write = |row, entries: &[T]| file.write(row, bytemuck::cast_slice(entries));
        map_rows((self.device, self.watch), source, 0..n, write)?
            .into_iter()
            .collect::<Result<()>>()?;
        Ok(Filled(n, move |row, entries: &mut [T]| {
            file.read(row, bytemuck::cast_slice_mut(entries))
        }))
    }

    /// Whether a closure has a value for each pair with a path. It is taken not to, if a rank has no room
    /// for a bit for each pair.
    fn lost_no_pair<T: Value>(
        &self,
        input: &Input<'_, T>,
        absent: T,
        kept: &Survey<T>,
    ) -> Result<bool> {
        if kept.is_complete() {
            return Ok(true);
        }
        let (n, free) = (input.source.size(), host_memory_available());
        let has_room =
            n * n / 8 < self.ring.host_memory_limit.map_or(free, |limit| limit.min(free)) / 2;
        let row = |row| input.source.row(row);
        let is_whole = has_room && count_paths(self.device, n, absent, row)? == kept.all.count;
        Ok(!gather(self.ring.all_ranks(), &[u8::from(is_whole)])?.contains(&0))
    }

    /// A state that leads to a wrong answer must not stand in the way of a solve in a wider type.
    fn or_discard<R>(&self, outcome: Result<R>) -> Result<R> {
        if let Err(error) = &outcome
            && matches!(error.kind(), ErrorKind::Overflow { .. } | ErrorKind::NeedsPivoting { .. })
        {
            self.checkpoint.iter().for_each(|checkpoint| checkpoint.discard());
        }
        outcome
    }
}

/// A row times [`PROBES`] vectors, which lie side by side.
fn row_times<T: Value>(row: &[T], vectors: &[f64]) -> [f64; PROBES] {
    let mut sums = [0.0; PROBES];
    for (entry, factors) in row.iter().zip(vectors.as_chunks::<PROBES>().0) {
        sums.iter_mut().zip(factors).for_each(|(sum, factor)| *sum += entry.to_f64() * factor);
    }
    sums
}
