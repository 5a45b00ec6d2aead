//! The operations that move rows, each as the place from which a row of its result comes.

use std::ops::Range;

#[derive(Clone, Debug)]
pub enum Move {
    Section(Range<usize>),
    Shift(isize),
    Rotate(isize),
    Mirror,
    Shuffle(usize),
    Unshuffle(usize),
    BitReverse(usize),
}

impl Move {
    pub fn result_len(&self, len: usize) -> usize {
        if let Self::Section(range) = self { range.len() } else { len }
    }

    /// The row, of `len`, that becomes row `row`; `None` if a zero comes in.
    pub fn source(&self, row: usize, len: usize) -> Option<usize> {
        let within = |segment: usize, from: &dyn Fn(usize, usize) -> usize| {
            Some(row - row % segment + from(row % segment, segment.div_ceil(2)))
        };
        match *self {
            Self::Section(ref range) => Some(range.start + row),
            Self::Shift(by) => usize::try_from(row as i128 - by as i128).ok().filter(|&i| i < len),
            Self::Rotate(by) => Some((row as i128 - by as i128).rem_euclid(len as i128) as usize),
            Self::Mirror => Some(len - 1 - row),
            Self::Shuffle(segment) => within(segment, &|i, half| i % 2 * half + i / 2),
            Self::Unshuffle(segment) => within(segment, &|i, half| i % half * 2 + i / half),
            Self::BitReverse(segment) => within(segment, &|i, _| {
                (0..segment.ilog2()).fold(0, |reversed, j| reversed << 1 | i >> j & 1)
            }),
        }
    }

    pub fn apply<V: Clone>(&self, rows: &[V], zero: V) -> Vec<V> {
        let row = |i| self.source(i, rows.len()).map_or(&zero, |from| &rows[from]).clone();
        (0..self.result_len(rows.len())).map(row).collect()
    }
}

/// Rows of `a` and `b` by turns: from the first halves of their segments, and from the second.
pub fn interleave<V: Clone>(a: &[V], b: &[V], segment: usize) -> [Vec<V>; 2] {
    let mut halves = [Vec::new(), Vec::new()];
    for (i, (a, b)) in a.iter().zip(b).enumerate() {
        halves[i % segment / (segment / 2)].extend([a.clone(), b.clone()]);
    }
    halves
}

pub fn gather<V: Clone>(rows: &[V], indices: &[usize]) -> Vec<V> {
    indices.iter().map(|&i| rows[i].clone()).collect()
}
