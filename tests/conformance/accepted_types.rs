//! The part of the API that rustdoc leaves out, and so `api/rust.txt` too: the types that sealed traits
//! take, and the items of some iterators. If one goes, this does not compile.

use std::ops::{Add, Div, Mul, RangeFull, Rem, Shl, Shr, Sub};

use star_machine::fft::{Input, Output};
use star_machine::graph::{Edge, Graph};
use star_machine::{
    Array, ArrayOperand, ArrayShape, Complex, Field, HostBuffer, Index, Operand, Rows, Scalar,
    Slice, Table, View, ViewMut, Word,
};

macro_rules! implement {
    ($bound:path: $($type:ty),*) => {
        const _: () = {
            const fn holds<T: $bound + ?Sized>() {}
            $(holds::<$type>();)*
        };
    };
}

/// The same for references to the types too.
macro_rules! are_taken {
    ($bound:path: $($type:ty),*) => {
        implement!($bound: $($type, &$type),*);
    };
}

macro_rules! are_operands {
    ($($number:ty),*) => {$(
        are_taken!(Operand<$number>: $number, Scalar<$number>);
    )*};
}

macro_rules! stand_left_of_arrays {
    ([$($operator:ident),*] $numbers:tt) => {
        $(stand_left_of_arrays!($operator $numbers);)*
    };
    ($operator:ident [$($number:ty),*]) => {$(
        implement!($operator<Array<$number>, Output = Array<$number>>: $number);
        implement!($operator<&'static Array<$number>, Output = Array<$number>>: $number);
    )*};
}

are_taken!(Rows: RangeFull, Slice);
are_taken!(Index: usize, Scalar<usize>, Scalar<Option<usize>>);
are_taken!(ArrayShape: usize, [usize], [usize; 2], Vec<usize>);

are_operands!(bool, u8, u16, u32, u64, usize, u128, i8, i16, i32, i64, i128, f32, f64);
are_taken!(Operand<u32>: Field<u32>);
are_taken!(Operand<Word>: u64, Word, Table);
implement!(ArrayOperand<f32>: f32);
are_taken!(ArrayOperand<f32>: Array<f32>, Scalar<f32>);

implement!(Input<f32>: [f32], [f32; 8], Vec<f32>, HostBuffer<f32>, Array<f32>, View<f32>, ViewMut<f32>);
implement!(Output<f32>: [f32], [f32; 8], Vec<f32>, HostBuffer<f32>, Array<f32>, ViewMut<f32>);
#[cfg(feature = "ndarray")]
implement!(Input<f32>: ndarray::Array2<f32>, ndarray::ArrayView2<f32>, ndarray::ArrayRef2<f32>);
#[cfg(feature = "ndarray")]
implement!(Output<f32>: ndarray::Array2<f32>, ndarray::ArrayViewMut2<f32>, ndarray::ArrayRef2<f32>);

stand_left_of_arrays!([Add, Sub, Mul, Div, Rem, Shl, Shr] [u8, u16, u32, u64, usize, i8, i16, i32, i64]);
stand_left_of_arrays!([Add, Sub, Mul, Div, Rem] [f32, f64]);
stand_left_of_arrays!([Add, Sub, Mul, Div] [Complex<f32>, Complex<f64>]);

const _: fn(&Graph) -> Option<Edge> = |graph| graph.edges().next();
#[cfg(feature = "io")]
const _: fn(
    &star_machine::io::SignalFile,
    &star_machine::io::Spectrum,
) -> [Option<Complex<f64>>; 2] = |file, spectrum| [file.samples().next(), spectrum.values().next()];
