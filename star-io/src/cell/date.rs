//! Calendar dates as files spell them.

use std::fmt;

use crate::options::DateOrder;

const MONTHS: [&str; 12] = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
];

/// A day of the Gregorian calendar. It prints as `2024-12-31`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Date {
    year: u16,
    month: u8,
    day: u8,
}

impl Date {
    /// The year, from 0 to 9999.
    pub fn year(self) -> u16 {
        self.year
    }

    /// The month, from 1.
    pub fn month(self) -> u8 {
        self.month
    }

    /// The day of the month, from 1.
    pub fn day(self) -> u8 {
        self.day
    }

    /// Reads a date with a four-digit year. Without an `order`, `01/02/2024` is refused.
    #[inline]
    pub(crate) fn parse(text: &str, order: Option<DateOrder>) -> Option<Self> {
        if let iso @ [_, _, _, _, b'-', _, _, b'-', _, _] = text.as_bytes()
            && let Some(year) = number(&iso[..4], 4)
        {
            return Self::new(year, number(&iso[5..7], 2)?, number(&iso[8..], 2)?);
        }
        Self::parse_other_forms(text, order)
    }

    fn parse_other_forms(text: &str, order: Option<DateOrder>) -> Option<Self> {
        // Spreadsheets and data frames write a date as its midnight.
        let midnights = [" 00:00:00", "T00:00:00", " 00:00", " 0:00"];
        let text = midnights.iter().find_map(|time| text.strip_suffix(time)).unwrap_or(text);
        // Counting is far quicker than splitting, and rules out most words.
        let separates = |c: char| matches!(c, '-' | '/' | '.' | ' ');
        let separators = text.bytes().filter(|&byte| separates(byte.into())).count();
        if separators != 2 || !text.ends_with(|c: char| c.is_ascii_digit()) {
            return None;
        }
        let mut parts = text.split(separates).map(|part| part.trim_end_matches(','));
        let (first, second, last) = (parts.next()?, parts.next()?, parts.next()?);
        let (year, month, day) = match order {
            _ if month_named(first).is_some() => (last, first, second),
            _ if first.len() == 4 => (first, second, last),
            _ if month_named(second).is_some() => (last, second, first),
            Some(DateOrder::DayFirst) => (last, second, first),
            Some(DateOrder::MonthFirst) => (last, first, second),
            None => return None,
        };
        let year = number(year, 4).filter(|_| year.len() == 4)?;
        Self::new(year, number(month, 2).or_else(|| month_named(month))?, number(day, 2)?)
    }

    #[inline]
    fn new(year: u16, month: u16, day: u16) -> Option<Self> {
        const MOST_DAYS: [u16; 13] = [0, 31, 29, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31];
        let is_leap =
            || year.is_multiple_of(4) && (!year.is_multiple_of(100) || year.is_multiple_of(400));
        let exists = (1..=*MOST_DAYS.get(usize::from(month))?).contains(&day)
            && ((day, month) != (29, 2) || is_leap());
        exists.then_some(Self { year, month: month as u8, day: day as u8 })
    }

    /// An integer below 2^23 that orders as the dates do.
    pub(crate) fn key(self) -> i64 {
        i64::from(self.year) << 9 | i64::from(self.month) << 5 | i64::from(self.day)
    }

    pub(crate) fn from_key(key: i64) -> Self {
        Self { year: (key >> 9) as u16, month: (key >> 5 & 15) as u8, day: (key & 31) as u8 }
    }
}

impl fmt::Display for Date {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:04}-{:02}-{:02}", self.year, self.month, self.day)
    }
}

#[inline]
fn number(text: impl AsRef<[u8]>, max_digits: usize) -> Option<u16> {
    let text = text.as_ref();
    let valid = (1..=max_digits).contains(&text.len()) && text.iter().all(u8::is_ascii_digit);
    valid.then(|| text.iter().fold(0, |value, digit| 10 * value + u16::from(digit - b'0')))
}

fn month_named(text: &str) -> Option<u16> {
    let names =
        |month: &&str| text.eq_ignore_ascii_case(month) || text.eq_ignore_ascii_case(&month[..3]);
    MONTHS.iter().position(names).map(|index| index as u16 + 1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spellings_of_one_day_agree() {
        let plain = "2024-02-29|2024/2/29|29-Feb-2024|February 29, 2024|2024-02-29 00:00:00";
        let ordered = [("29.02.2024", DateOrder::DayFirst), ("2/29/2024", DateOrder::MonthFirst)];
        let ordered = ordered.map(|(text, order)| (text, Some(order)));
        for (text, order) in plain.split('|').map(|text| (text, None)).chain(ordered) {
            let date = Date::parse(text, order).unwrap();
            assert_eq!(Date::from_key(date.key()).to_string(), "2024-02-29", "{text}");
        }
    }

    #[test]
    fn four_centuries_have_the_days_of_the_calendar() {
        let days_in = |month: u16| {
            let all = (2000..2400).flat_map(|year| (0..=32).map(move |day| (year, day)));
            all.filter_map(|(year, day)| Date::new(year, month, day)).count()
        };
        let days = Vec::from_iter((0..=13).map(days_in));
        let long_months = Vec::from_iter((0..=13).filter(|&month| days[month] == 400 * 31));
        assert_eq!(long_months, [1, 3, 5, 7, 8, 10, 12]);
        assert_eq!([days[0], days[2], days[13]], [0, 400 * 28 + 97, 0]);
        assert_eq!(days.iter().sum::<usize>(), 146_097);
    }

    #[test]
    fn impossible_and_unclear_dates_are_refused() {
        for text in "2023-02-29|1900-02-29|2024-13-01|01/02/2024|1/2/24|2024-01-01 09:30".split('|')
        {
            assert_eq!(Date::parse(text, None), None, "{text}");
        }
    }
}
