//! Between arrays and bit slices.
//!
//! The 512 elements of a line are sorted into eight lines for each of their bytes, by the low bits
//! of their row numbers. Exchanging bits between those eight then gives the byte's eight planes.

use std::ops::{BitOr, Range};

use super::simd::{Kernel, Line, STREAMED_BYTES, fence, prefetch};
use super::source::{Source, write_number};
use super::workers::Workers;
use crate::isa::{Encoding, Format, LINE_BYTES, LINE_ROWS, Operand, Planes};

/// The lines of each plane in a tile, which is a kernel's unit. Memory takes runs of this length
/// much faster than single lines.
const TILE_LINES: usize = 8;
/// How far ahead an array is prefetched, in bytes: the hardware stops at the end of each page.
const AHEAD: usize = 4096;

/// Takes bytes from `N` lines in turn: the reverse of [`Line::deal`], across whole lines.
#[inline(always)]
fn collect<L: Line, const N: usize>(mut lines: [L; N]) -> [L; N] {
    for _ in 0..N.ilog2() {
        let dealt = lines;
        for i in 0..N / 2 {
            [lines[2 * i], lines[2 * i + 1]] = dealt[i].zip_bytes(dealt[N / 2 + i]);
        }
    }
    lines
}

/// Swaps bit `j` of each byte of line `i` with bit `i` of that byte of line `j`.
#[inline(always)]
fn exchange_bits<L: Line>(lines: [L; 8]) -> [L; 8] {
    #[inline(always)]
    fn exchange<L: Line, const SIZE: usize>(mut lines: [L; 8]) -> [L; 8] {
        let low_halves = L::repeat(u64::MAX / ((1 << SIZE) + 1));
        for pair in 0..4 {
            let i = pair / SIZE * 2 * SIZE + pair % SIZE;
            let differ = (lines[i].shift_down(SIZE as u32) ^ lines[i + SIZE]) & low_halves;
            lines[i] = lines[i] ^ differ.shift_up(SIZE as u32);
            lines[i + SIZE] = lines[i + SIZE] ^ differ;
        }
        lines
    }
    exchange::<L, 1>(exchange::<L, 2>(exchange::<L, 4>(lines)))
}

/// The lines of a table in one tile.
#[inline(always)]
fn tile_lines(table: Planes, tile: usize) -> Range<usize> {
    tile * TILE_LINES..table.lines().min((tile + 1) * TILE_LINES)
}

struct Pack<'a, const BYTES: usize> {
    array: &'a [u8],
    encoding: Encoding,
    table: Planes,
}

impl<const BYTES: usize> Pack<'_, BYTES> {
    /// Fills one line of every plane, by byte and bit, with zeros past the end of the array.
    #[inline(always)]
    fn transpose<L: Line>(&self, line: usize, planes: &mut [[L; 8]; BYTES]) {
        let mut source = &self.array[line * LINE_ROWS * BYTES..];
        let mut padded;
        if source.len() < LINE_ROWS * BYTES {
            padded = [[0; LINE_ROWS]; BYTES];
            padded.as_flattened_mut()[..source.len()].copy_from_slice(source);
            source = padded.as_flattened();
        }
        for eighth in 0..8 {
            let mut elements = [L::splat(false); BYTES];
            for (i, elements) in elements.iter_mut().enumerate() {
                let (start, piece) = (source.as_ptr() as usize, eighth * BYTES + i);
                prefetch(start + piece * LINE_BYTES + AHEAD);
                // Each section of the lines gets the elements of its own rows.
                // SAFETY: `source` has `8 * BYTES` lines, and so that many pieces for each section.
                *elements =
                    unsafe { L::load_sections(start + piece * L::SECTION, 8 * BYTES * L::SECTION) };
            }
            for (planes, bytes) in planes.iter_mut().zip(L::deal(elements)) {
                planes[eighth] = bytes;
            }
        }
        for planes in planes {
            *planes = exchange_bits(L::deal(*planes));
        }
    }
}

impl<const BYTES: usize> Kernel for Pack<'_, BYTES> {
    /// The OR of the magnitudes.
    type Output = u64;

    #[inline(always)]
    unsafe fn run<L: Line>(&self, tiles: Range<usize>) -> u64 {
        let Self { encoding, table, .. } = *self;
        let (streaming, top) = (table.columns * table.stride >= STREAMED_BYTES, 8 * BYTES - 1);
        let mut tile = [[[L::splat(false); 8]; BYTES]; TILE_LINES];
        let mut magnitudes = 0;
        for lines in tiles.map(|tile| tile_lines(table, tile)) {
            for (planes, line) in tile.iter_mut().zip(lines.clone()) {
                self.transpose(line, planes);
            }
            for plane in 0..=top {
                let is_recoded = L::splat(encoding == Encoding::Float && plane < top);
                let mut used = L::splat(false);
                for (planes, line) in tile.iter().zip(lines.clone()) {
                    let planes = planes.as_flattened();
                    let negative = planes[top] & L::splat(encoding.has_sign());
                    used = used | (planes[plane] ^ negative);
                    if plane < table.columns {
                        let address = table.plane(plane) + line * LINE_BYTES;
                        // SAFETY: the table has this line, and this unit alone writes it.
                        unsafe {
                            (planes[plane] ^ (negative & is_recoded)).write(address, streaming)
                        };
                    }
                }
                magnitudes |= u64::from(used.any()) << plane;
            }
        }
        fence();
        magnitudes
    }
}

