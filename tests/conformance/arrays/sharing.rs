//! Arrays are values: no write shows in a clone, and an update reads its operands as they were.

use std::mem::swap;

use star_machine::control::{for_range, if_else, while_each};
use star_machine::{Array, Border, Combine, Device, Program};

use crate::support::{expect, parallel};

on_the_best_devices!(updates_that_read_their_target);

/// Several tiles, so that a write could overtake a read.
const SIDE: usize = 96;
const LEN: usize = SIDE * SIDE;

/// An update of `x` and `y`, and what it makes of their elements at an index.
type Update = (fn(&mut Array<u32>, &mut Array<u32>), fn(&[u32], &[u32], usize) -> [u32; 2]);

const UPDATES: [Update; 12] = [
    (|x, _| *x += x.clone(), |x, y, i| [2 * x[i], y[i]]),
    (|x, _| *x += x.rotate([1]), |x, y, i| [x[i] + x[(i + LEN - 1) % LEN], y[i]]),
    (|x, _| *x = x.shift([-1], Border::Clamp), |x, y, i| [x[(i + 1).min(LEN - 1)], y[i]]),
    (
        |x, y| {
            let reversed = x.reverse(0);
            *x += 1;
            *y += reversed;
        },
        |x, y, i| [x[i] + 1, y[i] + x[LEN - 1 - i]],
    ),
    (|x, y| (*x, *y) = (y.reverse(0), x.reverse(0)), |x, y, i| [y[LEN - 1 - i], x[LEN - 1 - i]]),
    (
        |x, _| *x = x.reshape([SIDE, SIDE]).transpose().reshape([LEN]),
        |x, y, i| [x[i % SIDE * SIDE + i / SIDE], y[i]],
    ),
    (|x, _| *x ^= x.section(0, 5..6), |x, y, i| [x[i] ^ x[5], y[i]]),
    (|x, _| *x = x.gather(&(&*x % LEN as u32)), |x, y, i| [x[x[i] as usize % LEN], y[i]]),
    (
        |x, _| x.set_section(0, 1, &x.section(0, ..LEN - 1)),
        |x, y, i| [x[i.saturating_sub(1)], y[i]],
    ),
    (
        |x, y| {
            let backwards = Array::range(x.device(), LEN, LEN as i32 - 1, -1);
            x.scatter(&backwards, x.clone());
            y.scatter_with(&backwards, y.clone(), Combine::Sum);
        },
        |x, y, i| [x[LEN - 1 - i], y[i] + y[LEN - 1 - i]],
    ),
    (
        |x, y| {
            let is_odd = (x.element(0) % 2).eq(1);
            if_else(is_odd, &mut (x, y), |(x, y)| swap(*x, *y), |(x, y)| **y = x.clone() + 1);
        },
        |x, y, i| if x[0] % 2 == 1 { [y[i], x[i]] } else { [x[i], x[i] + 1] },
    ),
    (
        |x, _| {
            let before = x.clone();
            while_each(2, x, |x| x.ge(0), |x| *x = before.gather(&(&*x % LEN as u32)));
        },
        |x, y, i| [x[x[x[i] as usize % LEN] as usize % LEN], y[i]],
    ),
];

fn updates_that_read_their_target(device: &Device) {
    const TURNS: usize = 3;
    let values: Vec<u32> = (0..LEN as u32).map(|i| i * 7919 % 10_007).collect();
    parallel::for_each(UPDATES.into_iter().enumerate(), |(number, (update, model))| {
        let new = || Array::from_values(device, &values).unwrap();
        let looped =
            |state: &mut [Array<u32>; 2]| for_range(0..TURNS, state, |[x, y], _| update(x, y));
        let unrolled = |[x, y]: &mut [Array<u32>; 2]| (0..TURNS).for_each(|_| update(x, y));
        let capture = |function: &(dyn Fn(&mut _) + Sync)| {
            Program::capture_update(device, &[new(), new()], (), |state, ()| function(state))
                .unwrap()
        };
        let programs = [capture(&looped), capture(&unrolled)];
        let expected = (0..TURNS).fold((values.clone(), values.clone()), |(x, y), _| {
            (0..LEN).map(|i| model(&x, &y, i)).map(|[x, y]| (x, y)).unzip()
        });

        let kept = new();
        for program in [None, Some(&programs[0]), Some(&programs[1])] {
            describe!("update {number} by {program:?}");
            let twins = {
                let x = new();
                [x.clone(), x]
            };
            for mut state in [[new(), new()], twins, [kept.clone(), kept.clone()]] {
                match program {
                    Some(program) => program.update(&mut state, ()).unwrap(),
                    None => looped(&mut state),
                }
                expect::same(&state[0].to_vec().unwrap(), &expected.0);
                expect::same(&state[1].to_vec().unwrap(), &expected.1);
            }
            expect::same(&kept.to_vec().unwrap(), &values);
        }
    });
}
