//! A map: its factors, and its lines in spans.

use std::slice;

use num_complex::Complex;
use star_core::{Result, Workspace};

use super::tables::{Powers, Table};
use super::{Run, Target};
use crate::Direction;
use crate::cpu::kernels::{Entry, Line, Span};
use crate::cpu::plan::{Loop, Map, Operation, Side};
use crate::engine::{Axis, Call, Job, Kind};
use crate::roots::chirp;

/// The items of a line that are worked on in one go: a whole number of any vectors.
const SPAN: usize = 4096;

#[derive(Debug)]
pub struct ReadyMap {
    map: Map,
    /// Forward and inverse.
    kernel: [Entry<Span>; 2],
    table: Option<Table>,
    len: usize,
    items: usize,
    span_bytes: usize,
}

impl ReadyMap {
    pub fn new(target: Target<'_>, map: &Map) -> Result<Self> {
        let kernels = target.kernels;
        let (kernel, table, len, items) = match map.operation {
            Operation::Copy { len } => (kernels.multiply, None, len, len),
            Operation::Chirp { len, padded } => {
                let table = Table::new(target, len, |index| chirp(index, len))?;
                (kernels.multiply, Some(table), len, padded)
            }
            Operation::Filter { len, padded } => {
                (kernels.multiply, Some(filter(target, len, padded)?), padded, padded)
            }
            Operation::Untangle { half } => {
                let powers = Powers::new(2 * half);
                let table =
                    Table::new(target, half / 2, |item| powers.get(item + 1) * -Complex::I)?;
                (kernels.untangle, Some(table), half, half / 2)
            }
            Operation::Mirror { len } => ([kernels.mirror; 2], None, len, len / 2),
        };
        let span_bytes = items.clamp(1, SPAN) * kernels.registers.element;
        Ok(Self { map: map.clone(), kernel, table, len, items, span_bytes })
    }

    /// # Safety
    /// That of `Steps::run`.
    pub unsafe fn run(&self, run: &Run<'_>) {
        let Map { source, target, loops, .. } = &self.map;
        let (kernel, spans) =
            (self.kernel[usize::from(run.is_inverse)], self.items.div_ceil(SPAN).max(1));
        let line = |side: &Side, offset: usize| Line {
            address: run.address(side) + offset,
            stride: side.stride,
            parts: side.parts,
        };
        run.share(Loop::turns(loops) * spans, self.span_bytes, |units| {
            for unit in units {
                let (turn, span) =
                    if spans == 1 { (unit, 0) } else { (unit / spans, unit % spans) };
                let start = Loop::after(loops, turn);
                let span = Span {
                    source: line(source, start.source),
                    target: line(target, start.target),
                    start: span * SPAN,
                    end: self.items.min((span + 1) * SPAN),
                    len: self.len,
                    table: self.table.as_ref().map(|table| table.start),
                };
                // SAFETY: the line is the plan's, and no other thread has this span of it.
                unsafe { kernel(&span) };
            }
        });
    }
}

/// The spectrum of the conjugate chirp, wrapped around `padded` points and divided by their number.
/// It is calculated in `f64`, so that an `f32` plan has the error of two transforms and not three.
fn filter(target: Target<'_>, len: usize, padded: usize) -> Result<Table> {
    let axis = Axis { len: padded, is_transformed: true, input_stride: 1, output_stride: 1 };
    let job = Job { kind: Kind::Complex, axes: vec![axis], in_place: true, is_aligned: true };
    let engine = crate::cpu::prepare::<f64>(target.device, &job)?;
    let memory = Workspace::new(target.device, padded * size_of::<Complex<f64>>())?;
    let scratch = Workspace::new(target.device, engine.scratch_bytes())?;
    let start = memory.address() as *mut Complex<f64>;
    // SAFETY: the memory is the host's, new, aligned and that large; it is filled before it is read.
    let spectrum = unsafe {
        start.write_bytes(0, padded);
        for index in 0..len {
            let value = chirp(index, len).conj();
            start.add(index).write(value);
            start.add((padded - index) % padded).write(value);
        }
        engine.run(&Call {
            input: memory.address(),
            output: memory.address(),
            scratch: scratch.address(),
            direction: Direction::Forward,
            scale: 1.0,
            stream: None,
        })?;
        slice::from_raw_parts(start, padded)
    };
    // The true spectrum is even, so the mean of a bin and its mirror image has less error than either.
    Table::new(target, padded, |bin| {
        (spectrum[bin] + spectrum[(padded - bin) % padded]) / (2 * padded) as f64
    })
}
