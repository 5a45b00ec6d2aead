//! From a job to transforms along one axis after another.

use super::layout::{Grid, Lines};
use super::planner::Planner;
use super::{Operation, Parts, Role, Side, Space};
use crate::cpu::tuning::FAR_BYTES;
use crate::engine::{Job, Kind};

impl Planner {
    pub fn job(&mut self, job: &Job) {
        let halved = match job.kind {
            Kind::Complex => None,
            Kind::RealToComplex { halved } | Kind::ComplexToReal { halved } => Some(halved),
        };
        let (input, output) = (self.grid(job, Space::Input), self.grid(job, Space::Output));
        let mut axes: Vec<usize> = (0..job.axes.len())
            .filter(|&axis| job.axes[axis].is_transformed && job.axes[axis].len > 1)
            .filter(|&axis| Some(axis) != halved)
            .collect();
        // Only the first axis is out of place, which spares columns of several passes their scratch.
        axes.sort_by_key(|&axis| {
            let (len, stride) = output.axes[axis];
            (stride == self.registers.element || len <= self.longest_pass(true), stride)
        });
        let scaled = Role { is_scaled: true, ..Role::default() };
        match job.kind {
            Kind::Complex if axes.is_empty() => {
                let points = |grid: Grid| Lines { first: grid.start, batch: grid.axes };
                self.complex(1, &points(input), &points(output), scaled);
            }
            Kind::Complex => self.complex_axes(&axes, &input, &output, scaled),
            Kind::RealToComplex { halved } => {
                let len = job.axes[halved].len;
                self.real_to_complex(len, &input.along(halved), &output.along(halved), scaled);
                self.complex_axes(&axes, &output, &output, Role::default());
            }
            Kind::ComplexToReal { halved } => {
                let (len, to) = (job.axes[halved].len, output.along(halved));
                let spectrum = if job.in_place || axes.is_empty() {
                    self.complex_axes(&axes, &input, &input, Role::default());
                    input
                } else if len == 1 {
                    let spectrum = self.scratch_grid(&input.axes);
                    self.complex_axes(&axes, &input, &spectrum, Role::default());
                    spectrum
                } else {
                    self.complex_axes_packed(&axes, halved, &input, &output);
                    output
                };
                self.complex_to_real(len, &spectrum.along(halved), &to, scaled);
            }
        }
    }

    /// The input or the output.
    fn grid(&self, job: &Job, space: Space) -> Grid {
        let is_input = space == Space::Input;
        let (is_real, halved) = match job.kind {
            Kind::Complex => (false, None),
            Kind::RealToComplex { halved } => (is_input, (!is_input).then_some(halved)),
            Kind::ComplexToReal { halved } => (!is_input, is_input.then_some(halved)),
        };
        let element = self.registers.element / if is_real { 2 } else { 1 };
        let axes = job.axes.iter().enumerate().map(|(index, axis)| {
            let len = if Some(index) == halved { axis.len / 2 + 1 } else { axis.len };
            let stride = if is_input { axis.input_stride } else { axis.output_stride };
            (len, element * if len == 1 { 1 } else { stride })
        });
        let axes: Vec<_> = axes.collect();
        let start = Side {
            space: if job.in_place { Space::Output } else { space },
            offset: 0,
            stride: element,
            parts: if is_real { Parts::RealOnly } else { Parts::Adjacent },
            is_far: axes.iter().map(|&(len, _)| len).product::<usize>() * element >= FAR_BYTES,
        };
        Grid { start, axes }
    }

    /// Transforms a spectrum that must not change into the real `output`, which lacks room for one
    /// bin along `halved`. So one of which only the real part counts goes by way of scratch: the last
    /// of an even length, to the place of bin 0's imaginary part, or bin 0 of an odd one, to the start.
    fn complex_axes_packed(&mut self, axes: &[usize], halved: usize, input: &Grid, output: &Grid) {
        let (len, stride) = output.axes[halved];
        let (first_whole, lone_bin, lone_place) =
            if len.is_multiple_of(2) { (0, len / 2, 1) } else { (1, 0, 0) };
        let bins = |first: usize, count: usize| {
            let stride = input.axes[halved].1;
            let mut bins = input.clone().with_axis(halved, count, stride);
            bins.start.offset += first * stride;
            bins
        };
        let mut pairs = self.paired(&output.along(halved)).first;
        pairs.offset += first_whole * stride;
        let packed =
            Grid { start: pairs, ..output.clone() }.with_axis(halved, len / 2, pairs.stride);
        self.complex_axes(axes, &bins(first_whole, len / 2), &packed, Role::default());

        let (lone, scratch_in_use) = (bins(lone_bin, 1), self.scratch_in_use);
        let transformed = self.scratch_grid(&lone.axes);
        self.complex_axes(axes, &lone, &transformed, Role::default());
        let mut places = output.along(halved);
        places.first.offset += lone_place * stride;
        self.map(Operation::Copy { len: 1 }, &transformed.along(halved), &places);
        self.scratch_in_use = scratch_in_use;
    }

    fn complex_axes(&mut self, axes: &[usize], from: &Grid, to: &Grid, mut role: Role) {
        let mut from = from;
        for &axis in axes {
            self.complex(to.axes[axis].0, &from.along(axis), &to.along(axis), role);
            (from, role) = (to, Role::default());
        }
    }
}
