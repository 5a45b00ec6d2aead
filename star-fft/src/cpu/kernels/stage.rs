//! One stage of a tile's transform: butterflies on whole rows, each followed by its twiddles.

use super::Kernel;
use super::butterfly::{Butterfly, Turn};
use super::vector::{Vector, unroll};
use crate::cpu::tuning::LARGEST_DIRECT_PRIME;
use crate::float::sealed::Float;

/// The pairs of outputs that the butterfly of a large prime sums at once, to hide the sums' latency.
pub const PAIRS_AT_ONCE: usize = 4;

/// Where the butterflies of a stage read or write.
#[derive(Clone, Copy)]
pub struct Rows {
    pub address: usize,
    /// The bytes from a row to the next.
    pub pitch: usize,
    /// The first row of each butterfly.
    pub starts: *const u32,
    /// The rows from one of its points to the next.
    pub leg: usize,
}

impl Rows {
    #[inline(always)]
    unsafe fn start(&self, butterfly: usize) -> usize {
        // SAFETY: the caller has that many butterflies.
        self.address + unsafe { *self.starts.add(butterfly) } as usize * self.pitch
    }
}

#[derive(Clone, Copy)]
pub struct Sweep {
    pub source: Rows,
    pub target: Rows,
    pub butterflies: usize,
    /// The vectors in a row.
    pub vectors: usize,
    pub radix: usize,
    /// The table of the butterfly's own cosines and sines.
    pub circle: usize,
    /// A table of `radix - 1` twiddles for each butterfly, which starts over at its end.
    pub twiddles: [usize; 2],
    /// 1 for a forward transform, and -1 for an inverse one.
    pub sign: f64,
    /// The factor of the last stage, which has no twiddles.
    pub scale: f64,
}

impl Sweep {
    #[inline(always)]
    fn turn<V: Vector>(&self) -> Turn<V> {
        Turn { signs: V::constant(self.sign).conjugate() }
    }

    #[inline(always)]
    fn twiddles_after(&self, twiddles: usize, bytes: usize) -> usize {
        if twiddles + bytes == self.twiddles[1] { self.twiddles[0] } else { twiddles + bytes }
    }
}

/// A stage of radix `R`.
pub struct Stage<const R: usize, const IS_LAST: bool>;

impl<const R: usize, const IS_LAST: bool> Kernel for Stage<R, IS_LAST> {
    type Arguments = Sweep;

    #[inline(always)]
    unsafe fn run<V: Vector>(sweep: &Sweep) {
        let Sweep { source, target, .. } = *sweep;
        let (source_leg, target_leg) = (source.leg * source.pitch, target.leg * target.pitch);
        let scale = V::splat(V::Real::round_from(sweep.scale));
        let is_scaled = IS_LAST && sweep.scale != 1.0;
        let mut butterfly = Butterfly { turn: sweep.turn(), circle: [[scale; 2]; R] };
        let mut twiddles = sweep.twiddles[0];
        // SAFETY: the rows and tables are as the sweep says.
        unsafe {
            unroll!(k in R => { butterfly.circle[k] = V::load_factor(sweep.circle + k * V::ELEMENT) });
            for index in 0..sweep.butterflies {
                let (from, to) = (source.start(index), target.start(index));
                for vector in 0..sweep.vectors {
                    let mut x = [scale; R];
                    let mut point = Walk(from + vector * V::BYTES);
                    unroll!(j in R => { x[j] = V::load(point.next(source_leg)) });
                    if is_scaled {
                        unroll!(j in R => { x[j] = x[j].mul(scale) });
                    }
                    x = butterfly.apply(x);
                    let mut point = Walk(to + vector * V::BYTES);
                    unroll!(k in R => {
                        if !IS_LAST && k > 0 {
                            let twiddle = V::load_factor(twiddles + k * V::ELEMENT - V::ELEMENT);
                            x[k] = x[k].times::<false>(twiddle);
                        }
                        x[k].store(point.next(target_leg));
                    });
                }
                twiddles = sweep.twiddles_after(twiddles, (R - 1) * V::ELEMENT);
            }
        }
    }
}

