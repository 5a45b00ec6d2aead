//! The strongest local maxima of a spectrum, in any rank.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rayon::prelude::*;

use super::grid::{Grid, ROUNDING, magnitude};
use super::samples::{Samples, index_of, locate};

/// With more axes than this, the 3^n diagonal neighbours are too many to look at.
const MOST_DIAGONAL_AXES: usize = 3;
/// The memory of a peak and its candidates, and that of each of its coordinates.
pub(super) const BYTES_PER_PEAK: (usize, usize) = (256, 24);

/// A local maximum of the magnitude of a [`Spectrum`](crate::Spectrum).
#[derive(Clone, Debug, PartialEq)]
pub struct Peak {
    /// On every axis, those of the batch included.
    pub(super) index: Vec<usize>,
    bin: Vec<usize>,
    batch: Vec<usize>,
    frequency: Vec<f64>,
    magnitude: f64,
}

impl Peak {
    /// Its index on each transformed axis.
    pub fn bin(&self) -> &[usize] {
        &self.bin
    }

    /// Its index on each other axis, such as a WAV file's channel.
    pub fn batch(&self) -> &[usize] {
        &self.batch
    }

    /// Its frequency on each transformed axis: in Hz if the signal has a rate, and else in cycles
    /// per sample. Bins past the middle are negative.
    pub fn frequency(&self) -> &[f64] {
        &self.frequency
    }

    /// The length of one cycle: in seconds if the signal has a rate, and else in samples.
    pub fn period(&self) -> f64 {
        self.frequency.iter().fold(0.0, |length: f64, &part| length.hypot(part)).recip()
    }

    /// The absolute value of its bin.
    pub fn magnitude(&self) -> f64 {
        self.magnitude
    }
}

/// A spectrum to search.
pub(super) struct Search<'a> {
    pub grid: &'a Grid,
    pub bins: &'a Samples,
    /// Whether it is a real signal's, so that half of it mirrors the rest.
    pub is_mirrored: bool,
    pub rate: f64,
    /// A maximum below this share of the strongest is rounding noise.
    pub floor: f64,
}

/// A magnitude's bits, which order as it does, and its offset. Of equals, the first is the greater.
type Rank = (u64, Reverse<usize>);

impl Search<'_> {
    /// Up to `most` peaks, strongest first.
    pub fn strongest(&self, most: usize) -> Vec<Peak> {
        if most == 0 {
            return Vec::new();
        }
        let (steps, shape) = (self.steps(), &self.bins.shape);
        let greatest = self.bins.greatest(magnitude);
        let start = || (BinaryHeap::new(), vec![0; shape.len()], vec![0; shape.len()]);
        let of_tasks = self.bins.offsets().fold(start, |mut state, offset| {
            let (best, index, neighbour) = &mut state;
            let height = magnitude(self.bins.at(offset));
            let rank: Rank = (height.to_bits(), Reverse(offset));
            // Nearly all bins stop here, being weaker than the peaks so far.
            if best.len() < most || best.peek().is_some_and(|Reverse(least)| *least < rank) {
                locate(offset, shape, index);
                let error = self.bins.form.epsilon() * (greatest + ROUNDING * height);
                if self.is_peak(index, height, error, &steps, neighbour) {
                    best.push(Reverse(rank));
                }
                if best.len() > most {
                    best.pop();
                }
            }
            state
        });
        let mut found: Vec<_> = of_tasks.flat_map_iter(|(best, ..)| best).collect();
        found.sort_unstable();
        let least = found.first().map_or(0.0, |Reverse(rank)| self.floor * f64::from_bits(rank.0));
        let peaks = found.into_iter().take(most).map(|Reverse(rank)| self.peak(rank));
        peaks.take_while(|peak| peak.magnitude >= least).collect()
    }

    /// The ways from a bin to its neighbours, each a list of axes and of how far to go round them.
    fn steps(&self) -> Vec<Vec<(usize, usize)>> {
        let shape = &self.grid.shape;
        let axes: Vec<_> = self.grid.axes.iter().filter(|&&axis| shape[axis] > 1).collect();
        let mut steps = vec![Vec::new()];
        for &&axis in &axes {
            let starts = if axes.len() <= MOST_DIAGONAL_AXES { steps.len() } else { 1 };
            for start in 0..starts {
                for distance in [1, shape[axis] - 1] {
                    steps.push([&steps[start][..], &[(axis, distance)]].concat());
                }
            }
        }
        steps.split_off(1)
    }

    /// Whether no neighbour is higher, and some is lower by more than the rounding `error`.
    ///
    /// Bin 0 counts as no higher than the bin beyond it, so that a signal's mean hides no peak.
    fn is_peak(
        &self,
        index: &[usize],
        height: f64,
        error: f64,
        steps: &[Vec<(usize, usize)>],
        neighbour: &mut [usize],
    ) -> bool {
        let grid = self.grid;
        if height <= error || grid.is_origin(index) || self.is_left_out(index) {
            return false;
        }
        let mut lowest = None;
        for step in steps {
            neighbour.copy_from_slice(index);
            for &(axis, distance) in step {
                neighbour[axis] = (index[axis] + distance) % grid.shape[axis];
            }
            let is_origin = grid.is_origin(neighbour);
            let ceiling = if is_origin { self.height(neighbour) } else { f64::INFINITY };
            let opposite = |axis| grid.opposite(index, axis);
            if is_origin {
                grid.axes.iter().for_each(|&axis| neighbour[axis] = opposite(axis));
            }
            let is_opposite = (0..index.len()).all(|axis| neighbour[axis] == opposite(axis));
            if self.is_mirrored && is_opposite || neighbour == index {
                continue;
            }
            let other = self.height(neighbour).min(ceiling);
            let wins_a_tie = *neighbour < *index && !self.is_left_out(neighbour);
            if other > height || other == height && wins_a_tie {
                return false;
            }
            lowest = Some(other.min(lowest.unwrap_or(other)));
        }
        height - lowest.unwrap_or(0.0) > error
    }

    fn height(&self, index: &[usize]) -> f64 {
        magnitude(self.grid.value(self.bins, index))
    }

    fn is_left_out(&self, index: &[usize]) -> bool {
        self.is_mirrored && self.grid.is_in_mirror_half(index)
    }

    fn peak(&self, (height, Reverse(offset)): Rank) -> Peak {
        let index = index_of(offset, &self.bins.shape);
        let (transformed, batch) = self.grid.split_axes();
        let on = |axes: &[usize]| axes.iter().map(|&axis| index[axis]).collect();
        let frequency =
            |&axis: &usize| self.grid.frequency(axis, index[axis], self.is_mirrored, self.rate);
        Peak {
            bin: on(&transformed),
            batch: on(&batch),
            frequency: transformed.iter().map(frequency).collect(),
            magnitude: f64::from_bits(height),
            index,
        }
    }
}
