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
                let is_packed = !job.in_place && !axes.is_empty() && len.is_multiple_of(2);
                let spectrum = if is_packed {
                    self.complex_axes_packed(&axes, halved, &input, &output)
                } else {
                    let is_copied = !job.in_place && !axes.is_empty();
                    let spectrum =
                        if is_copied { self.scratch_grid(&input.axes) } else { input.clone() };
                    self.complex_axes(&axes, &input, &spectrum, Role::default());
                    spectrum
                };
                self.complex_to_real(len, &spectrum.along(halved), &to, is_packed, scaled);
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

    /// Transforms a spectrum that must not change into the real `output`, which lacks room for the
    /// last bin along `halved`. Only its real part counts, and takes the place of bin 0's imaginary one.
    fn complex_axes_packed(
        &mut self,
        axes: &[usize],
        halved: usize,
        input: &Grid,
        output: &Grid,
    ) -> Grid {
        let (len, stride) = output.axes[halved];
        let pairs = self.paired(&output.along(halved)).first;
        let packed =
            Grid { start: pairs, ..output.clone() }.with_axis(halved, len / 2, pairs.stride);
        let input_stride = input.axes[halved].1;
        let all_but_last = input.clone().with_axis(halved, len / 2, input_stride);
        self.complex_axes(axes, &all_but_last, &packed, Role::default());

        let mut last = input.clone().with_axis(halved, 1, input_stride);
        last.start.offset += len / 2 * input_stride;
        let scratch_in_use = self.scratch_in_use;
        let transformed = self.scratch_grid(&last.axes);
        self.complex_axes(axes, &last, &transformed, Role::default());
        let mut second_points = output.along(halved);
        second_points.first.offset += stride;
        self.map(Operation::Copy { len: 1 }, &transformed.along(halved), &second_points);
        self.scratch_in_use = scratch_in_use;
        packed
    }

    fn complex_axes(&mut self, axes: &[usize], from: &Grid, to: &Grid, mut role: Role) {
        let mut from = from;
        for &axis in axes {
            self.complex(to.axes[axis].0, &from.along(axis), &to.along(axis), role);
            (from, role) = (to, Role::default());
        }
    }
}
