//! What is measured: a forward transform, and what about it.

use std::fmt;

use crate::names::named;

named! {
    /// The type of a number's parts.
    Precision {
        F32 = "f32",
        F64 = "f64",
    }
}

impl Precision {
    pub fn bytes(self) -> usize {
        match self {
            Self::F32 => size_of::<f32>(),
            Self::F64 => size_of::<f64>(),
        }
    }

    pub fn epsilon(self) -> f64 {
        match self {
            Self::F32 => f32::EPSILON.into(),
            Self::F64 => f64::EPSILON,
        }
    }
}

named! {
    /// What a case measures.
    Part {
        /// The time to plan.
        Plan = "plan",
        /// The error against a more precise reference.
        Accuracy = "accuracy",
        /// The time on data that is on the device.
        Speed = "speed",
        /// The time from the host to a GPU and back.
        Host = "host",
        /// The associative transform.
        Fixed = "fixed",
    }
}

/// Data of this size fits a core's caches.
pub(super) const BYTES_IN_CACHE: usize = 1 << 20;

pub(super) const REAL: &str = "real";
pub(super) const IN_PLACE: &str = "inplace";
pub(super) const BATCH: &str = "batch=";

/// Forward transforms over every axis of `shape`, one after another in memory.
///
/// Lengths of buffers count real numbers: two for a complex one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Problem {
    pub precision: Precision,
    pub shape: Vec<usize>,
    pub batch: usize,
    pub is_real: bool,
    pub in_place: bool,
}

impl Problem {
    /// The points of one transform.
    pub fn points(&self) -> usize {
        self.shape.iter().product()
    }

    /// The length of the last axis.
    pub fn row_len(&self) -> usize {
        self.shape[self.shape.len() - 1]
    }

    /// The rows of one transform.
    pub fn rows(&self) -> usize {
        self.points() / self.row_len()
    }

    /// The bins in a row of the spectrum.
    pub fn row_bins(&self) -> usize {
        if self.is_real { self.row_len() / 2 + 1 } else { self.row_len() }
    }

    /// The real numbers from one row of the signal to the next. In place, a real row is padded.
    pub fn input_pitch(&self) -> usize {
        if self.is_real && !self.in_place { self.row_len() } else { 2 * self.row_bins() }
    }

    pub fn input_len(&self) -> usize {
        self.batch * self.rows() * self.input_pitch()
    }

    pub fn output_len(&self) -> usize {
        self.batch * self.rows() * 2 * self.row_bins()
    }

    /// The size of the data: of the output, which is never the smaller side.
    pub fn bytes(&self) -> usize {
        self.output_len() * self.precision.bytes()
    }

    /// Whether no length has a prime factor above 13.
    pub fn is_smooth(&self) -> bool {
        let without = |mut rest: usize, prime| {
            while rest.is_multiple_of(prime) {
                rest /= prime;
            }
            rest
        };
        [2, 3, 5, 7, 11, 13].into_iter().fold(self.points(), without) == 1
    }

    /// The shape with the batch as its first axis, and the axes to transform.
    pub fn batched_shape(&self) -> (Vec<usize>, Vec<usize>) {
        let shape = Vec::from_iter([self.batch].iter().chain(&self.shape).copied());
        let axes = (1..shape.len()).collect();
        (shape, axes)
    }
}

/// One job that several libraries do.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Case {
    pub part: Part,
    pub problem: Problem,
    /// The width of a [`Part::Fixed`] case.
    pub bits: Option<usize>,
}

impl fmt::Display for Case {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Problem { precision, shape, batch, is_real, in_place } = &self.problem;
        let number = match self.bits {
            Some(bits) => format!("{}/{bits}", self.part.name()),
            None => precision.name().to_owned(),
        };
        let words = [
            Some(number),
            Some(Vec::from_iter(shape.iter().map(usize::to_string)).join("x")),
            is_real.then(|| REAL.to_owned()),
            in_place.then(|| IN_PLACE.to_owned()),
            (*batch > 1).then(|| format!("{BATCH}{batch}")),
            (!matches!(self.part, Part::Speed | Part::Fixed)).then(|| self.part.name().to_owned()),
        ];
        f.write_str(&Vec::from_iter(words.into_iter().flatten()).join("/"))
    }
}
