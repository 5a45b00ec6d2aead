//! Where lines lie.

/// The three addresses of a run. A job in place has no use for `Input`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Space {
    Input,
    Output,
    Scratch,
}

/// Where a point's imaginary part is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Parts {
    Adjacent,
    /// That many bytes after the real part.
    Apart(usize),
    /// Nowhere: it reads as zero, and is not written.
    RealOnly,
}

/// The first line that a step reads or writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Side {
    pub space: Space,
    pub offset: usize,
    pub stride: usize,
    pub parts: Parts,
    /// Whether it must be fetched from beyond the second cache.
    pub is_far: bool,
}

/// How the lines of a tile are read or written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    /// They lie side by side, as in the tile.
    Rows,
    /// Each is contiguous.
    Transposed,
    /// Point by point.
    Spaced,
}

impl Side {
    pub fn access(&self, line_stride: usize, element: usize) -> Access {
        match self.parts {
            Parts::Adjacent if line_stride == element => Access::Rows,
            Parts::Adjacent if self.stride == element => Access::Transposed,
            _ => Access::Spaced,
        }
    }

    pub fn starts_at(&self, other: &Self) -> bool {
        (self.space, self.offset) == (other.space, other.offset)
    }
}

/// A loop over lines, with what each turn adds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Loop {
    pub len: usize,
    pub source: usize,
    pub target: usize,
    /// To the line's position in a longer transform.
    pub position: usize,
}

impl Loop {
    pub const ONCE: Self = Self { len: 1, source: 0, target: 0, position: 0 };

    pub fn turns(loops: &[Self]) -> usize {
        loops.iter().map(|each| each.len).product()
    }

    /// What `turn` turns of nested loops add up to. The first loop is the innermost.
    #[inline]
    pub fn after(loops: &[Self], mut turn: usize) -> Self {
        let mut sum = Self::ONCE;
        for each in loops {
            let index;
            (turn, index) =
                if turn < each.len { (0, turn) } else { (turn / each.len, turn % each.len) };
            sum.source += index * each.source;
            sum.target += index * each.target;
            sum.position += index * each.position;
        }
        sum
    }

    /// The same lines in as few loops as possible, from the shortest step in the source up.
    pub fn simplify(mut loops: Vec<Self>) -> Vec<Self> {
        loops.retain(|each| each.len > 1);
        loops.sort_by_key(|each| (each.source, each.target));
        loops.dedup_by(|outer, inner| {
            let steps = |each: &Self| [each.source, each.target, each.position];
            let continues = steps(outer) == steps(inner).map(|step| step.wrapping_mul(inner.len));
            if continues {
                inner.len *= outer.len;
            }
            continues
        });
        loops
    }
}

/// A batch of lines.
#[derive(Clone, Debug)]
pub struct Lines {
    pub first: Side,
    /// The length and the stride of each other axis.
    pub batch: Vec<(usize, usize)>,
}

impl Lines {
    pub fn count(&self) -> usize {
        self.batch.iter().map(|&(len, _)| len).product()
    }

    /// The loops that take each line to its like in `target`.
    pub fn loops_to(&self, target: &Self) -> Vec<Loop> {
        let pair = |(&(len, source), &(_, target))| Loop { len, source, target, position: 0 };
        Loop::simplify(self.batch.iter().zip(&target.batch).map(pair).collect())
    }

    pub fn with(&self, stride: usize, parts: Parts) -> Self {
        Self { first: Side { stride, parts, ..self.first }, batch: self.batch.clone() }
    }
}

/// An array of any number of axes.
#[derive(Clone)]
pub struct Grid {
    /// Its stride means nothing.
    pub start: Side,
    /// The length and the stride of each.
    pub axes: Vec<(usize, usize)>,
}

impl Grid {
    pub fn with_axis(mut self, axis: usize, len: usize, stride: usize) -> Self {
        self.axes[axis] = (len, stride);
        self
    }

    pub fn along(&self, axis: usize) -> Lines {
        let mut batch = self.axes.clone();
        let (_, stride) = batch.remove(axis);
        Lines { first: Side { stride, ..self.start }, batch }
    }
}
