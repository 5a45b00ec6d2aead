//! The vertices that a list of arcs names, and their order.

use std::borrow::Cow;
use std::hash::BuildHasher;

use foldhash::HashMap;
use foldhash::fast::FixedState;
use rayon::prelude::*;
use star_algos::graph::{self, Graph, Weight};

use super::builder::PURPOSE;
use super::direction::Arrow;
use super::short_names::{Key, ShortNames, is_plain, key_of};
use super::weights::may_have_thousands;
use crate::budget::Budget;
use crate::cell;
use crate::error::{Result, quoted};
use crate::graph::names::Names;

/// For each name: its place in a list and in a hash table, its key in sorting, and a short text.
const BYTES_PER_NAME: usize = 128;

/// The names met so far, numbered by first appearance.
pub(super) struct Roster<'t> {
    names: Vec<Cow<'t, str>>,
    short: ShortNames,
    long: HashMap<Cow<'t, str>, u32>,
    budget: &'t Budget,
}

/// A name, ready to be sought.
pub(super) struct Name<'t> {
    pub text: Cow<'t, str>,
    /// One of up to 8 bytes is its own key, which spares a look into the file.
    key: Option<Key>,
}

impl<'t> Name<'t> {
    #[inline]
    pub fn new(text: Cow<'t, str>) -> Self {
        match key_of(&text) {
            Some(key) if is_plain(key) => Self { text, key: Some(key) },
            _ => {
                let text = cell::normalized(text);
                Self { key: key_of(&text), text }
            }
        }
    }
}

/// The vertices in their final order.
pub(super) struct Ordered {
    pub names: Names,
    /// The vertex of each number that the roster gave out, unless that is the number itself.
    pub vertices: Option<Vec<u32>>,
    pub notes: Vec<String>,
}

impl<'t> Roster<'t> {
    pub fn new(budget: &'t Budget) -> Self {
        Self { names: Vec::new(), short: ShortNames::new(), long: HashMap::default(), budget }
    }

    fn len(&self) -> usize {
        self.names.len()
    }

    /// The number of `name`, if it has one.
    #[inline]
    pub fn find(&self, name: &Name<'t>) -> Option<u32> {
        match name.key {
            Some(key) => self.short.get(key),
            None => self.long.get(&name.text).copied(),
        }
    }

    /// Speeds up a search for `name` that comes a little later.
    #[inline]
    pub fn fetch(&self, name: &Name<'_>) {
        if let Some(key) = name.key {
            self.short.fetch(key);
        }
    }

    /// The number of `name`, which is the next one if it is new.
    pub fn number(&mut self, name: Name<'t>) -> Result<u32> {
        if let Some(number) = self.find(&name) {
            return Ok(number);
        }
        let Name { text: name, key } = name;
        if self.len() == Graph::MAX_VERTICES {
            return Err(
                graph::Error::from(graph::ErrorKind::TooManyVertices(self.len() + 1)).into()
            );
        }
        // The list and the tables grow by doubling, and so does the claim.
        let more = if self.len().is_power_of_two() { self.len() } else { 0 };
        let bytes = more * BYTES_PER_NAME + if key.is_some() { 0 } else { 2 * name.len() };
        if bytes > 0 {
            self.budget.claim(bytes, PURPOSE)?;
        }
        let number = self.len() as u32;
        match key {
            Some(key) => self.short.insert(key, number)?,
            None => _ = self.long.insert(name.clone(), number),
        }
        self.names.push(name);
        Ok(number)
    }

    /// Puts the names in numeric order if all are integers, and otherwise leaves them as they came.
    pub fn into_ordered(self) -> Ordered {
        let Self { names, .. } = self;
        let integer =
            |name: &Cow<'_, str>| name.parse().ok().filter(|n: &Weight| n.decimals() == 0);
        match names.par_iter().map(integer).collect() {
            Some(values) => by_value(names, values),
            None => Ordered {
                notes: odd_name_note(&names).into_iter().chain(near_twins_note(&names)).collect(),
                vertices: None,
                names: names.iter().collect(),
            },
        }
    }
}

/// Orders names that are all integers. Those that a program wrote as floats lose that spelling.
fn by_value(mut names: Vec<Cow<'_, str>>, values: Vec<Weight>) -> Ordered {
    let mut respelled = None;
    for (name, value) in names.iter_mut().zip(&values) {
        if name.contains(['.', 'e', 'E']) && !may_have_thousands(name) {
            respelled.get_or_insert_with(|| {
                format!("vertices such as {} are named as integers: {value}", quoted(name))
            });
            *name = value.to_string().into();
        }
    }

    let mut order: Vec<_> = values.into_iter().zip(0..names.len()).collect();
    order.par_sort_unstable_by(|(a, i), (b, j)| a.cmp(b).then_with(|| names[*i].cmp(&names[*j])));
    let same_name =
        |(a, i): &(Weight, usize), (b, j): &(Weight, usize)| a == b && names[*i] == names[*j];
    let mut vertices = vec![0; names.len()];
    for (vertex, spellings) in (0..).zip(order.chunk_by(same_name)) {
        spellings.iter().for_each(|&(_, number)| vertices[number] = vertex);
    }

    let twins =
        order.windows(2).find(|pair| pair[0].0 == pair[1].0 && !same_name(&pair[0], &pair[1]));
    let twins = twins.map(|pair| twins_note(&names[pair[0].1], &names[pair[1].1]));
    Ordered {
        names: order.chunk_by(same_name).map(|spellings| &names[spellings[0].1]).collect(),
        vertices: Some(vertices),
        notes: respelled.into_iter().chain(twins).collect(),
    }
}

/// Points out two names that differ only in case, in space around them, or by a full stop.
fn near_twins_note(names: &[Cow<'_, str>]) -> Option<String> {
    let loosely = |name: &str| name.trim().trim_end_matches('.').to_lowercase();
    let hasher = FixedState::default();
    let mut hashes: Vec<_> =
        names.par_iter().map(|name| (hasher.hash_one(loosely(name)), name)).collect();
    hashes.par_sort_unstable();
    let mut alike = hashes.windows(2).filter(|pair| pair[0].0 == pair[1].0);
    let pair = alike.find(|pair| loosely(pair[0].1) == loosely(pair[1].1))?;
    Some(twins_note(pair[0].1, pair[1].1))
}

fn twins_note(one: &str, other: &str) -> String {
    format!("{} and {} are different vertices", quoted(one), quoted(other))
}

/// Points out a name that is more likely a gap or a stray line than a vertex.
fn odd_name_note(names: &[Cow<'_, str>]) -> Option<String> {
    const FEW: usize = 2;
    if let Some(null) = names.iter().find(|name| ["NA", "NULL", "NaN", "nan"].contains(&&***name)) {
        return Some(format!("{} was read as the name of a vertex (--null)", quoted(null)));
    }
    if let Some(arrow) = names.iter().find(|name| Arrow::parse(name).is_some()) {
        return Some(format!("{} was read as the name of a vertex", quoted(arrow)));
    }
    let words: Vec<_> = names.iter().filter(|name| !cell::is_number(name)).take(FEW + 1).collect();
    let first = words.first().filter(|_| words.len() <= FEW && names.len() > 2 * words.len())?;
    Some(format!("{} was read as the name of a vertex, though most are numbers", quoted(first)))
}
