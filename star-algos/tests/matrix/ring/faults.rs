//! What the ring refuses.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicUsize, Ordering};

use rand::Rng;
use star_machine::paths::{ErrorKind, Longest, Reliable, Ring, Shortest};
use star_machine::{Device, Options};

use super::{N, close, roads, rows_of};
use crate::failure::failure;
use crate::own_semirings::Counting;
use crate::support::devices::another;
use crate::support::*;

on_the_best_devices!(
    forbidden_weights_and_cycles_are_named,
    a_value_that_was_lost_is_an_overflow,
    an_inverse_that_needs_pivoting_says_so,
    a_lack_of_room_is_refused_at_once,
    a_panic_or_an_interrupt_stops_all_stages,
);

fn arcs(plain: Plain, arcs: &[(usize, usize, f64)]) -> Dense {
    let mut weights = Dense { columns: N, rows: vec![vec![plain.zero; N]; N] };
    arcs.iter().for_each(|&(from, to, weight)| weights.rows[from][to] = weight);
    weights
}

fn forbidden_weights_and_cycles_are_named(device: &Device) {
    let (ring, cycle) = (Ring::new().stages(3), [(5, 400, 1.0), (400, 600, 1.0), (600, 5, -3.0)]);
    let error = close::<i32>(&ring, device, Shortest, &arcs(SHORTEST, &cycle)).unwrap_err();
    assert!(
        matches!(*error.kind(), ErrorKind::NegativeCycle(ref cycle) if cycle == &[5, 400, 600]),
        "{error}"
    );
    let error = close::<f64>(&ring, device, Longest, &arcs(LONGEST, &cycle)).unwrap_err();
    assert!(
        matches!(*error.kind(), ErrorKind::Cycle(ref cycle) if cycle == &[5, 400, 600]),
        "{error}"
    );
    let nan = arcs(SHORTEST, &[(333, 7, f64::NAN)]);
    let error = close::<f32>(&ring, device, Shortest, &nan).unwrap_err();
    assert!(matches!(*error.kind(), ErrorKind::OutOfDomain { from: 333, to: 7, .. }), "{error}");
    let endless = arcs(REAL, &[(5, 400, 1.0), (400, 5, 1.0)]);
    let error = close::<i32>(&ring, device, Counting, &endless).unwrap_err();
    assert!(matches!(*error.kind(), ErrorKind::Divergent { vertex: 400 }), "{error}");
    for stages in [0, 1025] {
        let error = close::<f32>(&Ring::new().stages(stages), device, Shortest, &nan).unwrap_err();
        assert!(error.to_string().contains("1 to 1024 stages"), "{error}");
    }
}

fn a_value_that_was_lost_is_an_overflow(device: &Device) {
    let ring = Ring::new().stages(2);
    for (second_tail, is_lost) in [(300, true), (301, false)] {
        let two = |plain, weight| arcs(plain, &[(0, 300, weight), (second_tail, 600, weight)]);
        let sums = close::<u16>(&ring, device, Shortest, &two(SHORTEST, 20_000.0)).map(drop);
        let products = close::<f32>(&ring, device, Reliable, &two(RELIABLE, 1e-30)).map(drop);
        for outcome in [sums, products] {
            assert_eq!(outcome.is_err(), is_lost);
            assert!(matches!(failure(&outcome), None | Some(ErrorKind::Overflow { .. })));
        }
    }
}

fn an_inverse_that_needs_pivoting_says_so(device: &Device) {
    let n = 200;
    let random = |first_pivot| {
        Dense::random(REAL, [n, n], 1.0, 1, |rng, i, j| match (i, j) {
            (0, 0) => first_pivot,
            _ => rng.random_range(-1.0..1.0) + if i == j { 30.0 } else { 0.0 },
        })
    };
    let invert =
        |matrix| Ring::new().stages(2).inverse::<f64>(device, n, rows_of(&matrix)).map(drop);
    invert(random(30.0)).unwrap();
    // In `f32` a small pivot costs digits that cannot be spared.
    let error = Ring::new().inverse::<f32>(device, n, rows_of(&random(1e-4))).unwrap_err();
    assert!(matches!(*error.kind(), ErrorKind::NeedsPivoting { number_type: "f32" }), "{error}");
    Ring::new().inverse::<f32>(device, n, rows_of(&random(30.0))).unwrap();
    // The second can be divided by, and costs nearly all digits.
    for first_pivot in [0.0, 1e-13] {
        random(first_pivot).on::<f64>(device).inverse().unwrap();
        let error = invert(random(first_pivot)).unwrap_err();
        assert!(
            matches!(*error.kind(), ErrorKind::NeedsPivoting { number_type: "f64" }),
            "{error}"
        );
    }
}

fn a_lack_of_room_is_refused_at_once(device: &Device) {
    let solve = |ring: Ring, device, n| {
        ring.closure::<u16, _>(device, Shortest, n, |_, _| panic!("no row is needed")).unwrap_err()
    };
    let tiny = another(device, Options::default().memory_limit(100_000));
    let error = solve(Ring::new(), &tiny, 5000);
    assert!(
        matches!(
            *error.kind(),
            ErrorKind::OutOfMemory { available: 100_000, needed: 100_001.., .. }
        ),
        "{error}"
    );

    let folder = tempfile::tempdir().unwrap();
    let missing = Ring::new().host_memory_limit(20 << 20).scratch(folder.path().join("missing"));
    assert!(matches!(solve(missing, device, 5000).kind(), ErrorKind::Scratch { .. }));
    for n in [1 << 31, usize::MAX] {
        assert!(!matches!(solve(Ring::new(), device, n).kind(), ErrorKind::Device(_)));
    }
}

fn a_panic_or_an_interrupt_stops_all_stages(device: &Device) {
    let (own, weights) = (another(device, Options::default()), roads(N, 1));
    let solve = |mishap: &(dyn Fn() + Sync)| {
        let (calls, fill) = (AtomicUsize::new(0), rows_of::<u16>(&weights));
        Ring::new().stages(3).closure(&own, Shortest, N, |row, entries| {
            // The first pass only checks the weights.
            if calls.fetch_add(1, Ordering::Relaxed) == N + 400 {
                mishap();
            }
            fill(row, entries);
        })
    };
    assert!(catch_unwind(AssertUnwindSafe(|| solve(&|| panic!("on purpose")))).is_err());
    let Some(ErrorKind::Device(error)) = failure(&solve(&|| own.interrupt())) else {
        panic!("it went on")
    };
    assert!(matches!(error.kind(), star_machine::ErrorKind::Interrupted));
    solve(&|| ()).unwrap();
}
