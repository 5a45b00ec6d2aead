//! A condition as it was written, before it meets a table.

use std::cmp::Ordering;
use std::sync::Arc;

use super::like::Pattern;
use crate::error::Result;

/// SQL's three-valued logic over tests of type `T`. Chains are flat, so depth is only nesting.
#[derive(Clone, Debug)]
pub(super) enum Logic<T> {
    All(Vec<Self>),
    Any(Vec<Self>),
    Not(Box<Self>),
    /// `is true` or `is false`, which is never unknown.
    Is(Box<Self>, bool),
    Test(T),
}

impl<T> Logic<T> {
    pub fn negated_if(self, negate: bool) -> Self {
        if negate { Self::Not(Box::new(self)) } else { self }
    }

    /// Replaces each test by the logic that `expand` gives for it.
    pub fn expand<'a, U>(
        &'a self,
        expand: &mut impl FnMut(&'a T) -> Result<Logic<U>>,
    ) -> Result<Logic<U>> {
        let mut each =
            |terms: &'a [Self]| terms.iter().map(|term| term.expand(expand)).collect::<Result<_>>();
        Ok(match self {
            Self::All(terms) => Logic::All(each(terms)?),
            Self::Any(terms) => Logic::Any(each(terms)?),
            Self::Not(inner) => Logic::Not(Box::new(inner.expand(expand)?)),
            Self::Is(inner, value) => Logic::Is(Box::new(inner.expand(expand)?), *value),
            Self::Test(test) => expand(test)?,
        })
    }

    /// The tests, from left to right.
    pub fn tests(&self) -> impl Iterator<Item = &T> {
        let mut pending = vec![self];
        std::iter::from_fn(move || {
            loop {
                match pending.pop()? {
                    Self::All(terms) | Self::Any(terms) => pending.extend(terms.iter().rev()),
                    Self::Not(inner) | Self::Is(inner, _) => pending.push(inner),
                    Self::Test(test) => return Some(test),
                }
            }
        })
    }
}

/// A test on columns that are still only names.
#[derive(Clone, Debug)]
pub(super) enum Predicate {
    Compare(Operand, Relation, Operand),
    In(Arc<str>, Vec<Literal>),
    IsNull(Operand),
    Like(Arc<str>, Pattern),
}

impl Predicate {
    /// The names of the columns that it reads.
    pub fn columns(&self) -> impl Iterator<Item = &str> {
        let names = match self {
            Self::Compare(left, _, right) => [left.column(), right.column()],
            Self::IsNull(operand) => [operand.column(), None],
            Self::In(name, _) | Self::Like(name, _) => [Some(&**name), None],
        };
        names.into_iter().flatten()
    }
}

/// Text is shared, since `between` and `in` repeat their left side.
#[derive(Clone, Debug)]
pub(super) enum Operand {
    Column(Arc<str>),
    Literal(Literal),
}

impl Operand {
    fn column(&self) -> Option<&str> {
        match self {
            Self::Column(name) => Some(name),
            Self::Literal(_) => None,
        }
    }
}

#[derive(Clone, Debug)]
pub(super) enum Literal {
    Null,
    Boolean(bool),
    /// As written, so that no digit is lost.
    Number(Arc<str>),
    Text(Arc<str>),
}

/// A comparison, as the outcomes that satisfy it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Relation {
    pub less: bool,
    pub equal: bool,
    pub greater: bool,
}

impl Relation {
    pub const EQUAL: Self = Self { less: false, equal: true, greater: false };
    pub const LESS: Self = Self { less: true, equal: false, greater: false };
    pub const GREATER: Self = Self { less: false, equal: false, greater: true };

    pub fn negated(self) -> Self {
        Self { less: !self.less, equal: !self.equal, greater: !self.greater }
    }

    /// The same comparison with its sides exchanged.
    pub fn mirrored(self) -> Self {
        Self { less: self.greater, greater: self.less, ..self }
    }

    pub fn holds(self, ordering: Ordering) -> bool {
        match ordering {
            Ordering::Less => self.less,
            Ordering::Equal => self.equal,
            Ordering::Greater => self.greater,
        }
    }

    /// Whether it asks for more than sameness.
    pub fn needs_order(self) -> bool {
        self.less != self.greater
    }
}
