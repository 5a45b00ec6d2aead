//! Real ranks on this machine, over shared memory. Each test starts itself again under `mpirun`.
#![cfg(target_os = "linux")]

mod endings;
mod rings;
mod transfers;

use std::os::unix::fs::MetadataExt;
use std::process::{Command, Stdio};
use std::{env, fs, process, thread};

use star_machine::Cluster;

/// Tells a rank which of its test's jobs it is part of.
const JOB_VARIABLE: &str = "STAR_TEST_JOB";
const TIMEOUT_S: &str = "90";
const ON_THIS_MACHINE: &str = "--oversubscribe --bind-to none --mca plm isolated \
    --mca oob_tcp_if_include lo --mca pml ob1 --mca btl self,vader";

/// What the ranks of a job left behind.
#[derive(Debug)]
struct Ended {
    code: Option<i32>,
    output: String,
}

impl Ended {
    /// What follows `label` on each line that has it, in order of the alphabet.
    fn said(&self, label: &str) -> Vec<&str> {
        let lines = self.output.lines().filter_map(|line| Some(line.split_once(label)?.1));
        let mut said = Vec::from_iter(lines);
        said.sort_unstable();
        said
    }
}

/// Runs `work` on each rank, which exits with the code that it gives. Within a rank, the test's
/// other jobs are `None`.
fn job(ranks: usize, flags: &str, work: impl FnOnce(Cluster) -> u8) -> Option<Ended> {
    let name = format!("{ranks} {flags}");
    if let Ok(wanted) = env::var(JOB_VARIABLE) {
        if wanted == name {
            process::exit(work(Cluster::join().unwrap()).into());
        }
        return None;
    }
    // Jobs that start together would race to make Open MPI's folder.
    let folder = tempfile::tempdir().unwrap();
    let is_root = fs::metadata("/proc/self").unwrap().uid() == 0;
    let output = Command::new("mpirun")
        .args(ON_THIS_MACHINE.split_whitespace().chain(flags.split_whitespace()))
        .args(is_root.then_some("--allow-run-as-root"))
        .args(["--timeout", TIMEOUT_S, "-n", &ranks.to_string()])
        .arg(env::current_exe().unwrap())
        .args([thread::current().name().unwrap(), "--exact", "--include-ignored", "--nocapture"])
        .env(JOB_VARIABLE, name)
        .env("TMPDIR", folder.path())
        .stdin(Stdio::null())
        .output()
        .expect("the feature `mpi` is tested with Open MPI's mpirun");
    let text = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    Some(Ended { code: output.status.code(), output: text })
}

/// A job whose ranks make their own assertions.
fn passes(ranks: usize, flags: &str, work: impl FnOnce(&Cluster)) {
    let ended = job(ranks, flags, |cluster| {
        work(&cluster);
        let rank = cluster.rank();
        println!("passed {}", cluster.finish(Ok(rank), |error| panic!("{error}")).unwrap());
        0
    });
    if let Some(ended) = ended {
        assert!(ended.code == Some(0) && ended.said("passed ").len() == ranks, "{}", ended.output);
    }
}
