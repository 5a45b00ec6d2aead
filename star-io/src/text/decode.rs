//! Finding a file's encoding, and turning its bytes into UTF-8.

use std::str::FromStr;

use encoding_rs::{DecoderResult, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

use super::line_after;
use crate::budget::{self, Budget};
use crate::error::{Error, ErrorKind, Result};
use crate::options::unknown;

/// A character encoding, parsed from a label such as `utf-16le`, `windows-1252` or `shift_jis`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Encoding(&'static encoding_rs::Encoding);

impl FromStr for Encoding {
    type Err = Error;

    fn from_str(label: &str) -> Result<Self> {
        // People write both `latin-1` and `utf16le`; the standard has `latin1` and `utf-16le`.
        let lower = label.to_ascii_lowercase();
        let bare = lower.trim_end_matches("-sig").replace(['-', '_'], "").replace("utf", "utf-");
        [lower, bare]
            .iter()
            .find_map(|label| encoding_rs::Encoding::for_label_no_replacement(label.as_bytes()))
            .map(Self)
            .ok_or_else(|| unknown(label, "an encoding such as utf-8, utf-16le or windows-1252"))
    }
}

/// Files that people hand to a text reader by mistake, by their first bytes.
const OTHER_FORMATS: &[(&[u8], &str)] = &[
    (b"PK\x03\x04", "a zip archive or a workbook; unpack it, or save it as CSV"),
    (b"\xd0\xcf\x11\xe0", "an Excel workbook; save it as CSV"),
    (crate::npy::MAGIC, "a NumPy array, not text"),
    (b"PAR1\x15", "a Parquet file; export it as CSV"),
    (b"\x28\xb5\x2f\xfd", "packed with zstd; unpack it first"),
    (b"\xfd7zXZ", "packed with xz; unpack it first"),
    (b"BZh91AY", "packed with bzip2; unpack it first"),
    (b"\x1f\x8b", "gzipped twice; unpack it first"),
    (b"\xff\xfe\0\0", "UTF-32 text; save it as UTF-8"),
    (b"\0\0\xfe\xff", "UTF-32 text; save it as UTF-8"),
];

/// Decodes `bytes`, which `budget` has already paid for.
pub(super) fn to_utf8(
    mut bytes: Vec<u8>,
    stated: Option<Encoding>,
    budget: &Budget,
    notes: &mut Vec<String>,
) -> Result<String> {
    if let Some((_, what)) = OTHER_FORMATS.iter().find(|(magic, _)| bytes.starts_with(magic)) {
        return Err(Error::new(ErrorKind::Content, format!("the file is {what}")));
    }
    let marked = encoding_rs::Encoding::for_bom(&bytes).map(|(encoding, mark_length)| {
        bytes.drain(..mark_length);
        encoding
    });
    let known = marked.or(stated.map(|stated| stated.0)).or_else(|| unmarked_utf16(&bytes));

    let mut text = match known {
        Some(encoding) if encoding != UTF_8 => transcode(&bytes, encoding, budget)?,
        _ => match String::from_utf8(bytes) {
            Ok(text) => text,
            Err(error) if known.is_some() || has_utf8_letters(error.as_bytes()) => {
                return Err(malformed(
                    UTF_8,
                    &error.as_bytes()[..error.utf8_error().valid_up_to()],
                ));
            }
            Err(error) => {
                notes.push(
                    "the file is not UTF-8, so it was read as Windows-1252 (--encoding)".into(),
                );
                transcode(error.as_bytes(), WINDOWS_1252, budget)?
            }
        },
    };

    // DOS programs end a file with Ctrl-Z.
    text.truncate(text.trim_end_matches('\x1a').len());
    if let Some(at) = memchr::memchr(0, text.as_bytes()) {
        let cause = "found a NUL character, so this is binary data or needs another --encoding";
        return Err(
            Error::new(ErrorKind::Content, cause).at_line(line_after(&text.as_bytes()[..at]))
        );
    }
    Ok(text)
}

/// UTF-16 without a byte order mark shows in the zero halves of its digits and delimiters.
fn unmarked_utf16(bytes: &[u8]) -> Option<&'static encoding_rs::Encoding> {
    let units = || bytes.chunks_exact(2).take(2048);
    let zeros = |half: usize| units().filter(|unit| unit[half] == 0).count();
    let mostly =
        |half: usize| 4 * zeros(half) > units().count() && zeros(half) > 8 * zeros(1 - half);
    [(1, UTF_16LE), (0, UTF_16BE)].into_iter().find(|&(half, _)| mostly(half)).map(|found| found.1)
}

/// Whether some of the file is UTF-8 beyond ASCII, which Windows-1252 would garble.
fn has_utf8_letters(bytes: &[u8]) -> bool {
    bytes.utf8_chunks().any(|chunk| !chunk.valid().is_ascii())
}

fn transcode(
    bytes: &[u8],
    encoding: &'static encoding_rs::Encoding,
    budget: &Budget,
) -> Result<String> {
    const PURPOSE: &str = "decoding the file";
    let mut decoder = encoding.new_decoder_without_bom_handling();
    // Decoding in blocks avoids reserving the worst case, three times the input.
    let mut block = String::with_capacity(1 << 16);
    let mut text = String::new();
    let mut rest = bytes;
    loop {
        block.clear();
        let (result, read) = decoder.decode_to_string_without_replacement(rest, &mut block, true);
        rest = &rest[read..];
        budget.claim(block.len(), PURPOSE)?;
        text.try_reserve(block.len()).map_err(|_| budget::refused(2 * text.len(), PURPOSE))?;
        text.push_str(&block);
        match result {
            DecoderResult::OutputFull => {}
            DecoderResult::Malformed(..) => return Err(malformed(encoding, text.as_bytes())),
            DecoderResult::InputEmpty => break,
        }
    }
    budget.release(bytes.len());
    text.shrink_to_fit();
    Ok(text)
}

fn malformed(encoding: &'static encoding_rs::Encoding, before: &[u8]) -> Error {
    let cause = format!(
        "the text is not valid {}: it is truncated, mixes encodings, or needs another --encoding",
        encoding.name()
    );
    Error::new(ErrorKind::Content, cause).at_line(line_after(before))
}
