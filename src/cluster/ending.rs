//! How ranks end together, with one message between them.
//!
//! Each tells all its outcome. The one with the best claim is the speaker, and reports when all have
//! agreed. If a rank stays away after a failure, the speaker reports and aborts instead. It has then
//! agreed to nothing, so no latecomer with a better claim can report as well.

use std::time::{Duration, Instant};

use mpi::topology::SimpleCommunicator;
use mpi::traits::Communicator;

use super::link::Link;
use super::mailbox::Mailbox;
use super::note::Note;
use crate::Outcome;
use crate::paths::Ranks;

/// A rank with no error of its own is this many times as patient: the real one may be on its way.
const PATIENCE_WITHOUT_ERROR: u32 = 3;

/// Gives the exit code of all ranks. Afterwards no message is under way.
pub(super) fn end(link: &Link, outcome: Outcome, patience: Duration, report: impl FnOnce()) -> u8 {
    if outcome != Outcome::Succeeded {
        link.fail();
    }
    link.mailbox().is_closed = true;
    link.wait(|mailbox| (mailbox.callers == 0).then_some(()));
    link.mailbox().post_to_all(Note::Ended(outcome));

    let has_error = matches!(outcome, Outcome::Failed(_));
    let patience = patience.saturating_mul(if has_error { 1 } else { PATIENCE_WITHOUT_ERROR });
    let mut failed_at = None;
    let (all_came, (speaker, code)) = link.wait(|mailbox| {
        let (all_came, best) = (mailbox.outcomes.iter().all(Option::is_some), best_claim(mailbox)?);
        let is_overdue =
            mailbox.has_failed && failed_at.get_or_insert_with(Instant::now).elapsed() >= patience;
        (all_came || (is_overdue && best.0 == link.rank())).then_some((all_came, best))
    });
    if !all_came {
        report();
        let _mailbox = link.mailbox();
        SimpleCommunicator::world().abort(code.max(1).into());
    }

    let others = || (0..link.count()).filter(|&rank| rank != link.rank());
    let agree = || others().for_each(|to| link.mailbox().post(to, Note::Agreed));
    if speaker != link.rank() {
        agree();
    }
    for from in others() {
        link.wait(|mailbox| mailbox.take(from, |note| (note == Note::Agreed).then_some(())));
    }
    // The others wait for this, since a launcher kills all ranks once one has exited with an error.
    if speaker == link.rank() {
        if code != 0 {
            report();
        }
        agree();
    }
    link.wait(|mailbox| mailbox.is_all_sent().then_some(()));
    code
}

/// Of the ranks that have ended, the lowest with the gravest outcome, and its exit code.
fn best_claim(mailbox: &Mailbox) -> Option<(usize, u8)> {
    let claims = mailbox.outcomes.iter().enumerate().filter_map(|(rank, &outcome)| {
        Some(match outcome? {
            Outcome::Failed(code) => (0, rank, code.max(1)),
            Outcome::Stopped => (1, rank, 1),
            Outcome::Succeeded => (2, rank, 0),
        })
    });
    claims.min().map(|(_, rank, code)| (rank, code))
}
