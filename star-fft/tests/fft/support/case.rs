//! One transform to test, as plain data, and what the oracle says of it.

use star_fft::{Direction, Scaling, Transform};

use super::oracle::{Method, along, conjugated};
use super::region::Layout;
use super::{C64, Precision, noise, widened};

/// A transform, and the memory that it runs on. Both directions are tested.
#[derive(Clone, Debug)]
pub struct Case {
    pub shape: Vec<usize>,
    pub axes: Vec<usize>,
    pub is_real: bool,
    pub scaling: Scaling,
    /// The bits of each precision to test.
    pub precisions: &'static [usize],
    pub in_place: bool,
    /// Those of the signal and the spectrum. In place, the second counts.
    pub layouts: [Layout; 2],
    /// By how many real numbers the buffers miss a well aligned start.
    pub offset: usize,
    /// Whether the buffers are the host's, even for a GPU.
    pub on_host: bool,
    /// Whether the oracle is the definition, however long the axes. It is the more precise.
    pub by_definition: bool,
}

/// An input, and what the transform must make of it.
pub struct Sample {
    pub direction: Direction,
    pub input: Vec<C64>,
    pub expected: Vec<C64>,
}

pub fn complex(shape: &[usize]) -> Case {
    Case {
        shape: shape.to_vec(),
        axes: (0..shape.len()).collect(),
        is_real: false,
        scaling: Scaling::Backward,
        precisions: &[32, 64],
        in_place: false,
        layouts: [Layout::Packed; 2],
        offset: 0,
        on_host: false,
        by_definition: false,
    }
}

pub fn real(shape: &[usize]) -> Case {
    Case { is_real: true, ..complex(shape) }
}

impl Case {
    pub fn along(self, axes: &[usize]) -> Self {
        Self { axes: axes.to_vec(), ..self }
    }

    /// That many of these, one after another.
    pub fn times(self, batch: usize) -> Self {
        let axes = self.axes.iter().map(|axis| axis + 1).collect();
        Self { shape: [&[batch], &self.shape[..]].concat(), axes, ..self }
    }

    pub fn scaled(self, scaling: Scaling) -> Self {
        Self { scaling, ..self }
    }

    pub fn single(self) -> Self {
        Self { precisions: &[32], ..self }
    }

    pub fn double(self) -> Self {
        Self { precisions: &[64], ..self }
    }

    pub fn in_place(self) -> Self {
        Self { in_place: true, ..self }
    }

    pub fn laid(self, signal: Layout, spectrum: Layout) -> Self {
        Self { layouts: [signal, spectrum], ..self }
    }

    pub fn offset(self, offset: usize) -> Self {
        Self { offset, ..self }
    }

    pub fn on_host(self) -> Self {
        Self { on_host: true, ..self }
    }

    pub fn by_definition(self) -> Self {
        Self { by_definition: true, ..self }
    }

    pub fn transform(&self) -> Transform {
        Transform::new(&self.shape).axes(&self.axes).scaling(self.scaling)
    }

    pub fn len(&self) -> usize {
        self.shape.iter().product()
    }

    pub fn halved(&self) -> Option<usize> {
        self.axes.last().copied().filter(|_| self.is_real)
    }

    pub fn spectrum_shape(&self) -> Vec<usize> {
        let bins = |(axis, &len)| if Some(axis) == self.halved() { len / 2 + 1 } else { len };
        self.shape.iter().enumerate().map(bins).collect()
    }

    /// Whether no transformed length has a prime factor above `limit`.
    pub fn is_smooth(&self, limit: usize) -> bool {
        let without = |mut rest: usize, factor: usize| {
            while rest.is_multiple_of(factor) {
                rest /= factor;
            }
            rest
        };
        self.axes.iter().all(|&axis| (2..=limit).fold(self.shape[axis], without) == 1)
    }

    fn points(&self) -> f64 {
        self.axes.iter().map(|&axis| self.shape[axis] as f64).product()
    }

