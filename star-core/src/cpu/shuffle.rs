//! Shuffles and bit reversals whose segments suit whole words, in loops that the compiler turns
//! into SIMD. `movement` has the general case, a run of bits at a time.

use std::ops::Range;

use bytemuck::{cast_slice, cast_slice_mut};

use super::simd::{Kernel, Line};
use super::source::words;
use super::workers::Workers;
use crate::isa::{Permutation, Planes};

/// The bits that number the rows of a word.
const WORD_DEPTH: usize = 6;
/// For each of those, the rows in whose number it is one.
const ROWS_WITH_BIT: [u64; WORD_DEPTH] = [
    0xAAAA_AAAA_AAAA_AAAA,
    0xCCCC_CCCC_CCCC_CCCC,
    0xF0F0_F0F0_F0F0_F0F0,
    0xFF00_FF00_FF00_FF00,
    0xFFFF_0000_FFFF_0000,
    0xFFFF_FFFF_0000_0000,
];
/// The words in a unit of work, which stay in the first-level cache.
const UNIT_WORDS: usize = 1024;

/// A unit is a run of words in one plane: of the output, but in a long reversal of the source.
struct Shuffle {
    order: Permutation,
    sources: [Planes; 2],
    segment: usize,
    table: Planes,
}

/// Whether [`run`] can do this permutation.
pub(super) fn suits(order: Permutation, segment: usize) -> bool {
    match order {
        Permutation::Mirror => false,
        Permutation::BitReverse => true,
        Permutation::Zip { .. } if segment <= 64 => segment > 1 && segment.is_power_of_two(),
        Permutation::Zip { .. } | Permutation::Unzip => segment > 64 && segment.is_multiple_of(16),
    }
}

pub(super) unsafe fn run(
    workers: &Workers,
    order: Permutation,
    sources: [Planes; 2],
    segment: usize,
    table: Planes,
) {
    let plane_words = table.lines() * 8;
    let units = plane_words.div_ceil(UNIT_WORDS) * table.columns;
    let unit_bytes = 4 * plane_words.min(UNIT_WORDS) * size_of::<u64>();
    // SAFETY: passed on from the caller.
    unsafe { workers.run(&Shuffle { order, sources, segment, table }, units, unit_bytes) }
}

impl Kernel for Shuffle {
    type Output = ();

    #[inline(always)]
    unsafe fn run<L: Line>(&self, units: Range<usize>) {
        let Self { order, sources, segment, table } = *self;
        let runs = (table.lines() * 8).div_ceil(UNIT_WORDS);
        for unit in units {
            let (column, first) = (unit / runs, unit % runs * UNIT_WORDS);
            // SAFETY: both sources have this column, and neither is the table being written.
            let (a, b) = unsafe { (words(sources[0], column), words(sources[1], column)) };
            let (run, plane) = (first..a.len().min(first + UNIT_WORDS), table.plane(column));
            if order == Permutation::BitReverse && segment > 64 {
                // SAFETY: the plane is the output's, and no other unit has this run.
                unsafe { reverse_tiles(a, segment, table.rows, run, plane as *mut u64) };
                continue;
            }
            // SAFETY: the plane has these words, and this unit alone writes them.
            let output = unsafe {
                std::slice::from_raw_parts_mut((plane as *mut u64).add(first), run.len())
            };
            let depth = segment.ilog2() as usize;
            match order {
                Permutation::BitReverse => {
                    output.copy_from_slice(&a[run]);
                    reverse_row_bits(output, 0..depth);
                }
                Permutation::Zip { a_upper, b_upper } if segment <= 64 => {
                    zip_in_words([&a[run.clone()], &b[run]], [a_upper, b_upper], depth, output);
                }
                _ => self.move_bytes([cast_slice(a), cast_slice(b)], 8 * first, output),
            }
        }
    }
}

impl Shuffle {
    /// Zips or unzips segments whose halves are whole bytes, from byte `first` of the output on.
    #[inline(always)]
    fn move_bytes(&self, [a, b]: [&[u8]; 2], first: usize, output: &mut [u64]) {
        let (half, output) = (self.segment / 16, cast_slice_mut::<u64, u8>(output));
        let used = (self.table.rows / 8).saturating_sub(first).min(output.len());
        let (mut output, padding) = output.split_at_mut(used);
        padding.fill(0);
        let (mut start, mut offset) = (first - first % (2 * half), first % (2 * half));
        while !output.is_empty() {
            let is_zip = self.order != Permutation::Unzip;
            let end = if is_zip || offset >= half { 2 * half } else { half };
            let piece;
            (piece, output) = output.split_at_mut(output.len().min(end - offset));
            if let Permutation::Zip { a_upper, b_upper } = self.order {
                let from = |upper| start + usize::from(upper) * half + offset / 2;
                let pairs = a[from(a_upper)..].iter().zip(&b[from(b_upper)..]);
                for (zipped, (&a, &b)) in piece.as_chunks_mut().0.iter_mut().zip(pairs) {
                    *zipped = zip_bits(a, b).to_le_bytes();
                }
            } else {
                let is_odd = usize::from(offset >= half);
                let pairs = a[start + 2 * (offset - is_odd * half)..].as_chunks().0;
                for (byte, &pair) in piece.iter_mut().zip(pairs) {
                    *byte = even_bits(u16::from_le_bytes(pair) >> is_odd);
                }
            }
            (start, offset) = if end == half { (start, half) } else { (start + end, 0) };
        }
    }
}

