//! The project's targets for path problems, and the cases that they apply to.

use star_machine::DeviceKind;

use super::case::{Dense, Number};
use super::ring::{Form, RingCase, USUAL_PARTS};
use super::{BLOCKED, dense, scipy};
use crate::Goal;
use crate::report::{Target, over};

/// In smaller matrices, the pivots' rows and columns alone are a large share.
const FEWEST_VERTICES_FOR_MEMORY: usize = 4096;

pub(super) fn of_dense(case: Dense, device: DeviceKind) -> Vec<Target> {
    let mut targets = speed(case, device != DeviceKind::Cpu);
    if !case.with_predecessors && case.vertices >= FEWEST_VERTICES_FOR_MEMORY {
        // A call allocates its copy of the matrix, and the engine's working memory.
        let most = case.number.matrix_bytes(case.vertices) * 115 / 100;
        targets.push(Goal::BytesAllocated(most.try_into().unwrap_or(usize::MAX)).into());
    }
    targets
}

fn speed(case: Dense, on_gpu: bool) -> Vec<Target> {
    use Number::{Bit, F64, I64, U16};
    match (case.number, case.vertices, case.with_predecessors, on_gpu) {
        (Bit, 65_536, _, true) => vec![Goal::Seconds(0.3).into()],
        (Bit, 5000, _, true) => vec![Goal::Seconds(0.003).into()],
        (Bit | I64 | F64, ..) => Vec::new(),
        (U16, 16_384, false, true) => vec![Goal::UpdatesPerSecond(20e12).into()],
        (_, 16_384, false, true) => {
            vec![Goal::UpdatesPerSecond(11e12).into(), over(dense::TEXTBOOK, 3.0)]
        }
        (_, 2048, false, true) => vec![over(dense::TEXTBOOK, 2.0)],
        (_, 2048 | 16_384, true, true) => vec![over(dense::DISTANCES_ONLY, 0.5)],
        (_, 4096, false, false) => vec![Goal::ShareOfCeiling(0.7).into()],
        (_, 1024, false, false) => vec![over(dense::PETGRAPH, 50.0)],
        _ => Vec::new(),
    }
}

pub(super) fn of_ring(case: RingCase, device: DeviceKind) -> Vec<Target> {
    let Form { ranks, streamed, disk, .. } = case.form;
    if disk.is_some() {
        return Vec::new();
    }
    let speedup = match (case.vertices, ranks, streamed, device != DeviceKind::Cpu) {
        (8192, None, None, false) | (32_768, None, Some(USUAL_PARTS), true) => Some(0.8),
        (8192, Some(4), None, false) => Some(0.7),
        _ => None,
    };
    let mut targets = Vec::from_iter(speedup.map(|ratio| over(BLOCKED, ratio)));
    if ranks.is_some() && case.vertices >= FEWEST_VERTICES_FOR_MEMORY {
        targets.push(Goal::PeakOverShare(1.3).into());
    }
    targets
}

pub(super) fn of_auto(vertices: usize, device: DeviceKind) -> Vec<Target> {
    if device == DeviceKind::Cpu && vertices > 1000 {
        vec![over(scipy::LIBRARY, 3.0), over("star-*", 1.0 / 1.5)]
    } else {
        Vec::new()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_target_has_its_size_and_device() {
        let goals = |vertices, with_predecessors, device| {
            let case = Dense { vertices, with_predecessors, number: Number::U16 };
            Vec::from_iter(of_dense(case, device).iter().map(|target| target.goal))
        };
        let memory = Goal::BytesAllocated(617_401_548);
        assert_eq!(goals(16_384, false, DeviceKind::Cuda), [Goal::UpdatesPerSecond(2e13), memory]);
        assert_eq!(goals(16_384, false, DeviceKind::Cpu), [memory]);
        assert_eq!(goals(16_384, true, DeviceKind::Cuda), [Goal::Speedup(0.5)]);
        assert_eq!(goals(1024, false, DeviceKind::Cpu), [Goal::Speedup(50.0)]);
        assert_eq!(goals(1024, false, DeviceKind::Cuda), []);
    }

    #[test]
    fn a_ring_has_targets_in_the_forms_that_they_were_set_for() {
        let goals = |vertices, words: &[&str], device| {
            let form = Form::parse_all(words).unwrap()[0];
            let case = RingCase { vertices, number: Number::F32, form };
            Vec::from_iter(of_ring(case, device).iter().map(|target| target.goal))
        };
        let memory = Goal::PeakOverShare(1.3);
        assert_eq!(goals(8192, &["stages=each"], DeviceKind::Cpu), [Goal::Speedup(0.8)]);
        assert_eq!(goals(8192, &["ranks=4"], DeviceKind::Cpu), [Goal::Speedup(0.7), memory]);
        assert_eq!(goals(8192, &["ranks=4"], DeviceKind::Cuda), [memory]);
        assert_eq!(goals(8192, &["disk"], DeviceKind::Cpu), []);
        assert_eq!(goals(32_768, &["streamed"], DeviceKind::Cuda), [Goal::Speedup(0.8)]);
        assert_eq!(goals(32_768, &["streamed=8"], DeviceKind::Cuda), []);
    }
}
