//! NumPy's `.npy` format, for arrays of plain numbers.
//!
//! General readers allocate what the header claims, and overflow on its shape. This one borrows
//! the data, and checks every claim against the bytes that are there.

use std::io::{self, Write};

use crate::binary::{Kind, Numbers};
use crate::error::{Error, ErrorKind, Result, quoted};

pub(crate) const MAGIC: &[u8] = b"\x93NUMPY";

/// As in NumPy.
pub(crate) const MAX_AXES: usize = 64;

/// The data of a file starts at a multiple of this.
const ALIGNMENT: usize = 64;

/// An array in the bytes of its file.
#[derive(Debug)]
pub(crate) struct Array<'a> {
    pub shape: Vec<usize>,
    /// Whether the first index varies fastest.
    pub column_major: bool,
    /// Whether an element is two numbers: its real part, and then its imaginary part.
    pub is_complex: bool,
    /// In the order of the file.
    pub numbers: Numbers<'a>,
}

impl<'a> Array<'a> {
    pub fn parse(file: &'a [u8]) -> Result<Self> {
        Self::parse_head(file, file.len() as u64)
    }

    /// The array of a file of `length` bytes, with only the numbers that lie in its `head`.
    pub fn parse_head(head: &'a [u8], length: u64) -> Result<Self> {
        if !head.starts_with(MAGIC) {
            return Err(wrong("this is not a .npy file, as numpy.save writes them".to_owned()));
        }
        let damaged = || wrong("the .npy header is truncated or damaged".to_owned());
        let (header, data) = split_header(&head[MAGIC.len()..]).ok_or_else(damaged)?;
        let shape = shape(header).ok_or_else(damaged)?;
        let column_major = match value_of(header, "fortran_order") {
            Some(value) if value.starts_with("True") => true,
            Some(value) if value.starts_with("False") => false,
            _ => return Err(damaged()),
        };
        let descr = value_of(header, "descr").ok_or_else(damaged)?;
        let (numbers, is_complex) = typed(data, descr)?;

        let element_bytes = (numbers.width << u8::from(is_complex)) as u128;
        let promised =
            shape.iter().fold(element_bytes, |bytes, &n| bytes.saturating_mul(n as u128));
        let found = length.saturating_sub((head.len() - data.len()) as u64);
        if promised != u128::from(found) {
            return Err(wrong(format!(
                "the shape {shape:?} promises {promised} bytes of data, and the file has {found}"
            )));
        }
        Ok(Self { shape, column_major, is_complex, numbers })
    }
}

/// Starts an array of a type such as `<f8`, whose elements must follow row after row.
pub(crate) fn write_header(mut out: impl Write, element: &str, shape: &[usize]) -> io::Result<()> {
    let shape: String = shape.iter().map(|length| format!("{length},")).collect();
    let header = format!("{{'descr': '{element}', 'fortran_order': False, 'shape': ({shape}), }}");
    // The version and the header's length take two bytes each, and the header ends its line.
    let preamble = MAGIC.len() + 4;
    let width = (preamble + header.len() + 1).next_multiple_of(ALIGNMENT) - preamble - 1;
    out.write_all(&[MAGIC, &[1, 0], &(width as u16 + 1).to_le_bytes()].concat())?;
    writeln!(out, "{header:width$}")
}

/// The header, a Python dictionary, and the data after it.
fn split_header(after_magic: &[u8]) -> Option<(&str, &[u8])> {
    let (length, rest) = match *after_magic {
        [1, _, a, b, ref rest @ ..] => (u32::from_le_bytes([a, b, 0, 0]), rest),
        [2 | 3, _, a, b, c, d, ref rest @ ..] => (u32::from_le_bytes([a, b, c, d]), rest),
        _ => return None,
    };
    let (header, data) = rest.split_at_checked(length as usize)?;
    Some((str::from_utf8(header).ok()?, data))
}

/// The header from the value of `key` on.
fn value_of<'h>(header: &'h str, key: &str) -> Option<&'h str> {
    let after_key = header.split_once(key)?.1.strip_prefix(['\'', '"'])?;
    Some(after_key.trim_start().strip_prefix(':')?.trim_start())
}

fn shape(header: &str) -> Option<Vec<usize>> {
    let (lengths, _) = value_of(header, "shape")?.strip_prefix('(')?.split_once(')')?;
    let lengths = lengths.splitn(MAX_AXES + 1, ',').map(str::trim).filter(|n| !n.is_empty());
    // Python 2 wrote `3L`.
    let shape = lengths.map(|length| length.trim_end_matches('L').parse().ok());
    shape.collect::<Option<Vec<_>>>().filter(|shape| shape.len() <= MAX_AXES)
}

/// `data` as numbers of a type such as `'<f8'`, and whether they pair up as complex ones.
fn typed<'a>(data: &'a [u8], descr: &str) -> Result<(Numbers<'a>, bool)> {
    let name = descr.strip_prefix(['\'', '"']).and_then(|rest| rest.split(['\'', '"']).next());
    let code = name.unwrap_or_default().trim_start_matches(['<', '>', '|', '=']);
    let (kind, digit) = match *code.as_bytes() {
        [b'b', digit @ b'1'] => (Kind::Boolean, digit),
        [b'u', digit @ (b'1' | b'2' | b'4' | b'8')] => (Kind::Unsigned, digit),
        [b'i', digit @ (b'1' | b'2' | b'4' | b'8')] => (Kind::Signed, digit),
        [b'f', digit @ (b'2' | b'4' | b'8')] => (Kind::Float, digit),
        [b'c', b'8'] => (Kind::Float, b'4'),
        [b'c', b'1', b'6'] => (Kind::Float, b'8'),
        _ => {
            return Err(wrong(format!(
                "the array holds {}; convert it to float64, float32, integers or bool",
                name.map_or("records".to_owned(), |name| format!("the type {}", quoted(name)))
            )));
        }
    };
    let big_endian = name.is_some_and(|name| name.starts_with('>'));
    Ok((
        Numbers { kind, width: usize::from(digit - b'0'), big_endian, data },
        code.starts_with('c'),
    ))
}

fn wrong(cause: String) -> Error {
    Error::new(ErrorKind::Content, cause)
}
