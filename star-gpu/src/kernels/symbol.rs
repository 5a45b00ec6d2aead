//! Bits that write CUDA: running a procedure on these gives its source.

use std::cell::RefCell;
use std::fmt;
use std::ops::{BitAnd, BitOr, BitXor, Not};

use star_core::isa::Bits;

/// The body of one generated function.
#[derive(Default)]
pub(super) struct Listing(RefCell<Vec<String>>);

/// A constant, or a variable of a listing.
#[derive(Clone, Copy)]
pub(super) enum Symbol<'a> {
    Constant(bool),
    Variable(&'a Listing, usize),
}

impl Listing {
    /// A variable that holds `expression`.
    pub fn define(&self, expression: impl fmt::Display) -> Symbol<'_> {
        let mut lines = self.0.borrow_mut();
        let number = lines.len();
        lines.push(format!("const Bits v{number} = {expression};"));
        Symbol::Variable(self, number)
    }

    pub fn statement(&self, statement: impl fmt::Display) {
        self.0.borrow_mut().push(format!("{statement};"));
    }

    /// The listing as a static member function, for any type of `Bits`.
    pub fn function(&self, signature: &str) -> String {
        let body: String = self.0.borrow().iter().flat_map(|line| ["    ", line, "\n"]).collect();
        format!("  template <class Bits> static DEVICE {signature} {{\n{body}  }}\n")
    }
}

impl fmt::Display for Symbol<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Constant(bit) => f.write_str(if *bit { "~Bits{}" } else { "Bits{}" }),
            Self::Variable(_, number) => write!(f, "v{number}"),
        }
    }
}

impl Bits for Symbol<'_> {
    fn splat(bit: bool) -> Self {
        Self::Constant(bit)
    }
}

impl Not for Symbol<'_> {
    type Output = Self;

    fn not(self) -> Self {
        match self {
            Self::Constant(bit) => Self::Constant(!bit),
            Self::Variable(listing, _) => listing.define(format_args!("~{self}")),
        }
    }
}

/// A commutative gate, which folds a constant operand by the given rule.
macro_rules! gate {
    ($trait:ident::$method:ident, $operator:literal, |$bit:ident, $other:ident| $folded:expr) => {
        impl $trait for Symbol<'_> {
            type Output = Self;

            fn $method(self, right: Self) -> Self {
                match (self, right) {
                    (Self::Constant($bit), $other) | ($other, Self::Constant($bit)) => $folded,
                    (Self::Variable(listing, _), _) => {
                        listing.define(format_args!("{self} {} {right}", $operator))
                    }
                }
            }
        }
    };
}

gate!(BitAnd::bitand, "&", |bit, other| if bit { other } else { Self::Constant(false) });
gate!(BitOr::bitor, "|", |bit, other| if bit { Self::Constant(true) } else { other });
gate!(BitXor::bitxor, "^", |bit, other| if bit { !other } else { other });
