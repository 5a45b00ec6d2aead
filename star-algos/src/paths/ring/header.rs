//! The start of a checkpoint's file.

use std::io::{self, Read};

use xxhash_rust::xxh3::xxh3_64;

use crate::paths::blocked::GRAIN;

const MAGIC: &[u8; 8] = b"STARRING";
const VERSION: u32 = 1;
/// The bytes that the header's own checksum covers.
const SUMMED: usize = 48;

/// What is being solved.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Subject {
    /// Such as `u16`: a letter, and the bits of an entry.
    pub number_type: String,
    pub size: usize,
    pub fingerprint: u128,
}

impl Subject {
    pub fn row_bytes(&self) -> usize {
        let bits = self.number_type.get(1..).and_then(|bits| bits.parse::<usize>().ok());
        self.size * bits.unwrap_or(0) / 8
    }
}

pub(super) struct Header {
    pub subject: Subject,
    pub pivots_done: usize,
}

impl Header {
    pub const BYTES: usize = SUMMED + size_of::<u64>();

    pub fn to_bytes(&self) -> Vec<u8> {
        let Subject { number_type, size, fingerprint } = &self.subject;
        let fields: [&[u8]; _] = [
            MAGIC,
            &VERSION.to_le_bytes(),
            &format!("{number_type:4}").into_bytes(),
            &(*size as u64).to_le_bytes(),
            &(self.pivots_done as u64).to_le_bytes(),
            &fingerprint.to_le_bytes(),
        ];
        let summed = fields.concat();
        [&summed[..], &xxh3_64(&summed).to_le_bytes()].concat()
    }

    /// An error completes the sentence "the checkpoint ...".
    pub fn read(file: &mut impl Read) -> Result<Self, String> {
        let mut bytes = [0; Self::BYTES];
        file.read_exact(&mut bytes).map_err(|cause| match cause.kind() {
            io::ErrorKind::UnexpectedEof => "is damaged: it ends within its header".to_owned(),
            _ => format!("cannot be read: {cause}"),
        })?;
        let number = |start: usize, len: usize| {
            bytes[start..start + len].iter().rfold(0, |sum, &byte| sum << 8 | u128::from(byte))
        };
        let [size, pivots_done] = [16, 24].map(|start| number(start, 8) as usize);
        let is_sound =
            bytes.starts_with(MAGIC) && number(SUMMED, 8) == xxh3_64(&bytes[..SUMMED]).into();
        let version = number(8, 4);
        if is_sound && version != VERSION.into() {
            return Err(format!("has format version {version}, and this release reads {VERSION}"));
        }
        if !is_sound || pivots_done >= size || !pivots_done.is_multiple_of(GRAIN) {
            return Err("is damaged: its header is not valid".to_owned());
        }
        let number_type = String::from_utf8_lossy(&bytes[12..16]).trim_end().to_owned();
        Ok(Self {
            subject: Subject { number_type, size, fingerprint: number(32, 16) },
            pivots_done,
        })
    }
}
