//! Complex numbers on bit slices.

use star_core::Field;

/// Complex integers on a device, one in each row.
///
/// It is [`Data`](star_core::Data), so it can be an argument or a result of a program.
#[derive(Clone, Debug)]
pub struct Signal {
    /// The real parts.
    pub re: Field<i32>,
    /// The imaginary parts.
    pub im: Field<i32>,
}

star_core::data!(Signal { re, im });

impl Signal {
    /// Does the same to both parts.
    pub(super) fn map(&self, change: impl Fn(&Field<i32>) -> Field<i32>) -> Self {
        Self { re: change(&self.re), im: change(&self.im) }
    }
}
