//! The second pass over a table: it turns the cells of a plan's sources into keys.

use std::collections::BTreeMap;

use rayon::prelude::*;

use super::dictionary::{BYTES_PER_WORD, ChunkWords, Dictionary, WordList};
use super::domain::{Domain, limb_digits};
use super::limb::{Limb, LimbPart, bytes_for_digits};
use super::plan::{Plan, Source};
use crate::budget::Budget;
use crate::cell::{self, Date, LIMB_DIGITS, Numeral, Plain};
use crate::error::{Error, ErrorKind, Result, quoted};
use crate::table::{Cell, Chunk, ColumnType, CsvTable, Digits};

/// The span from a column's largest digit to its smallest. All of `f64` takes about 650.
const MAX_DIGITS: usize = 1000;
const DATE_KEY_DIGITS: usize = 7;
const PURPOSE: &str = "the query";

/// The keys of one source, on the host.
pub(super) struct Keys {
    pub limbs: Vec<Limb>,
    /// 1 in each row that is not null, if any is null.
    pub present: Option<Limb>,
}

/// The keys of all sources of a plan, and their meaning.
pub(super) struct Loaded<'t> {
    pub keys: Vec<Keys>,
    /// By the sources' group.
    pub domains: BTreeMap<usize, Domain<'t>>,
}

pub(super) fn load<'t>(plan: &Plan<'_>, table: &'t CsvTable) -> Result<Loaded<'t>> {
    let (rows, chunks) = (plan.survey.rows, &plan.survey.chunks);
    let mut groups = BTreeMap::<usize, Vec<usize>>::new();
    for (id, source) in plan.sources.iter().enumerate() {
        groups.entry(source.group).or_default().push(id);
    }
    let digits_of = |source: &Source| {
        groups[&source.group].iter().fold(Digits::default(), |all, &id| {
            match plan.sources[id].read_as {
                ColumnType::Number(_, digits) => all.union(digits),
                _ => all,
            }
        })
    };
    let digits: Vec<_> = plan.sources.iter().map(digits_of).collect();

    let sizes = plan.sources.iter().zip(&digits).map(|(source, &digits)| {
        limb_sizes(table, source, digits, rows * groups[&source.group].len())
    });
    let sizes = sizes.collect::<Result<Vec<_>>>()?;
    let budget = table.text.budget.remainder();
    budget.claim(working_bytes(plan, &sizes), PURPOSE)?;

    let keys = plan.sources.iter().zip(sizes).map(|(source, sizes)| {
        let limbs = sizes.into_iter().map(|size| Limb::zeros(rows, size)).collect::<Result<_>>()?;
        Ok(Keys { limbs, present: source.has_nulls.then(|| Limb::zeros(rows, 1)).transpose()? })
    });
    let mut keys = keys.collect::<Result<Vec<_>>>()?;

    let mut writers: Vec<Vec<Writer<'_, 't>>> = chunks.iter().map(|_| Vec::new()).collect();
    for ((source, digits), keys) in plan.sources.iter().zip(&digits).zip(&mut keys) {
        let split = Writer::for_each_chunk(*source, digits.unit(), keys, chunks);
        writers.iter_mut().zip(split).for_each(|(of_chunk, writer)| of_chunk.push(writer));
    }
    let words = writers
        .into_par_iter()
        .zip(chunks)
        .map(|(writers, chunk)| fill(table, chunk, writers, &budget));
    let mut words = words.collect::<Result<Vec<_>>>()?;

    let mut domains = BTreeMap::new();
    for (group, members) in groups {
        let domain = match plan.sources[members[0]].read_as {
            ColumnType::Empty => Domain::Empty,
            ColumnType::Number(..) => Domain::Number(digits[members[0]]),
            ColumnType::Date(_) => Domain::Date,
            ColumnType::Boolean => Domain::Boolean,
            ColumnType::Text => Domain::Text(rank_words(&members, &mut words, &mut keys, chunks)?),
        };
        domains.insert(group, domain);
    }
    Ok(Loaded { keys, domains })
}

/// The bytes per row of each limb of a source whose group has `cells` cells.
fn limb_sizes(
    table: &CsvTable,
    source: &Source,
    digits: Digits,
    cells: usize,
) -> Result<Vec<usize>> {
    let digits = match source.read_as {
        ColumnType::Empty => Vec::new(),
        ColumnType::Boolean => vec![1],
        ColumnType::Date(_) => vec![DATE_KEY_DIGITS],
        ColumnType::Text => vec![cells.max(1).ilog10() as usize + 1],
        ColumnType::Number(..) if digits.count() <= MAX_DIGITS => limb_digits(digits).collect(),
        ColumnType::Number(..) => {
            let cause = format!(
                "the numbers of column {} span {} digits, and exact arithmetic is limited to \
                 {MAX_DIGITS}; if they are codes, pass --text",
                quoted(&table.columns()[source.column]),
                digits.count()
            );
            return Err(Error::new(ErrorKind::Limit, cause).in_file(&table.text.name));
        }
    };
    Ok(digits.into_iter().map(bytes_for_digits).collect())
}

