//! Numbers as binary files store them, and the first bytes that tell those files from text.

pub(crate) use star_algos::paths::matrix_file::Kind;
use star_algos::paths::matrix_file::widen_half;

/// A format that is not text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Format {
    Npy,
    Wav,
    Png,
    Jpeg,
}

impl Format {
    /// The format of a file that starts with `head`.
    pub fn of(head: &[u8]) -> Option<Self> {
        match head {
            _ if head.starts_with(crate::npy::MAGIC) => Some(Self::Npy),
            [b'R', b'I' | b'F', _, _, _, _, _, _, b'W', b'A', b'V', b'E', ..] => Some(Self::Wav),
            [0x89, b'P', b'N', b'G', ..] => Some(Self::Png),
            [0xff, 0xd8, 0xff, ..] => Some(Self::Jpeg),
            _ => None,
        }
    }
}

/// One of some [`Numbers`], in a type that holds it exactly.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Element {
    Integer(i128),
    Single(f32),
    Double(f64),
}

impl Element {
    /// The nearest `f64`.
    pub fn to_f64(self) -> f64 {
        match self {
            // Converting all 128 bits is slow.
            Self::Integer(value) => {
                i64::try_from(value).map_or_else(|_| value as f64, |v| v as f64)
            }
            Self::Single(value) => value.into(),
            Self::Double(value) => value,
        }
    }
}

/// Numbers of one type, in the bytes of their file.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Numbers<'a> {
    pub kind: Kind,
    /// The bytes of each: up to 8, and for a float 2, 4 or 8.
    pub width: usize,
    pub big_endian: bool,
    pub data: &'a [u8],
}

impl Numbers<'_> {
    pub fn get(&self, index: usize) -> Element {
        let rest = &self.data[index * self.width..];
        let spare = 64 - 8 * self.width;
        // Eight bytes are one load, and those of later numbers are shifted out.
        let eight = rest.first_chunk().copied();
        let eight = eight.unwrap_or_else(|| std::array::from_fn(|i| *rest.get(i).unwrap_or(&0)));
        let bits = match self.big_endian {
            true => u64::from_be_bytes(eight) >> spare,
            false => u64::from_le_bytes(eight) << spare >> spare,
        };
        match (self.kind, self.width) {
            (Kind::Boolean, _) => Element::Integer((bits != 0).into()),
            (Kind::Unsigned, _) => Element::Integer(bits.into()),
            (Kind::Signed, _) => Element::Integer(((bits << spare) as i64 >> spare).into()),
            (Kind::Float, 2) => Element::Single(widen_half(bits as u16)),
            (Kind::Float, 4) => Element::Single(f32::from_bits(bits as u32)),
            (Kind::Float, _) => Element::Double(f64::from_bits(bits)),
        }
    }
}
