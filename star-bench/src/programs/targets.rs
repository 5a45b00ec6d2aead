//! The project's targets for captured programs, and the cases that they apply to.

use star_machine::DeviceKind;

use super::case::{Case, Data, Job};
use super::{bit_less, graphs, peers};
use crate::Goal;
use crate::report::Target;

/// However many steps a run takes: one to learn how its loops ended, and one to spare.
const ROUND_TRIPS: u64 = 2;

pub(super) fn of(case: &Case, device: DeviceKind) -> Vec<Target> {
    let on_gpu = device != DeviceKind::Cpu;
    let mut targets = Vec::new();
    if case.size == case.job.scope().usual_size {
        targets = speed(case, on_gpu);
    }
    match case.job {
        Job::BitLess | Job::Ranges => targets.push(Goal::Launches(1).into()),
        Job::Dijkstra | Job::Prim if on_gpu => targets.push(Goal::RoundTrips(ROUND_TRIPS).into()),
        _ => {}
    }
    // The CPU has no kernels to compile.
    targets.extend(on_gpu.then_some(Target::from(Goal::KernelsCompiledLater(0))));
    targets
}

fn speed(case: &Case, on_gpu: bool) -> Vec<Target> {
    let over = |peer, ratio| Target { goal: Goal::Speedup(ratio), peer: Some(peer) };
    match (case.job, case.data, on_gpu) {
        (Job::BitLess, Data::Close, true) => vec![over(bit_less::LIBRARY, 1.0 / 1.25)],
        (Job::BitLess, Data::Close, false) => vec![over(bit_less::LIBRARY, 1.0 / 1.5)],
        (Job::Ranges, _, true) => vec![Goal::Speedup(2.3).into()],
        (Job::Ranges, _, false) => vec![over(peers::FUSED_LOOP, 1.8)],
        (Job::Dijkstra | Job::Prim, Data::Dense, true) => vec![Goal::Seconds(0.020).into()],
        (Job::Dijkstra | Job::Prim, Data::Dense, false) => {
            let arrays = peers::ARRAYS.map(|(name, _)| over(name, 1.0));
            [over(graphs::PETGRAPH, 3.0)].into_iter().chain(arrays).collect()
        }
        (Job::Warshall, _, true) => vec![Goal::Seconds(0.030).into()],
        (Job::ClosureInsert | Job::ClosureDelete | Job::PathsInsert | Job::PathsDelete, ..) => {
            vec![over(graphs::RECOMPUTE, 10.0)]
        }
        _ => Vec::new(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn speed_is_judged_at_one_size_and_counts_at_all() {
        let goals = |size, device| {
            let case = Case { job: Job::Prim, data: Data::Dense, bits: 10, size };
            Vec::from_iter(of(&case, device).iter().map(|target| target.goal))
        };
        let counts = [Goal::RoundTrips(2), Goal::KernelsCompiledLater(0)];
        assert_eq!(goals(100, DeviceKind::Cuda), counts);
        assert_eq!(goals(4096, DeviceKind::Cuda), [Goal::Seconds(0.02), counts[0], counts[1]]);
        assert_eq!(goals(100, DeviceKind::Cpu), []);
        assert_eq!(goals(4096, DeviceKind::Cpu)[0], Goal::Speedup(3.0));
    }
}
