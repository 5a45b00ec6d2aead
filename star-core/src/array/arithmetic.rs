//! Operators, comparisons and choices, element by element.

use std::ops::{
    Add, AddAssign, BitAnd, BitAndAssign, BitOr, BitOrAssign, BitXor, BitXorAssign, Div, DivAssign,
    Mul, MulAssign, Neg, Not, Rem, RemAssign, Shl, ShlAssign, Shr, ShrAssign, Sub, SubAssign,
};

use super::{Array, ArrayOperand};
use crate::dense::{Axes, Blank, Dense, Side};
use crate::error::Site;
use crate::isa::arrays::Function;
use crate::program::fused;
use crate::{Element, Integer, Item, Rows, Slice};

/// Runs a public operation that is one function of `operands`, among which is `array`.
#[track_caller]
pub(super) fn apply(
    operation: &'static str,
    array: &Dense,
    function: Function,
    operands: &[Side<'_>],
) -> Dense {
    let (blank, axes) =
        (array.blank().of(function.result(array.ty)), array.axes.join_all(operands));
    let apply = |blank: Blank<'_>| blank.of(array.ty).apply(function, operands);
    blank.create(Site::of(operation), (operands, axes), apply)
}

impl<T: Item> Array<T> {
    #[track_caller]
    pub(super) fn unary<U: Item>(&self, operation: &'static str, function: Function) -> Array<U> {
        Array::of(apply(operation, &self.0, function, &[self.side()]))
    }

    #[track_caller]
    pub(super) fn binary(
        &self,
        operation: &'static str,
        function: Function,
        other: Side<'_>,
    ) -> Self {
        Self::of(apply(operation, &self.0, function, &[self.side(), other]))
    }

    #[track_caller]
    fn update(&mut self, operation: &'static str, function: Function, other: Side<'_>) {
        self.0.modify(Site::of(operation), &[other], |array| array.update(function, other));
    }

    /// Overwrites the selected elements with those of `source`, which broadcasts to this shape.
    #[doc(alias = "assign")]
    #[track_caller]
    pub fn merge(&mut self, source: impl ArrayOperand<T>, rows: impl Rows) {
        let source = source.side();
        self.0.modify(Site::of("merge"), &[source], |array| array.merge(source, rows.input()));
    }
}

macro_rules! operators {
    ($bounds:tt $($trait:ident::$method:ident, $assign:ident::$assign_method:ident, $symbol:literal, $function:ident;)*) => {$(
        operators!(@ $bounds $trait $method $assign $assign_method $symbol $function);
    )*};
    (@ [$($bound:tt)*] $trait:ident $method:ident $assign:ident $assign_method:ident $symbol:literal $function:ident) => {
        impl<T: $($bound)*, O: ArrayOperand<T>> $trait<O> for &Array<T> {
            type Output = Array<T>;

            #[track_caller]
            fn $method(self, other: O) -> Array<T> {
                self.binary($symbol, Function::$function, other.side())
            }
        }

        impl<T: $($bound)*, O: ArrayOperand<T>> $trait<O> for Array<T> {
            type Output = Self;

            #[track_caller]
            fn $method(mut self, other: O) -> Self {
                let other = other.side();
                // A result that nothing else holds is overwritten, which saves memory and cache.
                if self.0.value.is_unshared() && other.axes().is_none_or(|x| x == self.0.axes) {
                    self.update($symbol, Function::$function, other);
                    return self;
                }
                self.binary($symbol, Function::$function, other)
            }
        }

        impl<T: $($bound)*, O: ArrayOperand<T>> $assign<O> for Array<T> {
            #[track_caller]
            fn $assign_method(&mut self, other: O) {
                self.update(concat!($symbol, "="), Function::$function, other.side());
            }
        }
    };
}

operators! { [Item]
    Add::add, AddAssign::add_assign, "+", Add;
    Sub::sub, SubAssign::sub_assign, "-", Subtract;
    Mul::mul, MulAssign::mul_assign, "*", Multiply;
    Div::div, DivAssign::div_assign, "/", Divide;
}

operators! { [Element]
    Rem::rem, RemAssign::rem_assign, "%", Remainder;
}

operators! { [Element + Integer]
    BitAnd::bitand, BitAndAssign::bitand_assign, "&", And;
    BitOr::bitor, BitOrAssign::bitor_assign, "|", Or;
    BitXor::bitxor, BitXorAssign::bitxor_assign, "^", Xor;
    Shl::shl, ShlAssign::shl_assign, "<<", ShiftLeft;
    Shr::shr, ShrAssign::shr_assign, ">>", ShiftRight;
}

macro_rules! unary_operator {
    ([$($bound:tt)*] $trait:ident::$method:ident, $symbol:literal, $function:ident) => {
        unary_operator!(@ [$($bound)*] $trait $method $symbol $function Array<T>);
        unary_operator!(@ [$($bound)*] $trait $method $symbol $function &Array<T>);
    };
    (@ [$($bound:tt)*] $trait:ident $method:ident $symbol:literal $function:ident $array:ty) => {
        impl<T: $($bound)*> $trait for $array {
            type Output = Array<T>;

            #[track_caller]
            fn $method(self) -> Array<T> {
                self.unary($symbol, Function::$function)
            }
        }
    };
}

unary_operator!([Item] Neg::neg, "-", Negate);
unary_operator!([Element + Integer] Not::not, "!", Not);

macro_rules! comparisons {
    ($($name:ident $symbol:literal $function:ident [$a:literal $b:literal];)*) => {$(
        #[doc = concat!("The elements for which `self ", $symbol, " other`, in their order.")]
        #[track_caller]
        pub fn $name(&self, other: impl ArrayOperand<T>) -> Slice {
            let sides = [self.side(), other.side()];
            apply(stringify!($name), &self.0, Function::$function, &[sides[$a], sides[$b]]).into_slice()
        }
    )*};
}

/// # Comparison
impl<T: Item> Array<T> {
    comparisons! {
        eq "==" Equal [0 1];
        ne "!=" NotEqual [0 1];
    }
}

/// # Real numbers
impl<T: Element> Array<T> {
    comparisons! {
        lt "<" Less [0 1];
        le "<=" LessOrEqual [0 1];
        gt ">" Less [1 0];
        ge ">=" LessOrEqual [1 0];
    }

    /// The lesser of each pair. It is NaN only if both are, and `-0.0` is less than `0.0`.
    #[track_caller]
    pub fn minimum(&self, other: impl ArrayOperand<T>) -> Self {
        self.binary("minimum", Function::Min, other.side())
    }

    /// The greater of each pair, likewise.
    #[track_caller]
    pub fn maximum(&self, other: impl ArrayOperand<T>) -> Self {
        self.binary("maximum", Function::Max, other.side())
    }

    /// The [`maximum`](Self::maximum) with `low`, and then the [`minimum`](Self::minimum) with `high`.
    #[track_caller]
    pub fn clamp(&self, low: impl ArrayOperand<T>, high: impl ArrayOperand<T>) -> Self {
        let operands @ [array, low, high] = [self.side(), low.side(), high.side()];
        self.derive("clamp", &operands, self.0.axes.join_all(&operands), |blank| {
            fused(blank.device, || {
                blank.apply(Function::Max, &[array, low])?.binary(Function::Min, high)
            })
        })
    }

    /// The magnitudes. The least integer of a signed type stays as it is.
    #[track_caller]
    pub fn abs(&self) -> Self {
        self.unary("abs", Function::Abs)
    }

    /// The elements as Rust's `as` converts them: integers wrap, and floats round towards zero and
    /// saturate, with 0 for NaN.
    #[track_caller]
    pub fn cast<U: Element>(&self) -> Array<U> {
        self.derive("cast", &[], Ok(self.0.axes), |_| self.0.convert(U::ITEM_TYPE))
    }
}

/// # Integers
impl<T: Element + Integer> Array<T> {
    /// The number of ones in each element.
    #[track_caller]
    pub fn count_ones(&self) -> Self {
        self.unary("count_ones", Function::CountOnes)
    }
}

/// # Arrays
impl Slice {
    /// An array with the elements of `if_set` where this slice has a one, and else those of
    /// `otherwise`. It has the shape of the arrays among them, or else one axis. A slice has no
    /// shape and does not broadcast: it needs a bit for each element of the result.
    ///
    /// ```
    /// # use star_core::*;
    /// let x = Array::from_values(&Device::cpu(), &[4.0_f32, -1.0, 9.0])?;
    /// assert_eq!(x.ge(0.0).select(x.sqrt(), 0.0).to_vec()?, [2.0, 0.0, 3.0]);
    /// # Ok::<(), Error>(())
    /// ```
    #[doc(alias = "where")]
    #[track_caller]
    pub fn select<T: Item>(
        &self,
        if_set: impl ArrayOperand<T>,
        otherwise: impl ArrayOperand<T>,
    ) -> Array<T> {
        let flags = Dense::flags(self);
        let operands @ [_, a, b] = [Side::Array(&flags), if_set.side(), otherwise.side()];
        let axes = a.axes().or(b.axes()).unwrap_or(Axes::flat(self.len())).join_all(&[b]);
        let select = |blank: Blank<'_>| blank.select(&flags, a, b);
        Array::of(flags.blank().of(T::ITEM_TYPE).create(
            Site::of("select"),
            (&operands, axes),
            select,
        ))
    }
}
