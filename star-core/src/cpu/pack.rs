//! Between arrays and bit slices.
//!
//! Sixty-four elements are cut into bytes, and each set of bytes into eight words of planes. A
//! tile of such words is collected in the cache, so that planes are written in whole lines.

use std::marker::PhantomData;
use std::ops::{BitOr, BitXor, Range, Shl, Shr};

use bytemuck::Pod;

use super::simd::{Kernel, Line, STREAMED_BYTES, fence, prefetch};
use super::source::{Source, write_number};
use super::workers::Workers;
use crate::isa::{Encoding, Format, LINE_BYTES, Operand, Planes};

/// The lines of each plane in a tile, which is a kernel's unit.
const TILE_LINES: usize = 8;
const TILE_WORDS: usize = TILE_LINES * 8;

/// The unsigned integer of an element's size.
trait Raw:
    Pod
    + Send
    + Sync
    + From<u8>
    + Into<u64>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
    + Shl<usize, Output = Self>
    + Shr<usize, Output = Self>
{
    fn low_byte(self) -> u8;
    /// The top bit in every place.
    fn signs(self) -> Self;

    /// Turns a float's bits into its key, and back. `is_float` is all ones or all zeros.
    fn recode(self, is_float: Self) -> Self;
}

macro_rules! raw {
    ($($type:ident)*) => {$(
        impl Raw for $type {
            #[inline(always)]
            fn low_byte(self) -> u8 {
                self.to_le_bytes()[0]
            }

            #[inline(always)]
            fn signs(self) -> Self {
                (self.cast_signed() >> (Self::BITS - 1)).cast_unsigned()
            }

            #[inline(always)]
            fn recode(self, is_float: Self) -> Self {
                self ^ (self.signs() & is_float >> 1)
            }
        }
    )*};
}

raw!(u8 u16 u32 u64);

#[inline(always)]
fn all_if<R: Raw>(condition: bool) -> R {
    (R::from(u8::from(condition)) << (8 * size_of::<R>() - 1)).signs()
}

struct Pack<'a, R> {
    elements: &'a [R],
    encoding: Encoding,
    table: Planes,
}

impl<R: Raw> Kernel for Pack<'_, R> {
    /// The OR of the magnitudes.
    type Output = u64;

    #[inline(always)]
    unsafe fn run<L: Line>(&self, tiles: Range<usize>) -> u64 {
        let Self { elements, encoding, table } = *self;
        let streaming = table.columns * table.stride >= STREAMED_BYTES;
        let is_float: R = all_if(encoding == Encoding::Float);
        let mut magnitudes = [[R::zeroed(); 64]; 2];
        let mut tile = [[0_u64; TILE_WORDS]; 64];
        for first_line in tiles.map(|tile| tile * TILE_LINES) {
            let lines = TILE_LINES.min(table.lines() - first_line);
            for word in 0..lines * 8 {
                let rest = elements.get((first_line * 8 + word) * 64..).unwrap_or_default();
                let mut keys = [R::zeroed(); 64];
                match rest.first_chunk() {
                    Some(whole) => keys = *whole,
                    None => keys[..rest.len()].copy_from_slice(rest),
                }
                for line in 0..size_of::<R>() {
                    prefetch(rest.as_ptr() as usize + 4096 + line * LINE_BYTES);
                }
                for (i, key) in keys.iter_mut().enumerate() {
                    magnitudes[0][i] = magnitudes[0][i] | *key;
                    magnitudes[1][i] = magnitudes[1][i] | (*key ^ key.signs());
                    *key = key.recode(is_float);
                }
                for byte in (0..size_of::<R>()).take_while(|byte| 8 * byte < table.columns) {
                    let mut bytes = [0; 64];
                    for (low, &key) in bytes.iter_mut().zip(&keys) {
                        *low = (key >> (8 * byte)).low_byte();
                    }
                    for (plane, bits) in tile[8 * byte..].iter_mut().zip(L::split_bytes(&bytes)) {
                        plane[word] = bits;
                    }
                }
            }
            for (column, words) in tile[..table.columns].iter().enumerate() {
                let target = table.plane(column) + first_line * LINE_BYTES;
                // SAFETY: the plane has these lines, and this unit alone writes them.
                unsafe { write_lines::<L>(words.as_ptr() as usize, target, lines, streaming) };
            }
        }
        fence();
        magnitudes[usize::from(encoding.has_sign())].iter().fold(0, |all, &bits| all | bits.into())
    }
}

