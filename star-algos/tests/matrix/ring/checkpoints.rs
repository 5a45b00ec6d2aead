//! Saving and resuming. The command's tests kill a real process.

use std::fs::{self, File};
use std::path::Path;
use std::time::Duration;

use star_machine::Device;
use star_machine::paths::{Error, ErrorKind, Minimax, Ring, Shortest};

use super::ranks::on_ranks;
use super::{N, blocked, close, entries, roads};
use crate::support::*;

on_the_best_devices!(
    any_ring_resumes_to_the_same_answer,
    nothing_is_saved_before_it_is_due,
    damage_anywhere_is_refused,
    other_input_and_a_second_solve_are_refused,
    a_state_in_the_documented_format_is_taken_up,
);

fn saving_in(folder: &Path, ring: Ring) -> Ring {
    ring.checkpoint(folder, Duration::ZERO)
}

#[track_caller]
fn assert_refused<R>(outcome: Result<R, Error>, words: &str) {
    let error = outcome.err().expect("it was taken");
    assert!(
        matches!(error.kind(), ErrorKind::Checkpoint { cause, .. } if cause.contains(words)),
        "{error}"
    );
}

fn any_ring_resumes_to_the_same_answer(device: &Device) {
    let (folder, weights) = (tempfile::tempdir().unwrap(), roads(1411, 21));
    let right = blocked::<u16>(device, Shortest, &weights);
    let solve = |ring: &Ring, device| close::<u16>(ring, device, Shortest, &weights).unwrap();
    // The last of three rounds starts after 8 of the 12 blocks.
    let first = solve(&saving_in(folder.path(), Ring::new().stages(5)), device);
    assert!(first.resumed_at().is_none() && entries(&first) == right);

    let resuming = |ring: Ring| ring.checkpoint(folder.path(), Duration::MAX);
    let cpu = Device::cpu();
    for (ring, device) in [
        (Ring::new(), &cpu),
        (Ring::new().stages(3), device),
        (Ring::new().host_memory_limit(3 << 20), device),
    ] {
        let again = solve(&resuming(ring), device);
        assert!(again.resumed_at() == Some(1024) && entries(&again) == right, "{again:?}");
    }
    let shares = on_ranks(3, |_, ring| solve(&saving_in(folder.path(), ring), device));
    assert!(shares.iter().all(|share| share.resumed_at() == Some(1024)));
    assert!(shares.iter().flat_map(entries).eq(right.iter().copied()));

    let last = solve(&resuming(Ring::new()), device);
    assert!(last.resumed_at() == Some(1280) && entries(&last) == right);
}

fn nothing_is_saved_before_it_is_due(device: &Device) {
    let folder = tempfile::tempdir().unwrap();
    let ring = Ring::new().checkpoint(folder.path().join("a/b"), Duration::from_secs(3600));
    for _ in 0..2 {
        assert_eq!(
            close::<u16>(&ring, device, Shortest, &roads(N, 22)).unwrap().resumed_at(),
            None
        );
    }
}

fn damage_anywhere_is_refused(device: &Device) {
    let (folder, weights) = (tempfile::tempdir().unwrap(), roads(200, 23));
    let solve = || close::<u16>(&saving_in(folder.path(), Ring::new()), device, Shortest, &weights);
    solve().unwrap();
    let path = folder.path().join("state.ring");
    let good = fs::read(&path).unwrap();
    let flipped = (0..64).chain([good.len() / 2, good.len() - 1]).map(|place| {
        let mut bytes = good.clone();
        bytes[place] ^= 4;
        bytes
    });
    let resized = [0, 30, 56, good.len() - 1].map(|len| good[..len].to_vec());
    for damaged in flipped.chain(resized).chain([[&good[..], &[0]].concat()]) {
        fs::write(&path, &damaged).unwrap();
        assert_refused(solve(), "is damaged");
        assert!(fs::read(&path).unwrap() == damaged);
    }
    // What a kill while saving leaves.
    fs::write(&path, &good).unwrap();
    fs::write(folder.path().join("state.ring.new"), &good[..999]).unwrap();
    assert_eq!(solve().unwrap().resumed_at(), Some(128));
}

fn other_input_and_a_second_solve_are_refused(device: &Device) {
    let (folder, weights) = (tempfile::tempdir().unwrap(), roads(200, 24));
    let ring = saving_in(folder.path(), Ring::new());
    close::<i32>(&ring, device, Shortest, &weights).unwrap();
    let mut changed = weights.clone();
    changed.rows[199][3] = 77.0;
    assert_refused(close::<i32>(&ring, device, Shortest, &changed), "other input");
    assert_refused(close::<i32>(&ring, device, Shortest, &roads(201, 24)), "other input");
    assert_refused(close::<i32>(&ring, device, Minimax, &weights), "another semiring");
    assert_refused(close::<f32>(&ring, device, Shortest, &weights), "other input");

    let lock = File::open(folder.path().join("state.ring.lock")).unwrap();
    lock.lock().unwrap();
    assert_refused(close::<i32>(&ring, device, Shortest, &weights), "in use");
}

/// Written from the manual alone. Every later release must read this.
fn a_state_in_the_documented_format_is_taken_up(device: &Device) {
    use xxhash_rust::xxh3::{xxh3_64, xxh3_128};
    let bytes =
        |entries: &[i32]| Vec::from_iter(entries.iter().flat_map(|entry| entry.to_le_bytes()));
    let (folder, n, done) = (tempfile::tempdir().unwrap(), 150, 128);
    let weights = roads(n, 25);
    let mut state = weights.rows.clone();
    for k in 0..done {
        state[k][k] = 0.0;
        for (i, j) in (0..n * n).map(|place| (place / n, place % n)) {
            state[i][j] = state[i][j].min(state[i][k] + state[k][j]);
        }
    }
    state.rotate_left(done);
    let rows = bytes(&Vec::from_iter(state.concat().iter().map(|&d| (d as i32).min(i32::MAX / 2))));

    let mut input = bytes(&[i32::MAX, 0, 3, 8]);
    for row in weights.entries::<i32>().chunks(n) {
        input.extend(xxh3_128(&bytes(row)).to_le_bytes());
    }
    let write = |version: u32| {
        let sizes = [n as u64, done as u64].map(u64::to_le_bytes).concat();
        let fingerprint = xxh3_128(&input).to_le_bytes();
        let header =
            [b"STARRING", &version.to_le_bytes()[..], b"i32 ", &sizes, &fingerprint].concat();
        let summed = |part: &[u8]| [part, &xxh3_64(part).to_le_bytes()].concat();
        fs::write(folder.path().join("state.ring"), [summed(&header), summed(&rows)].concat())
            .unwrap();
        close::<i32>(&saving_in(folder.path(), Ring::new()), device, Shortest, &weights)
    };
    let found = write(1).unwrap();
    assert_eq!(found.resumed_at(), Some(done));
    assert!(entries(&found) == weights.closure(SHORTEST).entries::<i32>());
    assert_refused(write(2), "format version 2");
}
