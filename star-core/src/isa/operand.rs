//! Operands, and the layout of bits in memory.

/// The rows in a line: the unit to which planes are padded and aligned.
pub const LINE_ROWS: usize = 512;
/// The bytes in a line.
pub const LINE_BYTES: usize = LINE_ROWS / 8;

/// A matrix of bits in a device's memory, one column (plane) after another.
///
/// Row `i` is bit `i % 64` of word `i / 64` in each plane. The padding after the last row, up to
/// the end of its line, is zero. A word or a scalar is one short plane, and so are the bytes of an
/// array, whose padding means nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Planes {
    /// Where the first plane starts.
    pub address: usize,
    /// The bytes from one plane to the next.
    pub stride: usize,
    /// The bits in each plane.
    pub rows: usize,
    /// The number of planes.
    pub columns: usize,
}

impl Planes {
    /// The stride with which a new matrix is stored.
    #[inline]
    pub(crate) fn stride_for(rows: usize, columns: usize) -> usize {
        // GPUs and adjacent-line prefetchers both fetch two lines at a time.
        const PAIR: usize = 2 * LINE_BYTES;
        let pairs = rows.div_ceil(2 * LINE_ROWS);
        if rows <= LINE_ROWS {
            LINE_BYTES
        } else if pairs >= 32 && columns > 1 {
            // Planes a power of two apart would put the same rows into the same cache sets. A gap
            // of up to 8 KiB spreads a CPU's blocks over its second level, and an odd stride its
            // lines over the first.
            ((pairs + (pairs / 40).min(64)) | 1) * PAIR
        } else {
            pairs * PAIR
        }
    }

    /// The lines in each plane.
    #[inline]
    pub fn lines(self) -> usize {
        self.rows.div_ceil(LINE_ROWS)
    }

    /// Where a plane starts.
    #[inline]
    pub fn plane(self, column: usize) -> usize {
        self.address + column * self.stride
    }

    /// `columns` of the planes, from `first` on.
    #[inline]
    pub fn band(self, first: usize, columns: usize) -> Self {
        Self { address: self.plane(first), columns, ..self }
    }
}

/// A number for each row. Past its top bit it goes on with its sign, or with zeros.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operand {
    /// A number of each row's own.
    Table {
        /// The bits.
        planes: Planes,
        /// Whether the last plane is a sign.
        signed: bool,
    },
    /// One number for all rows, in the device's memory.
    Word {
        /// Where the plane that holds it starts.
        address: usize,
        /// The position in that plane of its lowest bit.
        first: usize,
        /// How many bits it has.
        width: usize,
        /// Whether the last bit is a sign.
        signed: bool,
    },
    /// One number for all rows, from the host.
    Number(i128),
}

impl Operand {
    /// The planes of an input that its `Op` defines to be a table.
    #[inline]
    pub fn planes(self) -> Planes {
        match self {
            Self::Table { planes, .. } => planes,
            _ => unreachable!("the front end issued {self:?} in place of a table"),
        }
    }

    /// The value of an input that its `Op` defines to be a count from the host.
    #[inline]
    pub fn count(self) -> usize {
        match self {
            Self::Number(number) => number as usize,
            _ => unreachable!("the front end issued {self:?} in place of a count"),
        }
    }

    /// Whether this is a table whose last plane is a sign.
    #[inline]
    pub fn is_signed_table(self) -> bool {
        matches!(self, Self::Table { signed: true, .. })
    }

    /// Whether this is the very table that `output` overwrites.
    #[inline]
    pub fn is(self, output: Planes) -> bool {
        matches!(self, Self::Table { planes, .. } if planes == output)
    }
}
