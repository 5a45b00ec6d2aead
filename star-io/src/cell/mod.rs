//! What one cell's text can mean: a number, a date or a truth value.

mod date;
mod decimal;
mod numeral;

use std::borrow::Cow;

use unicode_normalization::{UnicodeNormalization, is_nfc};

pub use date::Date;
pub use decimal::Decimal;
pub(crate) use numeral::{LIMB_BASE, LIMB_DIGITS, Numeral};

use crate::options::{DateOrder, DecimalMark};

/// Reads `true`, `false`, `yes` or `no`, in any letter case.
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

/// Whether `text` is a number or a date, in any convention.
pub(crate) fn is_number_or_date(text: &str) -> bool {
    let orders = [DateOrder::DayFirst, DateOrder::MonthFirst];
    is_number(text) || orders.iter().any(|&order| Date::parse(text, Some(order)).is_some())
}

/// Whether `text` reads as an amount or a date that alphabetical order would misplace:
/// `$5`, `(12)`, `3 kg` or `1/2/24`, but not `2024-01-02 09:30`, `09:30` or `00M`.
pub(crate) fn looks_like_quantity(text: &str) -> bool {
    let signs = ['-', '+', '\u{2212}', '(', '.', '$', '€', '£', '¥', ' '];
    let starts_with_digit = text.trim_start_matches(signs).starts_with(char::is_numeric);
    let sorts_as_text = |pattern: &[u8]| {
        let fits = |(&want, have): (&u8, u8)| want == have || want == b'9' && have.is_ascii_digit();
        text.len() >= pattern.len() && pattern.iter().zip(text.bytes()).all(fits)
    };
    let is_date = text.len() == "2024-01-02".len();
    starts_with_digit && (is_date || !sorts_as_text(b"9999-99") && !sorts_as_text(b"99:99"))
}

/// One spelling for text that looks the same: composed accents, and LF for every line break.
pub(crate) fn normalized(mut text: Cow<'_, str>) -> Cow<'_, str> {
    if text.bytes().all(|byte| byte.is_ascii() && byte != b'\r') {
        return text;
    }
    if text.contains('\r') {
        text = text.replace("\r\n", "\n").replace('\r', "\n").into();
    }
    if is_nfc(&text) { text } else { text.nfc().collect::<String>().into() }
}
