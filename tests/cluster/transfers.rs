//! Bytes between ranks.

use std::time::{Duration, Instant};

use rand::rngs::SmallRng;
use rand::{RngCore, SeedableRng};

use super::*;

const WITHOUT_SINGLE_COPY: &str = "--mca btl_vader_single_copy_mechanism none";
/// Around one part of a message, and around as many as are under way at once.
const LENGTHS: [usize; 7] = [0, 1, 1 << 17, (1 << 17) + 1, 5, 1 << 21, (5 << 20) - 3];

fn message(rank: usize, length: usize) -> Vec<u8> {
    let mut bytes = vec![0; length];
    SmallRng::seed_from_u64((length * 64 + rank) as u64).fill_bytes(&mut bytes);
    bytes
}

#[test]
fn messages_go_round_while_another_thread_gathers() {
    for (count, flags) in [(1, ""), (2, ""), (3, WITHOUT_SINGLE_COPY), (5, "")] {
        passes(count, flags, |cluster| {
            let (ranks, rank) = (cluster.link(), cluster.rank());
            assert_eq!((cluster.ranks(), cluster.local_ranks()), (count, count));
            assert_eq!(cluster.local_rank(), rank);
            let (next, previous) = ((rank + 1) % count, (rank + count - 1) % count);
            thread::scope(|threads| {
                threads.spawn(|| LENGTHS.map(|n| ranks.send(next, &message(rank, n)).unwrap()));
                threads.spawn(|| {
                    let part_of = |rank| message(rank, rank * 70_001);
                    let expected = Vec::from_iter((0..count).map(part_of));
                    (0..3).for_each(|_| assert!(ranks.gather(&part_of(rank)).unwrap() == expected));
                });
                for length in LENGTHS {
                    let mut bytes = vec![0xAA; length];
                    ranks.receive(previous, &mut bytes).unwrap();
                    assert!(bytes == message(previous, length), "{length} bytes");
                }
            });
        });
    }
}

#[test]
fn a_waiting_rank_sleeps() {
    let busy = || {
        let stat = fs::read_to_string("/proc/self/stat").unwrap();
        // The times in user and system mode, in hundredths of a second.
        let ticks = stat.rsplit(") ").next().unwrap().split(' ').skip(11).take(2);
        Duration::from_millis(10) * ticks.map(|ticks| ticks.parse::<u32>().unwrap()).sum()
    };
    passes(3, "", |cluster| {
        let (ranks, before, start) = (cluster.link(), busy(), Instant::now());
        match cluster.rank() {
            0 => ranks.send(1, &[7; 1 << 20]).unwrap(),
            1 => {
                thread::sleep(Duration::from_secs(1));
                ranks.receive(0, &mut [0; 1 << 20]).unwrap();
                ranks.send(2, &[]).unwrap();
            }
            _ => ranks.receive(1, &mut []).unwrap(),
        }
        let (busy, waited) = (busy() - before, start.elapsed());
        assert!(busy < waited / 5, "busy for {busy:?} of {waited:?}");
    });
}

#[test]
fn a_process_joins_once() {
    passes(1, "", |_| assert!(Cluster::join().unwrap_err().to_string().contains("started before")));
}

#[test]
#[ignore = "takes 4 GiB"]
fn a_message_may_have_more_bytes_than_mpi_can_count() {
    const LENGTH: usize = (1 << 31) + 12_345;
    for flags in ["", WITHOUT_SINGLE_COPY] {
        passes(2, flags, |cluster| {
            // Of a prime length, so that parts out of order would show.
            let pattern = message(0, 1_000_003);
            let mut bytes = vec![0; LENGTH];
            if cluster.rank() == 0 {
                bytes
                    .chunks_mut(pattern.len())
                    .for_each(|c| c.copy_from_slice(&pattern[..c.len()]));
                cluster.link().send(1, &bytes).unwrap();
            } else {
                cluster.link().receive(0, &mut bytes).unwrap();
                assert!(bytes.chunks(pattern.len()).all(|chunk| pattern.starts_with(chunk)));
            }
        });
    }
}
