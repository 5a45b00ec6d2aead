//! A result as a short text for a person.

use std::fmt;

use super::file::Source;
use super::samples::spoken;
use super::{Peak, Spectrum};
use crate::error::counted;
use crate::plot::short_number;

impl fmt::Display for Spectrum<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}", self.describe_input())?;
        let (result, noun) =
            if self.job.is_inverse { ("signal", "sample") } else { ("spectrum", "bin") };
        writeln!(f, "{result}: {}", sized(self.shape(), noun))?;
        match self.peaks[..] {
            [] if self.job.peaks == 0 => {}
            [] => writeln!(f, "no peaks")?,
            _ => self.list_peaks(f)?,
        }
        let number_type = match self.job.bits {
            Some(bits) => format!("{bits} bits"),
            None => self.values.form.precision_name().to_owned(),
        };
        write!(f, "method: {} ({number_type}) on {}", self.method(), self.device)
    }
}

impl Spectrum<'_> {
    /// Such as `2 channels of 8000 samples at 8000 Hz, padded to 8192`.
    pub(super) fn describe_input(&self) -> String {
        let (file, grid) = (self.job.file, &self.job.grid);
        let (transformed, batch) = grid.split_axes();
        let on =
            |axes: &[usize], shape: &[usize]| Vec::from_iter(axes.iter().map(|&axis| shape[axis]));
        let noun = match self.job.is_inverse {
            true => "bin",
            false if file.samples.form.is_complex => "complex sample",
            false => file.noun(),
        };
        let lengths = on(&transformed, file.shape());
        let mut text = sized(&lengths, noun);
        if !batch.is_empty() {
            text = format!("{} of {text}", sized(&on(&batch, file.shape()), self.batch_noun()));
        }
        text.extend(file.rate().map(|rate| format!(" at {} Hz", short_number(rate))));
        text.extend(file.columns().map(|columns| format!(" from {columns}")));
        let padded = on(&transformed, &grid.shape);
        if padded != lengths && !(self.job.is_inverse && self.job.is_halved) {
            text += &format!(", padded to {}", spoken(&padded));
        }
        text
    }

    /// What one member of the batch is called.
    pub(super) fn batch_noun(&self) -> &'static str {
        match (&self.job.file.source, self.job.grid.shape.len(), &self.job.grid.axes[..]) {
            (Source::Sound, 2, [1]) => "channel",
            (_, 2, [1]) => "row",
            (_, 2, [0]) => "column",
            _ => "signal",
        }
    }

    fn list_peaks(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [frequency, period] = self.units();
        let (frequency, period) =
            (format!("frequency ({frequency})"), format!("period ({period})"));
        let titles =
            [self.batch_noun(), "bin", &frequency, &period, "magnitude"].map(str::to_owned);
        let cells = |peak: &Peak| {
            [
                joined(peak.batch(), |index| index.to_string()),
                joined(peak.bin(), |index| index.to_string()),
                joined(peak.frequency(), short_number),
                short_number(peak.period()),
                short_number(peak.magnitude()),
            ]
        };
        let rows = || [titles.clone()].into_iter().chain(self.peaks.iter().map(cells));
        let widths =
            rows().fold([0; 5], |widths, row| std::array::from_fn(|c| row[c].len().max(widths[c])));
        let first = usize::from(self.peaks[0].batch().is_empty());
        for row in rows() {
            for column in first..row.len() {
                write!(f, "  {:>1$}", row[column], widths[column])?;
            }
            writeln!(f)?;
        }
        Ok(())
    }
}

pub(super) fn joined<T: Copy>(list: &[T], show: impl Fn(T) -> String) -> String {
    list.iter().copied().map(show).collect::<Vec<_>>().join(", ")
}

/// Such as `1 bin` or `4 by 6 bins`.
fn sized(shape: &[usize], noun: &str) -> String {
    if let [length] = *shape { counted(length, noun) } else { format!("{} {noun}s", spoken(shape)) }
}
