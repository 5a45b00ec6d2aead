//! An array, a scalar or a number of any type, or a slice.

use star_machine::{Array, Complex, Data, Device, Item, Result, Scalar, Slice, Visitor};

use super::Snapshot;
use crate::model::arrays::{Axes, Grid, Num, Ty};
use crate::support::data;

/// An operand in any of its forms.
#[derive(Clone)]
pub enum Held<T> {
    Host(T),
    Scalar(Scalar<T>),
    Array(Array<T>),
}

pub trait Typed: Item {
    fn wrap(held: Held<Self>) -> Dynamic;
    fn unwrap(dynamic: Dynamic) -> Held<Self>;
    fn of(number: Num) -> Self;
}

macro_rules! types {
    ($($name:ident $type:ty),*) => {
        #[derive(Clone)]
        pub enum Dynamic {
            Flags(Slice),
            $($name(Held<$type>)),*
        }

        $(impl Typed for $type {
            fn wrap(held: Held<Self>) -> Dynamic {
                Dynamic::$name(held)
            }

            fn unwrap(dynamic: Dynamic) -> Held<Self> {
                let Dynamic::$name(held) = dynamic else { unreachable!("the types differ") };
                held
            }

            fn of(number: Num) -> Self {
                bytemuck::pod_read_unaligned(
                    &Ty::$name.bits_of(number).to_le_bytes()[..size_of::<Self>()],
                )
            }
        })*

        // SAFETY: it visits the one part that it holds.
        unsafe impl Data for Dynamic {
            fn visit(&mut self, visitor: &mut Visitor<'_>) {
                match self {
                    Self::Flags(slice) => slice.visit(visitor),
                    $(
                        Self::$name(Held::Host(_)) => {}
                        Self::$name(Held::Scalar(scalar)) => scalar.visit(visitor),
                        Self::$name(Held::Array(array)) => array.visit(visitor),
                    )*
                }
            }
        }

        impl Dynamic {
            pub fn ty(&self) -> Ty {
                match self {
                    Self::Flags(_) => Ty::Flag,
                    $(Self::$name(_) => Ty::$name),*
                }
            }

            pub fn check(&self) -> Result<()> {
                match self {
                    Self::Flags(slice) => slice.check(),
                    $(
                        Self::$name(Held::Host(_)) => Ok(()),
                        Self::$name(Held::Scalar(scalar)) => scalar.check(),
                        Self::$name(Held::Array(array)) => array.check(),
                    )*
                }
            }

            /// An array in memory of its own.
            pub fn duplicate(&self) -> Self {
                match self {
                    $(Self::$name(Held::Array(array)) => array.duplicate().into(),)*
                    other => other.clone(),
                }
            }

            pub fn read(&self) -> Result<Snapshot> {
                let (shape, bytes) = match self {
                    Self::Flags(slice) => return read_flags(slice),
                    $(
                        Self::$name(Held::Host(number)) => (Axes::NONE, bytes_of(&[*number])),
                        Self::$name(Held::Scalar(x)) => (Axes::NONE, bytes_of(&[x.get()?])),
                        Self::$name(Held::Array(x)) => (Axes::of(x.shape()), bytes_of(&x.to_vec()?)),
                    )*
                };
                Ok(Snapshot { form: self.ty().shaped(shape), bytes })
            }
        }
    };
}

types! {
    U8 u8, U16 u16, U32 u32, U64 u64, Usize usize, I8 i8, I16 i16, I32 i32, I64 i64,
    F32 f32, F64 f64, C32 Complex<f32>, C64 Complex<f64>
}

fn bytes_of<T: Item>(elements: &[T]) -> Vec<u8> {
    bytemuck::cast_slice(elements).to_vec()
}

fn read_flags(slice: &Slice) -> Result<Snapshot> {
    let flags = slice.to_bools()?;
    let ones = flags.iter().filter(|&&flag| flag).count();
    assert_eq!(slice.count().get()?, ones, "the count shows a stray bit in the padding");
    let form = Ty::Flag.shaped(Axes::of(&[flags.len()]));
    Ok(Snapshot { form, bytes: bytemuck::cast_vec(flags) })
}

impl Dynamic {
    pub fn host(ty: Ty, number: Num) -> Self {
        typed!(any ty, T => T::wrap(Held::Host(T::of(number))))
    }

    /// If the grid has fewer items than its shape, they repeat.
    pub fn upload(device: &Device, grid: &Grid) -> Self {
        let ty = grid.ty;
        if ty == Ty::Flag {
            return data::slice(device, &grid.flags()).into();
        }
        if grid.shape.is_empty() && !ty.is_complex() {
            return typed!(real ty, T => Scalar::new(device, T::of(grid.items[0])).into());
        }
        let bytes = data::repeated(&Snapshot::of(grid).bytes, grid.shape.count() * ty.bytes());
        typed!(any ty, T => {
            let flat = Array::<T>::from_values(device, &bytemuck::pod_collect_to_vec(&bytes)).unwrap();
            match grid.shape[..] {
                [] => flat.element(0).into(),
                _ => flat.reshape(&grid.shape[..]).into(),
            }
        })
    }

    pub fn array<T: Typed>(self) -> Array<T> {
        let Held::Array(array) = T::unwrap(self) else { unreachable!("it is no array") };
        array
    }

    pub fn scalar<T: Typed>(self) -> Scalar<T> {
        let Held::Scalar(scalar) = T::unwrap(self) else { unreachable!("it is no scalar") };
        scalar
    }

    pub fn slice(self) -> Slice {
        let Self::Flags(slice) = self else { unreachable!("it is no slice") };
        slice
    }
}

impl<T: Typed> From<Array<T>> for Dynamic {
    fn from(array: Array<T>) -> Self {
        T::wrap(Held::Array(array))
    }
}

impl<T: Typed> From<Scalar<T>> for Dynamic {
    fn from(scalar: Scalar<T>) -> Self {
        T::wrap(Held::Scalar(scalar))
    }
}

impl From<Slice> for Dynamic {
    fn from(slice: Slice) -> Self {
        Self::Flags(slice)
    }
}
