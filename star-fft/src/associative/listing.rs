//! The transform: decimation in time, with the same perfect shuffle before every stage.
//!
//! ```text
//! A := the even rows; B := the odd rows;
//! for s := 1 to log n do begin
//!   SHUFFLE(A, B); TCOPY1(twiddles, s, h, W);
//!   A, B := (A + W B) / 2, (A - W B) / 2
//! end;
//! the rows of A and B by turns, in bit-reversed order
//! ```
//!
//! A stage takes the top bit of each point's number, and puts a bit of its bin's at the bottom. Two
//! axes are thus one loop, whose twiddles start afresh when the bits of the first are used up.

use star_core::control::for_range;
use star_core::{Device, Field, Result};

use super::Signal;
use super::butterfly::butterfly;
use super::geometry::{Geometry, Regrouping};
use super::twiddles::Twiddles;

/// The forward transform of one geometry, with its constants.
#[derive(Debug)]
pub(super) struct Listing {
    pub geometry: Geometry,
    pub bits: usize,
    twiddles: Twiddles,
    regrouping: Option<Regrouping>,
}

impl Listing {
    pub fn new(device: &Device, geometry: Geometry, bits: usize) -> Result<Self> {
        let longest = geometry.height.max(geometry.width);
        let twiddles = Twiddles::new(device, geometry.len / 2, longest, bits)?;
        let regrouping = geometry.regrouping(device)?;
        Ok(Self { geometry, bits, twiddles, regrouping })
    }

    /// The spectrum, divided by the number of points. The signal comes without the guard bit.
    pub fn forward(&self, signal: &Signal) -> Signal {
        match &self.regrouping {
            _ if self.geometry.points() == 1 => signal.map(|x| x.widen(self.bits)),
            None => self.segments(signal),
            Some(Regrouping { together, back }) => {
                self.segments(&signal.map(|x| x.gather(together))).map(|x| x.gather(back))
            }
        }
    }

    /// Transforms each run of as many rows as a transform has points.
    fn segments(&self, signal: &Signal) -> Signal {
        let Geometry { len, height, .. } = self.geometry;
        let (points, first_axis) = (self.geometry.points(), height.ilog2() as usize);
        let dealt = signal.map(|x| x.unshuffle(len));
        let mut pair = [0, 1].map(|half| dealt.map(|x| x.row_band(half, len / 2).widen(self.bits)));
        for_range(0..self.geometry.stages(), &mut pair, |pair, stage| {
            let [a, b] = shuffle(pair, points); //                                  SHUFFLE
            let s = stage - stage.lt(first_axis).select(0, first_axis);
            let w = self.twiddles.band(&s); //                                      TCOPY1
            *pair = butterfly(&a, &b, &w).into();
        });
        let [a, b] = &pair;
        let scrambled = Signal { re: by_turns(&a.re, &b.re), im: by_turns(&a.im, &b.im) };
        scrambled.map(|x| self.unscramble(x))
    }

    /// Puts the bins in order, whose numbers are reversed along each axis. Reversing the whole
    /// number does that, but also exchanges two axes; three more reversals exchange them back.
    fn unscramble(&self, bins: &Field<i32>) -> Field<i32> {
        let Geometry { height, width, .. } = self.geometry;
        let transposed = bins.bit_reverse(height * width);
        if height == 1 || width == 1 {
            return transposed;
        }
        transposed.bit_reverse(height).bit_reverse(height * width).bit_reverse(width)
    }

    /// What [`forward`](Self::forward) costs on the STAR machine. A test holds this to the count.
    pub fn model_steps(&self) -> u64 {
        let (h, stages) = (self.bits as u64, self.geometry.stages() as u64);
        let (butterfly, shuffle) = (3 * h * h + 40 * h + 12, 4 * h);
        let loop_steps = match stages {
            0 => return 2 * h,
            1 => butterfly,
            _ => stages * (shuffle + butterfly),
        };
        let is_plane = self.geometry.height > 1 && self.geometry.width > 1;
        let reordering = if is_plane { 26 * h - 5 } else { 20 * h - 5 };
        // Most of a gather's cost is the check of its 64-bit indices.
        let gathers = if self.regrouping.is_some() { 4 * h + 510 } else { 0 };
        loop_steps + reordering + gathers
    }
}

/// From the even and the odd points of each transform, its first half and its second.
fn shuffle([even, odd]: &[Signal; 2], points: usize) -> [Signal; 2] {
    if points == 2 {
        return [even.clone(), odd.clone()];
    }
    let (re, im) =
        (even.re.interleave(&odd.re, points / 2), even.im.interleave(&odd.im, points / 2));
    [Signal { re: re.0, im: im.0 }, Signal { re: re.1, im: im.1 }]
}

/// One field with the rows of two, by turns.
fn by_turns(even: &Field<i32>, odd: &Field<i32>) -> Field<i32> {
    let mut both = Field::zeros(even.device(), 2 * even.len(), even.width());
    both.set_row_band(0, even);
    both.set_row_band(1, odd);
    both.shuffle(both.len())
}
