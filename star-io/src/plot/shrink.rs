//! A square matrix of any size, gathered row by row into blocks few enough to draw.

use std::iter;
use std::ops::Range;

/// The most blocks along a side.
pub(super) const MAX_SIDE: usize = 1024;

/// The blocks of a matrix. They take 24 MiB at most, however large it is.
pub(crate) struct Shrunk {
    /// The rows of the matrix.
    pub(super) entries: usize,
    /// The rows of a block.
    pub(super) block_side: usize,
    /// The rows of blocks.
    pub(super) side: usize,
    pub(super) blocks: Vec<Block>,
    /// The least and the greatest finite entry.
    pub(super) range: Option<(f64, f64)>,
}

/// What is known of the entries in a block.
#[derive(Clone, Copy, Default)]
pub(super) struct Block {
    /// Of the finite entries, each divided by the size of a block so that it cannot overflow.
    sum: f64,
    finite: u64,
    pub missing: u64,
}

impl Shrunk {
    pub fn new(entries: usize) -> Self {
        let block_side = entries.div_ceil(MAX_SIDE).max(1);
        let side = entries.div_ceil(block_side);
        Self { entries, block_side, side, blocks: vec![Block::default(); side * side], range: None }
    }

    /// Takes in a row. An entry that equals `missing` has no value, and other infinite entries are
    /// passed over.
    pub fn add_row(&mut self, row: usize, entries: &[f64], missing: Option<f64>) {
        let share = self.block_size().recip();
        let (mut least, mut greatest) = self.ends();
        let blocks = &mut self.blocks[row / self.block_side * self.side..];
        for (block, entries) in blocks.iter_mut().zip(entries.chunks(self.block_side)) {
            for &entry in entries {
                if Some(entry) == missing {
                    block.missing += 1;
                } else if entry.is_finite() {
                    (block.sum, block.finite) = (block.sum + entry * share, block.finite + 1);
                    (least, greatest) = (least.min(entry), greatest.max(entry));
                }
            }
        }
        self.range = (least <= greatest).then_some((least, greatest));
    }

    /// What is known of `rows`, for another process to [add](Self::add_part): triples of words, first
    /// the place of the blocks with the range, and then each block.
    pub fn part(&self, rows: Range<usize>) -> Vec<u8> {
        let start = rows.start / self.block_side * self.side;
        let end = rows.end.div_ceil(self.block_side) * self.side;
        let (least, greatest) = self.ends();
        let head = [start as u64, least.to_bits(), greatest.to_bits()];
        let blocks = self.blocks[start..end].iter().map(|b| [b.sum.to_bits(), b.finite, b.missing]);
        iter::once(head).chain(blocks).flatten().flat_map(u64::to_ne_bytes).collect()
    }

    /// Takes in the [part](Self::part) of other rows of the same matrix.
    pub fn add_part(&mut self, part: &[u8]) {
        let triples: Vec<[u64; 3]> = bytemuck::pod_collect_to_vec(part);
        let Some((&[start, low, high], blocks)) = triples.split_first() else { return };
        for (block, &[sum, finite, missing]) in self.blocks[start as usize..].iter_mut().zip(blocks)
        {
            block.sum += f64::from_bits(sum);
            block.finite += finite;
            block.missing += missing;
        }
        let (least, greatest) = self.ends();
        let (least, greatest) =
            (least.min(f64::from_bits(low)), greatest.max(f64::from_bits(high)));
        self.range = (least <= greatest).then_some((least, greatest));
    }

    /// The range, or one that any entry widens.
    fn ends(&self) -> (f64, f64) {
        self.range.unwrap_or((f64::INFINITY, f64::NEG_INFINITY))
    }

    /// The mean of a block's values, and the share of its entries that have one.
    pub(super) fn mean(&self, block: Block) -> Option<(f64, f64)> {
        let (finite, missing) = (block.finite as f64, block.missing as f64);
        let mean = block.sum * (self.block_size() / finite);
        (block.finite > 0).then_some((mean, finite / (finite + missing)))
    }

    fn block_size(&self) -> f64 {
        (self.block_side as f64).powi(2)
    }
}
