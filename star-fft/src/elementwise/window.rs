//! The one copy that pads, crops, rotates and repeats an array.

use std::marker::PhantomData;
use std::ops::Range;
use std::sync::Arc;

use star_core::{Array, Device, Extern, Item, Result, Site};

use super::{COMMON, Worker};
use crate::host;

/// Index `i` of the target reads index `(i + offset) % period` of the source, or is zero if the
/// source ends before that.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct WindowAxis {
    len: usize,
    source_len: usize,
    offset: usize,
    period: usize,
}

impl WindowAxis {
    /// The source, and then zeros.
    pub fn padded(source_len: usize, len: usize) -> Self {
        Self { len, source_len, offset: 0, period: len }
    }

    /// The source's one element, again and again.
    pub fn repeated(len: usize) -> Self {
        Self { len, source_len: 1, offset: 0, period: 1 }
    }

    /// `len` elements from `start` on, and around the end.
    pub fn cropped(source_len: usize, start: usize, len: usize) -> Self {
        Self { len, source_len, offset: start % source_len, period: source_len }
    }

    pub fn rotated(len: usize, start: usize) -> Self {
        Self::cropped(len, start, len)
    }

    fn is_plain(self) -> bool {
        self == Self::rotated(self.len, 0)
    }

    fn source_of(self, index: usize) -> usize {
        (index + self.offset) % self.period
    }
}

/// A row-major array made of another.
#[derive(Debug)]
pub(crate) struct Window {
    axes: Vec<WindowAxis>,
}

/// A window, prepared for one device and type.
#[derive(Debug)]
pub(crate) struct WindowStep<T> {
    name: &'static str,
    device: Device,
    window: Window,
    worker: Worker,
    item: PhantomData<T>,
}

impl Window {
    /// There must be an axis, and the target must fit in memory.
    pub fn new(given: impl IntoIterator<Item = WindowAxis>) -> Self {
        let mut axes: Vec<WindowAxis> = Vec::new();
        for axis in given {
            match axes.last_mut() {
                // An axis that is copied as it is only makes the elements of the one before longer.
                Some(WindowAxis { len, source_len, offset, period }) if axis.is_plain() => {
                    [len, source_len, offset, period].into_iter().for_each(|x| *x *= axis.len);
                }
                _ => axes.push(axis),
            }
        }
        Self { axes }
    }

    /// `name` is what a program's listing calls it.
    pub fn prepare<T: Item>(
        self,
        name: &'static str,
        device: &Device,
    ) -> Result<Arc<WindowStep<T>>> {
        let worker =
            Worker::new(device, self.len(), "star_fft_window", &self.source(size_of::<T>()))?;
        let device = device.clone();
        Ok(Arc::new(WindowStep { name, device, window: self, worker, item: PhantomData }))
    }

    fn len(&self) -> usize {
        self.axes.iter().map(|axis| axis.len).product()
    }

    fn source_len(&self) -> usize {
        self.axes.iter().map(|axis| axis.source_len).product()
    }

    pub(super) fn source(&self, item_bytes: usize) -> String {
        let item =
            ["unsigned char", "unsigned short", "u32", "u64", "uint4"][item_bytes.ilog2() as usize];
        // An index and an offset are added.
        let index = if self.len().max(self.source_len()) < 1 << 31 { "u32" } else { "u64" };
        let (rank, kernel) = (self.axes.len(), include_str!("kernels/window.cu"));
        format!(
            "{COMMON}\ntypedef {item} Item;\ntypedef {index} Index;\nconstexpr int RANK = {rank};\n\n{kernel}"
        )
    }

    /// The target of a source on the host, with no array in between.
    pub fn of_slice<T: Item>(&self, source: &[T]) -> Result<Vec<T>> {
        let mut target = star_core::zeroed_vec(self.len())?;
        // SAFETY: the target is new, and that long.
        unsafe { self.on_host(&Device::cpu(), source, target.as_mut_ptr() as usize) };
        Ok(target)
    }

    /// # Safety
    /// `target` must start the target's elements, which nothing else uses.
    unsafe fn on_host<T: Item>(&self, cpu: &Device, source: &[T], target: usize) {
        host::share(cpu, self.len(), size_of::<T>(), &|numbers| {
            let start = (target as *mut T).wrapping_add(numbers.start);
            // SAFETY: no other task has these, and a CPU device's memory is initialised.
            let part = unsafe { std::slice::from_raw_parts_mut(start, numbers.len()) };
            self.fill(source, numbers, part);
        });
    }

    /// Writes the elements of the target with these numbers, which `part` holds.
    fn fill<T: Item>(&self, source: &[T], numbers: Range<usize>, part: &mut [T]) {
        let shape: Vec<usize> = self.axes.iter().map(|axis| axis.len).collect();
        let (&last, outer) = self.axes.split_last().expect("there is an axis");
        host::for_each_run(&shape, numbers.clone(), |index, run| {
            let mut rest = &mut part[run.start - numbers.start..][..run.len()];
            let row = outer.iter().zip(index).try_fold(0, |row, (axis, &i)| {
                let from = axis.source_of(i);
                (from < axis.source_len).then_some(row * axis.source_len + from)
            });
            let row =
                row.map_or(&[][..], |row| &source[row * last.source_len..][..last.source_len]);
            let mut from = last.source_of(index[outer.len()]);
            while !rest.is_empty() {
                let (turn, later) = rest.split_at_mut(rest.len().min(last.period - from));
                let known = row.get(from..).unwrap_or_default();
                let (copied, zeros) = turn.split_at_mut(turn.len().min(known.len()));
                copied.copy_from_slice(&known[..copied.len()]);
                bytemuck::fill_zeroes(zeros);
                (rest, from) = (later, 0);
            }
        });
    }
}

impl<T: Item> WindowStep<T> {
    /// The source must have the length that the window was made for.
    pub fn apply(self: &Arc<Self>, site: Site, source: &Array<T>) -> Array<T> {
        assert_eq!(source.len(), self.window.source_len());
        if self.window.axes.iter().all(|axis| axis.is_plain()) {
            return source.clone();
        }
        let target = (&self.device, self.window.len());
        // SAFETY: the step is for this device, type and lengths.
        unsafe { Array::from_extern(site, target, [source], || Ok(self.clone())) }
    }
}

impl<T: Item> Extern for WindowStep<T> {
    fn name(&self) -> &str {
        self.name
    }

    unsafe fn run(&self, inputs: &[usize], output: usize) -> Result<()> {
        let window = &self.window;
        // SAFETY: the caller vouches for both arrays, and the words are the kernel's `Arguments`.
        unsafe {
            match &self.worker {
                Worker::Cpu(cpu) => {
                    let source =
                        std::slice::from_raw_parts(inputs[0] as *const T, window.source_len());
                    window.on_host(cpu, source, output);
                    Ok(())
                }
                Worker::Cuda(kernel) => {
                    let axes =
                        window.axes.iter().flat_map(|x| [x.len, x.source_len, x.offset, x.period]);
                    kernel.launch(&Vec::from_iter(
                        [output, inputs[0], window.len()].into_iter().chain(axes),
                    ))
                }
            }
        }
    }
}
