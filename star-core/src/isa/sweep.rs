//! The form of a row-wise procedure: a loop over planes, with carried state and an early exit.
//!
//! A procedure says only what one step does to a bundle of rows, over any type of [`Bits`]. The
//! CPU instantiates it with SIMD registers, and the GPU with symbols that write CUDA. The loops
//! around the step, and so the order in which memory is read, belong to the back end.

use std::ops::{BitAnd, BitOr, BitXor, Not};

/// One bit from each of some rows.
pub trait Bits:
    Copy + BitAnd<Output = Self> + BitOr<Output = Self> + BitXor<Output = Self> + Not<Output = Self>
{
    /// The same bit in every row.
    fn splat(bit: bool) -> Self;

    /// `ones` where `self` is one, and `zeros` elsewhere.
    #[inline(always)]
    fn choose(self, ones: Self, zeros: Self) -> Self {
        zeros ^ (self & (ones ^ zeros))
    }
}

/// The order in which a sweep visits the planes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Order {
    /// From the least significant.
    Up,
    /// From the most significant.
    Down,
    /// Any, or all at once: nothing is carried.
    Any,
}

/// What one step reads.
#[derive(Clone, Copy, Debug)]
pub struct Plane<B> {
    /// This plane of the first operand.
    pub a: B,
    /// This plane of the second.
    pub b: B,
    /// This plane of the third.
    pub c: B,
    /// The rows that take part.
    pub selected: B,
    /// Ones if this plane is a sign, else zeros.
    pub sign: B,
}

/// A row-wise procedure that carries `N` bits for each row.
pub trait Sweep<const N: usize>: Copy + Send + Sync {
    /// The order of the planes.
    const ORDER: Order;
    /// Whether [`step`](Self::step) gives a plane of the result.
    const WRITES: bool;

    /// The state before the first plane.
    #[inline(always)]
    fn start<B: Bits>(self, _selected: B) -> [B; N] {
        [B::splat(false); N]
    }

    /// Advances the state by one plane, and gives that plane of the result.
    fn step<B: Bits>(self, state: &mut [B; N], plane: Plane<B>) -> B;

    /// The rows that a further plane could still change, if the sweep may stop early.
    #[inline(always)]
    fn undecided<B: Bits>(self, _state: [B; N]) -> Option<B> {
        None
    }

    /// The slices that the sweep ends with. An instruction stores as many as it has room for.
    #[inline(always)]
    fn flags<B: Bits>(self, state: [B; N], _selected: B) -> [B; N] {
        state
    }

    /// Whether rows that are not selected get `a`, so that an update in place can skip them.
    #[inline(always)]
    fn keeps_unselected(self) -> bool {
        false
    }
}

/// Receives the definition of a [`Procedure`](super::Procedure), with its type.
pub trait SweepVisitor {
    /// What the visit gives.
    type Output;

    /// Works with the definition.
    fn visit<const N: usize, S: Sweep<N>>(self, sweep: S) -> Self::Output;
}
