//! The short messages by which ranks agree on transfers, and on their ending.

use crate::Outcome;

/// Transfers on one lane never meet those on the other.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Lane {
    Direct,
    Gather,
}

impl Lane {
    pub const ALL: [Self; 2] = [Self::Direct, Self::Gather];
}

/// Notes from one rank to another arrive in the order in which they were posted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Note {
    /// The sender has this many bytes. `Go` or `Withdrawn` will follow.
    Offer(Lane, usize),
    /// The receiver waits for them.
    Accept(Lane),
    /// They follow, and both sides stay until all have arrived.
    Go(Lane),
    /// They will not come.
    Withdrawn(Lane),
    /// Nobody should wait any longer.
    Failed,
    /// The rank has done its work, and starts no more transfers.
    Ended(Outcome),
    /// The rank knows every outcome, and will not abort. It is the last note.
    Agreed,
}

/// A kind and two values.
pub(super) type Words = [u64; 3];

impl Note {
    pub fn to_words(self) -> Words {
        match self {
            Self::Offer(lane, length) => [0, lane as u64, length as u64],
            Self::Accept(lane) => [1, lane as u64, 0],
            Self::Go(lane) => [2, lane as u64, 0],
            Self::Withdrawn(lane) => [3, lane as u64, 0],
            Self::Ended(Outcome::Succeeded) => [4, 0, 0],
            Self::Ended(Outcome::Stopped) => [5, 0, 0],
            Self::Ended(Outcome::Failed(code)) => [6, 0, code.into()],
            Self::Agreed => [7, 0, 0],
            Self::Failed => [8, 0, 0],
        }
    }

    pub fn from_words([kind, lane, value]: Words) -> Self {
        let lane = if lane == Lane::Direct as u64 { Lane::Direct } else { Lane::Gather };
        match kind {
            0 => Self::Offer(lane, value as usize),
            1 => Self::Accept(lane),
            2 => Self::Go(lane),
            3 => Self::Withdrawn(lane),
            4 => Self::Ended(Outcome::Succeeded),
            5 => Self::Ended(Outcome::Stopped),
            6 => Self::Ended(Outcome::Failed(value as u8)),
            7 => Self::Agreed,
            _ => Self::Failed,
        }
    }
}
