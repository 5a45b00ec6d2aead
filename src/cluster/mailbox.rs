//! One rank's notes, and what it has learnt from them. No call here waits for another rank.

use std::collections::VecDeque;

use mpi::raw::AsRaw;
use mpi::topology::SimpleCommunicator;
use mpi::traits::{Communicator, Source};
use mpi::{Rank, Tag, ffi};

use super::note::{Note, Words};
use crate::Outcome;

/// The tags after it are the lanes'.
pub(super) const NOTE_TAG: Tag = 0;

/// Whoever calls MPI holds the lock on this, so MPI need not serve several threads at once.
#[derive(Debug)]
pub(super) struct Mailbox {
    /// Whether any rank is known to have failed.
    pub has_failed: bool,
    /// The outcome of each rank that has ended.
    pub outcomes: Vec<Option<Outcome>>,
    /// Whether this rank is ending, or has ended. Then no transfer starts.
    pub is_closed: bool,
    /// The threads within a transfer.
    pub callers: usize,
    /// From each rank, the notes that have not been taken.
    inbox: Vec<VecDeque<Note>>,
    outbox: Vec<Posted>,
}

/// A note on its way, with the words that MPI reads until the request is complete.
#[derive(Debug)]
struct Posted {
    request: ffi::MPI_Request,
    words: *mut Words,
}

// SAFETY: it owns the words, and MPI was started for calls from any thread, one at a time.
unsafe impl Send for Posted {}

impl Mailbox {
    pub fn new(ranks: usize) -> Self {
        Self {
            has_failed: false,
            outcomes: vec![None; ranks],
            is_closed: false,
            callers: 0,
            inbox: vec![VecDeque::new(); ranks],
            outbox: Vec::new(),
        }
    }

    pub fn post(&mut self, to: usize, note: Note) {
        let words = Box::into_raw(Box::new(note.to_words()));
        // SAFETY: the words are as many as the count says, and only `is_sent` frees them.
        let request = unsafe {
            let mut request = ffi::RSMPI_REQUEST_NULL;
            let (count, world) = ((*words).len() as _, SimpleCommunicator::world().as_raw());
            let (kind, to) = (ffi::RSMPI_UINT64_T, to as Rank);
            ffi::MPI_Isend(words.cast(), count, kind, to, NOTE_TAG, world, &mut request);
            request
        };
        self.outbox.push(Posted { request, words });
    }

    /// This rank too gets the note.
    pub fn post_to_all(&mut self, note: Note) {
        (0..self.inbox.len()).for_each(|to| self.post(to, note));
    }

    /// Tells all ranks of a failure, unless one has done so.
    pub fn fail(&mut self) {
        if !std::mem::replace(&mut self.has_failed, true) {
            self.post_to_all(Note::Failed);
        }
    }

    /// Moves notes along, both ways.
    pub fn poll(&mut self) {
        self.outbox.retain_mut(|posted| !posted.is_sent());
        let world = SimpleCommunicator::world();
        let probe = || world.any_process().immediate_matched_probe_with_tag(NOTE_TAG);
        // A probe may look first and only then fetch what has arrived.
        while let Some((message, status)) = probe().or_else(probe) {
            let (from, mut words) = (status.source_rank() as usize, Words::default());
            message.matched_receive_into(&mut words[..]);
            match Note::from_words(words) {
                Note::Failed => self.has_failed = true,
                Note::Ended(outcome) => self.outcomes[from] = Some(outcome),
                note => self.inbox[from].push_back(note),
            }
        }
    }

    /// Removes the first note from a rank of which `read` makes something.
    pub fn take<T>(&mut self, from: usize, read: impl Fn(Note) -> Option<T>) -> Option<T> {
        let notes = &mut self.inbox[from];
        let (place, value) = notes.iter().enumerate().find_map(|(i, &n)| Some((i, read(n)?)))?;
        notes.remove(place);
        Some(value)
    }

    pub fn is_all_sent(&self) -> bool {
        self.outbox.is_empty()
    }
}

impl Posted {
    /// Once it says so, it must not be asked again.
    fn is_sent(&mut self) -> bool {
        let mut is_complete = 0;
        // SAFETY: the request is `post`'s, and was not complete until now. So its words still are
        // the box that `post` made, and if it is complete now, MPI has done with them.
        unsafe {
            ffi::MPI_Test(&mut self.request, &mut is_complete, ffi::RSMPI_STATUS_IGNORE);
            if is_complete != 0 {
                drop(Box::from_raw(self.words));
            }
        }
        is_complete != 0
    }
}