#[inline(always)]
unsafe fn write_lines<L: Line>(source: usize, target: usize, lines: usize, streaming: bool) {
    for offset in (0..lines).map(|line| line * LINE_BYTES) {
        // SAFETY: the caller gives that many lines on both sides.
        unsafe { L::load(source + offset).write(target + offset, streaming) };
    }
}

struct Unpack<R> {
    table: Operand,
    encoding: Encoding,
    array: Planes,
    element: PhantomData<R>,
}

impl<R: Raw> Kernel for Unpack<R> {
    type Output = ();

    #[inline(always)]
    unsafe fn run<L: Line>(&self, tiles: Range<usize>) {
        let Self { table, encoding, array, .. } = self;
        let streaming = array.stride >= STREAMED_BYTES;
        let is_float: R = all_if(*encoding == Encoding::Float);
        let width = if encoding.has_sign() { 8 * size_of::<R>() } else { table.planes().columns };
        let words = table.planes().rows.div_ceil(64);
        let mut planes = [Source::constant(false); 64];
        // SAFETY: the table has each word below `words`. A word's elements take `size_of::<R>()`
        // lines, cut here to those that the array has, and this unit alone writes them.
        unsafe {
            for (column, plane) in planes[..width].iter_mut().enumerate() {
                *plane = Source::of(table, column);
            }
            for word in tiles.start * TILE_WORDS..words.min(tiles.end * TILE_WORDS) {
                // Too many streams for the hardware to follow: each word fetches for an eighth.
                for plane in &planes[word % 8 * size_of::<R>()..][..size_of::<R>()] {
                    plane.prefetch(word / 8 + TILE_LINES);
                }
                let mut keys = [R::zeroed(); 64];
                for byte in (0..size_of::<R>()).take_while(|byte| 8 * byte < width) {
                    let mut bits = [0; 8];
                    for (bits, plane) in bits.iter_mut().zip(&planes[8 * byte..]) {
                        *bits = plane.word(word);
                    }
                    for (key, &bits) in keys.iter_mut().zip(&L::join_bytes(&bits)) {
                        *key = *key | R::from(bits) << (8 * byte);
                    }
                }
                for key in &mut keys {
                    *key = key.recode(is_float);
                }
                let first_line = word * size_of::<R>();
                let lines = size_of::<R>().min(array.lines() - first_line);
                let target = array.address + first_line * LINE_BYTES;
                write_lines::<L>(keys.as_ptr() as usize, target, lines, streaming);
            }
        }
        fence();
    }
}

/// Calls `$function::<R>` with the raw type of an element's size.
macro_rules! by_size {
    ($format:ident, $function:ident($($argument:expr),*)) => {
        match $format.bytes {
            1 => $function::<u8>($($argument),*),
            2 => $function::<u16>($($argument),*),
            4 => $function::<u32>($($argument),*),
            _ => $function::<u64>($($argument),*),
        }
    };
}

/// The number of tiles, and the bytes that each moves.
fn tiles<R>(table: Planes) -> (usize, usize) {
    (table.lines().div_ceil(TILE_LINES), 2 * TILE_WORDS * 64 * size_of::<R>())
}

pub(super) unsafe fn pack(workers: &Workers, format: Format, array: Planes, outputs: [Planes; 2]) {
    unsafe fn pack<R: Raw>(
        workers: &Workers,
        encoding: Encoding,
        array: Planes,
        [table, word]: [Planes; 2],
    ) {
        let (tiles, tile_bytes) = tiles::<R>(table);
        // SAFETY: the array has an aligned element for each row, and is only read.
        unsafe {
            let elements = std::slice::from_raw_parts(array.address as *const R, table.rows);
            let kernel = Pack { elements, encoding, table };
            write_number(word, workers.reduce(&kernel, tiles, tile_bytes, BitOr::bitor).into());
        }
    }
    // SAFETY: passed on from the caller.
    unsafe { by_size!(format, pack(workers, format.encoding, array, outputs)) }
}

pub(super) unsafe fn unpack(workers: &Workers, format: Format, table: Operand, array: Planes) {
    unsafe fn unpack<R: Raw>(workers: &Workers, encoding: Encoding, table: Operand, array: Planes) {
        let (tiles, tile_bytes) = tiles::<R>(table.planes());
        let kernel = Unpack::<R> { table, encoding, array, element: PhantomData };
        // SAFETY: passed on from the caller.
        unsafe { workers.run(&kernel, tiles, tile_bytes) }
    }
    // SAFETY: passed on from the caller.
    unsafe { by_size!(format, unpack(workers, format.encoding, table, array)) }
}