struct Unpack<const BYTES: usize> {
    table: Operand,
    encoding: Encoding,
    array: Planes,
}

impl<const BYTES: usize> Kernel for Unpack<BYTES> {
    type Output = ();

    #[inline(always)]
    unsafe fn run<L: Line>(&self, tiles: Range<usize>) {
        let Self { ref table, encoding, array } = *self;
        let (streaming, top) = (array.stride >= STREAMED_BYTES, 8 * BYTES - 1);
        let width = if encoding.has_sign() { 8 * BYTES } else { table.planes().columns };
        // SAFETY: the table has these lines. Of the array's lines only those that it has are
        // written, and by this unit alone.
        unsafe {
            let mut sources = [[Source::constant(false); 8]; BYTES];
            let sources = sources.as_flattened_mut();
            for (plane, source) in sources.iter_mut().enumerate() {
                *source = Source::of(table, plane);
            }
            let mut dealt = [[L::splat(false); 8]; BYTES];
            for line in tiles.flat_map(|tile| tile_lines(table.planes(), tile)) {
                // The hardware follows too few streams, so the lines share out the next tile.
                let next_tile = line - line % TILE_LINES + TILE_LINES;
                for source in &sources[line % TILE_LINES * BYTES..][..BYTES] {
                    (next_tile..next_tile + TILE_LINES).for_each(|line| source.prefetch(line));
                }
                let negative = sources[top].line::<L>(line) & L::splat(encoding == Encoding::Float);
                for (byte, dealt) in dealt.iter_mut().enumerate().take(width.div_ceil(8)) {
                    let mut planes = [negative; 8];
                    for (bits, plane) in planes.iter_mut().zip(8 * byte..) {
                        let stored: L = sources[plane].line(line);
                        *bits = if plane < top { stored ^ negative } else { stored };
                    }
                    *dealt = collect(exchange_bits(planes));
                }
                for eighth in 0..8 {
                    let mut bytes = [negative; BYTES];
                    for (bytes, dealt) in bytes.iter_mut().zip(&dealt) {
                        *bytes = dealt[eighth];
                    }
                    for (elements, at) in
                        collect(bytes).into_iter().zip((line * 8 + eighth) * BYTES..)
                    {
                        if at < array.lines() {
                            elements.write(array.address + at * LINE_BYTES, streaming);
                        }
                    }
                }
            }
        }
        fence();
    }
}

/// Runs the kernel for an element's size on all the tiles of a table.
macro_rules! run_tiles {
    ($workers:ident, $format:ident, $table:expr, $kernel:ident $fields:tt, $combine:expr) => {{
        let tiles = $table.lines().div_ceil(TILE_LINES);
        let tile_bytes = 2 * TILE_LINES * LINE_ROWS * $format.bytes;
        match $format.bytes {
            1 => $workers.reduce(&$kernel::<1> $fields, tiles, tile_bytes, $combine),
            2 => $workers.reduce(&$kernel::<2> $fields, tiles, tile_bytes, $combine),
            4 => $workers.reduce(&$kernel::<4> $fields, tiles, tile_bytes, $combine),
            _ => $workers.reduce(&$kernel::<8> $fields, tiles, tile_bytes, $combine),
        }
    }};
}

pub(super) unsafe fn pack(
    workers: &Workers,
    format: Format,
    array: Planes,
    [table, word]: [Planes; 2],
) {
    let encoding = format.encoding;
    // SAFETY: the array has an element for each row, and is only read. The outputs are ours.
    unsafe {
        let array =
            std::slice::from_raw_parts(array.address as *const u8, table.rows * format.bytes);
        let used =
            run_tiles!(workers, format, table, Pack { array, encoding, table }, BitOr::bitor);
        write_number(word, used.into());
    }
}

pub(super) unsafe fn unpack(workers: &Workers, format: Format, table: Operand, array: Planes) {
    let encoding = format.encoding;
    // SAFETY: passed on from the caller.
    unsafe {
        run_tiles!(workers, format, table.planes(), Unpack { table, encoding, array }, |(), ()| ())
    }
}
