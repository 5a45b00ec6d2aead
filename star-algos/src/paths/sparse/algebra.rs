//! Every goal as the search for a least cost. A goal that wants the greatest value negates it.

use std::marker::PhantomData;
use std::ops::Sub;

use crate::paths::potentials::Length;

/// The value of a path: a whole number of the weights' units, or a float.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Number {
    Exact(i128),
    Real(f64),
}

impl Number {
    #[inline(always)]
    pub fn to_f64(self) -> f64 {
        match self {
            Self::Exact(units) => units as f64,
            Self::Real(real) => real,
        }
    }
}

/// A number in which a search works.
pub(crate) trait Cost: Length + Copy + Sub<Output = Self> + Send + Sync + 'static {
    /// The cost of no path. Adding a path's cost to it neither overflows nor makes it finite.
    const INFINITE: Self;
    /// The type is safe while the costs of all simple paths lie within this range.
    const ROOM: f64;
    /// A cost and a vertex, in the order of the costs.
    type Key: Ord + Send;

    /// A number that is within [`ROOM`](Self::ROOM).
    fn from_number(number: Number) -> Self;
    fn number(self) -> Number;
    fn is_finite(self) -> bool;
    fn key(self, vertex: u32) -> Self::Key;
    fn vertex(key: Self::Key) -> u32;

    #[inline(always)]
    fn negated(self) -> Self {
        Self::ZERO - self
    }
}

macro_rules! integer_cost {
    ($integer:ty, $key:ty, $pack:expr, $unpack:expr) => {
        impl Cost for $integer {
            const INFINITE: Self = Self::MAX / 2;
            const ROOM: f64 = (Self::MAX / 5) as f64;
            type Key = $key;

            #[inline]
            fn from_number(number: Number) -> Self {
                match number {
                    Number::Exact(units) => units as Self,
                    Number::Real(real) => real as Self,
                }
            }

            #[inline(always)]
            fn number(self) -> Number {
                Number::Exact(self.into())
            }

            #[inline(always)]
            fn is_finite(self) -> bool {
                self < Self::INFINITE / 2
            }

            #[inline]
            fn key(self, vertex: u32) -> $key {
                $pack(self, vertex)
            }

            #[inline]
            fn vertex(key: $key) -> u32 {
                $unpack(key)
            }
        }
    };
}

integer_cost!(i32, i64, |cost, vertex| (cost as i64) << 32 | vertex as i64, |key| key as u32);
integer_cost!(i64, i128, |cost, vertex| (cost as i128) << 64 | vertex as i128, |key| key as u32);
integer_cost!(i128, (i128, u32), |cost, vertex| (cost, vertex), |(_, vertex)| vertex);

impl Cost for f64 {
    const INFINITE: Self = Self::INFINITY;
    const ROOM: f64 = Self::MAX;
    type Key = i128;

    #[inline]
    fn from_number(number: Number) -> Self {
        number.to_f64()
    }

    #[inline(always)]
    fn number(self) -> Number {
        Number::Real(self)
    }

    #[inline(always)]
    fn is_finite(self) -> bool {
        self < Self::INFINITY
    }

    #[inline]
    fn key(self, vertex: u32) -> i128 {
        // The bits of negative floats run the wrong way.
        let bits = self.to_bits() as i64;
        (if bits < 0 { bits ^ i64::MAX } else { bits }).key(vertex)
    }

    #[inline]
    fn vertex(key: i128) -> u32 {
        key as u32
    }
}

/// How the costs of arcs make the cost of a path.
pub(crate) trait Algebra: 'static {
    type Cost: Cost;

    /// The cost of the path with no arcs.
    fn empty() -> Self::Cost;

    /// The cost of one path followed by another. If the first is infinite, so is the result, or NaN.
    fn extend(path: Self::Cost, arc: Self::Cost) -> Self::Cost;
}

/// Shortest paths, and longest ones negated.
pub(crate) struct Sum<C>(PhantomData<C>);

impl<C: Cost> Algebra for Sum<C> {
    type Cost = C;

    fn empty() -> C {
        C::ZERO
    }

    #[inline(always)]
    fn extend(path: C, arc: C) -> C {
        path.plus(&arc)
    }
}

/// Minimax paths, and widest ones negated.
pub(crate) struct Bottleneck<C>(PhantomData<C>);

impl<C: Cost> Algebra for Bottleneck<C> {
    type Cost = C;

    fn empty() -> C {
        C::INFINITE.negated()
    }

    #[inline(always)]
    fn extend(path: C, arc: C) -> C {
        if path > arc { path } else { arc }
    }
}

/// Most reliable paths, negated.
pub(crate) struct Product;

impl Algebra for Product {
    type Cost = f64;

    fn empty() -> f64 {
        -1.0
    }

    /// A product that underflows stays subnormal, so that it is never taken for a true zero.
    #[inline(always)]
    fn extend(path: f64, arc: f64) -> f64 {
        let product = -(path * arc);
        if (product == 0.0) & (path != 0.0) & (arc != 0.0) { 0.0_f64.next_down() } else { product }
    }
}
