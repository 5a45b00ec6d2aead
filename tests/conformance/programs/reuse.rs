//! One program, or one kernel, serves many calls, threads and processes.

use std::thread;

use star_machine::control::for_range;
use star_machine::{Device, Field, Program, Scalar};

use super::fusion::random_field;
use crate::support::devices::{Target, is_child_process, with_variable};
use crate::support::expect;

on_the_best_devices!(eight_threads_share_a_program, a_program_keeps_its_constants);

type Halving = Program<(Field<u32>, Scalar<u32>), (Field<u32>, Scalar<usize>)>;

/// Takes `amount` from the rows above a key that is halved `turns` times, and counts those writes.
fn halving(field: &Field<u32>, amount: u32, turns: usize) -> Halving {
    let program = Program::capture(field.device(), (field, 0_u32), |(field, key)| {
        let mut state = (field.clone(), key.clone(), Scalar::new(field.device(), 0_usize));
        for_range(0..turns, &mut state, |(field, key, writes), _| {
            let rows = field.gt(&*key);
            field.wrapping_sub_assign(amount, &rows);
            *writes += rows.count();
            *key /= 2;
        });
        (state.0, state.2)
    });
    program.unwrap()
}

fn check_halving(program: &Halving, len: usize, key: u32, (amount, turns): (u32, usize)) {
    let (field, mut values) = random_field(program.device(), len, key as usize);
    let (result, writes) = program.run((&field, key)).unwrap();
    let mut expected = 0;
    for turn in 0..turns {
        for value in values.iter_mut().filter(|value| **value > key >> turn) {
            *value = value.wrapping_sub(amount);
            expected += 1;
        }
    }
    expect::same(&result.to_vec().unwrap(), &values);
    assert_eq!(writes.get().unwrap(), expected);
}

fn eight_threads_share_a_program(device: &Device) {
    // On a GPU the longer table takes several blocks, which all kernels have meet in one place.
    for (len, runs) in [(700, 40), (300_000, 2)] {
        let program = &halving(&random_field(device, len, 0).0, 1 << 29, 3);
        thread::scope(|scope| {
            for thread in 0..8_u32 {
                let check =
                    move |run| check_halving(program, len, thread << 29 | run, (1 << 29, 3));
                scope.spawn(move || (0..runs).for_each(check));
            }
        });
    }
}

fn a_program_keeps_its_constants(device: &Device) {
    let mut prices = Field::from_values(device, &[5_u8, 20, 9]).unwrap();
    let odd = prices.column(0);
    let program =
        Program::capture(device, 0_u8, |limit| ((prices.lt(limit) & &odd).count(), prices.clone()));
    let program = program.unwrap();
    prices.clear(..);
    drop(odd);
    for (limit, expected) in [(6, 1), (30, 2)] {
        let (count, mut kept) = program.run(limit).unwrap();
        assert_eq!((count.get().unwrap(), kept.to_vec().unwrap()), (expected, vec![5, 20, 9]));
        kept.merge(1, ..);
    }
}

/// The cache on disk starts empty, or kernels from an earlier run would hide a new one.
#[test]
fn a_kernel_is_compiled_once_on_cuda() {
    const TEST: &str = "programs::reuse::a_kernel_is_compiled_once_on_cuda";
    Target::Cuda.run(|device| {
        let cache = tempfile::tempdir().unwrap();
        let processes = if is_child_process() { 1 } else { 2 };
        for _ in 0..processes {
            with_variable(TEST, "STAR_CACHE_DIR", cache.path(), || compile_once(device));
        }
    });
}

fn compile_once(device: &Device) {
    let compiled = || device.stats().kernels_compiled;
    let cache = std::env::var_os("STAR_CACHE_DIR").unwrap();
    let marker = std::path::Path::new(&cache).join("left by the first process");
    let is_second_process = marker.exists();

    let (field, before) = (random_field(device, 5000, 0).0, compiled());
    let program = halving(&field, 1000, 5);
    assert_eq!(compiled() - before, usize::from(!is_second_process));
    check_halving(&program, 5000, 1 << 31, (1000, 5));

    let before = compiled();
    (1..20).for_each(|key| check_halving(&program, 5000, key << 27, (1000, 5)));
    for (len, amount, turns) in [(5000, 77, 7), (5001, 1000, 5), (9000, 1 << 31, 6)] {
        let program = halving(&random_field(device, len, 0).0, amount, turns);
        check_halving(&program, len, 1 << 31, (amount, turns));
    }
    assert_eq!(compiled(), before, "other keys, constants and lengths share the kernel");
    assert!(!is_second_process || before == 0, "{before} kernels were not on disk");
    std::fs::write(marker, "").unwrap();
}
