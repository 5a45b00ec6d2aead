//! Vertices whose names are plain integers. A bit for each integer orders them with no hash table
//! and no sort, and stays in the cache for millions of vertices.

use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use rayon::prelude::*;

use super::builder::PURPOSE;
use super::ends::Ends;
use crate::budget::Budget;
use crate::error::Result;
use crate::graph::names::Names;

/// The value of a name of up to nine digits that has no other spelling: no sign, and no leading 0.
#[inline]
pub(super) fn plain(name: &str) -> Option<u32> {
    let digits = name.as_bytes();
    if matches!(digits, [] | [b'0', _, ..]) || digits.len() > 9 {
        return None;
    }
    digits.iter().try_fold(0, |value, &digit| {
        digit.is_ascii_digit().then(|| 10 * value + u32::from(digit - b'0'))
    })
}

/// A set of integers that knows the place of each among the others.
pub(super) struct Ranking {
    /// For each 32 integers: which are members, and how many members lie below them.
    words: Vec<[u32; 2]>,
}

impl Ranking {
    /// The set of all ends, unless it is so sparse that it would keep more memory than they do.
    pub fn of(ends: &Ends, budget: &Budget) -> Result<Option<Self>> {
        /// With its text and its end, in a vector that grows by doubling.
        const BYTES_PER_NAME: usize = 2 * (9 + size_of::<usize>());
        let greatest = ends.par_iter().filter_map(|ends| ends.as_flattened().iter().max()).max();
        let len = greatest.map_or(0, |&greatest| greatest as usize / 32 + 1);
        if len > ends.iter().map(Vec::len).sum() {
            return Ok(None);
        }
        let mut set = budget.vec(len, PURPOSE)?;
        set.resize_with(len, AtomicU32::default);
        ends.par_iter().flat_map_iter(|ends| ends.as_flattened()).for_each(|&integer| {
            let (word, bit) = (&set[integer as usize / 32], 1 << (integer % 32));
            // Most are members already, and only a write takes the word from other threads' caches.
            if word.load(Relaxed) & bit == 0 {
                word.fetch_or(bit, Relaxed);
            }
        });
        let (mut words, mut count) = (budget.vec(len, PURPOSE)?, 0);
        for members in set.into_iter().map(AtomicU32::into_inner) {
            words.push([members, count]);
            count += members.count_ones();
        }
        budget.release(len * size_of::<AtomicU32>());
        budget.claim(count as usize * BYTES_PER_NAME, PURPOSE)?;
        Ok(Some(Self { words }))
    }

    /// The number of members below `integer`.
    #[inline]
    pub fn rank(&self, integer: u32) -> u32 {
        let [members, below] = self.words[integer as usize / 32];
        below + (members & !(u32::MAX << (integer % 32))).count_ones()
    }

    /// The members, in order.
    pub fn names(&self) -> Names {
        let members = self.words.iter().enumerate().flat_map(|(word, &[members, _])| {
            let rests =
                std::iter::successors(Some(members), |rest| Some(rest & rest.wrapping_sub(1)));
            rests
                .take_while(|&rest| rest != 0)
                .map(move |rest| 32 * word + rest.trailing_zeros() as usize)
        });
        members.map(|member| member.to_string()).collect()
    }
}
