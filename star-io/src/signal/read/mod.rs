//! The readers of signal files.

mod array;
mod doubts;
mod picture;
mod places;
mod table;
mod wav;

use std::path::Path;

pub(super) use self::places::{PARTS, Place, Span};
use super::SignalOptions;
use super::file::Source;
use super::samples::{Samples, index_of};
use crate::binary::Format;
use crate::error::{Error, ErrorKind, Result};
use crate::text::Bytes;

const PURPOSE: &str = "reading the signal";

/// What a reader found.
pub(super) struct Contents {
    pub samples: Samples,
    pub source: Source,
    /// The axes that are not a batch.
    pub axes: Vec<usize>,
    /// The axes of a spectrum whose frequencies the file gives.
    pub spans: Vec<(usize, Span)>,
    pub rate: Option<f64>,
    pub notes: Vec<String>,
}

impl Contents {
    /// Samples with no batch, no rate and nothing to note.
    fn plain(samples: Samples, source: Source) -> Self {
        let axes = (0..samples.shape.len()).collect();
        Self { samples, source, axes, spans: Vec::new(), rate: None, notes: Vec::new() }
    }
}

pub(super) fn read(bytes: Bytes, options: &SignalOptions) -> Result<Contents> {
    if bytes.content.is_empty() {
        return Err(wrong("the file is empty"));
    }
    let Some(format) = Format::of(&bytes.content) else {
        refuse_other_formats(&bytes)?;
        return table::read(bytes.into_text(options.text.encoding)?, options);
    };
    if options.column.is_some() {
        let cause = "only a CSV file has columns for --column to choose from";
        return Err(Error::new(ErrorKind::Query, cause));
    }
    let contents = match format {
        Format::Npy => array::read(&bytes)?,
        Format::Wav => wav::read(&bytes)?,
        Format::Png => picture::read_png(&bytes)?,
        Format::Jpeg => picture::read_jpeg(&bytes)?,
    };
    check(&contents.samples)?;
    Ok(contents)
}

/// Refuses what the reader of CSV could only call bad text.
fn refuse_other_formats(bytes: &Bytes) -> Result<()> {
    let extension = Path::new(&bytes.name).extension().unwrap_or_default().to_ascii_lowercase();
    match extension.to_str().unwrap_or_default() {
        ours @ ("npy" | "wav" | "png" | "jpg" | "jpeg") => {
            Err(wrong(format!("the file does not start as a .{ours} file does")))
        }
        other @ ("npz" | "mat" | "mp3" | "m4a" | "ogg" | "flac" | "aiff" | "gif" | "bmp"
        | "tif" | "tiff" | "webp" | "heic") => Err(wrong(format!(
            "a .{other} file cannot be read; convert it to .npy, WAV, PNG, JPEG or CSV"
        ))),
        _ => Ok(()),
    }
}

/// Refuses samples that have no transform, or whose transform would be all NaN.
fn check(samples: &Samples) -> Result<()> {
    if samples.len() == 0 {
        return Err(wrong(format!("the signal has no samples: its shape is {:?}", samples.shape)));
    }
    let Some(offset) = samples.first_not_finite() else { return Ok(()) };
    let (index, sample) = (index_of(offset, &samples.shape), samples.at(offset));
    let part = if sample.re.is_finite() { sample.im } else { sample.re };
    Err(wrong(format!("the sample {index:?} is {part}, and a transform needs finite numbers")))
}

fn wrong(cause: impl Into<String>) -> Error {
    Error::new(ErrorKind::Content, cause)
}
