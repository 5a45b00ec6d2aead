//! Blocks on their way through a GPU. While one is updated, the next goes up and the last comes down.

use star_core::Workspace;
use star_core::backend::{Gpu, GpuStream};

use super::alarm::Queue;
use super::block::Block;
use super::link::Link;
use super::stage::{Pass, Stage};
use crate::paths::Result;

/// The blocks that lie on a GPU at once.
pub(super) const LANES: usize = 3;

/// A block's place on the GPU, and the stream on which it gets there and back.
struct Lane {
    memory: Workspace,
    stream: Box<dyn GpuStream>,
}

/// A block whose work is queued. Without a lane it had none, and only keeps its turn.
struct Underway<'a> {
    block: Block,
    lane: Option<Lane>,
    link: &'a dyn Link,
}

/// Runs `walk` with a way to pass blocks, while a second thread fetches them back.
pub(super) fn through<'a, T>(
    gpu: &dyn Gpu,
    stage: &Stage<'_, T>,
    walk: impl FnOnce(&mut Pass<'_, 'a, T>) -> Result<()> + Send,
) -> Result<()> {
    let (idle, underway) = (Queue::new(stage.alarm), Queue::new(stage.alarm));
    for _ in 0..LANES {
        let memory = Workspace::new(stage.device, stage.layout.block_bytes() as usize)?;
        idle.push(Lane { memory, stream: gpu.stream()? });
    }
    // The memory belongs to the device's own stream until that has come this far.
    stage.device.synchronize()?;

    let feed = || {
        walk(&mut |panels, mut block, pivots, link| {
            block.pin_for(gpu);
            let lane = (!pivots.is_empty()).then(|| idle.pop()).transpose()?;
            if let Some(Lane { memory, stream }) = &lane {
                // SAFETY: the lane has room for a block, and is not used again until that is back.
                unsafe {
                    stream.upload(block.bytes(), memory.address())?;
                    panels.advance(block.rows.clone(), memory.address(), pivots)?;
                }
                stream.follow_device()?;
            }
            underway.push(Some(Underway { block, lane, link }));
            Ok(())
        })?;
        underway.push(None);
        Ok(())
    };
    let drain = || {
        while let Some(Underway { mut block, lane, link }) = underway.pop()? {
            if let Some(lane) = lane {
                // SAFETY: the lane holds this block, and its stream follows the work on it.
                unsafe { lane.stream.download(lane.memory.address(), block.bytes_mut())? };
                idle.push(lane);
            }
            link.send(block)?;
        }
        Ok(())
    };
    stage.alarm.run(vec![Box::new(feed), Box::new(drain)])
}
