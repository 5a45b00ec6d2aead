//! `while_each`, against a loop of Rust's for each element.

use std::time::{Duration, Instant};

use star_machine::control::while_each;
use star_machine::{Array, Device, Program, Scalar, Slice};

use super::case::LENS;
use crate::support::devices::is_cpu;
use crate::support::expect;

on_every_device!(each_element_stops_by_itself, nested_loops, chasing_pointers);
on_the_best_devices!(large_loops_end_block_by_block);

fn each_element_stops_by_itself(device: &Device) {
    let collatz = |(start, most_turns): &(Array<u64>, Scalar<u32>)| {
        let len = start.len();
        let mut state = (start.clone(), Array::<u8>::zeros(device, len), Slice::zeros(device, len));
        while_each(
            most_turns.clone(),
            &mut state,
            |(x, ..)| x.gt(1),
            |(x, turns, parity)| {
                let is_odd = (&*x & 1).eq(1);
                *x = is_odd.select(&*x * 3 + 1, &*x / 2);
                *turns += 1;
                *parity ^= is_odd;
            },
        );
        state
    };
    let model = |mut x: u64, most_turns: u32| {
        let (mut turns, mut parity) = (0_u8, false);
        while u32::from(turns) < most_turns && x > 1 {
            parity ^= x % 2 == 1;
            (x, turns) = (if x % 2 == 1 { 3 * x + 1 } else { x / 2 }, turns + 1);
        }
        (x, turns, parity)
    };
    for len in LENS {
        let start = &Array::range(device, len, 0_u64, 1);
        let program = Program::capture(device, (start, 0_u32), collatz).unwrap();
        for most_turns in [0, 1, 20, u32::MAX] {
            describe!("{len} elements, at most {most_turns} turns");
            let (ends, turns, parities): (Vec<_>, Vec<_>, Vec<_>) =
                (0..len as u64).map(|x| model(x, most_turns)).collect();
            let uncaptured = collatz(&(start.clone(), Scalar::new(device, most_turns)));
            for actual in [uncaptured, program.run((start, most_turns)).unwrap()] {
                expect::same(&actual.0.to_vec().unwrap(), &ends);
                expect::same(&actual.1.to_vec().unwrap(), &turns);
                expect::slice(&actual.2, &parities);
            }
        }
    }
}

fn check<const N: usize>(
    x: &Array<u32>,
    function: impl Fn(&Array<u32>) -> [Array<u32>; N] + Sync,
    model: impl Fn(u32) -> [u32; N],
) {
    let expected: Vec<_> = x.to_vec().unwrap().into_iter().map(model).collect();
    let program = Program::capture(x.device(), x, &function).unwrap();
    for results in [function(x), program.run(x).unwrap()] {
        for (i, result) in results.iter().enumerate() {
            describe!("result {i}");
            assert_eq!(result.shape(), x.shape());
            expect::same(
                &result.to_vec().unwrap(),
                &expected.iter().map(|all| all[i]).collect::<Vec<_>>(),
            );
        }
    }
}

/// Euclid's algorithm, which swaps its state, with a remainder by at most five subtractions.
fn nested_loops(device: &Device) {
    let function = |x: &Array<u32>| {
        let mut state = [x.clone(), Array::filled(device, x.shape(), 360)];
        while_each(
            9,
            &mut state,
            |[_, b]| b.ne(0),
            |[a, b]| {
                while_each(5, a, |a| a.ge(&*b), |a| *a -= &*b);
                std::mem::swap(a, b);
            },
        );
        state
    };
    let model = |x| {
        let [mut a, mut b] = [x, 360];
        for _ in 0..9 {
            if b != 0 {
                (a, b) = (b, a - b * (a / b).min(5));
            }
        }
        [a, b]
    };
    check(&Array::range(device, 33 * 65, 0_u32, 1).reshape([33, 65]), function, model);
}

/// An element that has stopped has an index out of range, which is no error.
fn chasing_pointers(device: &Device) {
    const LEN: u32 = 1500;
    let parent = |i: u32| if i.is_multiple_of(7) { u32::MAX } else { i * 2 / 3 };
    let parents = Array::from_values(device, &(0..LEN).map(parent).collect::<Vec<_>>()).unwrap();
    let function = |start: &Array<u32>| {
        let mut state = [start.clone(), Array::zeros(device, start.len())];
        while_each(
            100,
            &mut state,
            |[at, _]| at.lt(LEN),
            |[at, sum]| {
                // This does not depend on the state, so it may be any operation.
                let weights = start.reverse(0) + start.max().unwrap_or(0);
                *sum += weights.gather(at);
                *at = parents.gather(at);
            },
        );
        state
    };
    let model = |start| {
        let path = std::iter::successors(Some(start), |&i| Some(parent(i)).filter(|&i| i < LEN));
        [u32::MAX, path.map(|i| 2 * (LEN - 1) - i).sum()]
    };
    check(&Array::range(device, LEN as usize, 0, 1), function, model);
}

/// One element takes all the turns. If all blocks took them with it, this would last minutes.
fn large_loops_end_block_by_block(device: &Device) {
    let (len, turns) = if is_cpu(device) { (1 << 24, 50_000) } else { (1 << 27, 5_000_000) };
    let mut state = (
        Slice::mask(device, len, len / 3..=len / 3).select(turns, 1_u32),
        Array::<u32>::zeros(device, len),
    );
    let program = Program::capture_update(device, &state, (), |state, ()| {
        while_each(
            u32::MAX,
            state,
            |(left, _)| left.gt(0),
            |(left, hash)| {
                *hash = (&*hash * 3) ^ &*left;
                *left -= 1;
            },
        );
    });
    let (program, start) = (program.unwrap(), Instant::now());
    program.update(&mut state, ()).unwrap();
    let hash = (1..=turns).rev().fold(0_u32, |hash, left| hash.wrapping_mul(3) ^ left);
    assert_eq!(state.1.element(len / 3).get().unwrap(), hash);
    assert!(start.elapsed() < Duration::from_secs(30), "it took {:?}", start.elapsed());
    assert_eq!(state.1.eq(1).count().get().unwrap(), len - 1);
}
