//! The passes of one axis.

use super::{Layout, Router};
use crate::cuda::factors::{Method, falling_weights, rising_weights};
use crate::cuda::pass::{Buffer, Convolution, Digit, Form, Pass, Side};

impl Router<'_> {
    /// Adds the passes of one axis.
    pub(super) fn axis(&mut self, axis: usize, from: &Layout, to: &Layout) {
        let Method { factors, is_convolution } = self.method(axis, from);
        match is_convolution {
            true => self.convolve(axis, factors, from, to),
            false => self.split(axis, &factors, from, to),
        }
    }

    /// Cooley and Tukey's method, with a pass for each factor. The first pass reverses the order of
    /// the digits, and so the others can work in place.
    pub(super) fn split(&mut self, axis: usize, factors: &[usize], from: &Layout, to: &Layout) {
        // The pass next to a real signal has symmetric results or points, so half of them suffice.
        let last = factors.len() - 1;
        let halved = [(from, 0), (to, last)].into_iter().find(|(end, _)| end.form == Form::Real);
        let halved = halved.map(|(_, i)| i).filter(|_| last > 0);
        let mut kept = factors.to_vec();
        halved.into_iter().for_each(|i| kept[i] = kept[i] / 2 + 1);
        let mut lens = self.lens.clone();
        lens[axis] = kept.iter().product();
        let interim = match to.form == Form::Complex && to.buffer != from.buffer {
            true => to.clone(),
            false => self.packed(Buffer::Interim, &lens, from),
        };

        let [falling, rising, stored] =
            [falling_weights(factors), rising_weights(factors), rising_weights(&kept)];
        for i in 0..=last {
            let from = if i == 0 { (from, &falling[..]) } else { (&interim, &stored[..]) };
            let to = if i == last { (to, &rising[..]) } else { (&interim, &stored[..]) };
            let turns = |j: usize| if j > i { falling[j] } else { 0 };
            let pass = self.pass(axis, factors, i, [from, to], turns);
            halved.into_iter().for_each(|halved| pass.keep_half(halved, factors[halved]));
        }
    }

    /// Bluestein's method. Its two transforms share the middle pass, and sort nothing: the filter lies
    /// in the order in which the first leaves its bins.
    fn convolve(&mut self, axis: usize, factors: Vec<usize>, from: &Layout, to: &Layout) {
        let mut padded = self.lens.clone();
        padded[axis] = factors.iter().product();
        let interim = self.packed(Buffer::Interim, &padded, from);
        let (falling, rising) = (falling_weights(&factors), rising_weights(&factors));
        let (middle, last) = (factors.len() - 1, 2 * (factors.len() - 1));
        for step in 0..=last {
            let i = step.min(last - step);
            let from = (if step == 0 { from } else { &interim }, &falling[..]);
            let to = (if step == last { to } else { &interim }, &falling[..]);
            let turns = |j: usize| match step < middle {
                true if j > i => falling[j],
                false if j < i => rising[j],
                _ => 0,
            };
            let convolution = Convolution { len: self.lens[axis], factors: factors.clone() };
            let pass = self.pass(axis, &factors, i, [from, to], turns);
            (pass.from.is_chirped, pass.to.is_chirped) = (step == 0, step == last);
            if step == middle {
                pass.lines.iter_mut().for_each(|digit| digit.filter = digit.from_index);
                pass.filter = Some(convolution);
            }
        }
    }

    /// A pass that takes each point for a line.
    pub(super) fn copy(&mut self, axis: usize, from: &Layout, to: &Layout) {
        let factors = [1, self.lens[axis]];
        let pass = self.pass(axis, &factors, 0, [(from, &[0, 1]), (to, &[0, 1])], |_| 0);
        // The spectrum of a real signal has one more bin than the transform from which it is made.
        pass.from.len -= usize::from(from.form == Form::Untangled);
    }

    /// Adds the pass over factor `i` of an axis. Each side comes with the weights of the factors in
    /// its index, and `turns` gives those in the power of the root that joins it to the next pass.
    fn pass(
        &mut self,
        axis: usize,
        factors: &[usize],
        i: usize,
        [(from, from_weights), (to, to_weights)]: [(&Layout, &[usize]); 2],
        turns: impl Fn(usize) -> usize,
    ) -> &mut Pass {
        let factor = |j: usize| Digit {
            axis,
            factor: Some(j),
            len: factors[j],
            from: from_weights[j] * from.strides[axis],
            to: to_weights[j] * to.strides[axis],
            from_index: from_weights[j],
            to_index: to_weights[j],
            turn: turns(j),
            filter: 0,
        };
        let whole = |axis: usize| Digit {
            axis,
            len: self.lens[axis],
            from: from.strides[axis],
            to: to.strides[axis],
            ..Digit::default()
        };
        let factors = (0..factors.len()).filter(|&j| j != i).map(factor);
        let others = (0..self.lens.len()).filter(|&other| other != axis).map(whole);
        let lines: Vec<_> = factors.chain(others).collect();
        let turned = lines.iter().filter(|digit| digit.turn > 0).map(|digit| digit.len);
        let point = factor(i);
        let mut pass = Pass {
            turn_order: turned.reduce(|a, b| a * b).map(|lines| lines * point.len),
            point,
            lines,
            from: self.side(from, axis),
            to: self.side(to, axis),
            filter: None,
        };
        pass.sort_lines();
        let place = self.passes.len();
        self.passes.push(pass);
        &mut self.passes[place]
    }

    fn side(&self, layout: &Layout, axis: usize) -> Side {
        let Layout { buffer, form, ref strides, gap, scratch_reals } = *layout;
        let is_aligned = self.job.is_aligned || ![Buffer::Input, Buffer::Output].contains(&buffer);
        Side {
            buffer,
            scratch_reals,
            is_ring: false,
            period: 1,
            form,
            len: self.lens[axis],
            stride: strides[axis],
            gap,
            is_vector: is_aligned && gap == 1 && strides.iter().all(|x| x.is_multiple_of(2)),
            is_outermost: false,
            is_chirped: false,
        }
    }
}
