//! The product of two spectra.

use std::marker::PhantomData;
use std::sync::Arc;

use star_core::{Array, Device, Extern, Result, Site};

use super::{COMMON, Worker};
use crate::{Complex, Float, host};

/// Multiplies each of `len` complex numbers by one of another array, or by its conjugate.
#[derive(Debug)]
pub(crate) struct Product<T> {
    device: Device,
    worker: Worker,
    len: usize,
    conjugates: bool,
    precision: PhantomData<T>,
}

impl<T: Float> Product<T> {
    pub fn new(device: &Device, len: usize, conjugates: bool) -> Result<Arc<Self>> {
        let worker = Worker::new(device, len, "star_fft_product", &source::<T>())?;
        let device = device.clone();
        Ok(Arc::new(Self { device, worker, len, conjugates, precision: PhantomData }))
    }

    pub fn apply(
        self: &Arc<Self>,
        site: Site,
        values: &mut Array<Complex<T>>,
        factors: &Array<Complex<T>>,
    ) {
        let lens = [values.len(), factors.len()];
        let step = || -> Result<Arc<dyn Extern>> {
            assert_eq!(lens, [self.len; 2]);
            Ok(self.clone())
        };
        // SAFETY: the step is for this device, type and length.
        unsafe { values.update_by_extern(site, &self.device, [factors], step) }
    }
}

pub(super) fn source<T: Float>() -> String {
    let real = if T::IS_DOUBLE { "double" } else { "float" };
    format!("{COMMON}\ntypedef {real} Real;\n\n{}", include_str!("kernels/product.cu"))
}

impl<T: Float> Extern for Product<T> {
    fn name(&self) -> &str {
        if self.conjugates { "mul_conjugate" } else { "mul" }
    }

    unsafe fn run(&self, inputs: &[usize], output: usize) -> Result<()> {
        let cpu = match &self.worker {
            Worker::Cpu(cpu) => cpu,
            Worker::Cuda(kernel) => {
                // SAFETY: these are its `Arguments`, and the caller vouches for the arrays.
                return unsafe {
                    kernel.launch(&[output, inputs[0], self.len, self.conjugates.into()])
                };
            }
        };
        host::share(cpu, self.len, size_of::<Complex<T>>(), &|part| {
            let start = |array: usize| (array as *mut Complex<T>).wrapping_add(part.start);
            // SAFETY: both arrays have these elements, and no other task has them.
            let (values, factors) = unsafe {
                let values = std::slice::from_raw_parts_mut(start(output), part.len());
                (values, std::slice::from_raw_parts(start(inputs[0]), part.len()))
            };
            for (a, b) in values.iter_mut().zip(factors) {
                let im = if self.conjugates { -b.im } else { b.im };
                *a = Complex::new(a.re * b.re - a.im * im, a.re * im + a.im * b.re);
            }
        });
        Ok(())
    }
}
