//! A signal with all that its file says about it.

use std::fmt;
use std::io::Read;
use std::ops::RangeInclusive;
use std::path::Path;
use std::time::{Duration, Instant};

use star_fft::Complex;

use super::read::{self, Contents, Span};
use super::samples::Samples;
use crate::budget::Budget;
use crate::error::{Error, ErrorKind, Result, printable, quoted};
use crate::options::ReadOptions;
use crate::plot::short_number;
use crate::text::Bytes;

/// Within these, every frequency and every period is far from the ends of `f64`.
const RATES: RangeInclusive<f64> = 1e-100..=1e100;

/// How to read a signal. Whatever is left unset is detected.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct SignalOptions {
    /// How to read a CSV file, and the limit on memory.
    pub text: ReadOptions,
    /// The column of a CSV file, by name or by position from 1. Several numeric columns need this.
    pub column: Option<String>,
    /// The column of imaginary parts, if `column` has the real ones.
    pub imaginary: Option<String>,
    /// The samples in a second. It takes the place of a WAV file's own.
    pub rate: Option<f64>,
}

/// The samples of a `.npy` array, a WAV file, a PNG or JPEG picture, or a column of a CSV file.
///
/// Sound is scaled to -1..1, with a row for each of several channels. A picture is a row of grey
/// levels for each row of pixels. No sample is NaN or infinite.
///
/// ```
/// # use star_io::{SignalFile, SignalOptions};
/// let csv = "day;depth\nMon;1,5\nTue;2,25\nWed;-1\n";
/// let file = SignalFile::from_reader("tide.csv", csv.as_bytes(), &SignalOptions::default())?;
/// assert_eq!(file.shape(), [3]);
/// assert!(file.samples().map(|sample| sample.re).eq([1.5, 2.25, -1.0]));
/// # Ok::<(), star_io::Error>(())
/// ```
pub struct SignalFile {
    pub(super) name: String,
    pub(super) samples: Samples,
    pub(super) source: Source,
    /// The axes that are not a batch.
    pub(super) axes: Vec<usize>,
    /// The axes of a spectrum whose frequencies the file gives.
    pub(super) spans: Vec<(usize, Span)>,
    rate: Option<f64>,
    notes: Vec<String>,
    pub(super) read_time: Duration,
    /// What is left for a job beside the samples.
    pub(super) budget: Budget,
}

/// What the samples were in their file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Source {
    Array,
    Sound,
    Picture,
    /// Of the real parts, and perhaps of the imaginary ones.
    Columns(Vec<String>),
}

impl SignalFile {
    /// Reads the file at `path`, or standard input for `-`. Either may be gzipped.
    pub fn open(path: impl AsRef<Path>, options: &SignalOptions) -> Result<Self> {
        Self::new(|budget| Bytes::open(path.as_ref(), budget), options)
    }

    /// Reads all of `reader`, which messages will call `name`.
    pub fn from_reader(name: &str, reader: impl Read, options: &SignalOptions) -> Result<Self> {
        Self::new(|budget| Bytes::read(name, reader, budget), options)
    }

    fn new(load: impl FnOnce(Budget) -> Result<Bytes>, options: &SignalOptions) -> Result<Self> {
        options.check()?;
        let (start, budget) = (Instant::now(), Budget::new(options.text.memory_limit));
        let bytes = load(budget.remainder())?;
        let name = bytes.name.clone();
        let Contents { samples, source, axes, spans, rate, mut notes } =
            read::read(bytes, options).map_err(|error| error.or_in_file(&name))?;
        budget.hold(samples.bytes().len());
        if let Some((own, given)) = rate.zip(options.rate).filter(|(own, given)| own != given) {
            let given = short_number(given);
            notes.push(format!("--rate {given} takes the place of the file's {own} Hz"));
        }
        let rate = options.rate.or(rate);
        Ok(Self {
            name,
            samples,
            source,
            axes,
            spans,
            rate,
            notes,
            read_time: start.elapsed(),
            budget,
        })
    }

    /// The length of each axis.
    pub fn shape(&self) -> &[usize] {
        &self.samples.shape
    }

    /// The samples, row after row. Those of a real signal have no imaginary part.
    pub fn samples(&self) -> impl ExactSizeIterator<Item = Complex<f64>> {
        (0..self.samples.len()).map(|offset| self.samples.at(offset))
    }

    /// The samples in a second, if the file or the options give them.
    pub fn rate(&self) -> Option<f64> {
        self.rate
    }

    /// What was assumed or skipped in reading the file. Show these to the user.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    /// What one sample is called.
    pub(super) fn noun(&self) -> &'static str {
        if self.source == Source::Picture { "pixel" } else { "sample" }
    }

    /// The column of the real parts and perhaps that of the imaginary ones, if the file is a table.
    pub(super) fn column_names(&self) -> &[String] {
        if let Source::Columns(names) = &self.source { names } else { &[] }
    }

    /// The columns that were read, such as `column 'depth'`.
    pub(super) fn columns(&self) -> Option<String> {
        let names: Vec<_> = self.column_names().iter().map(|name| quoted(name)).collect();
        let plural = if names.len() > 1 { "s" } else { "" };
        (!names.is_empty()).then(|| format!("column{plural} {}", names.join(" and ")))
    }
}

impl SignalOptions {
    fn check(&self) -> Result<()> {
        let cause = match self.rate {
            Some(rate) if !RATES.contains(&rate) => {
                format!(
                    "--rate must be above zero, from {:e} to {:e}, and it is {rate:?}",
                    RATES.start(),
                    RATES.end()
                )
            }
            _ if self.imaginary.is_some() && self.column.is_none() => {
                "--imaginary needs --column, for the real parts".to_owned()
            }
            _ => return Ok(()),
        };
        Err(Error::new(ErrorKind::Syntax, cause))
    }
}

impl fmt::Debug for SignalFile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut about = f.debug_struct("SignalFile");
        about.field("name", &printable(&self.name)).field("shape", &self.shape());
        about.finish_non_exhaustive()
    }
}
