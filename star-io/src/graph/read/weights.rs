//! Weights as files spell them.

use star_algos::graph::{self, Weight};

use super::lines::Lines;
use crate::cell::{self, Decimal, Numeral, is_infinity};
use crate::error::{Error, Result, quoted};
use crate::options::DecimalMark::{self, Comma, Point};
use crate::options::ReadOptions;
use crate::text::Text;

/// Reads the weights of one file, all with the same decimal mark.
pub(super) struct WeightReader<'t> {
    text: &'t Text,
    mark: DecimalMark,
    /// What settles a weight that is not a number.
    remedy: &'static str,
}

impl<'t> WeightReader<'t> {
    /// A reader for `cells`, with the stated mark or that of the first cell that fits only one.
    ///
    /// If all fit both, `1.234` is a fraction unless `doubts_points`, and `1,234` is an error.
    pub fn new(
        text: &'t Text,
        cells: impl Iterator<Item = &'t str>,
        stated: Option<DecimalMark>,
        doubts_points: bool,
    ) -> Result<Self> {
        let with = |mark| Ok(Self { text, mark, remedy: "" });
        if let Some(mark) = stated {
            return with(mark);
        }
        let mut doubtful = None;
        for cell in cells.filter(|cell| cell.bytes().any(|byte| byte == b'.' || byte == b',')) {
            match [Point, Comma].map(|mark| Numeral::parse(cell, mark).is_some()) {
                [true, false] => return with(Point),
                [false, true] => return with(Comma),
                [true, true] if doubts_points || cell.contains(',') => {
                    doubtful.get_or_insert(cell);
                }
                _ => {}
            }
        }
        let Some(cell) = doubtful else { return with(Point) };
        let doubt = "could have a fraction or thousands; pass --decimal point or comma";
        Err(text.fault(cell, format!("the weight {} {doubt}", quoted(cell))))
    }

    /// A reader for `fields`, which come from `lines`.
    pub fn for_fields(
        text: &'t Text,
        lines: &Lines<'t>,
        fields: impl Iterator<Item = &'t str>,
        options: &ReadOptions,
    ) -> Result<Self> {
        // Without commas there is nothing to decide, which saves a pass.
        let stated = options.decimal.or((!lines.contain(b',')).then_some(Point));
        Self::new(text, fields, stated, false)
    }

    /// Adds `remedy` to the message about a weight that is not a number.
    pub fn advising(self, remedy: &'static str) -> Self {
        Self { remedy, ..self }
    }

    /// The exact value of `cell`, which is borrowed from the text.
    pub fn read(&self, cell: &str) -> Result<Weight> {
        // Most weights have no thousands, and need not be taken apart.
        let simple = match self.mark {
            Point => cell.parse().ok(),
            Comma if cell.contains('.') => None,
            Comma => cell.replace(',', ".").parse().ok(),
        };
        if let Some(weight) = simple {
            return Ok(weight);
        }
        let numeral = Numeral::parse(cell, self.mark).ok_or_else(|| self.not_a_number(cell))?;
        let plain = Decimal::from_numeral(&numeral).to_string();
        plain.parse().map_err(|error: graph::Error| self.text.fault(cell, error.to_string()))
    }

    fn not_a_number(&self, cell: &str) -> Error {
        let (shown, remedy) = (quoted(cell), self.remedy);
        let cause = match cell {
            "" => format!("the weight is missing{remedy}"),
            _ if is_infinity(cell) => {
                format!("the weight {shown} is not finite; leave out an arc that does not exist")
            }
            _ if cell::is_number(cell) => {
                let mark = if self.mark == Point { "point" } else { "comma" };
                format!("the weight {shown} does not fit the decimal {mark} in use (--decimal)")
            }
            _ => format!("the weight {shown} is not a number{remedy}"),
        };
        self.text.fault(cell, cause)
    }
}

/// Whether a number such as `3.000` could be three or three thousand.
pub(super) fn may_have_thousands(number: &str) -> bool {
    let is_group = |digits: &str| digits.len() == 3 && digits.bytes().all(|b| b.is_ascii_digit());
    number.rsplit_once('.').is_some_and(|(_, fraction)| is_group(fraction))
}
