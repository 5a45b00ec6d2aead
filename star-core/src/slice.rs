//! One bit for each row.

use crate::Word;
use crate::value::Value;

/// One bit for each row: a column of a table, the result of a search, or the rows to work on.
///
/// ```
/// # use star_core::*;
/// # let device = Device::cpu();
/// let even = Slice::from_bools(&device, &[true, false, true, false, true])?;
/// let mut late_and_even = Slice::mask(&device, 5, 1..) & &even;
/// assert_eq!(late_and_even.count().get()?, 2);
/// assert_eq!(late_and_even.step().get()?, Some(2));
/// assert_eq!(late_and_even.first().get()?, Some(4));
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone)]
#[must_use]
pub struct Slice(pub(crate) Value);

impl From<Word> for Slice {
    /// The same bits, without a copy. This is `CONVERT`.
    fn from(word: Word) -> Self {
        Self(word.0)
    }
}
