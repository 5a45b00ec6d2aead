//! Lending a value's memory to other code: a slice on the CPU, a pointer and a stream on a GPU.

use std::marker::PhantomData;

use crate::error::Site;
use crate::isa::{LINE_ROWS, Planes};
use crate::position::Position;
use crate::value::{Hold, Input, Value};
use crate::{Array, Device, Error, Field, Item, Result, Row, Slice};

/// Memory on a GPU, and the stream in whose order it may be used.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CudaSpan {
    /// The `CUdeviceptr` of the first element, in the GPU's primary context.
    pub address: u64,
    /// The `CUstream` on which to queue work, as an integer.
    pub stream: usize,
    /// The number of the GPU.
    pub ordinal: usize,
}

/// Borrowed elements, on the host or on a GPU, with a shape and strides.
///
/// The element at `[i, j]` is the one `i * strides[0] + j * strides[1]` after the first.
#[derive(Debug)]
pub struct View<'a, T> {
    layout: Layout,
    borrow: PhantomData<&'a [T]>,
}

/// A [`View`] that may be written.
#[derive(Debug)]
pub struct ViewMut<'a, T> {
    layout: Layout,
    borrow: PhantomData<&'a mut [T]>,
}

#[derive(Debug)]
struct Layout {
    memory: Memory,
    /// The elements from the first to the last, gaps included.
    extent: usize,
    /// The shape and then the strides, unless the elements lie side by side on one axis: such a view
    /// is made for every call on a slice, and must not allocate.
    axes: Option<Box<[usize]>>,
}

#[derive(Clone, Copy, Debug)]
enum Memory {
    Host(usize),
    Cuda(CudaSpan),
}

impl Layout {
    #[inline]
    fn flat(memory: Memory, len: usize) -> Self {
        Self { memory, extent: len, axes: None }
    }

    #[inline]
    fn shape_and_strides(&self) -> (&[usize], &[usize]) {
        match &self.axes {
            Some(axes) => axes.split_at(axes.len() / 2),
            None => (std::slice::from_ref(&self.extent), &[1]),
        }
    }

    fn strided(self, shape: &[usize], strides: &[usize]) -> Result<Self> {
        crate::error::ensure_equal("numbers of axes", shape.len(), strides.len())?;
        let reach = |reach: usize, (&len, &stride): (&usize, &usize)| {
            reach.saturating_add((len - 1).saturating_mul(stride))
        };
        let extent = if shape.contains(&0) { 0 } else { shape.iter().zip(strides).fold(1, reach) };
        if extent > self.extent {
            let len = self.extent;
            let message =
                format!("shape {shape:?} with strides {strides:?} exceeds {len} elements");
            return Err(Error::invalid(message));
        }
        Ok(Self { extent, axes: Some([shape, strides].concat().into()), ..self })
    }

    fn of_array(device: &Device, address: usize, len: usize) -> Self {
        let span = device.backend().cuda_span(address);
        Self::flat(span.map_or(Memory::Host(address), Memory::Cuda), len)
    }

    fn of_planes(device: &Device, planes: Planes) -> Result<Self> {
        let stride = planes.stride / size_of::<u64>();
        let whole = Self::of_array(device, planes.address, planes.columns * stride);
        whole.strided(&[planes.columns, planes.rows.div_ceil(64)], &[stride, 1])
    }
}

macro_rules! view {
    ($type:ident, $slice:ty, $pointer:ident) => {
        impl<'a, T: Item> $type<'a, T> {
            /// A view of a slice on the host.
            pub fn from_slice(elements: $slice) -> Self {
                Self::new(Layout::flat(Memory::Host(elements.$pointer() as usize), elements.len()))
            }

            /// A view of `len` elements on a GPU.
            ///
            /// # Safety
            /// The span must hold that many elements for as long as the view lives, and nothing
            /// may use them in a way that a Rust reference of the same kind would forbid.
            pub unsafe fn from_cuda(span: CudaSpan, len: usize) -> Self {
                Self::new(Layout::flat(Memory::Cuda(span), len))
            }

            /// The same memory with another shape, which must not reach beyond it.
            pub fn strided(self, shape: &[usize], strides: &[usize]) -> Result<Self> {
                self.layout.strided(shape, strides).map(Self::new)
            }

            /// The length of each axis.
            pub fn shape(&self) -> &[usize] {
                self.layout.shape_and_strides().0
            }

            /// The elements from one index to the next, on each axis.
            pub fn strides(&self) -> &[usize] {
                self.layout.shape_and_strides().1
            }

            /// The memory from the first element to the last, if it is the host's.
            pub fn as_slice(&self) -> Option<&[T]> {
                let Memory::Host(address) = self.layout.memory else { return None };
                // SAFETY: the view borrows `extent` elements there. Gaps between planes hold
                // initialised bytes, since the CPU back end's memory starts as zeros.
                Some(unsafe { std::slice::from_raw_parts(address as *const T, self.layout.extent) })
            }

            /// The memory, if it is a GPU's.
            pub fn as_cuda(&self) -> Option<CudaSpan> {
                let Memory::Cuda(span) = self.layout.memory else { return None };
                Some(span)
            }

            fn new(layout: Layout) -> Self {
                Self { layout, borrow: PhantomData }
            }
        }
    };
}

