//! Where a ring's stages run, and the room that they have.

use std::path::PathBuf;

use star_core::backend::Processor;
use star_core::{Device, DeviceKind, Options, host_memory_available};

use super::layout::{FEWEST_ROUNDS, Room, Team};
use super::scratch::Scratch;
use super::{Ring, RingLayout};
use crate::graph::Graph;
use crate::paths::blocked::GRAIN;
use crate::paths::{ErrorKind, Matrix, Result, Value};

/// Far more than a machine has cores or cards, and far fewer threads than it can start.
const MOST_STAGES: usize = 1024;
/// More stages make fewer rounds, of which filling the ring takes nearly one.
const ROUNDS_THAT_REPAY_MORE_STAGES: usize = 4;
/// What is kept for each vertex beside the matrix: its survey, its fingerprint and its potential.
const BYTES_FOR_A_VERTEX: usize = 256;

impl Ring {
    /// The layout of a solve, for which there is room beside `reserved` bytes on the host.
    pub(crate) fn layout<T: Value>(
        &self,
        device: &Device,
        size: usize,
        reserved: usize,
    ) -> Result<RingLayout> {
        if size > Graph::MAX_VERTICES {
            return Err(ErrorKind::TooManyVertices(size).into());
        }
        let with = |stages| self.layout_with::<T>(device, stages, size, reserved);
        let usual = self.stages.unwrap_or(1 + self.other_devices.len());
        if !(1..=MOST_STAGES).contains(&usual) {
            let cause = format!("a ring has 1 to {MOST_STAGES} stages in a process, not {usual}");
            return Err(ErrorKind::Unsupported(cause).into());
        }
        let finer = self.stage_for_each_thread(device, size).and_then(|stages| with(stages).ok());
        finer.map_or_else(|| with(usual), Ok)
    }

    /// The threads of one stage wait for each other after every block, and so for any whose core a
    /// transfer has taken. Stages of their own do not, and send each block once for all their steps.
    fn stage_for_each_thread(&self, device: &Device, size: usize) -> Option<usize> {
        let is_open = self.stages.is_none() && self.other_devices.is_empty();
        let is_cpu_rank = self.rank_count() > 1 && device.info().kind == DeviceKind::Cpu;
        let stages = threads(device).min(MOST_STAGES);
        let rounds = size / (GRAIN * stages * self.rank_count());
        let wanted =
            if self.checkpoint.is_some() { FEWEST_ROUNDS } else { ROUNDS_THAT_REPAY_MORE_STAGES };
        (is_open && is_cpu_rank && rounds >= wanted).then_some(stages)
    }

    fn layout_with<T: Value>(
        &self,
        device: &Device,
        stages: usize,
        size: usize,
        reserved: usize,
    ) -> Result<RingLayout> {
        let stages = self.stage_devices(device, stages);
        let share = |device: &Device, whole: usize| whole / count(&stages, device);
        let (cpus, gpus): (Vec<&Device>, Vec<&Device>) =
            stages.iter().partition(|device| device.info().kind == DeviceKind::Cpu);
        let team = Team {
            ranks: self.rank_count(),
            cpu_stages: cpus.len(),
            threads: cpus.iter().map(|cpu| share(cpu, threads(cpu)).max(1)).min().unwrap_or(1),
            gpu_stages: gpus.len(),
            has_checkpoint: self.checkpoint.is_some(),
        };
        // An eighth is left to the system, and on a GPU to the driver.
        let usable = |free: usize| free - free / 8;
        let on_gpu = |gpu: &&Device| {
            let free = gpu.memory_available().min(usable(gpu.info().memory));
            (gpu.info().name.clone(), share(gpu, free))
        };
        let limits = cpus.iter().map(|cpu| cpu.memory_available()).chain(self.host_memory_limit);
        let room = Room {
            host: limits.fold(usable(host_memory_available()), usize::min),
            reserved: reserved.saturating_add(size * BYTES_FOR_A_VERTEX),
            scratch: self.scratch_folder(),
            gpu: gpus.iter().map(on_gpu).min_by_key(|(_, bytes)| *bytes),
        };
        let row_bytes = Matrix::<T>::memory_needed(1, size) as usize;
        let layout = RingLayout::fit(size, [size_of::<T>(), row_bytes], team, &room)?;
        if let Some(folder) = layout.scratch() {
            Scratch::ensure_room(folder, layout.disk_bytes())?;
        }
        Ok(layout)
    }

    pub(super) fn scratch_folder(&self) -> PathBuf {
        self.scratch.clone().unwrap_or_else(Scratch::default_folder)
    }

    /// A device for each stage. Those that share a CPU each get some of its threads.
    pub(super) fn open_stages(&self, device: &Device, layout: &RingLayout) -> Result<Vec<Device>> {
        let stages = self.stage_devices(device, layout.own_stages());
        let own = |(index, device): (usize, &Device)| match device.backend().processor() {
            Processor::Cpu { simd, cores } if count(&stages, device) > 1 => {
                let (before, all) = (count(&stages[..index], device), count(&stages, device));
                let threads = cores.count() * (before + 1) / all - cores.count() * before / all;
                Ok(Device::cpu_with(&Options::default().simd(simd).threads(threads.max(1)))?)
            }
            _ => Ok(device.clone()),
        };
        stages.iter().enumerate().map(own).collect()
    }

    fn stage_devices(&self, device: &Device, stages: usize) -> Vec<Device> {
        [device].into_iter().chain(&self.other_devices).cycle().take(stages).cloned().collect()
    }
}

fn count(stages: &[Device], device: &Device) -> usize {
    stages.iter().filter(|other| *other == device).count()
}

fn threads(cpu: &Device) -> usize {
    cpu.on_threads(rayon::current_num_threads)
}
