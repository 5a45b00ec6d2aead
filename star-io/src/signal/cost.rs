//! What a transform will cost, in memory and in time, before any of it is spent.

use star_core::{Device, DeviceKind};

use super::peaks::BYTES_PER_PEAK;
use super::samples::{Form, count};
use super::transform::Job;

// The times are those of an H100 and its host's 16 Xeon cores.

/// The context, and the first pinned buffers.
const GPU_START_SECONDS: f64 = 0.15 + 0.025;
/// A first compile: of a tuned plan, and of an associative one for each pair of bits (4 to 13 s at 16).
const COMPILE_SECONDS: f64 = 0.4;
const SLICED_COMPILE_SECONDS: f64 = 0.033;
/// 2^25 points of `f32` go there and back in 12.5 ms, their transform included.
const BUS_BYTES_PER_SECOND: f64 = 43e9;
/// One thread's time for each byte of the data and each halving of its length.
const CPU_SECONDS_PER_BYTE: f64 = 0.035e-9;
/// Memory keeps no more threads than this busy: 16 take 3 ms for 2^22 points, and 35 ms for 2^25.
const USEFUL_THREADS: usize = 8;
/// How much longer a length with a large prime factor takes.
const PRIME_SLOWDOWN: f64 = 10.0;
/// One thread's time for each point, each halving and each pair of bits on bit slices: 2^20 points
/// of 16 bits take 45 ms. A GPU's 0.5 ms is nothing beside its compile.
const SLICED_SECONDS: f64 = 8.4e-12;

/// The CPU engine makes a convolution of a length with a prime factor above this.
const LARGEST_DIRECT_PRIME: usize = 127;
/// It pads that, unless the length is a prime up to the first of these, and the number before has
/// no factor above the second.
const UNPADDED_PRIMES: (usize, usize) = (1 << 21, 13);
/// Its filter is made in `f64`, with as much scratch.
const FILTER_BYTES_PER_POINT: usize = 32;
/// The numbers that the associative engine holds for each point, beside a twiddle for each halving.
const SLICED_NUMBERS: usize = 20;

impl Job<'_> {
    /// Whether the CPU would take longer than starting a GPU and crossing the bus both ways.
    pub fn repays_gpu(&self) -> bool {
        let slowdown =
            |length| if is_smooth(length, LARGEST_DIRECT_PRIME) { 1.0 } else { PRIME_SLOWDOWN };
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
        halvings * each_halving / threads > GPU_START_SECONDS + compile + transfers
    }

    /// The host memory beside the file's samples, but for the lesser parts that only a tuned plan knows.
    pub fn host_bytes(&self, device: &Device) -> usize {
        let ([input, output], points) = (self.sides(), count(&self.grid.shape));
        let copy = if self.is_as_read(&input) { 0 } else { input.1.bytes(&input.0) };
        let result = output.1.bytes(&output.0);
        // The associative engine's result is copied into the type that was asked for.
        let converted = if self.bits.is_some() { result } else { 0 };
        let engine = match self.bits {
            _ if device.info().kind != DeviceKind::Cpu => 0,
            Some(bits) => {
                let halvings = self.grid.lengths().max().map_or(0, usize::ilog2) as usize;
                points.saturating_mul(bits * (halvings + SLICED_NUMBERS) / 8)
            }
            None => self.convolution_bytes(),
        };
        let each_peak = BYTES_PER_PEAK.0 + BYTES_PER_PEAK.1 * self.grid.shape.len();
        let peaks = self.peaks.min(points / 2).saturating_mul(each_peak);
        [copy, result, converted, engine, peaks].into_iter().fold(0, usize::saturating_add)
    }

    /// What lengths with large prime factors take on a CPU. A plan tells only once its tables are made.
    fn convolution_bytes(&self) -> usize {
        let element = Form::complex(self.precision).bytes(&[]);
        // A real plan starts with its forward tables, and the inverse has its own.
        let copies = 1 + usize::from(self.is_real_signal && self.is_inverse);
        let (mut tables, mut scratch) = (0, 0);
        for &axis in &self.grid.axes {
            // An even real line is a complex one of half the length, and an odd one needs a copy.
            let (length, line_copy) = match self.grid.shape[axis] {
                length if !self.is_real_signal || axis != self.grid.halved_axis() => (length, 0),
                length if length.is_multiple_of(2) => (length / 2, 0),
                length => (length, length),
            };
            let Some(points) = convolution_length(length) else { continue };
            // The filter, and the chirp or else two orders of `u32`.
            tables +=
                copies * (points * element + length * if points > length { element } else { 8 });
            let running = (2 * points + line_copy) * element;
            scratch = running.max(points * FILTER_BYTES_PER_POINT).max(scratch);
        }
        tables + scratch
    }
}

/// The points of the convolution that stands for a transform of `length`, if it needs one.
fn convolution_length(length: usize) -> Option<usize> {
    if is_smooth(length, LARGEST_DIRECT_PRIME) {
        return None;
    }
    let is_unpadded = length <= UNPADDED_PRIMES.0
        && is_smooth(length - 1, UNPADDED_PRIMES.1)
        && (2..=length.isqrt()).all(|divisor| !length.is_multiple_of(divisor));
    let padded =
        [1, 3, 5, 7, 9].map(|odd| odd * (2 * length - 1).div_ceil(odd).next_power_of_two());
    if is_unpadded { Some(length - 1) } else { padded.into_iter().min() }
}

/// Whether `length` has no prime factor above `largest`.
fn is_smooth(mut length: usize, largest: usize) -> bool {
    for factor in 2..=largest {
        while length.is_multiple_of(factor) {
            length /= factor;
        }
    }
    length == 1
}
