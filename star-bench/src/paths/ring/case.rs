//! The forms of a ring, and their names.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::names::{self, list};
use crate::paths::case::Number;
use crate::{Error, Result};

/// The word that makes a case one of the ring's.
pub const RING: &str = "ring";
const EACH: &str = "each";
/// `streamed` and `disk` leave memory for a quarter of the matrix, unless they say otherwise.
pub const USUAL_PARTS: usize = 4;
/// More than any machine has cores. A slip of the hand must not start millions of processes.
const MOST_OF_ANYTHING: usize = 1024;

/// A solve by the ring, such as `f32/8192/ring/ranks=4`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct RingCase {
    pub vertices: usize,
    pub number: Number,
    pub form: Form,
}

/// How a ring is set up. `None` leaves the matter to the library.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Form {
    /// Processes under `mpirun`, in place of this one.
    pub ranks: Option<usize>,
    /// In each process.
    pub stages: Option<Stages>,
    /// A GPU has room for one of this many parts of a process's share of the matrix.
    pub streamed: Option<usize>,
    /// Likewise the host.
    pub disk: Option<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Stages {
    Count(usize),
    OneForEachThread,
}

impl Form {
    /// The forms that the words after `ring` name. Each value may be a list.
    pub fn parse_all(words: &[&str]) -> Result<Vec<Self>> {
        words.iter().try_fold(vec![Self::default()], |forms, word| {
            let (key, values) = word.split_once('=').map_or((*word, None), |(k, v)| (k, Some(v)));
            let values = list(values, |value| Ok(Some(value.to_owned())))?.unwrap_or(vec![None]);
            let with_each = |form: Self| values.iter().map(move |v| form.with(key, v.as_deref()));
            forms.into_iter().flat_map(with_each).collect()
        })
    }

    fn with(mut self, key: &str, value: Option<&str>) -> Result<Self> {
        let parts = || value.map_or(Ok(USUAL_PARTS), count);
        let is_repeated = match (key, value) {
            ("stages", Some(EACH)) => self.stages.replace(Stages::OneForEachThread).is_some(),
            ("stages", Some(value)) => self.stages.replace(Stages::Count(count(value)?)).is_some(),
            ("ranks", Some(value)) => self.ranks.replace(count(value)?).is_some(),
            ("streamed", _) => self.streamed.replace(parts()?).is_some(),
            ("disk", _) => self.disk.replace(parts()?).is_some(),
            _ => {
                return Err(Error::Invalid(format!(
                    "after `{RING}` may come ranks=N, stages=N, stages={EACH}, streamed and disk"
                )));
            }
        };
        if is_repeated { Err(Error::Invalid(format!("`{key}` is given twice"))) } else { Ok(self) }
    }
}

fn count(word: &str) -> Result<usize> {
    let fault = || Error::Invalid(format!("`{word}` is not a number from 1 to {MOST_OF_ANYTHING}"));
    names::size(word).filter(|&count| count <= MOST_OF_ANYTHING).ok_or_else(fault)
}

impl fmt::Display for RingCase {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Form { ranks, stages, streamed, disk } = self.form;
        write!(f, "{}/{}/{RING}", self.number.name(), self.vertices)?;
        if let Some(ranks) = ranks {
            write!(f, "/ranks={ranks}")?;
        }
        match stages {
            Some(Stages::Count(stages)) => write!(f, "/stages={stages}")?,
            Some(Stages::OneForEachThread) => write!(f, "/stages={EACH}")?,
            None => {}
        }
        for (word, parts) in [("streamed", streamed), ("disk", disk)] {
            match parts {
                Some(USUAL_PARTS) => write!(f, "/{word}")?,
                Some(parts) => write!(f, "/{word}={parts}")?,
                None => {}
            }
        }
        Ok(())
    }
}
