//! Tadonki's ring: Warshall-Floyd on a matrix that flows through stages, and lies whole in none.
//!
//! The paper streams block columns. Our matrices lie row after row, so this is its transpose: a block
//! is some whole rows. [`schedule`] says which pass where, [`stage`] works on them with the blocked
//! engine's kernels, and a [`link`] carries them. [`circuit`] joins those for one process, [`run`] makes
//! the ranks agree, and [`solve`] adds the checks that each kind of semiring needs.

mod alarm;
mod block;
mod checkpoint;
mod circuit;
mod header;
mod layout;
mod link;
mod placement;
mod ranks;
mod result;
mod run;
mod schedule;
mod scratch;
mod solve;
mod source;
mod stage;
mod streaming;

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use star_core::Device;

pub use layout::RingLayout;
pub(crate) use layout::pooled;
pub use ranks::Ranks;
pub use result::RingMatrix;
pub(crate) use run::Run;
pub(crate) use source::Source;

use self::source::Filled;
use super::{ErrorKind, Float, Result, Semiring, Value};

/// Settings for Warshall-Floyd on a matrix too large for one GPU, or for memory.
///
/// The rows flow through stages, which are CPU threads or GPUs, and wait between rounds in host
/// memory, or in a file if that is too small. The results are the [`Matrix`](super::Matrix)'s. For a
/// graph, give the settings to [`Problem::ring`](super::Problem::ring).
///
/// ```
/// # use star_algos::paths::{Error, Ring, Shortest};
/// # let device = star_core::Device::cpu();
/// // A one-way loop of 300 stops.
/// let distances = Ring::new().stages(2).closure(&device, Shortest, 300, |from, row| {
///     row.fill(i32::MAX);
///     row[(from + 1) % 300] = 1;
/// })?;
/// assert_eq!(distances.row(200)?[199], 299);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Ring {
    stages: Option<usize>,
    other_devices: Vec<Device>,
    host_memory_limit: Option<usize>,
    scratch: Option<PathBuf>,
    checkpoint: Option<(PathBuf, Duration)>,
    ranks: Option<Arc<dyn Ranks>>,
}

impl Ring {
    /// No checkpoint, and as many stages as suit the solve: mostly one for each device.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the stages in this process, from 1 to 1,024. Those on one device share its threads or memory.
    pub fn stages(self, stages: usize) -> Self {
        Self { stages: Some(stages), ..self }
    }

    /// Adds a device. Stages go to the solve's own and to these, in turn.
    pub fn also_on(mut self, device: &Device) -> Self {
        self.other_devices.push(device.clone());
        self
    }

    /// Takes no more host memory than this, nor more than is free. A CPU's own limit holds too.
    pub fn host_memory_limit(self, bytes: usize) -> Self {
        Self { host_memory_limit: Some(bytes), ..self }
    }

    /// Puts a matrix that memory cannot hold in this folder, in place of `TMPDIR` or `/var/tmp`.
    pub fn scratch(self, folder: impl Into<PathBuf>) -> Self {
        Self { scratch: Some(folder.into()), ..self }
    }

    /// Saves the state in this folder between rounds, at most once in `every`, and starts from the one
    /// that is there. The last state stays when the solve ends.
    pub fn checkpoint(self, folder: impl Into<PathBuf>, every: Duration) -> Self {
        Self { checkpoint: Some((folder.into(), every)), ..self }
    }

    #[doc(hidden)]
    pub fn ranks(self, ranks: Arc<dyn Ranks>) -> Self {
        Self { ranks: Some(ranks), ..self }
    }

    /// The [closure](super::Matrix::closure) of the matrix whose rows `fill` writes, given the number of
    /// each and its entries, which start as 0. It is called from several threads, and more than once
    /// for a row.
    pub fn closure<T: Value, S: Semiring<T>>(
        &self,
        device: &Device,
        _semiring: S,
        vertices: usize,
        fill: impl Fn(usize, &mut [T]) + Sync,
    ) -> Result<RingMatrix<T>> {
        self.or_fail_all(|| {
            Run::new(self, device, &device.watch(), &|_| ())?.closure::<T, S>(&rows(vertices, fill))
        })
    }

    /// The inverse of such a matrix. The ring exchanges no rows, so it fails with
    /// [`NeedsPivoting`](ErrorKind::NeedsPivoting) on some that have one.
    pub fn inverse<T: Float>(
        &self,
        device: &Device,
        size: usize,
        fill: impl Fn(usize, &mut [T]) + Sync,
    ) -> Result<RingMatrix<T>> {
        self.or_fail_all(|| {
            Run::new(self, device, &device.watch(), &|_| ())?.inverse(&rows(size, fill))
        })
    }

    /// Whether it has a setting that no other method could heed.
    pub(crate) fn is_asked_for(&self) -> bool {
        let has_stages = self.stages.is_some() || !self.other_devices.is_empty();
        has_stages || self.checkpoint.is_some() || self.rank_count() > 1
    }

    pub(crate) fn rank_count(&self) -> usize {
        self.all_ranks().count()
    }

    /// Runs a solve. If it fails, no other rank is left waiting for this one.
    pub(crate) fn or_fail_all<R>(&self, solve: impl FnOnce() -> Result<R>) -> Result<R> {
        solve().inspect_err(|_| self.all_ranks().fail())
    }

    /// The name of the type that rank 0 chooses, given that of the checkpoint if there is one.
    pub(crate) fn agree_on_type(
        &self,
        choose: impl FnOnce(Option<&str>) -> &'static str,
    ) -> Result<String> {
        let folder = self.checkpoint.as_ref().filter(|_| self.all_ranks().rank() == 0);
        let saved = folder.and_then(|(folder, _)| checkpoint::Checkpoint::number_type(folder));
        let choices = self.all_ranks().gather(choose(saved.as_deref()).as_bytes())?;
        Ok(String::from_utf8_lossy(&choices[0]).into_owned())
    }

    /// Fails unless every rank passes the same.
    pub(crate) fn ensure_alike(&self, input: &[u8]) -> Result<()> {
        let all = self.all_ranks().gather(input)?;
        match all.iter().position(|other| *other != all[0]) {
            Some(rank) => {
                Err(ErrorKind::Unsupported(format!("rank {rank} has other input than rank 0"))
                    .into())
            }
            None => Ok(()),
        }
    }

    fn all_ranks(&self) -> &dyn Ranks {
        self.ranks.as_deref().unwrap_or(&ranks::Alone)
    }
}

fn rows<T: Value>(size: usize, fill: impl Fn(usize, &mut [T]) + Sync) -> impl Source<T> {
    Filled(size, move |row, entries: &mut [T]| {
        entries.fill(T::NOUGHT);
        fill(row, entries);
        Ok(())
    })
}
