//! Shortest paths in a complete graph by the ring, beside the blocked engine.

mod case;
mod launcher;
#[cfg(feature = "mpi")]
mod rank;

use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};
use star_machine::paths::{Matrix, Ring, RingLayout, RingMatrix, Shortest};
use star_machine::{Device, Options};

use super::BLOCKED;
use super::complete::{Complete, fill_row};
use super::dense::{Entry, closing};
use crate::heat::Heat;
use crate::{Bench, Contender, Entrant, Error, Figures, Measure, OURS, Outcomes, Result};
pub(super) use case::{Form, RING, RingCase, Stages, USUAL_PARTS};
#[cfg(feature = "mpi")]
pub use rank::serve_as_rank;

/// `latest` is the graph of the last case, whose oracle is worth keeping.
pub(super) fn line_up<T: Entry>(
    bench: &Bench,
    case: RingCase,
    latest: &mut Option<Complete>,
    heat: Heat<'_>,
) -> Result<Outcomes> {
    let (n, bytes) = (case.vertices, case.number.matrix_bytes(case.vertices));
    if case.form.streamed.is_some() && bench.is_on_cpu() {
        return Err(Error::Unavailable("`streamed` needs a GPU".to_owned()));
    }
    let input = if case.form.ranks.is_some() { 0 } else { bytes };
    bench.admit(0, input + bytes * 9 / 8 / case.form.disk.unwrap_or(1) as u128)?;
    let launcher =
        case.form.ranks.map(|ranks| launcher::Launcher::new(bench, ranks)).transpose()?;
    let graph = Complete::kept_in(latest, n);

    let heat = heat.enter(OURS, || match launcher {
        Some(launcher) => launcher.start::<T>(case, graph),
        None => InProcess::<T>::entrant(bench, case, graph),
    });
    let arcs = bench.admit(2 * bytes * 9 / 8, 0).and_then(|()| {
        bench.device.trim()?;
        Ok(Matrix::<T>::from_fn(&bench.device, n, n, fill_row)?)
    });
    let blocked = arcs.as_ref().map_err(Error::clone);
    Ok(heat.enter(BLOCKED, || closing(&bench.device, blocked?, graph)).finish())
}

impl RingCase {
    /// Gives `ring` the stages and the host memory of one process with this many threads.
    fn set_up(self, mut ring: Ring, threads: usize) -> Ring {
        match self.form.stages {
            Some(Stages::Count(stages)) => ring = ring.stages(stages),
            Some(Stages::OneForEachThread) => ring = ring.stages(threads),
            None => {}
        }
        self.form
            .disk
            .map(|parts| self.part_of_share(parts))
            .into_iter()
            .fold(ring, Ring::host_memory_limit)
    }

    /// A device of its own, under the case's limit.
    fn open(self, device: &str) -> Result<Device> {
        let limit = self.form.streamed.map(|parts| self.part_of_share(parts));
        let options = limit.into_iter().fold(Options::default(), Options::memory_limit);
        Ok(star_machine::open_with(device, &options)?)
    }

    fn part_of_share(self, parts: usize) -> usize {
        let parts = parts * self.form.ranks.unwrap_or(1);
        (self.number.matrix_bytes(self.vertices) / parts as u128).try_into().unwrap_or(usize::MAX)
    }
}

/// A [`RingLayout`], as one process tells it to another.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Layout {
    stages: usize,
    rounds: usize,
    share_bytes: u128,
    buffer_bytes: u128,
    gpu_bytes: u128,
    disk_bytes: u128,
}

impl Layout {
    fn of(layout: &RingLayout) -> Self {
        Self {
            stages: layout.stages(),
            rounds: layout.rounds(),
            share_bytes: layout.share_bytes(),
            buffer_bytes: layout.buffer_bytes(),
            gpu_bytes: layout.gpu_bytes(),
            disk_bytes: layout.disk_bytes(),
        }
    }

    fn figures(self) -> Figures {
        Figures::from([
            (Measure::Stages, self.stages as f64),
            (Measure::Rounds, self.rounds as f64),
            (Measure::ShareBytes, self.share_bytes as f64),
            (Measure::BufferBytes, self.buffer_bytes as f64),
            (Measure::GpuBytes, self.gpu_bytes as f64),
            (Measure::DiskBytes, self.disk_bytes as f64),
        ])
    }
}

/// A ring of this process, which copies its rows from a matrix in host memory.
struct InProcess<'a, T: Entry> {
    device: Device,
    ring: Ring,
    graph: &'a Complete,
    arcs: Vec<T>,
    latest: Option<RingMatrix<T>>,
}

impl<'a, T: Entry> InProcess<'a, T> {
    fn entrant(bench: &Bench, case: RingCase, graph: &'a Complete) -> Entrant<'a> {
        let device = match case.form.streamed {
            Some(_) => case.open(&bench.device.info().name)?,
            None => bench.device.clone(),
        };
        let ring = case.set_up(Ring::new(), bench.settings.threads.get());
        Ok(Box::new(Self { device, ring, graph, arcs: graph.to_matrix(), latest: None }))
    }

    fn solve(&mut self) -> Result<Duration> {
        self.latest = None;
        let (n, arcs, start) = (self.graph.vertices, &self.arcs, Instant::now());
        let copy = |tail: usize, row: &mut [T]| row.copy_from_slice(&arcs[tail * n..][..n]);
        self.latest = Some(self.ring.closure(&self.device, Shortest, n, copy)?);
        Ok(start.elapsed())
    }
}

impl<T: Entry> Contender for InProcess<'_, T> {
    fn time(&mut self, calls: u64) -> Result<Duration> {
        (0..calls).map(|_| self.solve()).sum()
    }

    fn verify(&mut self) -> Result<bool> {
        let Some(distances) = &self.latest else { return Ok(false) };
        self.graph.are_distances(|source| Ok(distances.row(source)?))
    }

    fn rest(&mut self) -> Result<()> {
        self.latest = None;
        Ok(())
    }

    fn figures(&self) -> Figures {
        self.latest.iter().flat_map(|distances| Layout::of(distances.layout()).figures()).collect()
    }
}
