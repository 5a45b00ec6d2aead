//! A long-lived program keeps its size, on the host and on the device.

use star_machine::fft::{Complex, Direction, Transform};
use star_machine::{Array, Device, Field, Program};

use crate::support::devices::{Target, with_variable};

const CALLS: usize = 100_000;
/// Less than one of the allocator's smallest blocks, 32 bytes, for each call.
const SLACK_BYTES: usize = 2 << 20;

fn resident_bytes() -> usize {
    let status = std::fs::read_to_string("/proc/self/status").unwrap();
    let line = status.lines().find_map(|line| line.strip_prefix("VmRSS:")).unwrap();
    line.trim_end_matches("kB").trim().parse::<usize>().unwrap() << 10
}

/// Each call searches, fails, runs a program, sums an array and transforms one.
fn memory_stays_flat(device: &Device) {
    const LEN: usize = 64;
    let numbers = Field::row_numbers(device, LEN);
    let below = Program::capture(device, (&numbers, 0_usize), |(x, key)| x.lt(key).count());
    let (below, plan) = (below.unwrap(), Transform::new(&[LEN]).plan::<f32>(device).unwrap());
    let ones = Array::from_values(device, &[Complex::new(1.0, 0.0); LEN]).unwrap();
    let call = |turn: usize| {
        let key = turn % LEN;
        assert_eq!(numbers.ge(key).count().get().unwrap(), LEN - key);
        assert!(numbers.row(LEN + turn).check().is_err());
        assert_eq!(below.run((&numbers, key)).unwrap().get().unwrap(), key);
        let sent = Array::from_values(device, &[turn as u64; LEN]).unwrap();
        assert_eq!(sent.sum().get().unwrap(), (turn * LEN) as u64);
        let mut signal = ones.clone();
        plan.run_in_place(Direction::Forward, &mut signal).unwrap();
        assert_eq!(signal.to_vec().unwrap()[0].re, LEN as f32);
    };
    let held = || {
        let stats = device.stats();
        (stats.bytes_in_use, stats.bytes_pooled, stats.kernels_compiled)
    };

    (0..1000).for_each(call);
    let (on_device, on_host) = (held(), resident_bytes());
    (0..CALLS).for_each(call);
    assert_eq!(held(), on_device);
    let growth = resident_bytes().saturating_sub(on_host);
    assert!(growth < SLACK_BYTES, "the process has grown by {growth} bytes");
}

/// Runs in a process of its own, where no other test takes memory.
fn alone(test: &str, target: Target) {
    with_variable(test, "RUST_BACKTRACE", "0", || target.run(memory_stays_flat));
}

#[test]
fn memory_stays_flat_on_cpu() {
    alone("leaks::memory_stays_flat_on_cpu", Target::best_cpu());
}

#[test]
fn memory_stays_flat_on_cuda() {
    alone("leaks::memory_stays_flat_on_cuda", Target::Cuda);
}
