//! Passes of a single butterfly, which transpose their results while those are in registers.

use std::mem::MaybeUninit;

use super::butterfly::Butterfly;
use super::line::{Layout, Line, LineKernel, Span};
use super::stage::load_rows;
use super::vector::{MOST_LANES, Vector, unroll};
use super::{Forecast, Kernel, Sweep, Tile};

/// Multiplies a butterfly's results by the lanes' twiddles, and stores each lane as a line.
#[inline(always)]
unsafe fn store_twisted<V: Vector, const R: usize>(
    x: [V; R],
    factors: usize,
    lines: usize,
    line_stride: usize,
) {
    // SAFETY: the caller has a vector of factors for each result, and a line for each lane.
    unsafe {
        unroll!(part in R / V::LANES => {
            let mut square = [x[0]; MOST_LANES];
            unroll!(i in few V::LANES => {
                let k = part * V::LANES + i;
                if k > 0 {
                    square[i] = x[k].times(V::load_factors(factors + k * V::BYTES));
                }
            });
            V::transpose(&mut square);
            unroll!(i in few V::LANES => { square[i].store(lines + i * line_stride + part * V::BYTES) });
        });
    }
}

/// The first pass of a line, if it is one butterfly and `R` a multiple of the lanes. The sweep's
/// second leg leads from line to line.
pub struct Opening<const R: usize>;

impl<const R: usize> Kernel for Opening<R> {
    type Fixed = Sweep;
    type Work = Tile;

    #[inline(always)]
    unsafe fn run<V: Vector>(sweep: &Sweep, tile: &Tile, forecast: &mut Forecast) {
        let ([source, target], legs) = (sweep.addresses(tile), sweep.legs);
        // SAFETY: the rows and tables are as the sweep says.
        unsafe {
            let butterfly = Butterfly::<V, R>::new(sweep.circle, tile.is_inverse);
            for column in 0..tile.lines / V::LANES {
                forecast.keep_pace(R * V::BYTES);
                let x = butterfly.apply(load_rows::<V, R>(source + column * V::BYTES, legs[0]));
                let factors = tile.lane_factors + column * R * V::BYTES;
                store_twisted(x, factors, target + column * V::LANES * legs[1], legs[1]);
            }
        }
    }
}

/// Both passes of a dense line of `A B` points, which are too few to repay two calls. Both numbers
/// are multiples of the lanes. The table has the lanes' twiddles, then the circles of `A` and `B`.
pub struct Short<const A: usize, const B: usize>;

impl<const A: usize, const B: usize> LineKernel for Short<A, B> {
    #[inline(always)]
    unsafe fn run_on<V: Vector>(source: Line, target: Line, layout: &Layout, span: &Span) {
        #[repr(align(64))]
        struct Room<T, const A: usize, const B: usize>(MaybeUninit<[[[T; 2]; A]; B]>);

        let mut room = Room::<V::Real, A, B>(MaybeUninit::uninit());
        let room = room.0.as_mut_ptr() as usize;
        let table = layout.tables.unwrap_or_default()[usize::from(span.is_inverse)];
        let (circles, scale) = (table + A * B * V::ELEMENT, V::constant(span.scale));
        // SAFETY: the lines and the room have `A B` points, and all are read before any is written.
        unsafe {
            let butterfly = Butterfly::<V, A>::new(circles, span.is_inverse);
            for column in 0..B / V::LANES {
                let (first, mut x) = (source.address + column * V::BYTES, [scale; A]);
                unroll!(j in A => { x[j] = V::load(first + j * B * V::ELEMENT) });
                let done = column * A * V::BYTES;
                store_twisted(butterfly.apply(x), table + done, room + done, A * V::ELEMENT);
            }
            let butterfly = Butterfly::<V, B>::new(circles + A * V::ELEMENT, span.is_inverse);
            for column in 0..A / V::LANES {
                let (first, mut x) = (column * V::BYTES, [scale; B]);
                unroll!(j in B => { x[j] = V::load(room + first + j * A * V::ELEMENT) });
                if span.scale != 1.0 {
                    unroll!(j in B => { x[j] = x[j].mul(scale) });
                }
                x = butterfly.apply(x);
                unroll!(k in B => { x[k].store(target.address + first + k * A * V::ELEMENT) });
            }
        }
    }
}
