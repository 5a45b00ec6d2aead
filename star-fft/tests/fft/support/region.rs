//! Buffers with guards around their elements and in every gap.

use star_core::{Array, CudaSpan, Device, Item, Result, ViewMut};

use super::{C64, Precision};

/// The real numbers before and after a buffer.
const GUARD: usize = 256;
/// As a float of either size, bytes like this are a NaN, which spoils whatever reads it.
const DIRT: u8 = 0xFF;

/// How the elements of a shape lie in memory.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Layout {
    Packed,
    /// With three elements of room after each row, and after each plane.
    Padded,
    /// As `Padded`, but only every third element of a row is used.
    Spread,
    /// Packed, with the first axis innermost.
    Fortran,
}

impl Layout {
    pub fn strides(self, shape: &[usize]) -> Vec<usize> {
        let mut axes: Vec<usize> = (0..shape.len()).collect();
        if self != Self::Fortran {
            axes.reverse();
        }
        let room = if matches!(self, Self::Padded | Self::Spread) { 3 } else { 0 };
        let mut stride = if self == Self::Spread { 3 } else { 1 };
        let mut strides = vec![0; shape.len()];
        for axis in axes {
            (strides[axis], stride) = (stride, stride * shape[axis] + room);
        }
        strides
    }
}

/// Real or complex elements in a region.
#[derive(Clone, Debug)]
pub struct Elements {
    pub shape: Vec<usize>,
    pub strides: Vec<usize>,
    /// The real numbers in each.
    pub parts: usize,
}

impl Elements {
    /// The real numbers from the first to the last.
    pub fn extent(&self) -> usize {
        let reach = self.shape.iter().zip(&self.strides).map(|(len, stride)| (len - 1) * stride);
        (reach.sum::<usize>() + 1) * self.parts
    }

    /// Visits the place of each, in real numbers and in row-major order.
    fn each_place(&self, axis: usize, start: usize, visit: &mut impl FnMut(usize)) {
        let places = (0..self.shape[axis]).map(|i| start + i * self.strides[axis] * self.parts);
        match axis + 1 == self.shape.len() {
            true => places.for_each(visit),
            false => places.for_each(|place| self.each_place(axis + 1, place, visit)),
        }
    }
}

/// Real numbers on a device, which start as dirt.
pub struct Region<T> {
    memory: Memory<T>,
    /// What it held at first.
    image: Vec<T>,
    start: usize,
    extent: usize,
}

enum Memory<T> {
    Host(Vec<T>),
    Cuda(Array<T>, CudaSpan),
}

impl<T: Precision> Region<T> {
    /// Room for `extent` numbers that start `offset` after a well aligned place.
    pub fn new(
        device: &Device,
        (offset, extent): (usize, usize),
        contents: Option<(&Elements, &[C64])>,
    ) -> Result<Self> {
        let (start, dirt) = (GUARD + offset, [DIRT; 8]);
        let dirt = bytemuck::pod_read_unaligned::<T>(&dirt[..size_of::<T>()]);
        let mut image = vec![dirt; start + extent + GUARD];
        if let Some((elements, values)) = contents {
            let mut values = values.iter();
            elements.each_place(0, start, &mut |place| {
                let parts = values.next().map(|x| [x.re, x.im].map(T::nearest)).unwrap();
                (0..elements.parts).for_each(|part| image[place + part] = parts[part]);
            });
        }
        let memory = if crate::devices::is_cpu(device) {
            Memory::Host(image.clone())
        } else {
            let mut array = Array::from_values(device, &image)?;
            let span = array.lend_mut(|view| view.as_cuda().unwrap())?;
            Memory::Cuda(array, span)
        };
        Ok(Self { memory, image, start, extent })
    }

    /// All between the guards, as elements of any type.
    pub fn flat<E: Item>(&mut self) -> ViewMut<'_, E> {
        match &mut self.memory {
            Memory::Host(numbers) => {
                let numbers = &mut numbers[self.start..][..self.extent];
                ViewMut::from_slice(bytemuck::cast_slice_mut(numbers))
            }
            Memory::Cuda(_, span) => {
                let address = span.address + (self.start * size_of::<T>()) as u64;
                let len = self.extent * size_of::<T>() / size_of::<E>();
                // SAFETY: that is part of the array, which the view borrows.
                unsafe { ViewMut::from_cuda(CudaSpan { address, ..*span }, len) }
            }
        }
    }

    pub fn view<E: Item>(&mut self, elements: &Elements) -> ViewMut<'_, E> {
        self.flat().strided(&elements.shape, &elements.strides).unwrap()
    }

    /// The values of the elements, and the first place outside `writable` that has changed.
    pub fn finish(
        self,
        elements: Option<&Elements>,
        writable: Option<&Elements>,
    ) -> Result<(Vec<C64>, Option<isize>)> {
        let mut numbers = match self.memory {
            Memory::Host(numbers) => numbers,
            Memory::Cuda(array, _) => array.to_vec()?,
        };
        let mut values = Vec::new();
        if let Some(elements) = elements {
            values.reserve(elements.shape.iter().product());
            elements.each_place(0, self.start, &mut |place| {
                let im = if elements.parts == 2 { numbers[place + 1].into() } else { 0.0 };
                values.push(C64::new(numbers[place].into(), im));
            });
        }
        if let Some(writable) = writable {
            writable.each_place(0, self.start, &mut |place| {
                (place..place + writable.parts).for_each(|i| numbers[i] = self.image[i]);
            });
        }
        let differ = |(a, b): (&T, &T)| bytemuck::bytes_of(a) != bytemuck::bytes_of(b);
        let changed = numbers.iter().zip(&self.image).position(differ);
        Ok((values, changed.map(|place| place as isize - self.start as isize)))
    }
}
