//! A stage: it keeps the first blocks of each step as pivots, updates and passes on the others, and
//! sends its own last. So the first block that it sends is the next stage's pivot.

use std::ops::Range;

use star_core::Device;
use star_core::backend::Processor;

use super::RingLayout;
use super::alarm::{Alarm, Queue};
use super::block::Block;
use super::link::Link;
use super::schedule::Schedule;
use super::streaming;
use crate::paths::blocked::{self, Algebra, Panels};
use crate::paths::{Result, Value};

/// Judges the cycles through a vertex, whose star a solve has taken.
pub(super) type Judge<'a, T> = &'a (dyn Fn(usize, T) -> Result<()> + Sync);

/// Takes a block through some pivots, and then sends it on. Blocks leave in the order of the calls.
pub(super) type Pass<'p, 'a, T> =
    dyn FnMut(&mut dyn Panels<T>, Block, Range<usize>, &'a dyn Link) -> Result<()> + 'p;

pub(super) struct Stage<'a, T> {
    /// Its place among the stages of all ranks.
    pub number: usize,
    pub device: &'a Device,
    pub algebra: Algebra<T>,
    pub judge: Option<Judge<'a, T>>,
    pub layout: &'a RingLayout,
    pub schedule: &'a Schedule,
    pub alarm: &'a Alarm<'a>,
    /// Where the blocks of the very first step come from.
    pub origin: &'a dyn Link,
    pub inbox: &'a dyn Link,
    pub outbox: &'a dyn Link,
}

impl<T: Value> Stage<'_, T> {
    pub fn run(&self) -> Result<()> {
        let held = Queue::new(self.alarm);
        if let Processor::Cuda(gpu) = self.device.backend().processor() {
            return streaming::through(gpu, self, |pass| self.walk(&held, pass));
        }
        self.walk(&held, &mut |panels, mut block, pivots, link| {
            let address = block.bytes_mut().as_mut_ptr() as usize;
            // SAFETY: the block is ours, and no larger than the layout's.
            unsafe { panels.advance(block.rows.clone(), address, pivots)? };
            link.send(block)
        })
    }

    fn walk<'l>(&'l self, held: &'l dyn Link, pass: &mut Pass<'_, 'l, T>) -> Result<()> {
        let Self { device, algebra, layout, schedule, .. } = *self;
        let panels = &mut *blocked::panels(device, algebra, layout.size, layout.panel_shape())?;
        for step in schedule.steps(self.number) {
            let inbox = if step == 0 { self.origin } else { self.inbox };
            let own = schedule.pivot_blocks(step);
            let pivots = own.first().zip(own.last()).map_or(0..0, |(a, z)| a.start..z.end);
            for rows in own {
                pass(panels, inbox.receive(rows.clone())?, pivots.start..rows.end, held)?;
            }
            for rows in schedule.order(step).skip(own.len()) {
                pass(panels, inbox.receive(rows)?, pivots.clone(), self.outbox)?;
            }
            // Before the step's last block leaves, so that no checkpoint holds what is refused here.
            if let Some(judge) = self.judge {
                let cycles = panels.cycles()?;
                pivots.clone().try_for_each(|vertex| judge(vertex, cycles[vertex]))?;
            }
            for rows in own {
                pass(panels, held.receive(rows.clone())?, rows.end..pivots.end, self.outbox)?;
            }
        }
        Ok(())
    }
}
