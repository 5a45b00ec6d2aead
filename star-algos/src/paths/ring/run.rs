//! One solve on a ring: what the ranks must agree on, where it starts, and passes over what it leaves.

use std::ops::RangeInclusive;

use bytemuck::{Pod, Zeroable};
use rayon::prelude::*;
use star_core::{Device, Watch};
use xxhash_rust::xxh3::{Xxh3, xxh3_128};

use super::block::Block;
use super::checkpoint::Checkpoint;
use super::circuit::Circuit;
use super::header::Subject;
use super::ranks::gather;
use super::schedule::Schedule;
use super::source::{Source, map_rows};
use super::stage::Judge;
use super::{Ring, RingLayout, RingMatrix};
use crate::paths::blocked::Algebra;
use crate::paths::matrix::{Detail, Rewrite, RowSurvey, Survey};
use crate::paths::{Result, Value};

pub(super) const SAMPLES: [f64; 2] = [3.0, 5.0];

pub(crate) struct Run<'a> {
    pub(super) ring: &'a Ring,
    pub(super) device: &'a Device,
    pub(super) watch: &'a Watch,
    progress: &'a (dyn Fn(f64) + Sync),
    /// Only rank 0 has it.
    pub(super) checkpoint: Option<Checkpoint>,
    /// The host memory that the caller holds meanwhile.
    pub reserved: usize,
}

/// A matrix whose weights have been checked, and for which there is room.
pub(super) struct Input<'a, T: Value> {
    pub source: &'a dyn Source<T>,
    pub weights: Survey<T>,
    layout: RingLayout,
    /// Has taken in the semiring, and the rows if anything will compare them.
    fingerprint: Xxh3,
}

/// What a rank brings to a solve.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Offer {
    block_rows: usize,
    pivots: usize,
    stages: usize,
    /// 0 if there is no checkpoint.
    first_pivot: usize,
}

impl<'a> Run<'a> {
    pub fn new(
        ring: &'a Ring,
        device: &'a Device,
        watch: &'a Watch,
        progress: &'a (dyn Fn(f64) + Sync),
    ) -> Result<Self> {
        let folder = ring.checkpoint.as_ref().filter(|_| ring.all_ranks().rank() == 0);
        let checkpoint = folder.map(|(folder, _)| Checkpoint::lock(folder)).transpose()?;
        Ok(Self { ring, device, watch, progress, checkpoint, reserved: 0 })
    }

