//! WAV files of integers or floats.
//!
//! The usual crate refuses 64-bit floats (which scipy writes), chunks of odd length and files that
//! were written to a pipe, and takes the wrong 24 bits of 32. The header is short, so it is read here.

use super::array::precision_of;
use super::{Contents, PURPOSE, wrong};
use crate::binary::{Kind, Numbers};
use crate::error::{Result, counted};
use crate::signal::file::Source;
use crate::signal::samples::{Form, Samples};
use crate::text::Bytes;

const INTEGERS: usize = 1;
const FLOATS: usize = 3;
/// The code of the samples is further on in the chunk.
const EXTENSIBLE: usize = 0xfffe;

/// What ffmpeg, sox and arecord give as the length of data when they cannot go back to fill it in.
const UNKNOWN_LENGTHS: [usize; 4] = [0xffff_ffff, 0x7fff_ffff, 0x7fff_f000, 0x8000_0000];

/// Part of a file, whose fields all have one order of bytes.
#[derive(Clone, Copy)]
struct Fields<'a> {
    bytes: &'a [u8],
    big_endian: bool,
}

/// The chunks that matter.
struct Chunks<'a> {
    format: Fields<'a>,
    data: &'a [u8],
    /// Whether the header gives the length of the data.
    is_measured: bool,
    /// The bytes after the data that belong to no other chunk.
    stray: usize,
}

pub(super) fn read(bytes: &Bytes) -> Result<Contents> {
    let Chunks { format, data, is_measured, stray } = Chunks::find(&bytes.content)?;
    let (channels, rate, frame) = (format.get(2, 2)?, format.get(4, 4)?, format.get(12, 2)?);
    if channels == 0 || frame == 0 || frame % channels != 0 {
        let channels = counted(channels, "channel");
        return Err(wrong(format!("the WAV header is damaged: {channels} in {frame} bytes")));
    }
    if data.len() % frame != 0 && is_measured {
        let cause = format!("{} bytes of WAV data are no whole frames of {frame}", data.len());
        return Err(wrong(cause));
    }
    let numbers = typed(data, format, frame / channels)?;
    // Fewer bits than there is room for are the high ones, so the room sets the scale.
    let full_scale = 2_f64.powi(8 * numbers.width as i32 - 1);
    let (silence, scale) = match numbers.kind {
        Kind::Float => (0.0, 1.0),
        Kind::Unsigned => (full_scale, full_scale.recip()),
        _ => (0.0, full_scale.recip()),
    };

    let frames = data.len() / frame;
    let shape = if channels == 1 { vec![frames] } else { vec![channels, frames] };
    let form = Form::real(precision_of(&numbers));
    let samples = Samples::collect(&shape, form, (&bytes.budget, PURPOSE), |offset| {
        let number = numbers.get(offset % frames * channels + offset / frames);
        ((number.to_f64() - silence) * scale).into()
    })?;
    let open_end = "the WAV header gives no length, so the sound was read to the end of the file";
    let left_over = || {
        format!(
            "skipped {} after the sound; if that is sound too, the length in the WAV header is wrong",
            counted(stray, "byte")
        )
    };
    let notes = [(!is_measured).then(|| open_end.to_owned()), (stray > 0).then(left_over)];
    Ok(Contents {
        axes: vec![shape.len() - 1],
        rate: (rate > 0).then_some(rate as f64),
        notes: notes.into_iter().flatten().collect(),
        ..Contents::plain(samples, Source::Sound)
    })
}

/// `data` as the numbers of `width` bytes that the format chunk describes.
fn typed<'a>(data: &'a [u8], format: Fields<'_>, width: usize) -> Result<Numbers<'a>> {
    let code = match format.get(0, 2)? {
        EXTENSIBLE => format.get(24, 4)?,
        code => code,
    };
    let bits = format.get(14, 2)?;
    let kind = match (code, width) {
        (INTEGERS | FLOATS, _) if bits > 8 * width => {
            return Err(wrong(format!("the WAV header is damaged: {bits} bits in {width} bytes")));
        }
        (INTEGERS, 1) => Kind::Unsigned,
        (INTEGERS, 2..=8) => Kind::Signed,
        (FLOATS, 4 | 8) => Kind::Float,
        _ => {
            return Err(wrong(format!(
                "the sound is compressed or of an unknown type (format {code}, {bits} bits); \
                 convert it to PCM or floats"
            )));
        }
    };
    Ok(Numbers { kind, width, big_endian: format.big_endian, data })
}

impl<'a> Chunks<'a> {
    fn find(file: &'a [u8]) -> Result<Self> {
        let big_endian = file.starts_with(b"RIFX");
        let from = |start| Fields { bytes: file.get(start..).unwrap_or_default(), big_endian };
        let (mut start, mut format, mut long_length) = (12, None, None);
        loop {
            let (length, body) = (from(start).get(4, 4)?, from(start + 8));
            match &file[start..start + 4] {
                b"fmt " => format = body.bytes.get(..length).map(|bytes| Fields { bytes, ..body }),
                // RF64 keeps lengths beyond 32 bits here.
                b"ds64" => long_length = Some(body.get(8, 8)?),
                b"data" => {
                    let format = format.ok_or_else(|| wrong("the WAV file has no format chunk"))?;
                    return Self::new(format, body.bytes, long_length.unwrap_or(length));
                }
                _ => {}
            }
            start += 8 + length.next_multiple_of(2);
        }
    }

    fn new(format: Fields<'a>, rest: &'a [u8], length: usize) -> Result<Self> {
        let unmeasured = Self { format, data: rest, is_measured: false, stray: 0 };
        match rest.split_at_checked(length) {
            Some((data, after)) => {
                let bytes = after.get(length % 2..).unwrap_or_default();
                let stray = Fields { bytes, ..format }.beyond_chunks();
                // A recorder that was interrupted leaves the length at 0.
                let is_unfinished = length == 0 && stray > 0;
                Ok(if is_unfinished {
                    unmeasured
                } else {
                    Self { format, data, is_measured: true, stray }
                })
            }
            // sox rounds its figure down to whole frames.
            None if UNKNOWN_LENGTHS.iter().any(|known| known.abs_diff(length) < 256) => {
                Ok(unmeasured)
            }
            None => Err(wrong(format!(
                "the WAV header promises {length} bytes of sound, and the file has {}",
                rest.len()
            ))),
        }
    }
}

impl Fields<'_> {
    /// How many bytes are left after the whole chunks at the start, such as those of tags.
    fn beyond_chunks(mut self) -> usize {
        while let Ok(length) = self.get(4, 4)
            && self.bytes[..4].iter().all(|byte| matches!(byte, b' '..=b'~'))
            && !self.bytes.starts_with(b"data")
            && length <= self.bytes.len() - 8
        {
            self.bytes = self.bytes.get(8 + length.next_multiple_of(2)..).unwrap_or_default();
        }
        self.bytes.len()
    }

    /// The number in `width` bytes from `start`.
    fn get(self, start: usize, width: usize) -> Result<usize> {
        let bytes = self.bytes.get(start..start + width);
        let bytes = bytes.ok_or_else(|| wrong("the WAV header is truncated or damaged"))?.iter();
        let append = |number: usize, &byte: &u8| number << 8 | usize::from(byte);
        Ok(if self.big_endian { bytes.fold(0, append) } else { bytes.rfold(0, append) })
    }
}
