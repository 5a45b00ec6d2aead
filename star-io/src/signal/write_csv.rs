//! A result as CSV, which the reader of signals takes back.

use std::borrow::Cow;
use std::fmt;
use std::io::{self, Write};

use super::Spectrum;
use super::grid::magnitude;
use super::read::{PARTS, Place};
use super::samples::{count, locate};
use crate::csv_writer::{CsvFormat, CsvWriter};

/// A cell, which prints with the fewest digits that read back as the same number.
enum Number {
    Index(usize),
    Single(f32),
    Double(f64),
}

impl Spectrum<'_> {
    /// Writes a row for each value of the result: its index on each axis, the frequencies of a
    /// bin, its `real` and `imag` parts, and the `magnitude` of a bin.
    pub fn write_csv(&self, out: impl Write, format: CsvFormat) -> io::Result<()> {
        let (job, shape, form) = (&self.job, self.shape(), self.values.form);
        let (rank, rate) = (shape.len(), job.file.rate().unwrap_or(1.0));
        let in_bins = if job.is_inverse { Vec::new() } else { job.grid.split_axes().0 };
        let place = |axis| match job.grid.is_transformed(axis) {
            false => Place::Batch,
            true if job.is_inverse => Place::Sample,
            true => Place::Bin,
        };
        let mut header: Vec<_> = (0..rank).map(|axis| place(axis).column(axis, rank)).collect();
        header.extend(in_bins.iter().map(|&axis| Place::frequency_column(axis, rank)));
        header.extend(PARTS[..form.parts()].iter().map(|&part| part.to_owned()));
        header.extend((!job.is_inverse).then(|| "magnitude".to_owned()));

        let mut csv = CsvWriter::new(out, format)?;
        csv.record(header.into_iter().map(Cow::from))?;
        let float = |x| if form.is_single() { Number::Single(x as f32) } else { Number::Double(x) };
        let mut index = vec![0; rank];
        for offset in 0..count(shape) {
            locate(offset, shape, &mut index);
            let value = self.at(&index);
            let frequency =
                |&axis: &usize| job.grid.frequency(axis, index[axis], job.is_halved, rate);
            let cells = (index.iter().copied().map(Number::Index))
                .chain(in_bins.iter().map(frequency).map(Number::Double))
                .chain([value.re, value.im].into_iter().take(form.parts()).map(float))
                .chain((!job.is_inverse).then(|| float(magnitude(value))));
            csv.only_numbers(cells)?;
        }
        csv.finish()
    }
}

impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // Unlike `Display`, `Debug` turns to exponents.
        match self {
            Self::Index(index) => write!(f, "{index}"),
            Self::Single(float) => write!(f, "{float:?}"),
            Self::Double(float) => write!(f, "{float:?}"),
        }
    }
}
