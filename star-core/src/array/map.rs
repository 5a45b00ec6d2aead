//! A function of each element, its coordinates and its neighbours.

use super::{Array, Border};
use crate::data::{self, Data};
use crate::error::Site;
use crate::program::fuse;
use crate::{Element, Item};

/// What [`Array::map`] shows its function: each element, all at once.
#[derive(Debug)]
pub struct Cell<'a, T: Item> {
    array: &'a Array<T>,
    border: Border<T>,
}

impl<T: Item> Cell<'_, T> {
    /// The element.
    pub fn value(&self) -> &Array<T> {
        self.array
    }

    /// The element that lies `offsets` from it, with a number for each axis, or else the border.
    #[track_caller]
    pub fn neighbour(&self, offsets: impl AsRef<[isize]>) -> Array<T> {
        self.array.displaced("neighbour", (1, offsets.as_ref()), self.border)
    }

    /// Its index on an axis.
    #[track_caller]
    pub fn coordinate<U: Element>(&self, axis: usize) -> Array<U> {
        Array::coordinates(self.array.device(), self.array.shape(), axis)
    }
}

impl<T: Item> Array<T> {
    /// What `function` makes of each element, its neighbours and its coordinates: an array, a slice,
    /// or any other [`Data`].
    ///
    /// Even outside a capture the function is recorded and fused, so it cannot read a value back.
    /// It chooses with [`Slice::select`](crate::Slice::select), and loops with
    /// [`while_each`](crate::control::while_each).
    ///
    /// ```
    /// # use star_core::*;
    /// let x = Array::from_values(&Device::cpu(), &[0.0_f32, 3.0, 9.0])?;
    /// let smooth = x.map(Border::Clamp, |x| (x.neighbour([-1]) + x.value() + x.neighbour([1])) / 3.0);
    /// assert_eq!(smooth.to_vec()?, [1.0, 4.0, 7.0]);
    /// # Ok::<(), Error>(())
    /// ```
    #[doc(alias = "stencil")]
    #[track_caller]
    pub fn map<O: Data>(&self, border: Border<T>, function: impl FnOnce(&Cell<'_, T>) -> O) -> O {
        let mut result = None;
        let outcome = Site::of("map").run(|| {
            fuse(self.device(), &mut result, |result| {
                *result = Some(function(&Cell { array: self, border }));
                self.check()
            })
        });
        outcome.unwrap_or_else(|error| data::poison(&mut result, &error));
        result.expect("the function has run")
    }
}
