//! What one cell's text can mean: a number, a date or a truth value.

mod date;
mod decimal;
mod numeral;
mod plain;

use std::borrow::Cow;

use unicode_normalization::{UnicodeNormalization, is_nfc};

pub use date::Date;
pub use decimal::Decimal;
pub(crate) use numeral::{LIMB_BASE, LIMB_DIGITS, Numeral};
pub(crate) use plain::Plain;

use crate::options::{DateOrder, DecimalMark};

/// Reads `true`, `false`, `yes` or `no`, in any letter case.
#[inline]
pub(crate) fn boolean(text: &str) -> Option<bool> {
    let words = [("true", true), ("false", false), ("yes", true), ("no", false)];
    words.into_iter().find(|(word, _)| text.eq_ignore_ascii_case(word)).map(|(_, value)| value)
}

/// Whether `text` is a number with either decimal mark.
pub(crate) fn is_number(text: &str) -> bool {
    [DecimalMark::Point, DecimalMark::Comma]
        .iter()
        .any(|&mark| Numeral::parse(text, mark).is_some())
}

/// Whether `cell` spells positive infinity.
pub(crate) fn is_infinity(cell: &str) -> bool {
    let word = cell.strip_prefix('+').unwrap_or(cell);
    ["inf", "infinity", "∞"].iter().any(|known| word.eq_ignore_ascii_case(known))
}

/// Whether `cell` is a number, or what a program prints for a float that is none.
pub(crate) fn is_numeric(cell: &str) -> bool {
    let word = cell.strip_prefix('-').unwrap_or(cell);
    is_number(cell) || is_infinity(word) || word.eq_ignore_ascii_case("nan")
}

/// Whether `text` is a number or a date, in any convention.
pub(crate) fn is_number_or_date(text: &str) -> bool {
    let orders = [DateOrder::DayFirst, DateOrder::MonthFirst];
    is_number(text) || orders.iter().any(|&order| Date::parse(text, Some(order)).is_some())
}

/// What a cell resembles, whether or not it can be read as such.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Look {
    /// An amount or a date that alphabetical order would misplace: `$5`, `3 kg` or `1/2/24`.
    Quantity,
    /// A time that alphabetical order suits: `2024-01-02 09:30` or `09:30`.
    Time,
    /// A usual way to write that there is no value: `n/a`, `?` or `#DIV/0!`.
    Placeholder,
    Word,
}

/// What `text` resembles.
pub(crate) fn look(text: &str) -> Look {
    const PLACEHOLDERS: [&str; 11] =
        ["n/a", "n.a.", "na", "nan", "nat", "nil", "none", "null", "missing", "unknown", "\\N"];
    let signs = ['-', '+', '\u{2212}', '(', '.', '$', '€', '£', '¥', ' '];
    let starts_like = |pattern: &[u8]| {
        let fits = |(&want, have): (&u8, u8)| want == have || want == b'9' && have.is_ascii_digit();
        text.len() >= pattern.len() && pattern.iter().zip(text.bytes()).all(fits)
    };
    // This spares most words the trimming, which is slow.
    let starts_as_a_word = text.starts_with(|c: char| c.is_ascii_alphabetic());
    if !starts_as_a_word && text.trim_start_matches(signs).starts_with(char::is_numeric) {
        let is_date = text.len() == "2024-01-02".len();
        let is_time = !is_date && (starts_like(b"9999-99") || starts_like(b"99:99"));
        return if is_time { Look::Time } else { Look::Quantity };
    }
    // As in `Dec 31, 2024`.
    if text.ends_with(|c: char| c.is_ascii_digit()) && Date::parse(text, None).is_some() {
        return Look::Quantity;
    }
    let is_placeholder = PLACEHOLDERS.iter().any(|word| text.eq_ignore_ascii_case(word))
        || text == "#N/A"
        || text.starts_with('#') && text.ends_with(['!', '?'])
        || !text.contains(char::is_alphanumeric);
    if is_placeholder { Look::Placeholder } else { Look::Word }
}

/// One spelling for text that looks the same: composed accents, and LF for every line break.
#[inline]
pub(crate) fn normalized(text: Cow<'_, str>) -> Cow<'_, str> {
    let is_plain = text.bytes().all(|byte| byte.is_ascii() && byte != b'\r');
    if is_plain { text } else { respelled(text) }
}

#[inline(never)]
fn respelled(mut text: Cow<'_, str>) -> Cow<'_, str> {
    if text.contains('\r') {
        text = text.replace("\r\n", "\n").replace('\r', "\n").into();
    }
    if is_nfc(&text) { text } else { text.nfc().collect::<String>().into() }
}
