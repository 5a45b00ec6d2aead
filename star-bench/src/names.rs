//! The parts from which every suite builds the names of its cases.

use crate::{Error, Result};

/// Beyond any machine, and small enough that byte counts cannot overflow.
const LARGEST_SIZE: u64 = 1 << 48;

/// Declares an enum whose variants have names on the command line.
macro_rules! named {
    ($(#[$doc:meta])* $type:ident { $($(#[$about:meta])* $variant:ident = $name:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub(crate) enum $type { $($(#[$about])* $variant,)* }

        impl $type {
            pub(crate) const ALL: &[Self] = &[$(Self::$variant,)*];

            pub(crate) fn name(self) -> &'static str {
                match self { $(Self::$variant => $name,)* }
            }
        }
    };
}
pub(crate) use named;

/// The items of one part, or `None` if it is `*` or left out.
pub(crate) fn list<T>(
    part: Option<&str>,
    item: impl Fn(&str) -> Result<T>,
) -> Result<Option<Vec<T>>> {
    let part = part.filter(|&part| part != "*");
    part.map(|part| part.split(',').map(|word| item(word.trim())).collect()).transpose()
}

pub(crate) fn by_name<T: Copy>(
    what: &str,
    word: &str,
    all: &[T],
    name: fn(T) -> &'static str,
) -> Result<T> {
    all.iter().copied().find(|&item| name(item) == word).ok_or_else(|| {
        let names = Vec::from_iter(all.iter().copied().map(name)).join(", ");
        Error::Invalid(format!("`{word}` is not a {what}; choose from {names}"))
    })
}

pub(crate) fn width(word: &str, widest: u32) -> Result<u32> {
    let bits = word.parse().ok().filter(|bits| (1..=widest).contains(bits));
    bits.ok_or_else(|| Error::Invalid(format!("`{word}` is not a width from 1 to {widest} bits")))
}

/// A number from 1 to 2^48, in digits or as a power of two.
pub(crate) fn size(word: &str) -> Option<usize> {
    let size = match word.strip_prefix("2^") {
        Some(power) => 1u64.checked_shl(power.parse().ok()?)?,
        None => word.parse().ok()?,
    };
    size.try_into().ok().filter(|_| (1..=LARGEST_SIZE).contains(&size))
}
