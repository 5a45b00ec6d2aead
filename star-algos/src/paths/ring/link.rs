//! The ways from one stage to the next.

use std::ops::Range;

use super::Ranks;
use super::alarm::Queue;
use super::block::{Block, Blocks};
use super::scratch::Scratch;
use crate::paths::Result;

/// Carries blocks in order. One thread sends while another receives.
pub(super) trait Link: Sync {
    fn send(&self, block: Block) -> Result<()>;

    /// Waits for the next block. Both ends follow one schedule, so its rows are known.
    fn receive(&self, rows: Range<usize>) -> Result<Block>;
}

/// Within a process, a block stays where it is.
impl Link for Queue<'_, Block> {
    fn send(&self, block: Block) -> Result<()> {
        self.push(block);
        Ok(())
    }

    fn receive(&self, rows: Range<usize>) -> Result<Block> {
        self.pop().inspect(|block| assert_eq!(block.rows, rows, "blocks keep to the schedule"))
    }
}

/// Through a file, in which each row has its place.
pub(super) struct DiskLink<'a> {
    pub file: &'a Scratch,
    /// A token for each block that has been written, and not yet read.
    pub written: Queue<'a, ()>,
    pub blocks: &'a Blocks<'a>,
    pub limit: usize,
}

impl Link for DiskLink<'_> {
    fn send(&self, block: Block) -> Result<()> {
        self.file.write(block.rows.start, block.bytes())?;
        self.written.push(());
        Ok(())
    }

    fn receive(&self, rows: Range<usize>) -> Result<Block> {
        self.written.pop()?;
        let mut block = self.blocks.take(rows, self.limit)?;
        self.file.read(block.rows.start, block.bytes_mut())?;
        Ok(block)
    }
}

/// To one rank, and from one.
#[derive(Clone, Copy)]
pub(super) struct RankLink<'a> {
    pub ranks: &'a dyn Ranks,
    pub to: usize,
    pub from: usize,
    pub blocks: &'a Blocks<'a>,
    pub limit: usize,
}

impl Link for RankLink<'_> {
    fn send(&self, block: Block) -> Result<()> {
        self.ranks.send(self.to, block.bytes())
    }

    fn receive(&self, rows: Range<usize>) -> Result<Block> {
        let mut block = self.blocks.take(rows, self.limit)?;
        self.ranks.receive(self.from, block.bytes_mut())?;
        Ok(block)
    }
}
