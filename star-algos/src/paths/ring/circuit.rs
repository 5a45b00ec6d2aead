//! One process's part of a ring: its stages, and the threads that carry blocks to and from them.
//!
//! ```text
//! origin ─┐
//!         ├─► stage ─► stage ─► … ─► carry out ─► onward link
//! carry in┘◄──────── from memory, a file, or the rank before ◄──┘
//! ```

use std::ops::Range;

use star_core::{Device, Watch};

use super::alarm::{Alarm, Duty, Queue};
use super::block::{Block, Blocks};
use super::checkpoint::Saver;
use super::link::{DiskLink, Link, RankLink};
use super::result::Store;
use super::schedule::Schedule;
use super::scratch::Scratch;
use super::stage::{Judge, Stage};
use super::{Ranks, RingLayout};
use crate::paths::blocked::Algebra;
use crate::paths::{Result, Value};

pub(super) struct Circuit<'a> {
    pub layout: &'a RingLayout,
    pub schedule: &'a Schedule,
    pub ranks: &'a dyn Ranks,
    /// The device of each stage of this process, and the number of the first among all.
    pub devices: &'a [Device],
    pub first_stage: usize,
    /// Writes the rows as they are before the first step. Only rank 0 calls it.
    pub origin: &'a (dyn Fn(&mut Block) -> Result<()> + Sync),
    pub watch: &'a Watch,
    pub progress: &'a (dyn Fn(f64) + Sync),
}

impl Circuit<'_> {
    /// Solves, and gives the rows that this rank keeps.
    pub fn run<T: Value>(
        &self,
        algebra: Algebra<T>,
        judge: Option<Judge<'_, T>>,
        saver: Option<Saver<'_>>,
    ) -> Result<Store> {
        let Self { layout, schedule, ranks, .. } = *self;
        let (alarm, limit) = (&Alarm::new(self.watch, ranks), layout.most_blocks());
        let blocks = &Blocks::new(alarm, layout.row_bytes, layout.block_rows);
        let file = |folder| Scratch::new(folder, layout.size, layout.row_bytes);
        let file = layout.scratch().map(file).transpose()?;

        let (rank, count) = (ranks.rank(), ranks.count());
        let (to, from) = ((rank + 1) % count, (rank + count - 1) % count);
        let remote = RankLink { ranks, to, from, blocks, limit };
        let onward: Box<dyn Link> = match &file {
            Some(file) => Box::new(DiskLink { file, written: Queue::new(alarm), blocks, limit }),
            None if count > 1 => Box::new(remote),
            None => Box::new(Queue::new(alarm)),
        };
        let origin = &Queue::new(alarm);
        let queues: Vec<_> = (0..=self.devices.len()).map(|_| Queue::new(alarm)).collect();
        let (mut received, mut kept) = (Vec::new(), Vec::new());

        let stage = |(index, device): (usize, _)| -> Duty<'_> {
            let (number, inbox, outbox) =
                (self.first_stage + index, &queues[index], &queues[index + 1]);
            let stage = Stage {
                number,
                device,
                algebra,
                judge,
                layout,
                schedule,
                alarm,
                origin,
                inbox,
                outbox,
            };
            Box::new(move || stage.run())
        };
        let mut duties: Vec<_> = self.devices.iter().enumerate().map(stage).collect();
        match (rank, &file) {
            // Once the stages have the cores, it would take several times as long.
            (0, None) if count == 1 && layout.gpu_bytes() == 0 => self.start(blocks, origin)?,
            // Other ranks cannot hold all that the first makes, so it takes blocks back meanwhile.
            (0, None) => duties.push(Box::new(|| self.start(blocks, origin))),
            _ => {}
        }
        duties.push(Box::new(|| {
            // Reading ahead in the file would leave no room for the first round.
            if file.is_some() {
                self.start(blocks, origin)?;
            }
            self.carry_in(&*onward, &queues[0], saver)?;
            received = self.receive_share(remote)?;
            Ok(())
        }));
        duties.push(Box::new(|| {
            let mut keep = |block: Block, home| match &file {
                Some(file) => file.write(block.rows.start, block.bytes()),
                None if home != rank => RankLink { to: home, ..remote }.send(block),
                None => {
                    kept.push(block);
                    Ok(())
                }
            };
            self.carry_out(&queues[self.devices.len()], &*onward, &mut keep)
        }));
        alarm.run(duties)?;

        drop(onward);
        received.append(&mut kept);
        Ok(file.map_or(Store::Memory(received), Store::Disk))
    }

    fn start(&self, blocks: &Blocks<'_>, origin: &dyn Link) -> Result<()> {
        self.schedule.order(0).try_for_each(|rows| {
            let mut block = blocks.take(rows, self.layout.most_blocks_at_the_start())?;
            (self.origin)(&mut block)?;
            origin.send(block)
        })
    }

    /// All rows pass here in one state between two rounds, so this is where that is saved.
    fn carry_in(&self, from: &dyn Link, to: &dyn Link, mut saver: Option<Saver<'_>>) -> Result<()> {
        for step in self.schedule.steps(self.first_stage).filter(|&step| step > 0) {
            let mut saving = None;
            for (place, rows) in self.schedule.order(step).enumerate() {
                let block = from.receive(rows)?;
                if let Some(saver) = saver.as_mut().filter(|_| place == 0) {
                    saving = saver.begin_if_due(block.rows.start)?;
                }
                saving.as_mut().map(|saving| saving.append(&block)).transpose()?;
                to.send(block)?;
            }
            saving.map(|saving| saving.commit()).transpose()?;
        }
        Ok(())
    }

    fn carry_out(
        &self,
        from: &dyn Link,
        to: &dyn Link,
        keep: &mut dyn FnMut(Block, usize) -> Result<()>,
    ) -> Result<()> {
        let (schedule, mut rows_done) = (self.schedule, 0);
        let mut receive = |rows: Range<usize>| {
            rows_done += rows.len();
            let share = rows_done as f64 / (schedule.rounds * self.layout.size) as f64;
            from.receive(rows).inspect(|_| (self.progress)(share))
        };
        for step in schedule.steps(self.first_stage + self.devices.len() - 1) {
            if step + 1 < schedule.end() {
                schedule.order(step + 1).try_for_each(|rows| to.send(receive(rows)?))?;
            } else {
                let mut homes = schedule.homes(self.ranks.count());
                homes.try_for_each(|(rows, home)| keep(receive(rows)?, home))?;
            }
        }
        Ok(())
    }

    /// The last rank deals the finished blocks out.
    fn receive_share(&self, remote: RankLink<'_>) -> Result<Vec<Block>> {
        let (rank, last) = (self.ranks.rank(), self.ranks.count() - 1);
        let own = self.schedule.homes(last + 1).filter(|&(_, home)| home == rank && rank != last);
        own.map(|(rows, _)| RankLink { from: last, ..remote }.receive(rows)).collect()
    }
}
