//! The result of a transform, and that as `.npy` and as JSON.

use std::fmt;
use std::io::{self, Write};
use std::time::Duration;

use rayon::prelude::*;
use serde_json::{Value, json};
use star_fft::Complex;

use super::Peak;
use super::samples::{Samples, TASK_LEN, count, locate};
use super::transform::Job;
use crate::npy;

/// This many bins are gathered at once, on all threads.
const BLOCK_LEN: usize = 16 * TASK_LEN;

/// The result of a [`SpectrumQuery`](crate::SpectrumQuery): a spectrum, or for an inverse a signal.
///
/// It prints as a short text for a person.
pub struct Spectrum<'f> {
    pub(super) job: Job<'f>,
    /// In the grid's shape, or for a real signal's spectrum perhaps in its half shape.
    pub(super) values: Samples,
    pub(super) shape: Vec<usize>,
    pub(super) peaks: Vec<Peak>,
    pub(super) device: String,
    pub(super) plan_time: Duration,
    pub(super) solve_time: Duration,
}

impl Spectrum<'_> {
    /// The shape of the result, as numpy gives it.
    pub fn shape(&self) -> &[usize] {
        &self.shape
    }

    /// The result, row after row.
    pub fn values(&self) -> impl ExactSizeIterator<Item = Complex<f64>> {
        let shape = self.shape();
        let mut index = vec![0; shape.len()];
        (0..count(shape)).map(move |offset| {
            locate(offset, shape, &mut index);
            self.at(&index)
        })
    }

    /// The local maxima of the spectrum's magnitude, strongest first, without bin 0 or a real
    /// signal's mirror half. For an inverse they are those of the spectrum that was read.
    pub fn peaks(&self) -> &[Peak] {
        &self.peaks
    }

    /// What the transform assumed, beyond the notes of its file. Show these to the user.
    pub fn notes(&self) -> &[String] {
        &self.job.notes
    }

    /// Writes the result as a NumPy array, in the precision of the transform.
    pub fn write_npy(&self, mut out: impl Write) -> io::Result<()> {
        let (shape, form) = (self.shape(), self.values.form);
        let element = format!("<{}{}", if form.is_complex { 'c' } else { 'f' }, form.bytes(&[]));
        npy::write_header(&mut out, &element, shape)?;
        if shape == self.values.shape {
            return out.write_all(self.values.bytes());
        }
        // A spectrum, whose mirror half is to be added or left out.
        let (len, mut block) = (count(shape), Vec::new());
        for start in (0..len).step_by(BLOCK_LEN) {
            let offsets =
                (start..len.min(start + BLOCK_LEN)).into_par_iter().with_min_len(TASK_LEN);
            let value = |index: &mut Vec<usize>, offset| {
                locate(offset, shape, index);
                self.at(index)
            };
            offsets.map_with(shape.to_vec(), value).collect_into_vec(&mut block);
            if form.is_single() {
                let singles: Vec<_> =
                    block.iter().map(|bin| [bin.re as f32, bin.im as f32]).collect();
                out.write_all(bytemuck::cast_slice(&singles))?;
            } else {
                out.write_all(bytemuck::cast_slice(&block))?;
            }
        }
        Ok(())
    }

    /// Writes one JSON object: the shapes, the peaks, what ran and where, the times and the notes.
    pub fn write_json(&self, mut out: impl Write) -> io::Result<()> {
        let Job { file, grid, bits, notes, .. } = &self.job;
        let times = [file.read_time, self.plan_time, self.solve_time];
        let [read, plan, solve] = times.map(|time| time.as_secs_f64());
        let rest = json!({
            "shape": grid.shape,
            "input_shape": file.shape(),
            "output_shape": self.shape(),
            "axes": grid.axes,
            "column": file.column_names().first(),
            "imaginary": file.column_names().get(1),
            "rate": file.rate(),
            "precision": self.values.form.precision_name(),
            "method": self.method(),
            "bits": bits,
            "device": self.device,
            "seconds": { "read": read, "plan": plan, "solve": solve, "total": read + plan + solve },
            "notes": ([file.notes(), notes].concat()),
        });
        // One by one, since millions of peaks may be asked for.
        write!(out, r#"{{"peaks":["#)?;
        for (place, peak) in self.peaks.iter().enumerate() {
            write!(out, "{}{}", if place == 0 { "" } else { "," }, peak_as_json(peak))?;
        }
        writeln!(out, "],{}", &rest.to_string()[1..])
    }

    pub(super) fn at(&self, index: &[usize]) -> Complex<f64> {
        self.job.grid.value(&self.values, index)
    }

    pub(super) fn method(&self) -> &'static str {
        if self.job.bits.is_some() { "associative" } else { "tuned" }
    }

    /// The units of a frequency and of a period.
    pub(super) fn units(&self) -> [String; 2] {
        match (self.job.file.rate(), self.job.file.noun()) {
            (Some(_), _) => ["Hz".to_owned(), "s".to_owned()],
            (None, noun) => [format!("cycles per {noun}"), format!("{noun}s")],
        }
    }
}

fn peak_as_json(peak: &Peak) -> Value {
    fn bare_if_single<T: Copy + Into<Value>>(list: &[T]) -> Value {
        if let [only] = *list { only.into() } else { list.into() }
    }
    let mut object = json!({
        "bin": bare_if_single(peak.bin()),
        "frequency": bare_if_single(peak.frequency()),
        "period": peak.period(),
        "magnitude": peak.magnitude(),
    });
    if !peak.batch().is_empty() {
        object["batch"] = bare_if_single(peak.batch());
    }
    object
}

impl fmt::Debug for Spectrum<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut about = f.debug_struct("Spectrum");
        about.field("of", self.job.file).field("shape", &self.shape()).finish_non_exhaustive()
    }
}
