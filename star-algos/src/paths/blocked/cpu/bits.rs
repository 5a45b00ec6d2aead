//! Blocked Warshall on rows of bits.
//!
//! Once the pivot rows are closed, each holds the rows of all pivots that it reaches. So a row that has
//! taken one pivot's can skip those, which on most graphs leaves few.

use rayon::prelude::*;
use star_core::Device;

use crate::paths::Result;
use crate::paths::blocked::{Progress, in_rounds};

const WORD: usize = u64::BITS as usize;
/// The pivot columns of a row fill a cache line.
const DEPTH: usize = 512;
/// So much of each pivot row stays in the second cache while all rows of a task take it.
const WORDS_AT_ONCE: usize = 64;
const TASK_ROWS: usize = 64;

/// A set of a round's pivots.
type Pivots = [u64; DEPTH / WORD];

/// What a closure of `n` vertices takes beside its table.
pub(in crate::paths) fn working_bytes(n: usize) -> u128 {
    (DEPTH * n.div_ceil(WORD) * size_of::<u64>()) as u128
}

/// Closes `n` rows of bits that lie `stride` words apart.
pub(in crate::paths) fn close(
    device: &Device,
    bits: &mut [u64],
    n: usize,
    stride: usize,
    progress: Progress<'_>,
) -> Result<()> {
    let words = n.div_ceil(WORD);
    (0..n).for_each(|vertex| bits[vertex * stride + vertex / WORD] |= 1 << (vertex % WORD));
    let mut panel = vec![0; DEPTH.min(n) * words];
    in_rounds(device, n, DEPTH, n * words, progress, |pivots| {
        let own_words = pivots.start / WORD..pivots.end.div_ceil(WORD);
        let pivots_of = |row: &[u64]| {
            let mut set = Pivots::default();
            set[..own_words.len()].copy_from_slice(&row[own_words.clone()]);
            set
        };
        let pivot_rows = bits.chunks(stride).skip(pivots.start).take(pivots.len());
        let reach = warshall(pivot_rows.map(pivots_of).collect());
        let leaders: Vec<_> = (0..reach.len()).map(|pivot| leader(&reach, pivot)).collect();
        device.on_threads(|| {
            let old = &bits[pivots.start * stride..];
            panel.par_chunks_mut(words).zip(&reach).enumerate().for_each(|(pivot, (row, set))| {
                row.fill(0);
                if leaders[pivot] == pivot {
                    members(set).for_each(|other| or_into(row, &old[other * stride..]));
                }
            });
            bits.par_chunks_mut(TASK_ROWS * stride).for_each(|rows| {
                let covers: Vec<_> = rows
                    .chunks(stride)
                    .map(|row| cover(pivots_of(row), &reach, &leaders))
                    .collect();
                for start in (0..words).step_by(WORDS_AT_ONCE) {
                    for (row, cover) in rows.chunks_mut(stride).zip(&covers) {
                        let part = &mut row[start..words.min(start + WORDS_AT_ONCE)];
                        members(cover)
                            .for_each(|pivot| or_into(part, &panel[pivot * words + start..]));
                    }
                }
            });
        });
        Ok(())
    })
}

fn warshall(mut reach: Vec<Pivots>) -> Vec<Pivots> {
    for pivot in 0..reach.len() {
        let onward = reach[pivot];
        reach.iter_mut().filter(|set| holds(set, pivot)).for_each(|set| or_into(set, &onward));
    }
    reach
}

/// The first of the pivots that reach this one and that it reaches. They all have the same row.
fn leader(reach: &[Pivots], pivot: usize) -> usize {
    members(&reach[pivot]).find(|&other| holds(&reach[other], pivot)).unwrap_or(pivot)
}

/// Some leaders that between them reach just what `wanted` does.
fn cover(mut wanted: Pivots, reach: &[Pivots], leaders: &[usize]) -> Pivots {
    let mut cover = Pivots::default();
    while let Some(pivot) = { members(&wanted).next() } {
        for ((wanted, cover), reached) in wanted.iter_mut().zip(&mut cover).zip(reach[pivot]) {
            (*wanted, *cover) = (*wanted & !reached, *cover & !reached);
        }
        let leader = leaders[pivot];
        cover[leader / WORD] |= 1 << (leader % WORD);
    }
    cover
}

fn holds(set: &Pivots, pivot: usize) -> bool {
    set[pivot / WORD] >> (pivot % WORD) & 1 == 1
}

fn members(set: &Pivots) -> impl Iterator<Item = usize> + use<> {
    (*set).into_iter().enumerate().flat_map(|(index, word)| {
        let rest = std::iter::successors(Some(word), |&rest| Some(rest & rest.wrapping_sub(1)));
        rest.take_while(|&rest| rest != 0)
            .map(move |rest| index * WORD + rest.trailing_zeros() as usize)
    })
}

fn or_into(target: &mut [u64], source: &[u64]) {
    target.iter_mut().zip(source).for_each(|(target, source)| *target |= source);
}