    /// Checks the weights. No name of a semiring is stable, so a checkpoint knows it by its `conduct`:
    /// its `ZERO`, its `ONE`, and the sum and the product of [`SAMPLES`].
    pub(super) fn admit<'s, T: Value>(
        &self,
        source: &'s dyn Source<T>,
        domain: &RangeInclusive<T>,
        conduct @ [absent, ..]: [T; 4],
    ) -> Result<Input<'s, T>> {
        let layout = self.ring.layout::<T>(self.device, source.size(), self.reserved)?;
        let is_compared = self.checkpoint.is_some() || self.ring.rank_count() > 1;
        let rows =
            map_rows((self.device, self.watch), source, 0..source.size(), |row, entries| {
                let hash = if is_compared { xxh3_128(bytemuck::cast_slice(entries)) } else { 0 };
                (RowSurvey::of(entries, row, absent, Detail::Extremes), hash)
            })?;
        let mut fingerprint = Xxh3::new();
        fingerprint.update(bytemuck::cast_slice(&conduct));
        rows.iter().for_each(|(_, hash)| fingerprint.update(&hash.to_le_bytes()));
        let weights = Survey::of(&Vec::from_iter(rows.into_iter().map(|(row, _)| row)), absent);
        weights.ensure_in(absent, domain, |row| source.row(row))?;
        Ok(Input { source, weights, layout, fingerprint })
    }

    /// The closure of the input as `encoding` rewrites it, as the kernels leave it.
    pub(super) fn circulate<T: Value>(
        &self,
        input: &Input<'_, T>,
        encoding: Option<&Rewrite<T>>,
        algebra: Algebra<T>,
        judge: Option<Judge<'_, T>>,
    ) -> Result<RingMatrix<T>> {
        let (size, ranks) = (input.source.size(), self.ring.all_ranks());
        let mut fingerprint = input.fingerprint.clone();
        let potentials = encoding.and_then(|rule| rule.potentials.as_deref());
        fingerprint.update(bytemuck::cast_slice(potentials.unwrap_or_default()));
        let subject =
            Subject { number_type: T::NAME.into(), size, fingerprint: fingerprint.digest128() };
        self.ring.ensure_alike(&subject.fingerprint.to_le_bytes())?;
        let saved = self.checkpoint.as_ref().map_or(Ok(None), |folder| folder.load(&subject))?;

        let devices = &self.ring.open_stages(self.device, &input.layout)?;
        let [block_rows, pivots] = input.layout.panel_shape();
        let own = Offer {
            block_rows,
            pivots,
            stages: devices.len(),
            first_pivot: saved.as_ref().map_or(0, |saved| saved.pivots_done()),
        };
        let offers = gather(ranks, &[own])?;
        let (layout, first_pivot) = (agree(input.layout.clone(), &offers), offers[0].first_pivot);

        let origin = |block: &mut Block| {
            let (first_row, stride) = (block.rows.start, block.row_bytes / size_of::<T>());
            let height = input.source.band_rows();
            let bands = bytemuck::cast_slice_mut(block.bytes_mut()).par_chunks_mut(height * stride);
            let fill = |(index, band): (usize, &mut [T])| {
                let top = first_row + index * height;
                if let Some(saved) = &saved {
                    let mut rows = (top..).zip(band.chunks_mut(stride));
                    return rows
                        .try_for_each(|(row, entries)| saved.read_row(row, &mut entries[..size]));
                }
                input.source.fill_band(top, stride, band)?;
                for (row, entries) in (top..).zip(band.chunks_mut(stride)) {
                    encoding.inspect(|rule| rule.apply_to_row(row, &mut entries[..size]));
                }
                Ok(())
            };
            self.device.on_threads(|| bands.enumerate().try_for_each(fill))
        };
        let (block_rows, step_blocks) = (layout.block_rows, layout.step_blocks);
        let circuit = Circuit {
            layout: &layout,
            schedule: &Schedule::new(size, first_pivot, block_rows, step_blocks, layout.stages()),
            ranks,
            devices,
            first_stage: offers[..ranks.rank()].iter().map(|offer| offer.stages).sum(),
            origin: &origin,
            watch: self.watch,
            progress: self.progress,
        };
        let settings = self.checkpoint.as_ref().zip(self.ring.checkpoint.as_ref());
        let saver = settings.map(|(folder, &(_, every))| folder.saver(&subject, every));
        (self.progress)(0.0);
        let store = circuit.run(algebra, judge, saver)?;
        let resumed_at = Some(first_pivot).filter(|&pivot| pivot > 0);
        Ok(RingMatrix { layout, store, resumed_at, decoding: None })
    }

    pub(super) fn survey<T: Value>(&self, matrix: &RingMatrix<T>, absent: T) -> Result<Survey<T>> {
        self.survey_in(Detail::Extremes, matrix, absent)
    }

    /// Of the rows of all ranks.
    pub fn survey_in<T: Value>(
        &self,
        detail: Detail,
        matrix: &RingMatrix<T>,
        absent: T,
    ) -> Result<Survey<T>> {
        let survey = |row, entries: &[T]| RowSurvey::of(entries, row, absent, detail).to_words();
        let own = map_rows((self.device, self.watch), matrix, matrix.own_rows(), survey)?;
        let all = gather(self.ring.all_ranks(), &own)?;
        Ok(Survey::of(&Vec::from_iter(all.iter().map(RowSurvey::from_words)), absent))
    }
}

/// The layout for which every rank has room.
fn agree(own: RingLayout, offers: &[Offer]) -> RingLayout {
    let least = |size: fn(&Offer) -> usize| offers.iter().map(size).fold(usize::MAX, usize::min);
    let stages = offers.iter().map(|offer| offer.stages).sum();
    own.agreed(least(|offer| offer.block_rows), least(|offer| offer.pivots), stages)
}
