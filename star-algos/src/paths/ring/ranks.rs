//! The processes of a ring that spans several.

use std::fmt::Debug;

use crate::paths::Result;

/// Processes that send each other bytes. One thread may send while another receives.
///
/// Once any rank has [failed](Self::fail), every call on every rank that would wait for another
/// returns [`Error::OtherRank`](crate::paths::Error::OtherRank) instead.
pub trait Ranks: Debug + Send + Sync {
    /// The number of this one, from 0.
    fn rank(&self) -> usize;

    /// How many there are.
    fn count(&self) -> usize;

    /// Waits until another rank has taken these bytes.
    fn send(&self, to: usize, bytes: &[u8]) -> Result<()>;

    /// Waits for the next message from another rank, which is of exactly this length.
    fn receive(&self, from: usize, bytes: &mut [u8]) -> Result<()>;

    /// What each rank passes to this call, in their order. The lengths may differ.
    fn gather(&self, bytes: &[u8]) -> Result<Vec<Vec<u8>>>;

    /// Ends the waiting on all ranks, this one too. Any thread may call it, and more than once.
    fn fail(&self);
}