/// The addresses of a butterfly's points, one after another.
struct Walk(usize);

impl Walk {
    #[inline(always)]
    fn next(&mut self, leg: usize) -> usize {
        let address = self.0;
        self.0 = address.wrapping_add(leg);
        // Left alone, the compiler keeps a pointer for each point, and spills most of them.
        #[cfg(target_arch = "x86_64")]
        // SAFETY: there is no instruction.
        unsafe {
            std::arch::asm!("/* {} */", inout(reg) self.0, options(pure, nomem, nostack, preserves_flags));
        }
        address
    }
}

/// A stage whose radix is a prime above 16, by the definition of the transform. Its `circle` has,
/// for each [`PAIRS_AT_ONCE`] pairs of outputs and each pair of inputs, their cosines and sines.
pub struct PrimeStage<const IS_LAST: bool>;

impl<const IS_LAST: bool> Kernel for PrimeStage<IS_LAST> {
    type Arguments = Sweep;

    #[inline(always)]
    unsafe fn run<V: Vector>(sweep: &Sweep) {
        let Sweep { source, target, radix, .. } = *sweep;
        let (source_leg, target_leg) = (source.leg * source.pitch, target.leg * target.pitch);
        let (turn, zero, scale) = (sweep.turn(), V::constant(0.0), V::constant(sweep.scale));
        let mut pairs = [[zero; 2]; LARGEST_DIRECT_PRIME / 2];
        let pairs = &mut pairs[..radix / 2];
        let mut twiddles = sweep.twiddles[0];
        for index in 0..sweep.butterflies {
            for vector in 0..sweep.vectors {
                // SAFETY: the rows and tables are as the sweep says.
                unsafe {
                    let from = source.start(index) + vector * V::BYTES;
                    let to = target.start(index) + vector * V::BYTES;
                    let (first, mut total) = (V::load(from), zero);
                    for (j, pair) in (1..).zip(&mut *pairs) {
                        let low = V::load(from + j * source_leg);
                        let high = V::load(from + (radix - j) * source_leg);
                        *pair = [low.add(high), low.sub(high)];
                        total = total.add(pair[0]);
                    }
                    total = total.add(first);
                    (if IS_LAST { total.mul(scale) } else { total }).store(to);
                    for done in (0..pairs.len()).step_by(PAIRS_AT_ONCE) {
                        let circle = sweep.circle + done * pairs.len() * V::ELEMENT;
                        let sums = weigh::<V, PAIRS_AT_ONCE>(pairs, circle);
                        for (k, [even, odd]) in (done + 1..pairs.len() + 1).zip(sums) {
                            let outputs = turn.spread(even.add(first), odd);
                            for (k, y) in [(k, outputs[0]), (radix - k, outputs[1])] {
                                let twiddle = twiddles + (k - 1) * V::ELEMENT;
                                let y = match IS_LAST {
                                    true => y.mul(scale),
                                    false => y.times::<false>(V::load_factor(twiddle)),
                                };
                                y.store(to + k * target_leg);
                            }
                        }
                    }
                }
            }
            twiddles = sweep.twiddles_after(twiddles, (radix - 1) * V::ELEMENT);
        }
    }
}

/// The pairs' sums weighed by cosines and their differences by sines, for a few outputs.
#[inline(always)]
unsafe fn weigh<V: Vector, const N: usize>(pairs: &[[V; 2]], circle: usize) -> [[V; 2]; N] {
    let mut sums = [[V::constant(0.0); 2]; N];
    for (j, [sum, difference]) in pairs.iter().enumerate() {
        unroll!(k in few N => {
            // SAFETY: the caller's table has these for every pair.
            let [cos, sin] = unsafe { V::load_factor(circle + (j * N + k) * V::ELEMENT) };
            sums[k] = [sum.mul_add(cos, sums[k][0]), difference.mul_add(sin, sums[k][1])];
        });
    }
    sums
}
