//! The patterns of `like` and `ilike`.

/// Matching can take a pattern's length times the text's.
const MAX_PATTERN_CHARS: usize = 1000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Piece {
    AnyRun,
    AnyChar,
    Char(char),
}

/// A pattern in which `%` stands for any run of characters and `_` for any one.
#[derive(Clone, Debug)]
pub(super) struct Pattern {
    pieces: Vec<Piece>,
    ignore_case: bool,
}

impl Pattern {
    pub fn new(text: &str, escape: Option<char>, ignore_case: bool) -> Result<Self, String> {
        let mut pattern = Self { pieces: Vec::new(), ignore_case };
        let mut chars = text.chars();
        while let Some(c) = chars.next() {
            let piece = match c {
                _ if Some(c) == escape => Piece::Char(
                    pattern.fold(chars.next().ok_or("the pattern ends in its escape character")?),
                ),
                '%' => Piece::AnyRun,
                '_' => Piece::AnyChar,
                _ => Piece::Char(pattern.fold(c)),
            };
            pattern.pieces.push(piece);
        }
        if pattern.pieces.len() > MAX_PATTERN_CHARS {
            return Err(format!(
                "the pattern is longer than the limit of {MAX_PATTERN_CHARS} characters"
            ));
        }
        Ok(pattern)
    }

    fn fold(&self, c: char) -> char {
        if self.ignore_case { c.to_lowercase().next().unwrap_or(c) } else { c }
    }

    pub fn matches(&self, text: &str) -> bool {
        let (mut pieces, mut chars) = (self.pieces.as_slice(), text.chars());
        // Only the latest `%` ever has to take more, so one point of return is enough.
        let mut retry = None;
        loop {
            if let [Piece::AnyRun, rest @ ..] = pieces {
                pieces = rest;
                retry = Some((rest, chars.clone()));
                continue;
            }
            let Some(c) = chars.next() else { return pieces.is_empty() };
            match (pieces, &mut retry) {
                ([Piece::AnyChar, rest @ ..], _) => pieces = rest,
                ([Piece::Char(wanted), rest @ ..], _) if *wanted == self.fold(c) => pieces = rest,
                (_, Some((after_run, run_end))) => {
                    run_end.next();
                    (pieces, chars) = (after_run, run_end.clone());
                }
                (_, None) => return false,
            }
        }
    }
}
