//! The cores to which a launcher has bound its ranks. Only Linux tells.

use std::collections::BTreeSet;
use std::{env, fs};

use crate::failure::tell;

/// The numbers of the cores on which a process may run.
pub type Cores = BTreeSet<usize>;

/// Those of this process.
pub fn own() -> Option<Cores> {
    parse(&status("self", "Cpus_allowed_list:")?)
}

/// Says so if Open MPI has cores that none of the `ranks` on this machine may use.
pub fn note_idle(ranks: &[Cores]) {
    let of_launcher = || {
        env::var_os("OMPI_COMM_WORLD_SIZE")?;
        parse(&status(&status("self", "PPid:")?, "Cpus_allowed_list:")?)
    };
    let used = Cores::from_iter(ranks.iter().flatten().copied()).len();
    if let Some(all) = of_launcher().map(|cores| cores.len()).filter(|&all| all > used) {
        let remedy = "pass --bind-to none to mpirun to use them all";
        tell("note", format!("mpirun has bound the ranks to {used} of {all} cores; {remedy}"));
    }
}

fn status(process: &str, label: &str) -> Option<String> {
    let status = fs::read_to_string(format!("/proc/{process}/status")).ok()?;
    Some(status.lines().find_map(|line| line.strip_prefix(label))?.trim().to_owned())
}

/// Reads a list such as `0-3,8`.
fn parse(list: &str) -> Option<Cores> {
    let mut cores = Cores::new();
    for run in list.split(',') {
        let (first, last) = run.split_once('-').unwrap_or((run, run));
        cores.extend(first.parse::<usize>().ok()?..=last.parse().ok()?);
    }
    Some(cores)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_list_has_runs_and_single_cores() {
        assert_eq!(parse("0-2,8,10-11"), Some([0, 1, 2, 8, 10, 11].into()));
        assert_eq!(parse(""), None);
    }
}
