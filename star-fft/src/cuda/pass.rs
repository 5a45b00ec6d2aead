//! A pass over memory, as plain data: transforms of one length, on many lines.
//!
//! Strides and offsets count real numbers.

use std::fmt;

/// One transform for each line.
#[derive(Clone, Debug)]
pub(super) struct Pass {
    /// The digit that numbers the points of a line.
    pub point: Digit,
    /// The digits that number the lines, the fastest first. None has length 1.
    pub lines: Vec<Digit>,
    pub from: Side,
    pub to: Side,
    /// The order of the roots by which results are turned, when a later pass continues the axis.
    pub turn_order: Option<usize>,
    /// Makes it the middle of a convolution: it transforms, multiplies, and transforms back.
    pub filter: Option<Convolution>,
}

/// An axis, or one of the factors into which a long axis is split, with what one step of it adds to
/// each quantity.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Digit {
    pub axis: usize,
    /// Which factor, if the axis is split.
    pub factor: Option<usize>,
    pub len: usize,
    pub from: usize,
    pub to: usize,
    /// The index along the transformed axis, on each side.
    pub from_index: usize,
    pub to_index: usize,
    /// The power of the root by which point 1 of a line is turned.
    pub turn: usize,
    /// The place in a convolution's filter.
    pub filter: usize,
}

/// The memory that a pass reads or writes.
#[derive(Clone, Copy, Debug)]
pub(super) struct Side {
    pub buffer: Buffer,
    /// The size of the buffer, if it is scratch, or of one part of a ring.
    pub scratch_reals: usize,
    /// Whether the parts of fused passes take turns in it. Strides are then those within a part.
    pub is_ring: bool,
    pub form: Form,
    /// The length of the complex transform along the axis, and the axis's stride.
    pub len: usize,
    pub stride: usize,
    /// A half spectrum takes the mirrors of the later bins too, but for the multiples of this, whose
    /// mirrors the pass makes itself.
    pub period: usize,
    /// From a real part to its imaginary part.
    pub gap: usize,
    /// Whether one aligned access takes both.
    pub is_vector: bool,
    /// Whether it is the job's first read or last write, which conjugates for an inverse, and scales.
    pub is_outermost: bool,
    /// Whether a convolution begins or ends here: points are multiplied by the chirp, and padded.
    pub is_chirped: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Buffer {
    Input,
    Output,
    /// Scratch for a spectrum on its way to a real signal, since the input may not be changed.
    Spectrum,
    /// Scratch for one axis, between its passes.
    Interim,
}

/// How the points of a complex transform are stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Form {
    Complex,
    /// Without imaginary parts.
    Real,
    /// As the first half of a symmetric spectrum of odd length.
    HalfSpectrum,
    /// As the half spectrum of twice as many real points, to be packed on reading.
    PackedSpectrum,
    /// Made into the half spectrum of twice as many real points, on reading or on writing.
    Untangled,
}

/// Bluestein's convolution for a transform of `len` points.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Convolution {
    pub len: usize,
    /// Those of the padded length, one for each forward pass.
    pub factors: Vec<usize>,
}

impl Digit {
    /// The `len` steps of `stride` steps each.
    pub fn coarsened(self, stride: usize, len: usize) -> Self {
        let [from, to, from_index, to_index, turn, filter] = self.weights().map(|x| x * stride);
        Self { len, from, to, from_index, to_index, turn, filter, ..self }
    }

    pub fn weights(&self) -> [usize; 6] {
        [self.from, self.to, self.from_index, self.to_index, self.turn, self.filter]
    }

    /// Whether another pass's digit counts the same thing.
    pub fn is_same(&self, other: &Self) -> bool {
        (self.axis, self.factor, self.len) == (other.axis, other.factor, other.len)
    }
}

impl Pass {
    pub fn len(&self) -> usize {
        self.point.len
    }

    pub fn line_count(&self) -> usize {
        self.lines.iter().map(|digit| digit.len).product()
    }

    /// How many of the fastest digits number that many lines.
    pub fn digits_of(&self, lines: usize) -> usize {
        let counts = self.lines.iter().scan(1, |count, digit| {
            *count *= digit.len;
            Some(*count)
        });
        counts.take_while(|&count| count <= lines).count()
    }

    /// Whether neighbours in the memory that it reads lie on different lines.
    pub fn reads_across(&self) -> bool {
        self.len() == 1 || self.lines.first().is_some_and(|first| first.from < self.point.from)
    }

    /// The same for the memory that it writes.
    pub fn writes_across(&self) -> bool {
        self.len() == 1 || self.lines.first().is_some_and(|first| first.to < self.point.to)
    }

    /// Whether it reads or writes across its lines.
    pub fn is_across(&self) -> bool {
        self.reads_across() || self.writes_across()
    }

    /// Leaves out the later half of a factor of that length, which is the first of a real signal's
    /// transform or the last of its inverse.
    pub fn keep_half(&mut self, factor: usize, len: usize) {
        if let Some(digit) = self.lines.iter_mut().find(|digit| digit.factor == Some(factor)) {
            digit.len = len / 2 + 1;
            self.to.period = len;
            return;
        }
        // This is that factor's pass. Each of its lines is a real signal, with a half spectrum.
        let Digit { from, to, .. } = self.point;
        let (side, stride) = if factor == 0 { (&mut self.to, to) } else { (&mut self.from, from) };
        *side = Side { form: Form::HalfSpectrum, len, stride, ..*side };
        self.lines.iter_mut().for_each(|digit| (digit.from_index, digit.to_index) = (0, 0));
        (self.point.from_index, self.point.to_index) = (1, 1);
    }

    /// Orders the digits so that neighbouring lines are neighbours in memory, where points are not.
    pub fn sort_lines(&mut self) {
        self.lines.retain(|digit| digit.len > 1);
        self.lines.sort_by_key(|digit| digit.from);
        if !self.reads_across() {
            self.lines.sort_by_key(|digit| digit.to);
        }
    }
}

impl fmt::Display for Pass {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (axis, lines, len) = (self.point.axis, self.line_count(), self.len());
        match (&self.filter, self.from.form) {
            (Some(_), _) => write!(f, "axis {axis}: {lines} convolutions of {len} points"),
            (None, Form::Untangled) => write!(f, "axis {axis}: {lines} bins of a real signal"),
            (None, _) => write!(f, "axis {axis}: {lines} transforms of {len} points"),
        }
    }
}
