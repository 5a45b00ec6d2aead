//! What a plan asks of a device: a [`Job`], which is plain data, and the [`Engine`] that runs it.

use std::fmt::Debug;

use star_core::Result;

/// The sign of a transform's exponent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Direction {
    /// From a signal to its spectrum, by `exp(-2 pi i j k / n)`.
    Forward,
    /// From a spectrum to its signal, by `exp(2 pi i j k / n)`.
    Inverse,
}

/// One transform of one layout.
///
/// No length is 0, no two elements of the output overlap, and every offset fits an `isize` as bytes.
/// An axis of length 1 may have any strides, and there may be nothing to transform but a copy.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Job {
    pub kind: Kind,
    /// In any order. Those that are not transformed are the batch.
    pub axes: Vec<Axis>,
    /// Whether input and output start at the same address. Complex ones then have the same strides.
    /// With a real side, both have stride 1 on the halved axis, and on the others the real side's
    /// strides are twice the complex side's. Otherwise the two do not overlap.
    pub in_place: bool,
    /// Whether input and output start at multiples of a complex number's size. Scratch always does.
    pub is_aligned: bool,
}

/// Which side is real. Along the transformed axis `halved`, the other has `len / 2 + 1` elements.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Kind {
    /// Runs in either direction.
    Complex,
    /// Runs forward.
    RealToComplex { halved: usize },
    /// Runs backward. As in numpy, that axis comes last, and ignores the imaginary parts of its bin 0
    /// and, for an even length, of its last bin.
    ComplexToReal { halved: usize },
}

/// One axis. A stride counts the elements of its side, which are real on a real side.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Axis {
    /// The length of the signal.
    pub len: usize,
    pub is_transformed: bool,
    pub input_stride: usize,
    pub output_stride: usize,
}

/// One run of a job. The addresses are the device's.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Call {
    pub input: usize,
    pub output: usize,
    /// [`Engine::scratch_bytes`] with any contents.
    pub scratch: usize,
    pub direction: Direction,
    /// The factor of every result.
    pub scale: f64,
    /// The CUDA stream to use in place of the device's.
    pub stream: Option<usize>,
}

/// A job, prepared for one device and precision. Threads may run it at once.
pub(crate) trait Engine: Debug + Send + Sync {
    /// The memory that a run needs beside its input and output.
    fn scratch_bytes(&self) -> usize;

    /// A line for each pass over memory, for a person to read.
    fn passes(&self) -> Vec<String>;

    /// Writes the elements of the output, and the scratch. Gaps between elements, and the input of a
    /// job that is not in place, stay as they are. A GPU only queues the work.
    ///
    /// # Safety
    /// The addresses must hold what the job and `scratch_bytes` say, and nothing else may write the
    /// input or use the other two until the work is done.
    unsafe fn run(&self, call: &Call) -> Result<()>;
}
