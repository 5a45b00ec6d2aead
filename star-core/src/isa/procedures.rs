//! The row-wise procedures, each defined once for every back end.

use super::{Bits, Calculation, Order, Plane, Sweep, SweepVisitor};

/// The planes of the counter in [`Procedure::Hamming`].
pub const HAMMING_BITS: usize = 8;

/// A row-wise procedure on the operands `a`, `b` and `c`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Procedure {
    /// Writes a gate of `a` and `b` in the selected rows, and `a` elsewhere.
    Logic(Gate),
    /// Flags the selected rows in which `a` compares so with `b`, then those in which `a < b`.
    Compare(Comparison),
    /// Flags the selected rows in which `b <= a <= c`.
    Between,
    /// Flags the selected rows in which `a` and `b` agree wherever `c` has a one.
    Match,
    /// Flags, as a counter, in how many planes `a` and `b` differ.
    Hamming,
    /// Writes `a + b` in the selected rows, and flags those that overflow.
    Add {
        /// `a - b` instead.
        subtract: bool,
        /// Whether the other rows get `a` or zero.
        keep_others: bool,
    },
    /// Writes the lesser of `a` and `b`.
    Pick {
        /// The greater instead.
        largest: bool,
    },
}

impl Procedure {
    /// Whether its first output is a table of planes, not its flags.
    pub fn writes_planes(self) -> bool {
        struct Writes;

        impl SweepVisitor for Writes {
            type Output = bool;

            fn visit<const N: usize, S: Sweep<N>>(self, _: S) -> bool {
                S::WRITES
            }
        }

        self.define(Writes)
    }

    /// Hands this procedure's definition to `visitor`.
    #[inline]
    pub fn define<V: SweepVisitor>(self, visitor: V) -> V::Output {
        match self {
            Self::Logic(Gate::And) => visitor.visit(And),
            Self::Logic(Gate::AndNot) => visitor.visit(AndNot),
            Self::Logic(Gate::Or) => visitor.visit(Or),
            Self::Logic(Gate::Xor) => visitor.visit(Xor),
            Self::Logic(Gate::Replace) => visitor.visit(Replace),
            Self::Compare(comparison) => visitor.visit(comparison),
            Self::Between => visitor.visit(Between),
            Self::Match => visitor.visit(Match),
            Self::Hamming => visitor.visit(Hamming),
            Self::Add { subtract, keep_others } => visitor.visit(Add { subtract, keep_others }),
            Self::Pick { largest } => visitor.visit(Pick { largest }),
        }
    }
}

/// A function of two bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Gate {
    /// `a & b`
    And,
    /// `a & !b`
    AndNot,
    /// `a | b`
    Or,
    /// `a ^ b`
    Xor,
    /// `b`
    Replace,
}

impl Gate {
    /// The same gate on all bits of two numbers.
    pub(crate) fn on_words(self) -> Option<Calculation> {
        match self {
            Self::And => Some(Calculation::And),
            Self::AndNot => Some(Calculation::AndNot),
            Self::Or => Some(Calculation::Or),
            Self::Xor => Some(Calculation::Xor),
            Self::Replace => None,
        }
    }
}

// A type for each gate, so that each gets a CPU loop with no choice left in it.
macro_rules! gate {
    ($name:ident, |$a:pat_param, $b:pat_param| $result:expr) => {
        #[derive(Clone, Copy)]
        struct $name;

        impl Sweep<0> for $name {
            const ORDER: Order = Order::Any;
            const WRITES: bool = true;

            #[inline(always)]
            fn step<B: Bits>(self, _: &mut [B; 0], plane: Plane<B>) -> B {
                let ($a, $b) = (plane.a, plane.b);
                plane.selected.choose($result, plane.a)
            }

            #[inline(always)]
            fn keeps_unselected(self) -> bool {
                true
            }
        }
    };
}

gate!(And, |a, b| a & b);
gate!(AndNot, |a, b| a & !b);
gate!(Or, |a, b| a | b);
gate!(Xor, |a, b| a ^ b);
gate!(Replace, |_, b| b);

/// How a row must relate to a key.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Comparison {
    /// `row == key`
    Equal,
    /// `row != key`
    NotEqual,
    /// `row < key`
    Less,
    /// `row <= key`
    LessOrEqual,
    /// `row > key`
    Greater,
    /// `row >= key`
    GreaterOrEqual,
}

impl Comparison {
    /// Whether a row passes when it is less than the key, equal to it, and greater.
    #[inline(always)]
    pub(crate) fn accepts(self) -> [bool; 3] {
        match self {
            Self::Equal => [false, true, false],
            Self::NotEqual => [true, false, true],
            Self::Less => [true, false, false],
            Self::LessOrEqual => [true, true, false],
            Self::Greater => [false, false, true],
            Self::GreaterOrEqual => [false, true, true],
        }
    }
}

/// One plane of a comparison from the top: the first plane in which two numbers differ decides.
/// Gives the rows that this plane proves to have `a < b`, and unties all that it decides.
#[inline(always)]
fn untie<B: Bits>(tied: &mut B, a: B, b: B, sign: B) -> B {
    let decided = *tied & (a ^ b);
    *tied = *tied ^ decided;
    decided & (b ^ sign)
}

