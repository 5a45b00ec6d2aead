//! Where threads must wait for each other: only between uses of a table by different threads.

use star_core::plan::Var;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Access {
    pub var: Var,
    pub writes: bool,
    /// The type of bits by which a pass deals rows to threads, in the same way each time.
    /// `None` for any other way.
    pub dealt_by: Option<&'static str>,
}

impl Access {
    fn races(self, other: Self) -> bool {
        let same_thread = self.dealt_by.is_some() && self.dealt_by == other.dealt_by;
        self.var == other.var && (self.writes || other.writes) && !same_thread
    }
}

/// A set of accesses.
#[derive(Clone, Default)]
pub(super) struct Accesses(Vec<Access>);

impl Accesses {
    pub fn add(&mut self, access: Access) {
        if !self.0.contains(&access) {
            self.0.push(access);
        }
    }

    pub fn extend(&mut self, others: &Self) {
        others.0.iter().for_each(|&access| self.add(access));
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn race(&self, others: &Self) -> bool {
        self.0.iter().any(|one| others.0.iter().any(|&other| one.races(other)))
    }
}
