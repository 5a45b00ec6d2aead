//! All that a run needs, as plain data: kernels, their text, their tables and their scratch.

use bytemuck::{Pod, Zeroable};
use star_core::backend::Grid;

use super::kernel::{self, Kernel};
use super::pass::Buffer;
use super::route::{self, Route};
use super::source;
use super::tables::Tables;
use super::tuning::{MOST_FUSED, Target};
use crate::Direction;
use crate::engine::{Call, Job};

#[derive(Debug)]
pub(super) struct Schedule {
    pub kernels: Vec<Kernel>,
    /// One for each kernel. If any is fused, that which clears its counters follows.
    pub sources: Vec<String>,
    pub tables: Tables,
    gain: f64,
    /// Where each part of the scratch starts, after the spectrum.
    interim: usize,
    counters: usize,
    pub scratch_bytes: usize,
}

/// As in `launch.cuh`.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Arguments {
    from: [usize; MOST_FUSED],
    to: [usize; MOST_FUSED],
    lines: [usize; MOST_FUSED],
    tables: usize,
    counters: usize,
    units: usize,
    sign: f64,
    scale: f64,
}

/// The start of the kernel whose source has that number.
pub(super) type Launch = (usize, Grid, Arguments);

impl Schedule {
    pub fn new(job: &Job, target: &Target) -> Self {
        let Route { passes, gain } = route::plan(job, target);
        let (kernels, mut tables) = (kernel::group(&passes, target), Tables::default());
        let mut sources: Vec<_> =
            kernels.iter().map(|x| source::text(x, &mut tables, target)).collect();
        let units = kernels.iter().filter_map(|kernel| Some(kernel.fusion?.units())).max();
        sources.extend(units.map(|_| source::clearing()));

        let bytes = |buffer| {
            let reals = kernels.iter().map(|kernel| kernel.scratch_reals(buffer)).max();
            reals.unwrap_or(0).saturating_mul(target.point_bytes() / 2)
        };
        let interim = bytes(Buffer::Spectrum);
        let counters = interim.saturating_add(bytes(Buffer::Interim));
        let scratch_bytes =
            counters.saturating_add(MOST_FUSED * units.unwrap_or(0) * size_of::<u32>());
        Self { kernels, sources, tables, gain, interim, counters, scratch_bytes }
    }

    /// The launches of a call, with the tables at that address.
    pub fn launches(&self, call: Call, tables: usize) -> impl Iterator<Item = Launch> {
        self.kernels.iter().enumerate().flat_map(move |(i, kernel)| {
            let arguments = self.arguments(kernel, &call, tables);
            let grid = |blocks, threads, shared_bytes| Grid {
                blocks: [blocks, 1],
                threads,
                shared_bytes,
                stream: call.stream,
            };
            let clearing = (self.kernels.len(), grid(1, source::CLEARING_THREADS, 0), arguments);
            let own = (
                i,
                grid(kernel.blocks(), kernel.block.threads, kernel.block.shared_bytes),
                arguments,
            );
            kernel.fusion.map(|_| clearing).into_iter().chain([own])
        })
    }

    fn arguments(&self, kernel: &Kernel, call: &Call, tables: usize) -> Arguments {
        let address = |buffer| match buffer {
            Buffer::Input => call.input,
            Buffer::Output => call.output,
            Buffer::Spectrum => call.scratch,
            Buffer::Interim => call.scratch + self.interim,
        };
        let mut arguments = Arguments {
            tables,
            counters: call.scratch + self.counters,
            units: kernel.units(),
            sign: if call.direction == Direction::Forward { 1.0 } else { -1.0 },
            scale: call.scale / self.gain,
            ..Arguments::default()
        };
        for (i, (pass, _)) in kernel.passes.iter().enumerate() {
            arguments.from[i] = address(pass.from.buffer);
            arguments.to[i] = address(pass.to.buffer);
            arguments.lines[i] = pass.line_count();
        }
        arguments
    }
}
