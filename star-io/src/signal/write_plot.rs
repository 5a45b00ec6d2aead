//! A result as a plot: curves for a few signals of one axis, and else a map.

use std::io::{self, Write};
use std::ops::Range;

use super::grid::magnitude;
use super::samples::{count, index_of, locate};
use super::write_text::joined;
use super::{Peak, Spectrum};
use crate::error::printable;
use crate::plot::{
    Axis, Caption, Chart, Curve, Curves, Extent, MOST_CURVES, Map, Mark, Panel, Scale, short_number,
};

/// More marks than this hide what they mark.
const MOST_MARKS: usize = 10;

/// The axes of the array that run along one axis of a plot, as if flattened.
struct Course {
    axes: Vec<usize>,
    shape: Vec<usize>,
    /// How far the indices are rotated, to bring frequency 0 to the middle.
    shift: usize,
    axis: Axis,
}

impl Course {
    /// Sets the coordinates of `index` that belong to the `step`th place on the plot's axis.
    fn go_to(&self, step: usize, index: &mut [usize]) {
        if let ([axis], [length]) = (&self.axes[..], &self.shape[..]) {
            index[*axis] =
                step.checked_sub(self.shift).unwrap_or_else(|| step + length - self.shift);
            return;
        }
        let mut own = [0; crate::npy::MAX_AXES];
        locate(step, &self.shape, &mut own[..self.axes.len()]);
        self.axes.iter().zip(own).for_each(|(&axis, here)| index[axis] = here);
    }

    fn step_of(&self, index: &[usize]) -> usize {
        let lengths = self.axes.iter().zip(&self.shape);
        let flat = lengths.fold(0, |flat, (&axis, length)| flat * length + index[axis]);
        (flat + self.shift) % count(&self.shape)
    }
}

