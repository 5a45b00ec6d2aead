//! The untyped matrix of bits behind every public type, and the one place that issues instructions.

mod input;
mod moves;
mod steps;
mod storage;

use std::ops::Range;
use std::sync::Arc;

pub use input::Input;
pub(crate) use steps::Lanes;

use crate::error::Site;
use crate::isa::{FOUND_BIT, Instruction, Op, Operand, Planes};
use crate::{Device, Error, Result};
use storage::{Buffer, ColumnView, Place};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Shape {
    pub rows: usize,
    pub columns: usize,
}

impl Shape {
    /// The result of a reduction that may find no row.
    pub const FINDING: Self = Self { rows: FOUND_BIT + 1, columns: 1 };

    /// One plane: a slice, a word or a scalar.
    pub fn bits(rows: usize) -> Self {
        Self { rows, columns: 1 }
    }
}

/// A matrix of bits on a device, or the error that stands in its place.
// Public only because sealed traits mention it.
#[allow(missing_debug_implementations)]
#[derive(Clone)]
pub struct Value {
    shape: Shape,
    storage: Storage,
}

#[derive(Clone)]
enum Storage {
    Owned(Arc<Buffer>),
    View(Arc<ColumnView>),
    Failed(Arc<(Error, Device)>),
}

/// Keeps the planes of a view where they are while they are read.
#[derive(Default)]
pub(crate) struct Hold(Option<Arc<Buffer>>);

impl Value {
    #[inline]
    pub(crate) fn device(&self) -> &Device {
        match &self.storage {
            Storage::Owned(buffer) => &buffer.device,
            Storage::View(view) => &view.device,
            Storage::Failed(failure) => &failure.1,
        }
    }

    #[inline]
    pub(crate) fn shape(&self) -> Shape {
        self.shape
    }

    #[inline]
    pub(crate) fn rows(&self) -> usize {
        self.shape.rows
    }

    #[inline]
    pub(crate) fn columns(&self) -> usize {
        self.shape.columns
    }

    #[inline(always)]
    pub(crate) fn check(&self) -> Result<()> {
        match &self.storage {
            Storage::Failed(failure) => Err(failure.0.clone()),
            _ => Ok(()),
        }
    }

    /// A value of the intended shape that carries an error.
    #[cold]
    fn failed(error: Error, device: &Device, shape: Shape) -> Self {
        Self { shape, storage: Storage::Failed(Arc::new((error, device.clone()))) }
    }

    /// Runs a public operation that makes a value from nothing.
    #[track_caller]
    #[inline(always)]
    pub(crate) fn create(
        operation: &'static str,
        device: &Device,
        shape: Shape,
        body: impl FnOnce() -> Result<Self>,
    ) -> Self {
        Site::of(operation).run(body).unwrap_or_else(|error| Self::failed(error, device, shape))
    }

    /// Runs a public operation that makes a value from this one.
    #[track_caller]
    #[inline(always)]
    pub(crate) fn derive(
        &self,
        operation: &'static str,
        shape: Shape,
        body: impl FnOnce() -> Result<Self>,
    ) -> Self {
        Self::create(operation, self.device(), shape, || self.check().and_then(|()| body()))
    }

    /// Runs a public operation that makes two values from this one.
    #[track_caller]
    #[inline]
    pub(crate) fn derive_pair(
        &self,
        operation: &'static str,
        shapes: [Shape; 2],
        body: impl FnOnce() -> Result<[Self; 2]>,
    ) -> [Self; 2] {
        Site::of(operation).run(|| self.check().and_then(|()| body())).unwrap_or_else(|error| {
            shapes.map(|shape| Self::failed(error.clone(), self.device(), shape))
        })
    }

    /// Runs a public operation that updates this value, which carries the error if it fails.
    #[track_caller]
    #[inline]
    pub(crate) fn modify(
        &mut self,
        operation: &'static str,
        body: impl FnOnce(&mut Self) -> Result<()>,
    ) {
        if let Err(error) = Site::of(operation).run(|| self.check().and_then(|()| body(self))) {
            *self = Self::failed(error, self.device(), self.shape);
        }
    }

    /// The planes, which stay valid and unchanged while `self` and `hold` live.
    #[inline(always)]
    pub(crate) fn planes(&self, hold: &mut Hold) -> Result<Planes> {
        match &self.storage {
            Storage::Owned(buffer) => Ok(buffer.planes),
            _ => {
                let place = self.place()?;
                hold.0 = Some(place.buffer);
                Ok(place.planes)
            }
        }
    }