impl Sweep<2> for Comparison {
    const ORDER: Order = Order::Down;
    const WRITES: bool = false;

    #[inline(always)]
    fn start<B: Bits>(self, selected: B) -> [B; 2] {
        [B::splat(false), selected]
    }

    #[inline(always)]
    fn step<B: Bits>(self, [less, tied]: &mut [B; 2], plane: Plane<B>) -> B {
        *less = *less | untie(tied, plane.a, plane.b, plane.sign);
        plane.a
    }

    #[inline(always)]
    fn undecided<B: Bits>(self, [_, tied]: [B; 2]) -> Option<B> {
        Some(tied)
    }

    #[inline(always)]
    fn flags<B: Bits>(self, [less, tied]: [B; 2], selected: B) -> [B; 2] {
        let [if_less, if_equal, if_greater] = self.accepts();
        let greater = selected & !(less | tied);
        let passed = (less & B::splat(if_less))
            | (tied & B::splat(if_equal))
            | (greater & B::splat(if_greater));
        [passed, less]
    }
}

#[derive(Clone, Copy)]
struct Between;

impl Sweep<3> for Between {
    const ORDER: Order = Order::Down;
    const WRITES: bool = false;

    #[inline(always)]
    fn start<B: Bits>(self, selected: B) -> [B; 3] {
        [selected; 3]
    }

    #[inline(always)]
    fn step<B: Bits>(self, [inside, at_low, at_high]: &mut [B; 3], plane: Plane<B>) -> B {
        let below = untie(at_low, plane.a, plane.b, plane.sign);
        let above = untie(at_high, plane.c, plane.a, plane.sign);
        *inside = *inside & !(below | above);
        plane.a
    }

    #[inline(always)]
    fn undecided<B: Bits>(self, [inside, at_low, at_high]: [B; 3]) -> Option<B> {
        Some(inside & (at_low | at_high))
    }
}

#[derive(Clone, Copy)]
struct Match;

impl Sweep<1> for Match {
    // Low planes differ most, whatever the distribution, so they decide soonest.
    const ORDER: Order = Order::Up;
    const WRITES: bool = false;

    #[inline(always)]
    fn start<B: Bits>(self, selected: B) -> [B; 1] {
        [selected]
    }

    #[inline(always)]
    fn step<B: Bits>(self, [agree]: &mut [B; 1], plane: Plane<B>) -> B {
        *agree = *agree & !((plane.a ^ plane.b) & plane.c);
        plane.a
    }

    #[inline(always)]
    fn undecided<B: Bits>(self, [agree]: [B; 1]) -> Option<B> {
        Some(agree)
    }
}

#[derive(Clone, Copy)]
struct Hamming;

impl Sweep<HAMMING_BITS> for Hamming {
    const ORDER: Order = Order::Up;
    const WRITES: bool = false;

    #[inline(always)]
    fn step<B: Bits>(self, counter: &mut [B; HAMMING_BITS], plane: Plane<B>) -> B {
        let mut carry = plane.a ^ plane.b;
        for digit in counter {
            (*digit, carry) = (*digit ^ carry, *digit & carry);
        }
        plane.a
    }
}

#[derive(Clone, Copy)]
struct Add {
    subtract: bool,
    keep_others: bool,
}

impl Sweep<2> for Add {
    const ORDER: Order = Order::Up;
    const WRITES: bool = true;

    #[inline(always)]
    fn step<B: Bits>(self, [overflow, carry]: &mut [B; 2], plane: Plane<B>) -> B {
        let Plane { a, b, selected, sign, .. } = plane;
        let sum = a ^ b ^ *carry;
        // A borrow is the carry of `!a + b`.
        let carry_out = (b ^ *carry).choose(a ^ B::splat(self.subtract), b);
        *overflow = carry_out ^ (sign & *carry);
        *carry = carry_out;
        selected.choose(sum, a & B::splat(self.keep_others))
    }

    #[inline(always)]
    fn flags<B: Bits>(self, [overflow, carry]: [B; 2], selected: B) -> [B; 2] {
        [overflow & selected, carry & selected]
    }

    #[inline(always)]
    fn keeps_unselected(self) -> bool {
        self.keep_others
    }
}

#[derive(Clone, Copy)]
struct Pick {
    largest: bool,
}

impl Sweep<2> for Pick {
    const ORDER: Order = Order::Down;
    const WRITES: bool = true;

    #[inline(always)]
    fn start<B: Bits>(self, _selected: B) -> [B; 2] {
        [B::splat(false), B::splat(true)]
    }

    #[inline(always)]
    fn step<B: Bits>(self, [less, tied]: &mut [B; 2], plane: Plane<B>) -> B {
        *less = *less | untie(tied, plane.a, plane.b, plane.sign);
        // While the two are tied, either one gives the same bits.
        (*less ^ B::splat(self.largest)).choose(plane.a, plane.b)
    }
}