impl Spectrum<'_> {
    /// Draws the magnitude of the spectrum as a PNG, with its peaks marked, or for an inverse the
    /// signal. Where values share a pixel, a curve covers them all and a spectrum's map shows the greatest.
    pub fn write_png(&self, out: impl Write) -> io::Result<()> {
        self.draw(|chart| chart.write_png(out))
    }

    /// Draws the same as [`write_png`](Self::write_png), as SVG.
    pub fn write_svg(&self, out: impl Write) -> io::Result<()> {
        self.draw(|chart| chart.write_svg(out))
    }

    fn draw(&self, write: impl FnOnce(&dyn Chart) -> io::Result<()>) -> io::Result<()> {
        let grid = &self.job.grid;
        let (mut transformed, mut batch) = grid.split_axes();
        transformed.retain(|&axis| grid.shape[axis] > 1);
        batch.retain(|&axis| grid.shape[axis] > 1);
        let across = transformed.pop().unwrap_or(grid.halved_axis());
        if let Some(down) = transformed.pop() {
            let hidden = self.flattened([transformed, batch].concat());
            return write(&self.map(&self.along(across, false), &self.along(down, false), &hidden));
        }
        let (x, batch) = (self.along(across, self.job.is_real_signal), self.flattened(batch));
        if batch.axis.len * self.parts_shown().len() <= MOST_CURVES {
            write(&self.curves(&x, &batch))
        } else {
            write(&self.map(&x, &batch, &self.flattened(Vec::new())))
        }
    }

    /// The course along a transformed axis. A spectrum is centred, or else `one_sided`.
    fn along(&self, axis: usize, one_sided: bool) -> Course {
        let (file, length) = (self.job.file, self.job.grid.shape[axis]);
        let (rate, [frequency, period]) = (file.rate().unwrap_or(1.0), self.units());
        let (name, unit, step, len, shift) = match (self.job.is_inverse, one_sided) {
            (true, _) if file.rate().is_some() => ("time", period, rate.recip(), length, 0),
            (true, _) => ("position", period, 1.0, length, 0),
            (false, true) => ("frequency", frequency, rate / length as f64, length / 2 + 1, 0),
            (false, false) => ("frequency", frequency, rate / length as f64, length, length / 2),
        };
        let which = if self.job.grid.axes.len() > 1 {
            format!(" along axis {axis}")
        } else {
            String::new()
        };
        let title = format!("{name}{which} ({unit})");
        let axis_of_plot = Axis { title, first: -(shift as f64) * step, step, len };
        Course { axes: vec![axis], shape: vec![length], shift, axis: axis_of_plot }
    }

    fn flattened(&self, axes: Vec<usize>) -> Course {
        let shape: Vec<_> = axes.iter().map(|&axis| self.job.grid.shape[axis]).collect();
        let axis =
            Axis { title: self.batch_noun().to_owned(), first: 0.0, step: 1.0, len: count(&shape) };
        Course { axes, shape, shift: 0, axis }
    }

    fn parts_shown(&self) -> &'static [Part] {
        match (self.job.is_inverse, self.job.is_real_signal) {
            (false, _) => &[Part::Magnitude],
            (true, true) => &[Part::Real],
            (true, false) => &[Part::Real, Part::Imaginary],
        }
    }

    fn curves<'a>(&'a self, x: &'a Course, batch: &'a Course) -> Curves<'a> {
        let curve = |member: usize, part: Part, skips_origin: bool| {
            let place = joined(&index_of(member, &batch.shape), |index| index.to_string());
            let member_name =
                (batch.axis.len > 1).then(|| format!("{} {place}", self.batch_noun()));
            let part_name = (self.parts_shown().len() > 1).then(|| part.name().to_owned());
            let name = Vec::from_iter(member_name.into_iter().chain(part_name)).join(", ");
            let extent = move |steps: Range<usize>| {
                let mut index = vec![0; self.job.grid.shape.len()];
                batch.go_to(member, &mut index);
                Extent::of(steps.filter(|&step| !(skips_origin && step == x.shift)).map(|step| {
                    x.go_to(step, &mut index);
                    self.part(part, &index)
                }))
            };
            Curve { name, extent: Box::new(extent) }
        };
        let panel = |title: &str, scale, skips_origin| {
            let all = (0..batch.axis.len).flat_map(|member| {
                self.parts_shown().iter().map(move |&part| curve(member, part, skips_origin))
            });
            Panel { title: title.to_owned(), scale, curves: all.collect() }
        };
        // A signal's mean would flatten all else on a linear scale.
        let panels = match self.job.is_inverse {
            true => vec![panel("value", Scale::Linear, false)],
            false => vec![
                panel("magnitude, without bin 0", Scale::FromZero, true),
                panel("magnitude, log scale", Scale::Log, false),
            ],
        };
        Curves { caption: self.caption(x, batch), x: &x.axis, panels }
    }

    fn map<'a>(&'a self, x: &'a Course, y: &'a Course, hidden: &'a Course) -> Map<'a> {
        let is_signal = self.job.is_inverse;
        let part = if self.parts_shown() == [Part::Real] { Part::Real } else { Part::Magnitude };
        let value = move |columns: Range<usize>, rows: Range<usize>| {
            let mut index = vec![0; self.job.grid.shape.len()];
            let share = ((hidden.axis.len * rows.len() * columns.len()) as f64).recip();
            let (mut greatest, mut mean) = (0.0_f64, 0.0);
            for layer in 0..hidden.axis.len {
                hidden.go_to(layer, &mut index);
                for row in rows.clone() {
                    y.go_to(row, &mut index);
                    for column in columns.clone() {
                        x.go_to(column, &mut index);
                        let value = self.part(part, &index);
                        (greatest, mean) = (greatest.max(value), mean + value * share);
                    }
                }
            }
            if is_signal { mean } else { greatest }
        };
        let (summary, scale) =
            if is_signal { ("mean", Scale::Linear) } else { ("greatest", Scale::Log) };
        let mut caption = self.caption(x, y);
        if !hidden.axes.is_empty() {
            let noun = if hidden.axes.len() == 1 { "axis" } else { "axes" };
            let axes = joined(&hidden.axes, |axis| axis.to_string());
            caption
                .heading
                .push(format!("each point shows the {summary} value over {noun} {axes}"));
        }
        let title = if part == Part::Real { "value" } else { part.name() }.to_owned();
        Map { caption, x: &x.axis, y: &y.axis, title, summary, scale, value: Box::new(value) }
    }

    fn part(&self, part: Part, index: &[usize]) -> f64 {
        match part {
            Part::Magnitude => magnitude(self.at(index)),
            Part::Real => self.at(index).re,
            Part::Imaginary => self.at(index).im,
        }
    }

    fn caption(&self, x: &Course, y: &Course) -> Caption {
        let name = &self.job.file.name;
        let name = printable(name.rsplit(std::path::is_separator).next().unwrap_or(name));
        let what = if self.job.is_inverse { "Inverse transform" } else { "Spectrum" };
        let mark = |peak: &Peak| {
            let mut cells =
                vec![joined(peak.frequency(), short_number), short_number(peak.period())];
            cells.extend(
                (!peak.batch().is_empty()).then(|| joined(peak.batch(), |i| i.to_string())),
            );
            let mut index = peak.index.clone();
            // With axes of length 1, the half that is drawn may not be the half that is listed.
            if x.step_of(&index) >= x.axis.len {
                index = (0..index.len()).map(|axis| self.job.grid.opposite(&index, axis)).collect();
            }
            Mark {
                column: x.step_of(&index),
                row: y.step_of(&index),
                value: peak.magnitude(),
                cells,
            }
        };
        let marked = if self.job.is_inverse { 0 } else { MOST_MARKS };
        let [_, period] = self.units();
        let columns =
            ["frequency", &format!("period ({period})"), self.batch_noun()].map(str::to_owned);
        Caption {
            heading: vec![format!("{what} of {name}"), self.describe_input()],
            columns: columns.to_vec(),
            marks: self.peaks.iter().take(marked).map(mark).collect(),
        }
    }
}

/// What is drawn of a complex number.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Part {
    Magnitude,
    Real,
    Imaginary,
}

impl Part {
    fn name(self) -> &'static str {
        match self {
            Self::Magnitude => "magnitude",
            Self::Real => "real part",
            Self::Imaginary => "imaginary part",
        }
    }
}
