//! The distinct texts of some columns in order, so that a text's place can stand for it.

use std::borrow::Cow;

use foldhash::HashMap;
use rayon::prelude::*;

use crate::budget;
use crate::error::Result;

/// A text, and its index in the lists that the dictionary was merged from.
type Entry<'t> = (Cow<'t, str>, usize);

/// The memory that each text of each chunk takes: its entry and its rank.
pub(super) const BYTES_PER_WORD: usize = size_of::<Entry<'_>>() + size_of::<usize>();

/// The distinct texts of one chunk, numbered as they first appear.
#[derive(Default)]
pub(super) struct ChunkWords<'t>(HashMap<Cow<'t, str>, usize>);

impl<'t> ChunkWords<'t> {
    pub fn number(&mut self, text: Cow<'t, str>) -> usize {
        let next = self.0.len();
        *self.0.entry(text).or_insert(next)
    }

    pub fn into_list(self) -> WordList<'t> {
        WordList(self.0.into_iter().collect())
    }
}

/// [`ChunkWords`] without its hash table.
#[derive(Default)]
pub(super) struct WordList<'t>(Vec<Entry<'t>>);

impl WordList<'_> {
    pub fn len(&self) -> usize {
        self.0.len()
    }
}

/// Distinct texts, in the order of their code points.
pub(super) struct Dictionary<'t>(Vec<Entry<'t>>);

impl<'t> Dictionary<'t> {
    /// Merges `lists`, and gives the place of each of their words: list after list, by number.
    pub fn merge(lists: Vec<WordList<'t>>) -> Result<(Self, Vec<usize>)> {
        let total = lists.iter().map(WordList::len).sum();
        let refused = |_| budget::refused(total * BYTES_PER_WORD, "sorting the text");
        let (mut entries, mut places) = (Vec::new(), Vec::new());
        entries.try_reserve_exact(total).map_err(refused)?;
        for list in lists {
            let first = entries.len();
            entries.extend(list.0.into_iter().map(|(text, number)| (text, first + number)));
        }
        entries.par_sort_unstable_by(|a, b| a.0.cmp(&b.0));

        places.try_reserve_exact(total).map_err(refused)?;
        places.resize(total, 0);
        let mut place = 0;
        entries.dedup_by(|entry, kept| {
            let repeats = entry.0 == kept.0;
            place += usize::from(!repeats);
            places[entry.1] = place;
            repeats
        });
        entries.shrink_to_fit();
        Ok((Self(entries), places))
    }

    /// The place of `text`, or of the first word after it.
    pub fn find(&self, text: &str) -> Result<usize, usize> {
        self.0.binary_search_by(|(word, _)| (**word).cmp(text))
    }

    pub fn word(&self, place: usize) -> &str {
        &self.0[place].0
    }

    /// Whether each word passes `test`.
    pub fn select(&self, test: impl Fn(&str) -> bool + Sync) -> Vec<bool> {
        self.0.par_iter().with_min_len(1 << 12).map(|(word, _)| test(word)).collect()
    }
}