view!(View, &'a [T], as_ptr);
view!(ViewMut, &'a mut [T], as_mut_ptr);

impl<T: Item> ViewMut<'_, T> {
    /// The memory from the first element to the last, if it is the host's.
    pub fn as_mut_slice(&mut self) -> Option<&mut [T]> {
        let Memory::Host(address) = self.layout.memory else { return None };
        // SAFETY: as in `as_slice`, and this view is the only way to them.
        Some(unsafe { std::slice::from_raw_parts_mut(address as *mut T, self.layout.extent) })
    }
}

/// # Lending
impl<T: Item> Array<T> {
    /// Lends the elements to `user`. Work on a GPU's must be queued on the view's stream, or be
    /// ordered with it, before `user` returns.
    ///
    /// ```
    /// # use star_core::*;
    /// let array = Array::from_values(&Device::cpu(), &[1.5_f32, 2.0])?;
    /// let total = array.lend(|view| view.as_slice().map(|x| x.iter().sum::<f32>()))?;
    /// assert_eq!(total, Some(3.5));
    /// # Ok::<(), Error>(())
    /// ```
    #[track_caller]
    pub fn lend<R>(&self, user: impl FnOnce(View<'_, T>) -> R) -> Result<R> {
        let hold = &mut Hold::default();
        let address = Site::of("lend").run(|| self.0.value.address(hold))?;
        Ok(user(View::new(Layout::of_array(self.device(), address, self.len()))))
    }

    /// As [`lend`](Self::lend), for writing. No clone of the array sees the change.
    #[track_caller]
    pub fn lend_mut<R>(&mut self, user: impl FnOnce(ViewMut<'_, T>) -> R) -> Result<R> {
        let address = Site::of("lend_mut").run(|| self.0.value.address_mut())?;
        Ok(user(ViewMut::new(Layout::of_array(self.device(), address, self.len()))))
    }

    /// As [`lend`](Self::lend), but the memory stays where it is for as long as the array is
    /// borrowed, and not just during the call.
    #[doc(hidden)]
    #[track_caller]
    pub fn lend_lasting<R>(&self, user: impl FnOnce(View<'_, T>) -> R) -> Result<R> {
        Site::of("lend").run(|| self.0.value.settle())?;
        self.lend(user)
    }
}

macro_rules! lend_planes {
    ([$($generics:tt)*] $type:ty) => {
        /// # Lending
        impl<$($generics)*> $type {
            /// Lends the bits to `user`, as [`Array::lend`] does, in the shape `[columns, words]`.
            /// Row `i` is bit `i % 64` of word `i / 64`, and bits past the last row are zero.
            #[track_caller]
            pub fn lend<R>(&self, user: impl FnOnce(View<'_, u64>) -> R) -> Result<R> {
                Site::of("lend").run(|| {
                    let hold = &mut Hold::default();
                    Ok(user(View::new(Layout::of_planes(self.device(), self.0.planes(hold)?)?)))
                })
            }

            /// As [`lend`](Self::lend), for writing. No other value sees the change, and bits
            /// written past the last row are cleared again.
            #[track_caller]
            pub fn lend_mut<R>(&mut self, user: impl FnOnce(ViewMut<'_, u64>) -> R) -> Result<R> {
                Site::of("lend_mut").run(|| {
                    let planes = self.0.planes_mut()?;
                    let layout = Layout::of_planes(self.device(), planes)?;
                    let _lent = Lent(&mut self.0);
                    Ok(user(ViewMut::new(layout)))
                })
            }
        }
    };
}

lend_planes!([] Slice);
lend_planes!([T: Row] Field<T>);

/// Clears a value's padding when its loan ends, even by a panic: kernels rely on those zeros.
struct Lent<'a>(&'a mut Value);

impl Drop for Lent<'_> {
    fn drop(&mut self) {
        let rows = self.0.rows();
        let padding = rows.next_multiple_of(LINE_ROWS) - rows;
        self.0.modify("lend_mut", |value| {
            value.write_run(Input::ZEROS, 0..padding, &Position::Host(rows))
        });
    }
}
