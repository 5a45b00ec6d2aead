//! The ranks as the command sees them: what they tell each other, and how they divide a machine.

use std::num::NonZeroUsize;
use std::sync::Arc;
use std::{fs, thread};

use serde::Serialize;
use serde::de::DeserializeOwned;
use star_machine::Cluster;
use star_machine::paths::{ErrorKind, Ranks};

use crate::cards::Seat;
use crate::cores::{self, Cores};
use crate::failure::Failure;

/// All ranks, from the view of one. Each must call the methods that return a `Result` in one order.
pub struct Team {
    pub ranks: Arc<dyn Ranks>,
    pub seat: Seat,
}

impl Team {
    pub fn of(cluster: &Cluster) -> Self {
        let seat = Seat { index: cluster.local_rank(), count: cluster.local_ranks() };
        Self { ranks: cluster.link(), seat }
    }

    /// Whether this is the first rank, which has standard input and speaks for all.
    pub fn leads(&self) -> bool {
        self.ranks.rank() == 0
    }

    /// What each rank passes, in their order.
    pub fn gather_bytes(&self, own: &[u8]) -> Result<Vec<Vec<u8>>, Failure> {
        self.ranks.gather(own).map_err(|error| match error.kind() {
            ErrorKind::OtherRank => Failure::OtherRank,
            _ => error.into(),
        })
    }

    /// The same for small values.
    pub fn gather<T: Serialize + DeserializeOwned>(&self, own: &T) -> Result<Vec<T>, Failure> {
        let all = self.gather_bytes(&serde_json::to_vec(own)?)?;
        all.iter().map(|value| Ok(serde_json::from_slice(value)?)).collect()
    }

    /// What the first rank passes.
    pub fn follow<T: Serialize + DeserializeOwned>(&self, own: &T) -> Result<T, Failure> {
        Ok(self.gather(own)?.swap_remove(0))
    }

    /// Waits until all ranks have come this far.
    pub fn wait(&self) -> Result<(), Failure> {
        self.gather_bytes(&[]).map(drop)
    }

    /// This rank's part of the cores on which it may run, with a note if the binding leaves some idle.
    pub fn share_of_cores(&self) -> Result<NonZeroUsize, Failure> {
        let machine = fs::read_to_string("/proc/sys/kernel/hostname").unwrap_or_default();
        let own = (machine, cores::own());
        let all = self.gather(&own)?.into_iter();
        let here: Vec<Cores> = all.filter(|rank| rank.0 == own.0).flat_map(|rank| rank.1).collect();
        if self.leads() {
            cores::note_idle(&here);
        }
        let users = own.1.map_or(self.seat.count, |own| {
            here.iter().filter(|other| !other.is_disjoint(&own)).count()
        });
        let cores = thread::available_parallelism().map_or(1, NonZeroUsize::get);
        Ok(NonZeroUsize::new(cores / users.max(1)).unwrap_or(NonZeroUsize::MIN))
    }

    /// This rank's part of the memory that is free once all have come this far.
    pub fn share_of_memory(&self) -> Result<usize, Failure> {
        self.wait()?;
        Ok(star_machine::host_memory_available() / self.seat.count)
    }
}
