//! The passes of a job, and the memory through which they lead.

mod axis;

use super::factors::{self, Method, Setting};
use super::pass::{Buffer, Form, Pass};
use super::tuning::Target;
use crate::engine::{Axis, Job, Kind};

/// Where a whole array lies. Strides count real numbers.
#[derive(Clone, Debug)]
struct Layout {
    buffer: Buffer,
    form: Form,
    strides: Vec<usize>,
    gap: usize,
    scratch_reals: usize,
}

pub(super) struct Route {
    pub passes: Vec<Pass>,
    /// What the passes leave the results too large by.
    pub gain: f64,
}

pub(super) fn plan(job: &Job, target: &Target) -> Route {
    let lens = job.axes.iter().map(|axis| axis.len).collect();
    let mut router = Router { job, target, lens, passes: Vec::new(), gain: 1.0 };
    match job.kind {
        Kind::Complex => router.complex(),
        Kind::RealToComplex { halved } => router.real_to_complex(halved),
        Kind::ComplexToReal { halved } => router.complex_to_real(halved),
    }
    let Router { mut passes, gain, .. } = router;
    passes.first_mut().into_iter().for_each(|pass| pass.from.is_outermost = true);
    passes.last_mut().into_iter().for_each(|pass| pass.to.is_outermost = true);
    Route { passes, gain }
}

struct Router<'a> {
    job: &'a Job,
    target: &'a Target,
    /// The complex points on each axis, at this part of the way.
    lens: Vec<usize>,
    passes: Vec<Pass>,
    gain: f64,
}

impl Router<'_> {
    fn complex(&mut self) {
        let (input, output) = (self.input(2), self.output(2));
        self.other_axes(None, &input, &output);
        if self.passes.is_empty() {
            self.copy(0, &input, &output);
        }
    }

    fn real_to_complex(&mut self, halved: usize) {
        let (len, output) = (self.lens[halved], self.output(2));
        let signal = self.as_complex_points(self.input(1), halved);
        let spectrum = |form| Layout { form, ..output.clone() };
        let Method { factors, is_convolution } = self.method(halved, &signal);
        if signal.form == Form::Real {
            self.axis(halved, &signal, &spectrum(Form::HalfSpectrum));
        } else if factors.len() == 1 {
            self.axis(halved, &signal, &spectrum(Form::Untangled));
        } else if !is_convolution && self.inner(halved, &signal) == 1 && len.is_multiple_of(4) {
            // The last pass takes its lines in pairs, so there must be an even number.
            let setting = Setting { pairs_lines: true, ..self.setting(halved, &signal) };
            let mut factors = factors::choose(len / 2, setting, self.target).factors;
            if factors.iter().rev().skip(1).all(|factor| !factor.is_multiple_of(2)) {
                factors.rotate_right(1);
            }
            self.split(halved, &factors, &signal, &spectrum(Form::Untangled));
        } else {
            // No block holds both a bin and its mirror, so they meet in a pass of their own.
            let buffer = if is_convolution { Buffer::Spectrum } else { Buffer::Interim };
            let packed = self.packed(buffer, &self.lens, &signal);
            self.axis(halved, &signal, &packed);
            self.lens[halved] = len / 2 + 1;
            self.copy(halved, &Layout { form: Form::Untangled, ..packed }, &output);
        }
        self.gain = if signal.form == Form::Real { 1.0 } else { 2.0 };
        self.lens[halved] = len / 2 + 1;
        self.other_axes(Some(halved), &output, &output);
    }

    fn complex_to_real(&mut self, halved: usize) {
        let (len, input) = (self.lens[halved], self.input(2));
        self.lens[halved] = len / 2 + 1;
        let spare = match self.job.in_place {
            true => input.clone(),
            false => self.packed(Buffer::Spectrum, &self.lens, &input),
        };
        self.other_axes(Some(halved), &input, &spare);
        let spectrum = if self.passes.is_empty() { input } else { spare };
        self.lens[halved] = len;
        let signal = self.as_complex_points(self.output(1), halved);
        let form =
            if signal.form == Form::Real { Form::HalfSpectrum } else { Form::PackedSpectrum };
        self.axis(halved, &Layout { form, ..spectrum }, &signal);
    }

    /// A real signal as complex points: in pairs if its length is even.
    fn as_complex_points(&mut self, mut signal: Layout, axis: usize) -> Layout {
        if !self.lens[axis].is_multiple_of(2) {
            return Layout { form: Form::Real, ..signal };
        }
        self.lens[axis] /= 2;
        signal.gap = signal.strides[axis];
        signal.strides[axis] *= 2;
        signal
    }

    /// Transforms every axis but one. The first leads from `from` to `to`, and the rest stay there.
    fn other_axes(&mut self, skipped: Option<usize>, from: &Layout, to: &Layout) {
        let is_due = |&axis: &usize| {
            self.job.axes[axis].is_transformed && self.lens[axis] > 1 && Some(axis) != skipped
        };
        let mut axes: Vec<_> = (0..self.lens.len()).filter(is_due).collect();
        // An axis of several passes cannot stay in place, so it needs no scratch only if it is first.
        axes.sort_by_cached_key(|&axis| {
            (self.method(axis, from).factors.len() == 1, from.strides[axis])
        });
        for (i, axis) in axes.into_iter().enumerate() {
            self.axis(axis, if i == 0 { from } else { to }, to);
        }
    }

    fn method(&self, axis: usize, layout: &Layout) -> Method {
        factors::choose(self.lens[axis], self.setting(axis, layout), self.target)
    }

    fn setting(&self, axis: usize, layout: &Layout) -> Setting {
        let (inner, points) = (self.inner(axis, layout), self.lens.iter().product());
        Setting { inner, points, pairs_lines: false }
    }

    /// How many lines lie between two points of an axis.
    fn inner(&self, axis: usize, layout: &Layout) -> usize {
        let is_inner =
            |&other: &usize| (layout.strides[other], other) < (layout.strides[axis], axis);
        (0..self.lens.len()).filter(is_inner).map(|other| self.lens[other]).product()
    }

    /// The input, whose elements are that many real numbers.
    fn input(&self, reals: usize) -> Layout {
        let buffer = if self.job.in_place { Buffer::Output } else { Buffer::Input };
        self.given(buffer, |axis| axis.input_stride * reals)
    }

    fn output(&self, reals: usize) -> Layout {
        self.given(Buffer::Output, |axis| axis.output_stride * reals)
    }

    fn given(&self, buffer: Buffer, stride: impl Fn(&Axis) -> usize) -> Layout {
        let strides = self.job.axes.iter().map(|axis| if axis.len > 1 { stride(axis) } else { 0 });
        Layout { buffer, form: Form::Complex, strides: strides.collect(), gap: 1, scratch_reals: 0 }
    }

    /// Scratch without gaps, whose axes are in the order of another layout's.
    fn packed(&self, buffer: Buffer, lens: &[usize], model: &Layout) -> Layout {
        let mut axes: Vec<_> = (0..lens.len()).collect();
        axes.sort_by_key(|&axis| model.strides[axis]);
        let (mut strides, mut stride) = (vec![0; lens.len()], 2);
        for axis in axes {
            strides[axis] = stride;
            stride *= lens[axis];
        }
        Layout { buffer, form: Form::Complex, strides, gap: 1, scratch_reals: stride }
    }
}
