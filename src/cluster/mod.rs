//! The processes that an MPI launcher started, as the ranks of one ring.

mod ending;
mod gather;
mod link;
mod mailbox;
mod note;

use std::fmt;
use std::io::{self, Write};
use std::marker::PhantomData;
use std::sync::Arc;
use std::time::Duration;

use mpi::Threading;
use mpi::environment::Universe;
use mpi::traits::Communicator;

use crate::paths::{Error, ErrorKind, Ranks, Result, Ring};
use crate::{Launch, Outcome};
use link::Link;

/// How long a rank that has failed waits for the others, before it aborts them.
const PATIENCE: Duration = Duration::from_secs(10);
/// As Rust's own.
const PANIC_CODE: u8 = 101;

/// This process among those that `mpirun` or `srun` started. Without a launcher it is the only one.
///
/// Every rank runs the same solve on [`ring`](Self::ring), and is left with some of the rows.
///
/// ```no_run
/// use std::process::ExitCode;
///
/// use star_machine::Cluster;
/// use star_machine::paths::{Result, Shortest};
///
/// fn solve(cluster: &Cluster) -> Result<()> {
///     let device = star_machine::open("auto")?;
///     let distances = cluster.ring().closure(&device, Shortest, 10_000, |from, row: &mut [f32]| {
///         row.iter_mut().enumerate().for_each(|(to, arc)| *arc = from.abs_diff(to).pow(2) as f32);
///     })?;
///     for from in distances.own_rows() {
///         println!("{from}: {}", distances.row(from)?[0]);
///     }
///     Ok(())
/// }
///
/// // mpirun --bind-to none -n 4 this-program
/// fn main() -> Result<ExitCode> {
///     let cluster = Cluster::join()?;
///     let result = solve(&cluster);
///     let solved = cluster.finish(result, |error| eprintln!("error: {error}"));
///     Ok(solved.map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS))
/// }
/// ```
///
/// A cluster that is dropped also waits for the others to end. Any that needs this rank meanwhile
/// gets [`ErrorKind::OtherRank`].
pub struct Cluster {
    link: Arc<Link>,
    local_rank: usize,
    local_ranks: usize,
    patience: Duration,
    /// `None` once the cluster has ended.
    universe: Option<Universe>,
    /// MPI must be shut down by the thread that started it.
    _not_send: PhantomData<*const ()>,
}

impl Cluster {
    /// Starts MPI, and waits for all ranks to do so. A process can do this only once, and cannot
    /// use MPI for anything else.
    pub fn join() -> Result<Self> {
        let launch = Launch::detect();
        let Some((universe, threading)) = mpi::initialize_with_threading(Threading::Serialized)
        else {
            return Err(unavailable("MPI was started before", "join one cluster in a process"));
        };
        if threading < Threading::Serialized {
            return Err(unavailable(
                "this MPI library serves only one thread",
                "use one that has MPI_THREAD_SERIALIZED",
            ));
        }
        let world = universe.world();
        let (rank, size) = (world.rank() as usize, world.size() as usize);
        if let Some(launch) = launch.filter(|launch| size == 1 && launch.size > 1) {
            return Err(unavailable(
                &format!("{} ranks were started, but MPI finds this one alone", launch.size),
                "use the launcher of the MPI library that this program was built with",
            ));
        }
        let machine = world.split_shared(world.rank());
        Ok(Self {
            link: Arc::new(Link::new(rank, size)),
            local_rank: machine.rank() as usize,
            local_ranks: machine.size() as usize,
            patience: PATIENCE,
            universe: Some(universe),
            _not_send: PhantomData,
        })
    }

    /// The number of this process, from 0.
    pub fn rank(&self) -> usize {
        self.link.rank()
    }

    /// How many processes there are.
    pub fn ranks(&self) -> usize {
        self.link.count()
    }

    /// The number of this process among those of its machine, by which it can choose a GPU.
    pub fn local_rank(&self) -> usize {
        self.local_rank
    }

    /// How many processes share this machine, and so its cores and memory.
    pub fn local_ranks(&self) -> usize {
        self.local_ranks
    }

    /// The settings of a ring over all ranks. Each must start the same solves on it, one at a time.
    pub fn ring(&self) -> Ring {
        Ring::new().ranks(self.link())
    }

    /// Ends all ranks together, and gives this one's value if all succeeded.
    ///
    /// Otherwise `report` is called on just one: the lowest whose error is not
    /// [`ErrorKind::OtherRank`]. If some rank has not come here 10 seconds after a failure, the job is
    /// aborted after the report.
    pub fn finish<T>(self, result: Result<T>, report: impl FnOnce(Error)) -> Option<T> {
        let (outcome, value, error) = match result {
            Ok(value) => (Outcome::Succeeded, Some(value), ErrorKind::OtherRank.into()),
            Err(error) if matches!(error.kind(), ErrorKind::OtherRank) => {
                (Outcome::Stopped, None, ErrorKind::OtherRank.into())
            }
            Err(error) => (Outcome::Failed(1), None, error),
        };
        let code = self.end(outcome, || report(error));
        value.filter(|_| code == 0)
    }

    /// As `finish`, for errors of any type. It gives the exit code of all ranks.
    #[doc(hidden)]
    pub fn end(mut self, outcome: Outcome, report: impl FnOnce()) -> u8 {
        self.shut_down(outcome, report)
    }

    /// Messages to and from the other ranks.
    #[doc(hidden)]
    pub fn link(&self) -> Arc<dyn Ranks> {
        self.link.clone()
    }

    /// Replaces the 10 seconds before an abort.
    #[doc(hidden)]
    pub fn set_patience(&mut self, patience: Duration) {
        self.patience = patience;
    }

    fn shut_down(&mut self, outcome: Outcome, report: impl FnOnce()) -> u8 {
        // If `report` panics, MPI is left running: shutting it down would wait for the others.
        let universe = std::mem::ManuallyDrop::new(self.universe.take());
        let code = ending::end(&self.link, outcome, self.patience, report);
        drop(std::mem::ManuallyDrop::into_inner(universe));
        code
    }
}

impl Drop for Cluster {
    fn drop(&mut self) {
        if self.universe.is_none() {
            return;
        }
        if std::thread::panicking() {
            // The panic has printed its message.
            self.shut_down(Outcome::Failed(PANIC_CODE), || {});
        } else {
            // Only before an abort, which would leave the caller no time to say why it left.
            self.shut_down(Outcome::Succeeded, || {
                let _ = writeln!(io::stderr(), "error: a rank failed, and not all others stopped");
            });
        }
    }
}

impl fmt::Debug for Cluster {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Cluster");
        fields.field("rank", &self.rank()).field("ranks", &self.ranks()).finish_non_exhaustive()
    }
}

fn unavailable(missing: &str, remedy: &str) -> Error {
    let (missing, remedy) = (missing.to_owned(), remedy.to_owned());
    crate::Error::from(crate::ErrorKind::Unavailable { missing, remedy }).into()
}
