//! The distinct texts of some columns in order, so that a text's place can stand for it.

use std::borrow::Cow;

use foldhash::HashMap;
use rayon::prelude::*;

use crate::budget;
use crate::error::Result;

struct Entry<'t> {
    text: Cow<'t, str>,
    /// Its number in its chunk, and then among all chunks.
    number: usize,
    /// The first bytes in which texts differ. Sorting by these seldom has to visit the text, which
    /// is scattered over the whole file.
    head: u64,
}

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
        WordList(self.0.into_iter().map(|(text, number)| Entry { text, number, head: 0 }).collect())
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
            entries.extend(
                list.0.into_iter().map(|entry| Entry { number: first + entry.number, ..entry }),
            );
        }
        sort(&mut entries);

        places.try_reserve_exact(total).map_err(refused)?;
        places.resize(total, 0);
        let mut place = 0;
        entries.dedup_by(|entry, kept| {
            let repeats = entry.head == kept.head && entry.text == kept.text;
            place += usize::from(!repeats);
            places[entry.number] = place;
            repeats
        });
        entries.shrink_to_fit();
        Ok((Self(entries), places))
    }

    /// The place of `text`, or of the first word after it.
    pub fn find(&self, text: &str) -> Result<usize, usize> {
        self.0.binary_search_by(|entry| (*entry.text).cmp(text))
    }

    pub fn word(&self, place: usize) -> &str {
        &self.0[place].text
    }

    /// Whether each word passes `test`.
    pub fn select(&self, test: impl Fn(&str) -> bool + Sync) -> Vec<bool> {
        self.0.par_iter().with_min_len(1 << 12).map(|entry| test(&entry.text)).collect()
    }
}

fn sort(entries: &mut [Entry<'_>]) {
    let Some(first) = entries.first() else { return };
    let shared_with_first = |entry: &Entry<'_>| {
        entry.text.bytes().zip(first.text.bytes()).take_while(|(a, b)| a == b).count()
    };
    let shared = entries.par_iter().map(shared_with_first).min().unwrap_or(0);
    entries.par_iter_mut().for_each(|entry| {
        let mut head = [0; size_of::<u64>()];
        head.iter_mut().zip(&entry.text.as_bytes()[shared..]).for_each(|(to, from)| *to = *from);
        entry.head = u64::from_be_bytes(head);
    });
    entries.par_sort_unstable_by(|a, b| a.head.cmp(&b.head).then_with(|| a.text.cmp(&b.text)));
}
