//! The peers of `peers/procs.h` as contenders.

use std::time::Duration;

use star_machine::{Array, DeviceKind};

use super::case::Procedure;
use super::generate::{KeySequence, Value};
use super::inputs::Inputs;
use super::oracle::Answer;
use super::transfer::HostEnd;
use crate::peer::{PeerLibrary, Place, lend, lend_mut};
use crate::{Contender, Result};

/// `Task` of `procs.h`.
#[derive(Clone, Copy)]
#[repr(u32)]
enum Task {
    Match,
    Less,
    Between,
    Min,
    Compare,
    Add,
    Merge,
    Sum,
    Copy,
    Upload,
    Download,
}

impl Task {
    fn of(procedure: Procedure) -> Option<Self> {
        Some(match procedure {
            Procedure::Match => Self::Match,
            Procedure::Less => Self::Less,
            Procedure::Between => Self::Between,
            Procedure::Min => Self::Min,
            Procedure::Compare => Self::Compare,
            Procedure::Add => Self::Add,
            Procedure::Merge => Self::Merge,
            Procedure::Sum => Self::Sum,
            Procedure::ToField | Procedure::ToArray => Self::Copy,
            Procedure::Upload | Procedure::UploadPinned => Self::Upload,
            Procedure::Download | Procedure::DownloadPinned => Self::Download,
            Procedure::And | Procedure::Count | Procedure::First => return None,
        })
    }
}

/// `Job` of `procs.h`.
#[repr(C)]
struct Job {
    task: Task,
    variant: u32,
    value_bytes: u32,
    threads: u32,
    rows: u64,
    largest: u64,
    key: u64,
    low: u64,
    high: u64,
    left: usize,
    right: usize,
    mask: usize,
    out: usize,
    stream: usize,
    ordinal: u64,
}

/// One implementation within a peer library.
#[derive(Clone, Copy)]
pub(crate) struct Variant {
    pub name: &'static str,
    task: Task,
    /// A value of `Variant` in the library's source.
    number: u32,
}

/// The peers of a procedure on a kind of device.
pub(crate) fn variants(procedure: Procedure, device: DeviceKind) -> Vec<Variant> {
    let Some(task) = Task::of(procedure) else { return Vec::new() };
    let numbered: &[_] = match (device, task) {
        (DeviceKind::Cpu, Task::Upload | Task::Download) => &[],
        (DeviceKind::Cpu, Task::Copy) => &[("memcpy-parallel", 1), ("streaming-copy", 2)],
        (DeviceKind::Cpu, _) => &[("stl", 0), ("stl-parallel", 1)],
        (_, Task::Copy | Task::Upload | Task::Download) => &[("cuda-memcpy", 0)],
        _ => &[("thrust", 0), ("cub", 1)],
    };
    numbered.iter().map(|&(name, number)| Variant { name, task, number }).collect()
}

pub(crate) fn contender<'a, T: Value>(
    library: PeerLibrary,
    variant: Variant,
    inputs: Inputs<'a, T>,
) -> Result<Box<dyn Contender + 'a>> {
    let (device, padded) = (inputs.device, &inputs.left.padded);
    // Outputs start wrong, so that a peer that writes nothing is caught.
    let buffers = match variant.task {
        Task::Match | Task::Less | Task::Between | Task::Compare => {
            let words = vec![0x5555_5555_5555_5555; inputs.mask.array.len()];
            Buffers::Bits(Array::from_values(device, &words)?)
        }
        Task::Min | Task::Sum => Buffers::Number(Array::from_values(device, &[u64::MAX, 0])?),
        Task::Add | Task::Merge => Buffers::Values(padded.duplicate()),
        Task::Copy => Buffers::Values(Array::zeros(device, padded.len())),
        Task::Upload => Buffers::Upload(HostEnd::new(&inputs)?, Array::zeros(device, padded.len())),
        Task::Download => Buffers::Download(HostEnd::new(&inputs)?),
    };
    Ok(Box::new(Peer { library, variant, inputs, keys: inputs.keys(), buffers }))
}

/// What a peer needs beyond the shared inputs, allocated before it is timed.
enum Buffers<T: Value> {
    Bits(Array<u64>),
    /// The low and the high word.
    Number(Array<u64>),
    Values(Array<T>),
    Upload(HostEnd<T>, Array<T>),
    Download(HostEnd<T>),
}

struct Peer<'a, T: Value> {
    library: PeerLibrary,
    variant: Variant,
    inputs: Inputs<'a, T>,
    keys: KeySequence<T>,
    buffers: Buffers<T>,
}

impl<T: Value> Peer<'_, T> {
    /// Gives `body` a job whose buffers stay lent until it returns.
    fn with_job<R>(
        &mut self,
        body: impl FnOnce(Job, &mut KeySequence<T>) -> Result<R>,
    ) -> Result<R> {
        let Self { library, variant, inputs, keys, buffers } = self;
        let run = |left, right, mask: Place, out| {
            let job = Job {
                task: variant.task,
                variant: variant.number,
                value_bytes: size_of::<T>() as u32,
                threads: library.threads,
                rows: inputs.left.padded.len() as u64,
                largest: inputs.case.largest(),
                key: 0,
                low: 0,
                high: 0,
                left,
                right,
                mask: mask.address,
                out,
                stream: mask.stream,
                ordinal: mask.ordinal,
            };
            body(job, keys)
        };
        lend(&inputs.mask.array, |mask| {
            lend(&inputs.left.padded, |Place { address: left, .. }| {
                lend(&inputs.right.padded, |Place { address: right, .. }| match buffers {
                    Buffers::Bits(out) | Buffers::Number(out) => {
                        lend_mut(out, |out| run(left, right, mask, out.address))
                    }
                    Buffers::Values(out) => {
                        lend_mut(out, |out| run(left, right, mask, out.address))
                    }
                    Buffers::Upload(host, out) => {
                        lend_mut(out, |out| run(host.as_ptr() as usize, right, mask, out.address))
                    }
                    Buffers::Download(host) => run(left, right, mask, host.as_mut_ptr() as usize),
                })
            })
        })
    }
}

impl<T: Value> Contender for Peer<'_, T> {
    fn time(&mut self, calls: u64) -> Result<Duration> {
        let (inputs, run) = (self.inputs, self.library.entry(c"star_peer_run")?);
        self.with_job(|mut job, keys| {
            inputs.time(calls, || {
                let keys = keys.advance();
                (job.key, job.low, job.high) = (keys.key.into(), keys.low.into(), keys.high.into());
                // SAFETY: the job comes from `with_job`, which is still lending its buffers.
                unsafe { run.call(&job) }
            })
        })
    }

    fn verify(&mut self) -> Result<bool> {
        let finish = self.library.entry(c"star_peer_finish")?;
        // SAFETY: as in `time`.
        self.with_job(|job, _| unsafe { finish.call(&job) })?;
        let (inputs, keys) = (&self.inputs, self.keys.latest());
        Ok(match &self.buffers {
            Buffers::Bits(out) => inputs.accepts(keys, Answer::Bits(&out.to_vec()?)),
            Buffers::Number(out) => {
                let words = out.to_vec()?;
                let number = u128::from(words[0]) | (u128::from(words[1]) << 64);
                inputs.accepts(keys, Answer::Number(Some(number)))
            }
            Buffers::Values(out) | Buffers::Upload(_, out) => inputs.accepts_array(keys, out)?,
            Buffers::Download(host) => inputs.accepts_values(keys, host),
        })
    }

    fn rest(&mut self) -> Result<()> {
        self.library.rest()
    }
}
