//! Whichever ranks fail, and whenever: one message, and no hang.

use std::time::Duration;

use star_machine::Outcome;
use star_machine::paths::{Error, ErrorKind, Ranks, Result};

use super::*;

fn error_of(rank: usize) -> Error {
    ErrorKind::Unsupported(format!("the error of rank {rank}")).into()
}

/// Ends as a user's program would, and gives its exit code.
fn finish<T>(cluster: Cluster, result: Result<T>) -> u8 {
    cluster.finish(result, |error| println!("reported {error}")).is_none().into()
}

fn assert_reports(ended: Option<Ended>, code: i32, reports: &[&str]) {
    if let Some(ended) = ended {
        let seen = (ended.code, ended.said("reported "));
        assert_eq!(seen, (Some(code), reports.to_vec()), "{}", ended.output);
    }
}

/// Passes blocks on until that fails, or after `blocks` of them fails itself.
fn circulate(ranks: &dyn Ranks, blocks: usize) -> Result<()> {
    let (rank, count) = (ranks.rank(), ranks.count());
    thread::scope(|threads| {
        threads.spawn(|| while ranks.send((rank + 1) % count, &vec![1; 3 << 20]).is_ok() {});
        let mut block = vec![0; 3 << 20];
        (0..blocks).try_for_each(|_| ranks.receive((rank + count - 1) % count, &mut block))?;
        ranks.fail();
        Err(error_of(rank))
    })
}

#[test]
fn the_lowest_rank_with_an_error_of_its_own_reports() {
    let ended = job(5, "", |cluster| {
        let ranks = cluster.link();
        let result = match cluster.rank() {
            0 => ranks.gather(&[]).map(drop),
            1 => ranks.send(0, &[1, 2, 3]),
            2 => {
                // It fails later than rank 3 does.
                thread::sleep(Duration::from_millis(300));
                Err(error_of(2))
            }
            3 => Err(error_of(3)),
            _ => Ok(()),
        };
        let is_none = cluster.finish(result, |error| println!("reported {error}")).is_none();
        println!("failed {is_none}");
        // The launcher would kill the others at the first exit with an error.
        0
    });
    assert!(ended.as_ref().is_none_or(|ended| ended.said("failed ") == ["true"; 5]), "{ended:?}");
    assert_reports(ended, 0, &["the error of rank 2"]);
}

#[test]
fn a_failure_amid_transfers_stops_all() {
    for (count, flags) in [(2, ""), (3, "--mca btl_vader_single_copy_mechanism none")] {
        let ended = job(count, flags, |cluster| {
            let blocks = if cluster.rank() == 1 { 7 } else { usize::MAX };
            let result = circulate(&*cluster.link(), blocks);
            finish(cluster, result)
        });
        assert_reports(ended, 1, &["the error of rank 1"]);
    }
}

#[test]
fn all_exit_with_the_code_of_the_one_that_reports() {
    let ended = job(3, "", |cluster| {
        let rank = cluster.rank();
        let outcome = [Outcome::Stopped, Outcome::Failed(2), Outcome::Failed(1)][rank];
        println!("code {}", cluster.end(outcome, || println!("reported by {rank}")));
        0
    });
    assert!(ended.as_ref().is_none_or(|ended| ended.said("code ") == ["2"; 3]), "{ended:?}");
    assert_reports(ended, 0, &["by 1"]);
}

#[test]
fn a_rank_that_leaves_is_not_waited_for() {
    let ended = job(3, "", |cluster| {
        if cluster.rank() == 2 {
            return 0;
        }
        // Rank 0 waits for a rank that is waiting itself.
        let result = cluster.link().receive(cluster.rank() + 1, &mut [0]);
        finish(cluster, result)
    });
    assert_reports(ended, 1, &[&ErrorKind::OtherRank.to_string()]);
}

#[test]
fn a_panic_is_the_only_message() {
    let ended = job(3, "", |cluster| {
        assert!(cluster.rank() != 1, "reported a panic");
        let result = cluster.link().gather(&[]);
        u8::from(cluster.finish(result, |error| println!("reported {error}")).is_none()) * 101
    });
    assert_reports(ended, 101, &["a panic"]);
}

#[test]
fn a_rank_that_does_not_follow_is_aborted() {
    let ended = job(3, "", |mut cluster| {
        cluster.set_patience(Duration::from_secs(1));
        let result = match cluster.rank() {
            0 => cluster.link().receive(1, &mut [0]),
            1 => loop {
                thread::park();
            },
            _ => Err(error_of(2)),
        };
        finish(cluster, result)
    });
    assert_reports(ended, 1, &["the error of rank 2"]);
}

#[test]
fn a_slow_rank_is_awaited_while_none_has_failed() {
    let ended = job(2, "", |mut cluster| {
        cluster.set_patience(Duration::ZERO);
        let ranks = cluster.link();
        thread::sleep(Duration::from_millis(300) * cluster.rank() as u32);
        drop(cluster);
        // What outlives its cluster must not reach MPI.
        ranks.fail();
        println!("reported {}", ranks.send(0, &[]).unwrap_err().to_string().contains("has ended"));
        0
    });
    assert_reports(ended, 0, &["true"; 2]);
}

#[test]
fn a_message_of_another_length_is_refused() {
    let ended = job(2, "", |cluster| {
        let ranks = cluster.link();
        let result = if cluster.rank() == 0 {
            ranks.send(1, &[0; 9])
        } else {
            ranks.receive(0, &mut [0; 8])
        };
        finish(cluster, result)
    });
    assert_reports(ended, 1, &["mismatched lengths of a message and of its place: 9 and 8"]);
}
