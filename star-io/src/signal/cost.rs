//! What a transform will cost, in memory and in time, before any of it is spent.

use star_core::{Device, DeviceKind};

use super::peaks::BYTES_PER_PEAK;
use super::samples::count;
use super::transform::Job;

const GPU_CONTEXT_SECONDS: f64 = 0.15;
/// A first compile: of a tuned plan, and of an associative one for each pair of bits.
const COMPILE_SECONDS: f64 = 1.0;
const SLICED_COMPILE_SECONDS: f64 = 0.013;
const BUS_BYTES_PER_SECOND: f64 = 10e9;
/// One thread's time for each byte of the data and each halving of its length.
const CPU_SECONDS_PER_BYTE: f64 = 0.06e-9;
/// How much longer a length with a large prime factor takes.
const PRIME_SLOWDOWN: f64 = 10.0;
/// One thread's time for each point, each halving and each pair of bits on bit slices.
const SLICED_SECONDS: f64 = 0.05e-9;
/// Memory keeps no more threads than this busy.
const USEFUL_THREADS: usize = 8;
/// The numbers that the associative engine holds for each point, beside a twiddle for each halving.
const SLICED_NUMBERS: usize = 20;

impl Job<'_> {
    /// Whether the CPU would take longer than starting a GPU and crossing the bus both ways.
    pub fn repays_gpu(&self) -> bool {
        let slowdown = |length| if is_smooth(length) { 1.0 } else { PRIME_SLOWDOWN };
        let halvings: f64 =
            self.grid.lengths().map(|length| (length as f64).log2() * slowdown(length)).sum();
        let [input, output] = self.sides().map(|(shape, form)| form.bytes(&shape) as f64);
        let points = count(&self.grid.shape) as f64;
        let (each_halving, compile) = match self.bits.map(|bits| (bits * bits) as f64) {
            Some(pairs) => (points * pairs * SLICED_SECONDS, pairs * SLICED_COMPILE_SECONDS),
            None => (input * CPU_SECONDS_PER_BYTE, COMPILE_SECONDS),
        };
        let threads = rayon::current_num_threads().min(USEFUL_THREADS) as f64;
        let transfers = (input + output) / BUS_BYTES_PER_SECOND;
        halvings * each_halving / threads > GPU_CONTEXT_SECONDS + compile + transfers
    }

    /// The host memory beside the file's samples, but for what only a tuned plan knows.
    pub fn host_bytes(&self, device: &Device) -> usize {
        let ([input, output], points) = (self.sides(), count(&self.grid.shape));
        let copy = if self.is_as_read(&input) { 0 } else { input.1.bytes(&input.0) };
        let result = output.1.bytes(&output.0);
        // The associative engine's result is copied into the type that was asked for.
        let converted = if self.bits.is_some() { result } else { 0 };
        let slices =
            self.bits.filter(|_| device.info().kind == DeviceKind::Cpu).map_or(0, |bits| {
                let halvings = self.grid.lengths().max().map_or(0, usize::ilog2) as usize;
                points.saturating_mul(bits * (halvings + SLICED_NUMBERS) / 8)
            });
        let each_peak = BYTES_PER_PEAK.0 + BYTES_PER_PEAK.1 * self.grid.shape.len();
        let peaks = self.peaks.min(points / 2).saturating_mul(each_peak);
        [copy, result, converted, slices, peaks].into_iter().fold(0, usize::saturating_add)
    }
}

/// Whether `length` has only small prime factors.
fn is_smooth(mut length: usize) -> bool {
    for factor in 2..64 {
        while length.is_multiple_of(factor) {
            length /= factor;
        }
    }
    length == 1
}