/// The peak of a run on the CPU: the keys, their bit slices, and one limb on its way between them.
fn working_bytes(plan: &Plan<'_>, sizes: &[Vec<usize>]) -> usize {
    let keys: usize = sizes.iter().flatten().sum();
    let widest = sizes.iter().flatten().max().unwrap_or(&0);
    let nulls = plan.sources.iter().filter(|source| source.has_nulls).count();
    plan.survey.rows.saturating_mul(2 * keys + widest + nulls)
}

/// Writes the keys of one chunk, and gives each source's words.
fn fill<'t>(
    table: &'t CsvTable,
    chunk: &Chunk,
    mut writers: Vec<Writer<'_, 't>>,
    budget: &Budget,
) -> Result<Vec<WordList<'t>>> {
    if writers.iter().any(|writer| !writer.limbs.is_empty() || writer.present.is_some()) {
        let mut rows = table.rows(chunk.bytes.clone());
        let mut row = 0;
        while let Some((_, cells)) = rows.next_checked() {
            for writer in &mut writers {
                let cell = cells[writer.source.column];
                if !(writer.source.has_nulls && table.is_null(cell)) {
                    writer.write(row, cell);
                }
            }
            row += 1;
        }
    }
    let lists: Vec<_> = writers.into_iter().map(|writer| writer.words.into_list()).collect();
    budget.claim(lists.iter().map(WordList::len).sum::<usize>() * BYTES_PER_WORD, PURPOSE)?;
    Ok(lists)
}

/// Merges the words of a group's sources, and turns each chunk's numbers into places in the result.
fn rank_words<'t>(
    members: &[usize],
    words: &mut [Vec<WordList<'t>>],
    keys: &mut [Keys],
    chunks: &[Chunk],
) -> Result<Dictionary<'t>> {
    let mut lists = Vec::new();
    for &id in members {
        lists.extend(words.iter_mut().map(|of_chunk| std::mem::take(&mut of_chunk[id])));
    }
    let lengths: Vec<_> = lists.iter().map(WordList::len).collect();
    let (dictionary, places) = Dictionary::merge(lists)?;

    let (mut lengths, mut rest) = (lengths.into_iter(), places.as_slice());
    for &id in members {
        let places: Vec<_> = lengths
            .by_ref()
            .take(chunks.len())
            .filter_map(|length| rest.split_off(..length))
            .collect();
        let parts = keys[id].limbs[0].parts(chunks).into_par_iter();
        parts.zip(places).zip(chunks).for_each(|((mut part, places), chunk)| {
            // A chunk of only nulls has no words; elsewhere a null's key is never looked at.
            for row in (0..chunk.rows.len()).filter(|_| !places.is_empty()) {
                part.set(row, places[part.get(row) as usize] as i64);
            }
        });
    }
    Ok(dictionary)
}

/// Where one source's cells of one chunk go.
struct Writer<'k, 't> {
    source: Source,
    /// The power of ten that a number's key counts.
    unit: i64,
    limbs: Vec<LimbPart<'k>>,
    present: Option<LimbPart<'k>>,
    words: ChunkWords<'t>,
    scratch: [i64; MAX_DIGITS.div_ceil(LIMB_DIGITS)],
}

impl<'k, 't> Writer<'k, 't> {
    fn for_each_chunk(
        source: Source,
        unit: i64,
        keys: &'k mut Keys,
        chunks: &[Chunk],
    ) -> Vec<Self> {
        let mut limbs: Vec<_> =
            keys.limbs.iter_mut().map(|limb| limb.parts(chunks).into_iter()).collect();
        let mut present = keys.present.iter_mut().flat_map(|limb| limb.parts(chunks));
        let writer = |chunk: &Chunk| Self {
            source,
            unit,
            limbs: limbs.iter_mut().filter_map(Iterator::next).collect(),
            present: present.next(),
            words: ChunkWords::new(chunk.rows.len()),
            scratch: [0; _],
        };
        chunks.iter().map(writer).collect()
    }

    /// Writes a cell that is not null.
    fn write(&mut self, row: usize, cell: Cell<'t>) {
        const SURVEYED: &str = "the survey chose a type that every cell fits";
        if let Some(present) = &mut self.present {
            present.set(row, 1);
        }
        let key = &mut self.scratch[..self.limbs.len()];
        match self.source.read_as {
            ColumnType::Empty => {}
            ColumnType::Number(mark, _) => match (&mut *key, Plain::parse(cell.bare(), mark)) {
                ([only], Some(plain)) => *only = plain.count_of(self.unit),
                _ => Numeral::parse(cell.bare(), mark).expect(SURVEYED).write_limbs(self.unit, key),
            },
            ColumnType::Date(order) => {
                key[0] = Date::parse(cell.bare(), Some(order)).expect(SURVEYED).key()
            }
            ColumnType::Boolean => key[0] = cell::boolean(cell.bare()).expect(SURVEYED).into(),
            ColumnType::Text => key[0] = self.words.number(cell::normalized(cell.text())) as i64,
        }
        self.limbs.iter_mut().zip(key).for_each(|(limb, value)| limb.set(row, *value));
    }
}
