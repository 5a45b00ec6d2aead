//! The project's targets for speed and memory, and the cases that they apply to.

use star_machine::DeviceKind;

use super::case::{Case, Data, Procedure};
use super::pattern::full_size;
use crate::Goal;

/// From this size up, padding and rounding may add `MEMORY_SLACK` at most.
const MEMORY_FROM_ROWS: usize = 1 << 20;
const MEMORY_SLACK: f64 = 1.05;
/// Large enough that a transfer's fixed costs vanish.
const TRANSFER_FROM_BYTES: usize = 1 << 28;

pub(crate) fn goals(case: &Case, device: DeviceKind) -> impl Iterator<Item = Goal> {
    let on_cpu = device == DeviceKind::Cpu;
    let is_small_slice = on_cpu && case.procedure.is_on_slices() && case.rows == 1024;
    let latency = is_small_slice.then_some(Goal::Seconds(250e-9));
    [speedup(case, device).map(Goal::Speedup), latency, memory(case)].into_iter().flatten()
}

fn speedup(case: &Case, device: DeviceKind) -> Option<f64> {
    use Data::{Equal, Uniform};
    use DeviceKind::{Cpu, Cuda};
    use Procedure::{Add, Less, Match, Merge, Min, ToArray, ToField, Upload};

    if case.procedure == Upload {
        return (case.rows * case.value_bytes() >= TRANSFER_FROM_BYTES).then_some(3.0);
    }
    if case.masked || case.rows < full_size(device) {
        return None;
    }
    Some(match (device, case.procedure, case.bits, case.data) {
        (Cuda, Match | Less | Min, 32, Uniform) => 2.2,
        (Cuda, Match | Less | Min, 12, Uniform) => 1.2,
        (Cuda, Match | Less | Min, _, Equal) => 0.85,
        (Cuda, Add | Merge, 32, Uniform) => 0.9,
        (Cuda, Add | Merge, 20, Uniform) => 1.35,
        (Cuda, ToField | ToArray, _, _) => 0.6,
        (Cpu, Match | Less | Min, 32, Uniform) => 2.0,
        (Cpu, Add, 32, Uniform) => 0.9,
        (Cpu, ToField | ToArray, _, _) => 0.4,
        _ => return None,
    })
}

fn memory(case: &Case) -> Option<Goal> {
    let planes = |count: u32| (case.rows as f64 * f64::from(count) / 8.0 * MEMORY_SLACK) as usize;
    match case.procedure {
        _ if case.rows < MEMORY_FROM_ROWS => None,
        Procedure::ToField => Some(Goal::BytesHeld(planes(case.bits))),
        search if search.is_search() => Some(Goal::BytesAllocated(planes(1))),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::procs::pattern::select;

    fn goals_of(name: &str, device: DeviceKind) -> Vec<Goal> {
        goals(&select(&[name.parse().unwrap()], device, false)[0], device).collect()
    }

    #[test]
    fn a_target_applies_only_at_its_size_and_on_its_device() {
        assert_eq!(goals_of("min/32/uniform/2^28", DeviceKind::Cpu), [Goal::Speedup(2.0)]);
        assert_eq!(goals_of("min/32/uniform/2^28", DeviceKind::Cuda), []);
        assert_eq!(goals_of("min/32/uniform/2^30", DeviceKind::Cuda), [Goal::Speedup(2.2)]);
        assert_eq!(goals_of("less/32/uniform/1000", DeviceKind::Cpu), []);
        let field = goals_of("to-field/12/uniform/2000000", DeviceKind::Cpu);
        assert_eq!(field, [Goal::BytesHeld(3_150_000)]);
    }
}
