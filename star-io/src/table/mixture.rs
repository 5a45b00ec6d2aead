//! Telling a column of values with placeholders from a column of text with a few numbers.

use std::hash::BuildHasher;

use foldhash::quality::FixedState;

use crate::cell::Look;

/// More different words than this are text, not ways to write that a value is missing.
const FEW_WORDS: usize = 4;

/// How many of a column's cells have each [`Look`].
#[derive(Clone, Debug, Default)]
pub(super) struct Mixture {
    quantities: usize,
    times: usize,
    words: usize,
    /// Hashes of the first different words; zero in a free place.
    vocabulary: [u32; FEW_WORDS + 1],
    has_placeholders: bool,
}

impl Mixture {
    #[inline]
    pub fn add(&mut self, cell: &str, look: Look) {
        match look {
            Look::Quantity => self.quantities += 1,
            Look::Time => self.times += 1,
            Look::Placeholder => self.has_placeholders = true,
            Look::Word => {
                self.words += 1;
                if self.has_few_words() {
                    self.learn((FixedState::default().hash_one(cell) as u32).max(1));
                }
            }
        }
    }

    pub fn append(&mut self, later: &Self) {
        self.quantities += later.quantities;
        self.times += later.times;
        self.words += later.words;
        self.has_placeholders |= later.has_placeholders;
        later.vocabulary.into_iter().for_each(|hash| self.learn(hash));
    }

    /// Whether text order would misplace the values, or rank a placeholder among them.
    pub fn defies_text_order(&self) -> bool {
        self.quantities >= (self.times + self.weight_of_words()).max(1) || self.is_times_with_gaps()
    }

    /// Whether the column would be in order as text, but for its placeholders.
    pub fn is_times_with_gaps(&self) -> bool {
        (self.has_placeholders || self.words > 0)
            && self.times > 0
            && self.times + self.quantities >= self.weight_of_words()
    }

    /// A few words count once each, so that no number of `pending` outvotes the values.
    fn weight_of_words(&self) -> usize {
        if self.has_few_words() {
            self.vocabulary.iter().filter(|&&hash| hash != 0).count()
        } else {
            self.words
        }
    }

    fn has_few_words(&self) -> bool {
        self.vocabulary[FEW_WORDS] == 0
    }

    fn learn(&mut self, hash: u32) {
        if let Some(place) =
            self.vocabulary.iter_mut().find(|place| **place == hash || **place == 0)
        {
            *place = hash;
        }
    }
}