    pub fn oracle(&self) -> Oracle<'_> {
        let method = if self.by_definition { Method::direct } else { Method::quick };
        Oracle { case: self, methods: self.axes.iter().map(|&x| method(self.shape[x])).collect() }
    }
}

/// The transforms of a case, as numpy defines them.
pub struct Oracle<'a> {
    case: &'a Case,
    /// One for each of its axes.
    methods: Vec<Method>,
}

impl Oracle<'_> {
    /// The most relative L2 error of a result in that precision, the oracle's own included.
    pub fn bound<T: Precision>(&self) -> f64 {
        // A good FFT stays near 0.3 epsilons times the root of its depth, and twice that by way of
        // a convolution.
        let growth = if self.case.is_smooth(13) { 0.4 } else { 0.8 };
        let ours = 0.75 + growth * self.case.points().log2().sqrt();
        let own = self.methods.iter().map(Method::error).fold(0.0, f64::hypot);
        (ours * T::EPSILON).hypot(own * f64::EPSILON)
    }

    pub fn forward(&self, signal: &[C64]) -> Vec<C64> {
        let (mut shape, bins) = (self.case.shape.clone(), self.case.spectrum_shape());
        let mut data = signal.to_vec();
        for (&axis, method) in self.case.axes.iter().zip(&self.methods).rev() {
            data = along(&data, &mut shape, axis, |line| {
                let mut line = method.forward(line);
                line.truncate(bins[axis]);
                line
            });
        }
        self.scaled(Direction::Forward, data)
    }

    pub fn inverse(&self, spectrum: &[C64]) -> Vec<C64> {
        let mut shape = self.case.spectrum_shape();
        let mut data = conjugated(spectrum.to_vec());
        for (&axis, method) in self.case.axes.iter().zip(&self.methods) {
            let len = self.case.shape[axis];
            data = along(&data, &mut shape, axis, |line| {
                let bin = |k: usize| line.get(k).copied().unwrap_or_else(|| line[len - k].conj());
                method.forward((0..len).map(bin).collect())
            });
        }
        let data = if self.case.is_real { real_parts(data) } else { conjugated(data) };
        self.scaled(Direction::Inverse, data)
    }

    /// Noise that the precision holds exactly, for each direction.
    pub fn samples<T: Precision>(&self) -> [Sample; 2] {
        let case = self.case;
        let random = |len: usize| widened(&noise::<T>(len, len as u64));
        let signal = if case.is_real { real_parts(random(case.len())) } else { random(case.len()) };
        let spectrum = self.forward(&signal);
        let (input, expected) = if case.is_real {
            // No real signal has this spectrum, so it shows which parts are ignored.
            let input = random(spectrum.len());
            let expected = self.inverse(&input);
            (input, expected)
        } else {
            // Conjugating both sides turns the one direction into the other.
            let ratio = self.factor(Direction::Inverse) / self.factor(Direction::Forward);
            (conjugated(signal.clone()), spectrum.iter().map(|bin| bin.conj() * ratio).collect())
        };
        [
            Sample { direction: Direction::Forward, input: signal, expected: spectrum },
            Sample { direction: Direction::Inverse, input, expected },
        ]
    }

    fn factor(&self, direction: Direction) -> f64 {
        match (self.case.scaling, direction) {
            (Scaling::Backward, Direction::Forward) | (Scaling::Forward, Direction::Inverse) => 1.0,
            (Scaling::Ortho, _) => 1.0 / self.case.points().sqrt(),
            _ => 1.0 / self.case.points(),
        }
    }

    fn scaled(&self, direction: Direction, mut values: Vec<C64>) -> Vec<C64> {
        let factor = self.factor(direction);
        values.iter_mut().for_each(|value| *value *= factor);
        values
    }
}

fn real_parts(mut values: Vec<C64>) -> Vec<C64> {
    values.iter_mut().for_each(|value| value.im = 0.0);
    values
}
