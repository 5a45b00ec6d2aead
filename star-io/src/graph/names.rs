//! The names of a graph's vertices.

use std::borrow::Cow;
use std::ops::Range;

use crate::cell;
use crate::error::quoted;

/// A name for each vertex.
pub(super) enum Names {
    /// Consecutive numbers, which take no memory however many a header claims.
    Numbered(Range<usize>),
    /// The names one after another, and where each ends.
    Listed { text: String, ends: Vec<usize> },
}

impl Names {
    pub fn len(&self) -> usize {
        match self {
            Self::Numbered(numbers) => numbers.len(),
            Self::Listed { ends, .. } => ends.len(),
        }
    }

    /// The memory that they take.
    pub fn bytes(&self) -> usize {
        match self {
            Self::Numbered(_) => 0,
            Self::Listed { text, ends } => text.len() + size_of_val(&ends[..]),
        }
    }

    pub fn get(&self, vertex: usize) -> Cow<'_, str> {
        match self {
            Self::Numbered(numbers) => (numbers.start + vertex).to_string().into(),
            Self::Listed { text, ends } => {
                let start = vertex.checked_sub(1).map_or(0, |before| ends[before]);
                text[start..ends[vertex]].into()
            }
        }
    }

    pub fn find(&self, name: &str) -> Option<usize> {
        if let Self::Numbered(numbers) = self {
            let number = name.trim().parse().ok().filter(|number| numbers.contains(number))?;
            return Some(number - numbers.start);
        }
        let name = cell::normalized(name.into());
        let position = |name: &str| (0..self.len()).find(|&vertex| self.get(vertex) == name);
        position(&name).or_else(|| position(name.trim()))
    }

    /// What to tell a user who asked for the unknown `name`.
    pub fn hint(&self, name: &str) -> String {
        const MOST_LISTED: usize = 5;
        let all = || (0..self.len()).map(|vertex| self.get(vertex));
        match self {
            _ if self.len() == 0 => "the graph is empty".to_owned(),
            Self::Numbered(numbers) => {
                format!("the vertices are {} to {}", numbers.start, numbers.end - 1)
            }
            Self::Listed { .. } => match nearest(name, all()) {
                Some(near) => format!("did you mean {}?", quoted(&near)),
                None => {
                    let listed: Vec<_> = all().take(MOST_LISTED).map(|n| quoted(&n)).collect();
                    let more = if self.len() > MOST_LISTED { ", ..." } else { "" };
                    format!("the vertices are {}{more}", listed.join(", "))
                }
            },
        }
    }
}

/// The name that `wanted` is most likely a misspelling or the start of, if any is near.
fn nearest<'a>(wanted: &str, names: impl Iterator<Item = Cow<'a, str>>) -> Option<Cow<'a, str>> {
    /// Comparing two names takes the product of their lengths.
    const COMPARED_CHARS: usize = 64;
    let loosely = |name: &str| -> String {
        let start = name.trim().trim_start_matches('0').chars().take(COMPARED_CHARS);
        start.flat_map(char::to_lowercase).collect()
    };
    let wanted = loosely(wanted);
    let most_edits = wanted.chars().count() / 2;
    let near = names.filter_map(|name| {
        let known = loosely(&name);
        let edits = strsim::osa_distance(&wanted, &known);
        let is_start = !wanted.is_empty() && known.starts_with(&wanted);
        (edits <= most_edits || is_start).then_some((edits, name))
    });
    near.min_by_key(|candidate| candidate.0).map(|(_, name)| name)
}

impl<S: AsRef<str>> FromIterator<S> for Names {
    fn from_iter<I: IntoIterator<Item = S>>(names: I) -> Self {
        let mut text = String::new();
        let end_of = |name: S| {
            text.push_str(name.as_ref());
            text.len()
        };
        let ends = names.into_iter().map(end_of).collect();
        Self::Listed { text, ends }
    }
}
