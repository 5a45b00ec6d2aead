//! The ring's part in a query: the memory that it may take, and what the user learns of it.

use std::fmt;

use star_algos::paths::{Plan, Ring, RingLayout, Solution};
use star_core::size_in_words as size;
use star_core::{Device, DeviceKind};

use super::{GraphMethod, GraphQuery};
use crate::error::counted;
use crate::graph::GraphFile;

/// How a query's ring is to run, if it does.
pub(super) struct RingJob<'g> {
    pub settings: Ring,
    /// Whether the ring may do a job for which a quicker method has no room.
    pub may_take_over: bool,
    pub rank: usize,
    /// The part of the machine's memory that is this rank's.
    pub share_of_host: Option<usize>,
    pub tell: Box<dyn Fn(&str) + Send + Sync + 'g>,
}

impl RingJob<'_> {
    pub fn new(query: &GraphQuery) -> Self {
        Self {
            settings: query.ring.clone().unwrap_or_default(),
            may_take_over: query.method == GraphMethod::Auto && !query.has_predecessors,
            rank: 0,
            share_of_host: None,
            tell: Box::new(|_| ()),
        }
    }

    /// With a GPU the user's limit bounds the card alone, so that the matrix can stream through it.
    pub fn settings_on(&self, device: &Device, file: &GraphFile) -> Ring {
        let room = (device.info().kind == DeviceKind::Cpu).then(|| file.room());
        let limit = room.into_iter().chain(self.share_of_host).min();
        limit.into_iter().fold(self.settings.clone(), Ring::host_memory_limit)
    }

    /// Says so if `plan` puts the matrix on disk, where it is slow and takes much room.
    pub fn announce(&self, plan: &Plan) {
        let Some(layout) = plan.ring() else { return };
        let Some(folder) = layout.scratch() else { return };
        let bytes = size(layout.disk_bytes().try_into().unwrap_or(usize::MAX));
        (self.tell)(&format!(
            "the matrix does not fit in memory, so it takes {bytes} of disk in {}; \
             --scratch can name another folder",
            folder.display()
        ));
    }

    /// Says so if a checkpoint had done some of the work.
    pub fn recount(&self, solution: &Solution<'_>, file: &GraphFile) {
        if let Some(done) = solution.resumed_at() {
            let vertices = counted(file.vertex_count(), "vertex");
            (self.tell)(&format!(
                "resumed from the checkpoint, which had done {done} of {vertices}"
            ));
        }
    }
}

/// How a ring ran. It prints as `4 stages in 2 ranks, with the matrix on disk`.
#[derive(Clone, Copy)]
pub(super) struct RingWork {
    pub stages: usize,
    pub ranks: usize,
    pub rounds: usize,
    /// Where it lay: `memory` or `disk`.
    pub matrix: &'static str,
    pub resumed_at: Option<usize>,
}

impl RingWork {
    pub fn new(layout: &RingLayout, resumed_at: Option<usize>) -> Self {
        Self {
            stages: layout.stages(),
            ranks: layout.ranks(),
            rounds: layout.rounds(),
            matrix: if layout.disk_bytes() > 0 { "disk" } else { "memory" },
            resumed_at,
        }
    }
}

impl fmt::Display for RingWork {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&counted(self.stages, "stage"))?;
        if self.ranks > 1 {
            write!(f, " in {} ranks", self.ranks)?;
        }
        if self.matrix == "disk" {
            f.write_str(", with the matrix on disk")?;
        }
        Ok(())
    }
}
