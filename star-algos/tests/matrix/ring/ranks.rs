//! Rings of several ranks, which here are threads that share nothing but a post.

use std::collections::HashMap;
use std::sync::{Arc, Condvar, Mutex};
use std::thread;
use std::time::Duration;

use star_machine::Device;
use star_machine::paths::{ErrorKind, Ranks, Result, Ring, Shortest};

use super::{N, blocked, close, entries, roads, rows_of};
use crate::support::*;

on_the_best_devices!(
    the_shares_make_the_whole,
    ranks_may_differ_in_stages,
    one_ranks_error_ends_all,
    ranks_with_other_input_are_refused,
    an_inverse_is_tested_by_all,
);

/// Messages by sender and receiver, and the parts of each gathering. It keeps nothing that is sent.
#[derive(Debug, Default)]
struct Post {
    messages: HashMap<[usize; 2], Vec<u8>>,
    gathered: Vec<Vec<Vec<u8>>>,
    has_failed: bool,
}

#[derive(Debug)]
struct Thread {
    rank: usize,
    count: usize,
    post: Arc<(Mutex<Post>, Condvar)>,
}

impl Thread {
    fn wait<R>(&self, mut take: impl FnMut(&mut Post) -> Option<R>) -> Result<R> {
        let mut post = self.post.0.lock().unwrap();
        loop {
            if let Some(taken) = take(&mut post) {
                self.post.1.notify_all();
                return Ok(taken);
            }
            if post.has_failed {
                return Err(ErrorKind::OtherRank.into());
            }
            let (woken, waited) = self.post.1.wait_timeout(post, Duration::from_secs(120)).unwrap();
            assert!(!waited.timed_out(), "the ring is stuck");
            post = woken;
        }
    }
}

impl Ranks for Thread {
    fn rank(&self) -> usize {
        self.rank
    }

    fn count(&self) -> usize {
        self.count
    }

    fn send(&self, to: usize, bytes: &[u8]) -> Result<()> {
        assert_eq!(
            self.wait(|post| Some(post.messages.insert([self.rank, to], bytes.to_vec())))?,
            None
        );
        self.wait(|post| (!post.messages.contains_key(&[self.rank, to])).then_some(()))
    }

    fn receive(&self, from: usize, bytes: &mut [u8]) -> Result<()> {
        bytes.copy_from_slice(&self.wait(|post| post.messages.remove(&[from, self.rank]))?);
        Ok(())
    }

    fn gather(&self, bytes: &[u8]) -> Result<Vec<Vec<u8>>> {
        let turn = self.wait(|post| {
            post.gathered.resize(self.count, Vec::new());
            post.gathered[self.rank].push(bytes.to_vec());
            Some(post.gathered[self.rank].len() - 1)
        })?;
        self.wait(|post| post.gathered.iter().map(|parts| parts.get(turn).cloned()).collect())
    }

    fn fail(&self) {
        self.post.0.lock().unwrap().has_failed = true;
        self.post.1.notify_all();
    }
}

pub fn on_ranks<R: Send>(count: usize, work: impl Fn(usize, Ring) -> R + Sync) -> Vec<R> {
    let (post, work) = (Arc::default(), &work);
    thread::scope(|scope| {
        let start = |rank| {
            let ring = Ring::new().ranks(Arc::new(Thread { rank, count, post: Arc::clone(&post) }));
            scope.spawn(move || work(rank, ring))
        };
        Vec::from_iter((0..count).map(start)).into_iter().map(|rank| rank.join().unwrap()).collect()
    })
}

fn the_shares_make_the_whole(device: &Device) {
    for n in [0, 5, N, 1411] {
        let weights = roads(n, 11);
        let right = blocked::<u16>(device, Shortest, &weights);
        for count in [1, 2, 3, 5] {
            let shares =
                on_ranks(count, |_, ring| close::<u16>(&ring, device, Shortest, &weights).unwrap());
            assert!(shares.iter().flat_map(entries).eq(right.iter().copied()), "{n} on {count}");
            for share in shares.iter().filter(|_| count > 1 && n > N) {
                assert!(share.own_rows().len() <= n / count + 128);
                assert!(share.row(share.own_rows().end % n).is_err());
            }
        }
    }
}

fn ranks_may_differ_in_stages(device: &Device) {
    let weights = roads(1411, 12);
    let shares = on_ranks(3, |rank, ring| {
        close::<u16>(&ring.stages(3 - rank), device, Shortest, &weights).unwrap()
    });
    assert!(shares.iter().all(|share| share.layout().stages() == 6));
    assert!(shares.iter().flat_map(entries).eq(blocked::<u16>(device, Shortest, &weights)));
}

fn one_ranks_error_ends_all(device: &Device) {
    let weights = roads(N, 13);
    for short in 0..3 {
        let errors = on_ranks(3, |rank, ring| {
            let ring = if rank == short { ring.host_memory_limit(1000) } else { ring };
            close::<u16>(&ring, device, Shortest, &weights).unwrap_err()
        });
        for (rank, error) in errors.iter().enumerate() {
            match error.kind() {
                ErrorKind::OutOfMemory { available: 1000, .. } => assert_eq!(rank, short),
                _ => assert!(
                    matches!(*error.kind(), ErrorKind::OtherRank) && rank != short,
                    "{error}"
                ),
            }
        }
    }
    // Only the stage of the third block meets this pivot of 0, while the others are at work.
    let diagonal = |row: usize, entries: &mut [f32]| entries[row] = f32::from(row != 300);
    let errors = on_ranks(3, |_, ring| ring.inverse(device, N, diagonal).unwrap_err());
    let own: Vec<_> =
        errors.iter().filter(|error| !matches!(*error.kind(), ErrorKind::OtherRank)).collect();
    assert!(
        matches!(own[..], [one] if matches!(one.kind(), ErrorKind::NeedsPivoting { .. })),
        "{errors:?}"
    );
}

fn ranks_with_other_input_are_refused(device: &Device) {
    let errors = on_ranks(3, |rank, ring| {
        close::<u16>(&ring, device, Shortest, &roads(200, rank as u64 / 2)).unwrap_err().to_string()
    });
    assert!(errors.contains(&"rank 2 has other input than rank 0".to_owned()), "{errors:?}");
}

fn an_inverse_is_tested_by_all(device: &Device) {
    let n = 300;
    let halves = Dense::random(REAL, [n, n], 1.0, 0, |_, i, j| match j.wrapping_sub(i) {
        0 => 2.0,
        1 => -2.0,
        _ => 0.0,
    });
    let shares = on_ranks(2, |_, ring| ring.inverse::<f64>(device, n, rows_of(&halves)).unwrap());
    let right = (0..n * n).map(|place| if place % n >= place / n { 0.5 } else { 0.0 });
    assert!(shares.iter().flat_map(entries).eq(right));
}