    /// As [`planes`](Self::planes), for an instruction on `device`.
    #[inline(always)]
    fn planes_on(&self, device: &Device, hold: &mut Hold) -> Result<Planes> {
        let planes = self.planes(hold)?;
        device.ensure_same(self.device()).map(|()| planes)
    }

    /// The planes, which no other value shares.
    #[inline]
    pub(crate) fn planes_mut(&mut self) -> Result<Planes> {
        if let Storage::Owned(buffer) = &mut self.storage {
            Buffer::unshare(buffer)?;
        } else {
            *self = self.duplicate()?;
        }
        self.planes(&mut Hold::default())
    }

    fn is_view(&self) -> bool {
        matches!(self.storage, Storage::View(_))
    }

    fn place(&self) -> Result<Place> {
        match &self.storage {
            Storage::Owned(buffer) => Ok(Place::whole(buffer)),
            Storage::View(view) => Ok(view.place()),
            Storage::Failed(failure) => Err(failure.0.clone()),
        }
    }

    /// A copy in memory of its own.
    pub(crate) fn duplicate(&self) -> Result<Self> {
        let storage = Storage::Owned(self.place()?.copy()?);
        Ok(Self { shape: self.shape, storage })
    }

    /// Columns that are in range, without a copy.
    pub(crate) fn view(&self, columns: Range<usize>) -> Result<Self> {
        assert!(columns.start <= columns.end && columns.end <= self.columns());
        let storage = Storage::View(self.place()?.view(columns.start, columns.len()));
        let shape = Shape { columns: columns.len(), ..self.shape };
        Ok(Self { shape, storage })
    }

    /// A value that the caller must fill, padding included, before anything reads it.
    #[inline(always)]
    pub(crate) fn uninitialised(device: &Device, shape: Shape) -> Result<Self> {
        let storage = Storage::Owned(Buffer::uninitialised(device, shape)?);
        Ok(Self { shape, storage })
    }

    /// Issues an instruction with one new output.
    #[inline(always)]
    pub(crate) fn issue<const I: usize>(
        device: &Device,
        op: Op,
        inputs: [Input<'_>; I],
        shape: Shape,
    ) -> Result<Self> {
        let output = Self::uninitialised(device, shape)?;
        run(device, op, inputs, &[output.planes(&mut Hold::default())?])?;
        Ok(output)
    }

    /// Issues an instruction with two new outputs.
    #[inline]
    pub(crate) fn issue_pair<const I: usize>(
        device: &Device,
        op: Op,
        inputs: [Input<'_>; I],
        shapes: [Shape; 2],
    ) -> Result<[Self; 2]> {
        let pair =
            [Self::uninitialised(device, shapes[0])?, Self::uninitialised(device, shapes[1])?];
        let hold = &mut Hold::default();
        run(device, op, inputs, &[pair[0].planes(hold)?, pair[1].planes(hold)?])?;
        Ok(pair)
    }

    /// Issues an instruction whose output is some columns of this value.
    #[inline(always)]
    pub(crate) fn issue_in_place<const I: usize>(
        &mut self,
        columns: Range<usize>,
        op: Op,
        inputs: [Input<'_>; I],
    ) -> Result<()> {
        assert!(columns.start <= columns.end && columns.end <= self.columns());
        let target = self.planes_mut()?.band(columns.start, columns.len());
        run(self.device(), op, inputs, &[target])
    }
}

#[inline(always)]
fn run<const I: usize>(
    device: &Device,
    op: Op,
    inputs: [Input<'_>; I],
    outputs: &[Planes],
) -> Result<()> {
    let mut holds = [const { Hold(None) }; I];
    let mut operands = [Operand::Number(0); I];
    // Written out, because the compiler would keep a loop and fold nothing.
    macro_rules! resolve {
        ($($i:literal)*) => {$(
            if let Some(input) = inputs.get($i) {
                operands[$i % I] = input.operand(device, outputs[0], &mut holds[$i % I])?;
            }
        )*};
    }
    const { assert!(I <= 4) };
    resolve!(0 1 2 3);
    // SAFETY: the inputs are on this device, and borrowed or held; the outputs are new or
    // unshared; and the steps and moves that call this have checked the shapes for their `Op`.
    unsafe { device.backend().run(Instruction { op, inputs: &operands, outputs }) }
}
