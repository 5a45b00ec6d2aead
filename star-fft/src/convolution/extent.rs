//! How long a convolution is, and the cyclic one in which it is found.

use star_core::{ErrorKind, Result};

use crate::elementwise::WindowAxis;
use crate::invalid;

/// Which part of a convolution or correlation of `a` and `b` is kept, as in `scipy.signal`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Mode {
    /// Every position at which the two overlap: `a + b - 1` on each axis.
    #[default]
    Full,
    /// The middle of that, in the shape of `a`.
    Same,
    /// The positions at which one covers the other: `|a - b| + 1` on each axis.
    Valid,
}

impl Mode {
    pub(super) fn len(self, a: usize, b: usize) -> usize {
        match self {
            Self::Full => (a + b).saturating_sub(1),
            Self::Same => a,
            Self::Valid => a.abs_diff(b) + 1,
        }
    }
}

/// One axis.
#[derive(Clone, Copy, Debug)]
pub(super) struct Extent {
    /// The lengths of the operands.
    a: usize,
    b: usize,
    /// The part of the full result that is kept.
    start: usize,
    pub len: usize,
    /// The length of the cyclic convolution.
    pub padded: usize,
    /// If not, `b` has length 1, and is the same for a whole batch.
    pub is_transformed: bool,
}

/// The shapes must fit in memory, and have no length 0.
pub(super) fn extents(a: &[usize], b: &[usize], mode: Mode) -> Result<Vec<Extent>> {
    if a.len() != b.len() {
        let (left, right) = (a.len(), b.len());
        return Err(ErrorKind::Mismatch { what: "numbers of axes", left, right }.into());
    }
    let covers = |a: &[usize], b: &[usize]| a.iter().zip(b).all(|(a, b)| a >= b);
    if mode == Mode::Valid && !covers(a, b) && !covers(b, a) {
        return Err(invalid(format!(
            "no position is valid: neither of {a:?} and {b:?} covers the other"
        )));
    }
    // A transform needs an axis, even for a `b` of one element.
    let fallback = b.iter().all(|&len| len == 1).then_some(b.len() - 1);
    let extent = |axis| Extent::new(a[axis], b[axis], mode, b[axis] > 1 || fallback == Some(axis));
    Ok((0..a.len()).map(extent).collect())
}

impl Extent {
    fn new(a: usize, b: usize, mode: Mode, is_transformed: bool) -> Self {
        let (full, len) = (Mode::Full.len(a, b), mode.len(a, b));
        let start = (full - len) / 2;
        // The end of the full result may wrap around, as long as it stays before `start`.
        let least = (full - start).max(b);
        let padded = if is_transformed { quick_len(least) } else { least };
        Self { a, b, start, len, padded, is_transformed }
    }

    pub fn pad_of_a(&self) -> WindowAxis {
        WindowAxis::padded(self.a, self.padded)
    }

    pub fn pad_of_b(&self) -> WindowAxis {
        match self.is_transformed {
            true => WindowAxis::padded(self.b, self.padded),
            false => WindowAxis::repeated(self.padded),
        }
    }

    /// Where the result lies in the cyclic convolution.
    pub fn convolution(&self) -> WindowAxis {
        WindowAxis::cropped(self.padded, self.start, self.len)
    }

    /// Where it lies in the cyclic correlation, whose negative lags come last.
    pub fn correlation(&self) -> WindowAxis {
        WindowAxis::cropped(self.padded, self.start + self.padded - (self.b - 1), self.len)
    }
}

/// The first even length from `least` on with no prime factor above 5.
fn quick_len(least: usize) -> usize {
    let multiples = |start: usize, factor: usize| {
        std::iter::successors(Some(start), move |&x| x.checked_mul(factor).filter(|_| x < least))
    };
    let odd_parts = multiples(1, 5).flat_map(|fives| multiples(fives, 3));
    let doubled = |odd: usize| odd.saturating_mul(least.div_ceil(odd).next_power_of_two().max(2));
    odd_parts.map(doubled).fold(usize::MAX, usize::min)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_quick_length_is_the_first_that_a_search_finds() {
        let is_quick =
            |len: &usize| len.is_multiple_of(2) && 30_u128.pow(13).is_multiple_of(*len as u128);
        for least in 1..5000 {
            assert_eq!(Some(quick_len(least)), (least..).find(is_quick));
        }
        assert_eq!(quick_len(1 << 62), 1 << 62);
    }
}
