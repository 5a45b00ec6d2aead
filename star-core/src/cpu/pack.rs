//! Between arrays and bit slices.
//!
//! Sixty-four elements are sorted into lines of their first, second, ... bytes, and each such line
//! is split into a word of eight planes. A tile of those words is collected in the cache, so that
//! planes are read and written in whole lines.

use std::ops::{BitOr, Range};

use super::simd::{Kernel, Line, STREAMED_BYTES, fence, prefetch};
use super::source::{Source, write_number};
use super::workers::Workers;
use crate::isa::{Encoding, Format, LINE_BYTES, Operand, Planes};

/// The lines of each plane in a tile, which is a kernel's unit.
const TILE_LINES: usize = 8;
const TILE_WORDS: usize = TILE_LINES * 8;
/// How far ahead an array is prefetched, in bytes: the hardware stops at the end of each page.
const AHEAD: usize = 4096;

/// Some words of every plane, by byte and bit. A spare line spreads the planes over cache sets.
#[repr(align(64))]
struct Tile<const BYTES: usize>([[[u64; TILE_WORDS + 8]; 8]; BYTES]);

impl<const BYTES: usize> Tile<BYTES> {
    #[inline(always)]
    fn new() -> Self {
        Self([[[0; TILE_WORDS + 8]; 8]; BYTES])
    }

    #[inline(always)]
    fn address(&mut self, plane: usize, line: usize) -> usize {
        self.0[plane / 8][plane % 8][line * 8..][..8].as_mut_ptr() as usize
    }

    /// Splits 64 elements into one word of each plane.
    #[inline(always)]
    fn put<L: Line>(&mut self, word: usize, mut lines: [L; BYTES]) {
        for _ in 0..BYTES.ilog2() {
            let mixed = lines;
            for i in 0..BYTES / 2 {
                [lines[i], lines[BYTES / 2 + i]] = mixed[2 * i].unzip_bytes(mixed[2 * i + 1]);
            }
        }
        for (planes, bytes) in self.0.iter_mut().zip(lines) {
            for (plane, bits) in planes.iter_mut().zip(bytes.split_bytes()) {
                plane[word] = bits;
            }
        }
    }

    /// The reverse of [`put`](Self::put), for the lowest `bytes` of each element.
    #[inline(always)]
    fn take<L: Line>(&self, word: usize, bytes: usize) -> [L; BYTES] {
        let mut lines = [L::splat(false); BYTES];
        for (byte, (line, planes)) in lines.iter_mut().zip(&self.0).enumerate() {
            if byte < bytes {
                let mut bits = [0; 8];
                for (bits, plane) in bits.iter_mut().zip(planes) {
                    *bits = plane[word];
                }
                *line = L::join_bytes(bits);
            }
        }
        for _ in 0..BYTES.ilog2() {
            let sorted = lines;
            for i in 0..BYTES / 2 {
                [lines[2 * i], lines[2 * i + 1]] = sorted[i].zip_bytes(sorted[BYTES / 2 + i]);
            }
        }
        lines
    }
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
    /// The 64 elements of one word, with zeros past the end.
    #[inline(always)]
    fn elements<L: Line>(&self, word: usize) -> [L; BYTES] {
        let mut source = self.array.get(word * BYTES * LINE_BYTES..).unwrap_or_default();
        let mut padded;
        if source.len() < BYTES * LINE_BYTES {
            padded = [[0; LINE_BYTES]; BYTES];
            padded.as_flattened_mut()[..source.len()].copy_from_slice(source);
            source = padded.as_flattened();
        }
        let mut lines = [L::splat(false); BYTES];
        for (i, line) in lines.iter_mut().enumerate() {
            let address = source.as_ptr() as usize + i * LINE_BYTES;
            prefetch(address + AHEAD);
            // SAFETY: `source` has `BYTES` lines.
            *line = unsafe { L::load(address) };
        }
        lines
    }
}

impl<const BYTES: usize> Kernel for Pack<'_, BYTES> {
    /// The OR of the magnitudes.
    type Output = u64;

    #[inline(always)]
    unsafe fn run<L: Line>(&self, tiles: Range<usize>) -> u64 {
        let Self { encoding, table, .. } = *self;
        let streaming = table.columns * table.stride >= STREAMED_BYTES;
        let (mut tile, top) = (Tile::<BYTES>::new(), 8 * BYTES - 1);
        let mut magnitudes = 0;
        for lines in tiles.map(|tile| tile_lines(table, tile)) {
            for word in 0..lines.len() * 8 {
                tile.put::<L>(word, self.elements(lines.start * 8 + word));
            }
            for plane in 0..=top {
                let is_recoded = L::splat(encoding == Encoding::Float && plane < top);
                let mut used = L::splat(false);
                for (i, line) in lines.clone().enumerate() {
                    // SAFETY: the tile and the table have these lines; this unit alone writes them.
                    unsafe {
                        let bits = L::load(tile.address(plane, i));
                        let negative =
                            L::load(tile.address(top, i)) & L::splat(encoding.has_sign());
                        used = used | (bits ^ negative);
                        if plane < table.columns {
                            let address = table.plane(plane) + line * LINE_BYTES;
                            (bits ^ (negative & is_recoded)).write(address, streaming);
                        }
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
        let streaming = array.stride >= STREAMED_BYTES;
        let (mut tile, top) = (Tile::<BYTES>::new(), 8 * BYTES - 1);
        let width = if encoding.has_sign() { 8 * BYTES } else { table.planes().columns };
        // SAFETY: the tile and the table have these lines. Of the array's lines only those that it
        // has are written, and by this unit alone.
        unsafe {
            let mut planes = [[Source::constant(false); 8]; BYTES];
            let planes = planes.as_flattened_mut();
            for (plane, source) in planes.iter_mut().enumerate() {
                *source = Source::of(table, plane);
            }
            for lines in tiles.map(|tile| tile_lines(table.planes(), tile)) {
                for plane in 0..width {
                    let is_recoded = encoding == Encoding::Float && plane < top;
                    let negative = if is_recoded { planes[top] } else { Source::constant(false) };
                    for (i, line) in lines.clone().enumerate() {
                        let bits = planes[plane].line::<L>(line) ^ negative.line(line);
                        bits.store(tile.address(plane, i));
                    }
                }
                for word in 0..lines.len() * 8 {
                    // The hardware follows too few streams, so the words share out the next tile.
                    for plane in &planes[word / TILE_LINES * BYTES..][..BYTES] {
                        plane.prefetch(lines.end + word % TILE_LINES);
                    }
                    let first = (lines.start * 8 + word) * BYTES;
                    for (i, bits) in tile.take::<L>(word, width.div_ceil(8)).into_iter().enumerate()
                    {
                        if first + i < array.lines() {
                            bits.write(array.address + (first + i) * LINE_BYTES, streaming);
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
        let tile_bytes = 2 * TILE_WORDS * 64 * $format.bytes;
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