#[inline(always)]
fn zip_bits(even: u8, odd: u8) -> u16 {
    let mut bits = u16::from_le_bytes([even, odd]);
    for (distance, moving) in [(4, 0x00F0), (2, 0x0C0C), (1, 0x2222)] {
        let differ = (bits >> distance ^ bits) & moving;
        bits ^= differ | differ << distance;
    }
    bits
}

#[inline(always)]
fn even_bits(mut bits: u16) -> u8 {
    bits &= 0x5555;
    for (distance, kept) in [(1, 0x3333), (2, 0x0F0F), (4, 0x00FF)] {
        bits = (bits | bits >> distance) & kept;
    }
    bits as u8
}

/// Zips segments of `2^depth` rows, which lie within words.
#[inline(always)]
fn zip_in_words([a, b]: [&[u64]; 2], uppers: [bool; 2], depth: usize, output: &mut [u64]) {
    let (half, lower_halves) = (1 << (depth - 1), !ROWS_WITH_BIT[depth - 1]);
    let [a_shift, b_shift] = [u32::from(uppers[0]) * half, u32::from(uppers[1]) * half];
    for (word, (a, b)) in output.iter_mut().zip(a.iter().zip(b)) {
        *word = a >> a_shift & lower_halves | (b >> b_shift & lower_halves) << half;
    }
    for bit in (1..depth).rev() {
        exchange_row_bits(output, bit - 1, bit);
    }
}

/// Moves each row of each word to the place whose number has the bits `low` and `high` exchanged.
#[inline(always)]
fn exchange_row_bits(words: &mut [u64], low: usize, high: usize) {
    let (distance, rising) = ((1 << high) - (1 << low), ROWS_WITH_BIT[low] & !ROWS_WITH_BIT[high]);
    for word in words {
        let differ = (*word >> distance ^ *word) & rising;
        *word ^= differ | differ << distance;
    }
}

#[inline(always)]
fn reverse_row_bits(words: &mut [u64], bits: Range<usize>) {
    for i in 0..bits.len() / 2 {
        exchange_row_bits(words, bits.start + i, bits.end - 1 - i);
    }
}

/// The low `bits` bits of a number, read backwards.
#[inline(always)]
fn reversed(number: usize, bits: usize) -> usize {
    number.reverse_bits().rotate_left(bits as u32) & ((1 << bits) - 1)
}

/// Reverses segments of several words. The top bits of a row's number trade places with its lowest,
/// so the up to 64 words that differ only in those make a tile, which is transposed.
///
/// The words of `run` are counted tile by tile. Those past the rows are padding, and stay in place.
///
/// # Safety
/// `plane` must be as long as `source`, and no other thread may have this run.
#[inline(always)]
unsafe fn reverse_tiles(
    source: &[u64],
    segment: usize,
    rows: usize,
    run: Range<usize>,
    plane: *mut u64,
) {
    let word_bits = segment.ilog2() as usize - WORD_DEPTH;
    let top_bits = word_bits.min(WORD_DEPTH);
    let (middle_bits, tile_words) = (word_bits - top_bits, 1 << top_bits);
    let used = (rows / 64).clamp(run.start, run.end) - run.start;
    let tiles = run.start / tile_words..(run.start + used) / tile_words;
    if tiles.is_empty() {
        // SAFETY: the run is in the plane.
        return unsafe { plane.add(run.start).write_bytes(0, run.len()) };
    }
    let tile_start = |tile: usize| tile >> middle_bits << word_bits;

    // Word `i` of every tile lies side by side, so that each step below is one long loop.
    let mut buffer = [0; UNIT_WORDS];
    let (buffer, count) = (&mut buffer[..used], tiles.len());
    for (i, words) in buffer.chunks_exact_mut(count).enumerate() {
        let top = reversed(i, top_bits) << middle_bits;
        for (word, tile) in words.iter_mut().zip(tiles.clone()) {
            *word = source[tile_start(tile) + top + tile % (1 << middle_bits)];
        }
    }
    for (bit, rows_with_bit) in ROWS_WITH_BIT.into_iter().enumerate().take(top_bits) {
        for block in buffer.chunks_exact_mut(count << (bit + 1)) {
            let (lower, upper) = block.split_at_mut(count << bit);
            for (lower, upper) in lower.iter_mut().zip(upper) {
                let differ = (*lower >> (1 << bit) ^ *upper) & !rows_with_bit;
                *lower ^= differ << (1 << bit);
                *upper ^= differ;
            }
        }
    }
    reverse_row_bits(buffer, top_bits..WORD_DEPTH);
    for (place, tile) in tiles.enumerate() {
        let first = tile_start(tile) + reversed(tile, middle_bits);
        for i in 0..tile_words {
            let word = first + (reversed(i, top_bits) << middle_bits);
            // SAFETY: that word is in the tile's segment, and no other tile goes there.
            unsafe { plane.add(word).write(buffer[i * count + place]) };
        }
    }
    // SAFETY: these words of the run are past every segment.
    unsafe { plane.add(run.start + used).write_bytes(0, run.len() - used) };
}
