//! Semirings that the library does not know, which between them use each operation of `Lanes`.

use std::ops::RangeInclusive;

use rand::Rng;
use rand::rngs::StdRng;
use star_machine::Device;
use star_machine::paths::{ErrorKind, Float, Lanes, Matrix, Real, Selective, Semiring};

use crate::failure::failure;
use crate::support::*;

on_every_device!(sets, saturating_sums, saturating_counts, choices, walks, faults);

const SIZES: [usize; 3] = [5, 66, 131];

/// Unions of intersections.
#[derive(Clone, Copy)]
struct Sets;

/// Shortest paths in which the greatest `u16` is infinity.
#[derive(Clone, Copy)]
struct Saturating;

/// The number of paths, up to the greatest of the type.
#[derive(Clone, Copy)]
pub struct Counting;

/// Lukasiewicz's logic on grades from 0 to 100, written with comparisons.
#[derive(Clone, Copy)]
struct Grades;

/// The sum over all walks of the product of their weights.
#[derive(Clone, Copy)]
pub struct Walks;

macro_rules! semiring {
    ($name:ident for $($type:ty),*: $zero:expr, $one:expr, $body:tt) => {$(
        semiring!(@one $name, $type, $zero, $one, $body);
    )*};
    (@one $name:ident, $type:ty, $zero:expr, $one:expr, { |$a:ident, $b:ident, $of:ident| $add:expr, $mul:expr }) => {
        impl Semiring<$type> for $name {
            const ZERO: $type = $zero as $type;
            const ONE: $type = $one as $type;
            const DOMAIN: RangeInclusive<$type> = 0 as $type..=<$type>::MAX;

            #[inline(always)]
            fn add<L: Lanes<$type>>($a: L, $b: L) -> L {
                $add
            }

            #[inline(always)]
            fn mul<L: Lanes<$type>>($a: L, $b: L) -> L {
                let $of = |number: u8| L::constant(number.into());
                $mul
            }
        }
    };
}

semiring!(Sets for u16, i64: 0, 0xffff, { |a, b, _of| a.or(b), a.and(b) });
semiring!(Saturating for u16: u16::MAX, 0, { |a, b, _of| a.min(b), a + b });
semiring!(Counting for u16, i32, i64: 0, 1, { |a, b, _of| a + b, a * b });
semiring!(Grades for u16, i32, i64, f32, f64: 0, 100, {
    |a, b, of| a.if_less(b, b, a), a.if_equal(of(100), b, (a + b - of(100)).max(of(0)))
});
impl Selective<u16> for Saturating {}

impl<T: Float> Semiring<T> for Walks {
    const ZERO: T = Real::ZERO;
    const ONE: T = Real::ONE;

    #[inline(always)]
    fn add<L: Lanes<T>>(a: L, b: L) -> L {
        a + b
    }

    #[inline(always)]
    fn mul<L: Lanes<T>>(a: L, b: L) -> L {
        a * b
    }

    fn star<L: Lanes<T>>(cycle: L) -> L {
        let one = L::constant(Real::ONE);
        one.divided_by(one - cycle)
    }
}

fn check<T: Number>(device: &Device, semiring: impl Semiring<T>, plain: Plain, weights: &Dense) {
    weights.closure(plain).assert_is(&weights.on::<T>(device).closure(semiring).unwrap());
}

fn drawn(plain: Plain, n: usize, weights: RangeInclusive<u32>) -> Dense {
    Dense::random(plain, [n, n], 3.0 / n as f64, 3, |rng, _, _| {
        rng.random_range(weights.clone()).into()
    })
}

fn sets(device: &Device) {
    let (add, mul) = (|a, b| f64::from(a as u16 | b as u16), |a, b| f64::from(a as u16 & b as u16));
    let plain = Plain { zero: 0.0, one: 65535.0, add, mul };
    for weights in SIZES.map(|n| drawn(plain, n, 0..=0xffff)) {
        check::<u16>(device, Sets, plain, &weights);
        check::<i64>(device, Sets, plain, &weights);
        let matrix = weights.on::<u16>(device);
        weights.product(plain, &weights).assert_is(&matrix.product(Sets, &matrix).unwrap());
    }
}

fn saturating_sums(device: &Device) {
    for n in SIZES {
        check::<u16>(device, Saturating, SHORTEST, &drawn(SHORTEST, n, 0..=40_000));
        let weights = drawn(SHORTEST, n, 0..=3);
        let routes = weights.on::<u16>(device).routes(Saturating).unwrap();
        weights.assert_paths(SHORTEST, &weights.closure(SHORTEST), &routes);
    }
}

/// With an arc from each vertex to each later one, there are `2^(j - i - 1)` paths from `i` to `j`.
fn saturating_counts(device: &Device) {
    let n = 131;
    let table =
        |entry: fn(usize, usize) -> f64| Dense::random(REAL, [n, n], 1.0, 0, |_, i, j| entry(i, j));
    let arcs = table(|i, j| f64::from(i < j));
    let counts =
        table(|i, j| if i < j { 2_f64.powi((j - i - 1) as i32) } else { f64::from(i == j) });
    counts.assert_is(&arcs.on::<u16>(device).closure(Counting).unwrap());
    counts.assert_is(&arcs.on::<i32>(device).closure(Counting).unwrap());
    counts.assert_is(&arcs.on::<i64>(device).closure(Counting).unwrap());
}

fn choices(device: &Device) {
    let plain =
        Plain { zero: 0.0, one: 100.0, add: f64::max, mul: |a, b| (a + b - 100.0).max(0.0) };
    for weights in SIZES.map(|n| drawn(plain, n, 70..=100)) {
        check::<u16>(device, Grades, plain, &weights);
        check::<i32>(device, Grades, plain, &weights);
        check::<i64>(device, Grades, plain, &weights);
        check::<f32>(device, Grades, plain, &weights);
        check::<f64>(device, Grades, plain, &weights);
    }
}

/// The closure `X` of `A` is the solution of `X = I + A X`.
fn walks(device: &Device) {
    for n in SIZES {
        let weights = Dense::random(REAL, [n, n], 1.0, 5, |rng: &mut StdRng, _, _| {
            rng.random_range(0.0..1.5) / n as f64
        });
        let matrix = weights.on::<f64>(device);
        for closure in [matrix.clone().closure(Walks), matrix.closure(Real)] {
            let closure = Dense::of(&closure.unwrap());
            let mut again = weights.product(REAL, &closure);
            (0..n).for_each(|i| again.rows[i][i] += 1.0);
            assert!(closure.distance_to(&again) < 1e-13);
        }
    }
}

fn faults(device: &Device) {
    let cycle = square(device, Counting, 200, &[(3, 150, 1_i32), (150, 3, 1)]).closure(Counting);
    assert!(matches!(failure(&cycle), Some(ErrorKind::Divergent { vertex: 150 })), "{cycle:?}");

    let negative = Matrix::from_values(device, 1, 1, &[-2_i32]).unwrap().closure(Counting);
    assert_eq!(
        negative.unwrap_err().to_string(),
        "the weight -2 from vertex 0 to vertex 0 is not 0 or more"
    );
}
