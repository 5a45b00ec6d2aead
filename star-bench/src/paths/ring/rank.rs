//! One of the processes that the launcher starts.

use std::fs;
use std::io::{self, Write};
use std::time::Instant;

use star_machine::paths::{self, Shortest};
use star_machine::{Cluster, Outcome};

use super::launcher::{ANSWER, Answer, Job, Lap, Refusal, broken};
use super::{Layout, RingCase};
use crate::names::by_name;
use crate::paths::case::Number;
use crate::paths::complete::fill_row;
use crate::paths::dense::Entry;
use crate::paths::sources;
use crate::resident::Baseline;
use crate::{Error, Result};

/// Enough to load the kernels, start the threads and touch MPI's own buffers.
const WARM_UP_VERTICES: usize = 512;

/// Why a rank ends early.
enum Stop {
    Own(Error),
    OtherRank,
}

impl From<paths::Error> for Stop {
    fn from(error: paths::Error) -> Self {
        match error.kind() {
            paths::ErrorKind::OtherRank => Self::OtherRank,
            _ => Self::Own(error.into()),
        }
    }
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::Own(error)
    }
}

/// Does the job that was appended to [`Settings::rank_command`](crate::Settings::rank_command).
/// An error of the solve goes to the process that started the ranks.
pub fn serve_as_rank(job: &str) -> Result<()> {
    let job: Job = serde_json::from_str(job).map_err(|error| Error::Invalid(error.to_string()))?;
    let number = by_name("type", &job.number, Number::ALL, Number::name)?;
    let serve = match number {
        Number::U16 => serve::<u16>,
        Number::I32 => serve::<i32>,
        Number::I64 => serve::<i64>,
        Number::F32 => serve::<f32>,
        Number::F64 => serve::<f64>,
        Number::Bit => return Err(Error::Invalid("the ring takes no bits".to_owned())),
    };
    let cluster = Cluster::join()?;
    match serve(&cluster, &job) {
        Ok(()) => cluster.end(Outcome::Succeeded, || {}),
        Err(Stop::OtherRank) => cluster.end(Outcome::Stopped, || {}),
        Err(Stop::Own(error)) => cluster.end(Outcome::Failed(1), || {
            answer(&Err(Refusal { reason: error.to_string(), is_failure: error.is_failure() }));
        }),
    };
    Ok(())
}

fn serve<T: Entry>(cluster: &Cluster, job: &Job) -> std::result::Result<(), Stop> {
    let (n, ranks) = (job.vertices, cluster.link());
    let case = RingCase { vertices: n, number: T::NUMBER, form: job.form };
    let device = case.open(&job.device)?;
    let ring = case.set_up(cluster.ring(), rayon::current_num_threads());

    drop(ring.closure::<T, _>(&device, Shortest, n.min(WARM_UP_VERTICES), fill_row)?);
    device.trim().map_err(Error::from)?;
    let baseline = Baseline::now();

    loop {
        let is_asked = cluster.rank() == 0 && io::stdin().lines().next().is_some_and(|l| l.is_ok());
        // This also starts all clocks together.
        if ranks.gather(&[is_asked.into()])?[0] == [0] {
            return Ok(());
        }
        let ((distances, time), peak_bytes) = baseline.growth(|| {
            let start = Instant::now();
            (ring.closure::<T, _>(&device, Shortest, n, fill_row), start.elapsed())
        });
        let distances = distances?;
        let lap = Lap { time, layout: Layout::of(distances.layout()), peak_bytes };

        for source in sources(n).into_iter().filter(|row| distances.own_rows().contains(row)) {
            let (path, row) = (job.folder.join(source.to_string()), distances.row(source)?);
            fs::write(path, bytemuck::cast_slice::<T, u8>(&row)).map_err(broken)?;
        }
        let laps = ranks.gather(&serde_json::to_vec(&lap).map_err(broken)?)?;
        if cluster.rank() == 0 {
            let laps = laps.iter().map(|lap| serde_json::from_slice(lap).map_err(broken));
            answer(&Ok(laps.collect::<Result<_>>()?));
        }
    }
}

fn answer(answer: &Answer) {
    let json = serde_json::to_string(answer).expect("an answer is plain data");
    // If nobody reads it, our input is at its end too.
    let _ = writeln!(io::stdout(), "{ANSWER}{json}");
}
