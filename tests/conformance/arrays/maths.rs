//! The functions that are not correctly rounded, against the C library's in double precision.

use std::f64::consts::{FRAC_PI_2, FRAC_PI_4};

use star_machine::{Array, Complex, Device, Program};

use crate::model::arrays::{Num, Ty};
use crate::support::arrays::{Snapshot, awkward};
use crate::support::data::Random;
use crate::support::devices::is_cpu;
use crate::support::parallel;

on_every_device!(in_single_precision, in_double_precision);

/// The manual's bounds on the error, in units of the last place: on a CPU, and on a GPU for `f32`
/// and for `f64`.
type Ulps = [u8; 3];

// SAFETY: that is its signature in C, and it is defined for every number.
unsafe extern "C" {
    safe fn erf(x: f64) -> f64;
}

/// Awkward pairs, and those of every size, near 1, and near the zeros and poles of the tangent.
fn arguments(ty: Ty) -> [Vec<f64>; 2] {
    let random = &mut Random::new(5);
    let mut draw = |kind: usize| {
        let (any, fraction) = (ty.with_bits(random.next().into()), random.next() as i64 as f64);
        let (fraction, tiny) = (fraction / 2_f64.powi(63), 0.5_f64.powi(random.below(50) as i32));
        ty.round(match (kind % 8, any) {
            (0, Num::Float(any)) => any,
            (1, _) => fraction,
            (2, _) => 8.0 * fraction,
            (3, _) => fraction * if ty == Ty::F32 { 110.0 } else { 760.0 },
            (4, _) => 1.0 + fraction * tiny,
            (5, _) => fraction * tiny,
            (6, _) => (fraction / tiny).round() * random.pick(&[FRAC_PI_2, FRAC_PI_4]),
            _ => (40.0 * fraction).round(),
        })
    };
    let special = awkward(ty).into_iter().map(|x| f64::from_bits(Ty::F64.bits_of(x) as u64));
    let mut pairs: Vec<_> =
        special.clone().flat_map(|x| special.clone().map(move |y| [x, y])).collect();
    pairs.extend((0..8192).map(|i| [draw(i), draw(i / 8)]));
    [0, 1].map(|i| pairs.iter().map(|pair| pair[i]).collect())
}

fn is_close(ty: Ty, ulps: u8, actual: f64, exact: f64) -> bool {
    let (epsilon, normal, most) = match ty {
        Ty::F32 => (f32::EPSILON.into(), f32::MIN_POSITIVE.into(), f32::MAX.into()),
        _ => (f64::EPSILON, f64::MIN_POSITIVE, f64::MAX),
    };
    if !exact.is_finite() || actual.is_nan() || exact == 0.0 && actual == 0.0 {
        return Num::Float(actual).is_same(Num::Float(exact));
    }
    let [actual, exact] = [actual, exact].map(|x| x.clamp(-most, most));
    let power = f64::from_bits(exact.abs().max(normal).to_bits() >> 52 << 52);
    // The bounds count from the rounded value, and in double precision the reference errs too.
    let slack = if ty == Ty::F32 { 0.5 } else { 2.0 };
    (actual - exact).abs() <= (f64::from(ulps) + slack) * (power * epsilon)
}

macro_rules! in_precision {
    ($name:ident, $type:ident, $ty:expr) => {
        fn $name(device: &Device) {
            type Floats = Array<$type>;
            type Function =
                (&'static str, fn(&Floats, &Floats) -> Floats, fn(f64, f64) -> f64, Ulps);
            let functions: [Function; 21] = [
                ("exp", |x, _| x.exp(), |x, _| x.exp(), [1, 2, 1]),
                ("ln", |x, _| x.ln(), |x, _| x.ln(), [1, 1, 1]),
                ("log2", |x, _| x.log2(), |x, _| x.log2(), [1, 1, 1]),
                ("log10", |x, _| x.log10(), |x, _| x.log10(), [2, 2, 1]),
                ("sin", |x, _| x.sin(), |x, _| x.sin(), [2, 2, 2]),
                ("cos", |x, _| x.cos(), |x, _| x.cos(), [2, 2, 2]),
                ("tan", |x, _| x.tan(), |x, _| x.tan(), [4, 4, 2]),
                ("asin", |x, _| x.asin(), |x, _| x.asin(), [3, 2, 2]),
                ("acos", |x, _| x.acos(), |x, _| x.acos(), [3, 2, 2]),
                ("atan", |x, _| x.atan(), |x, _| x.atan(), [2, 2, 2]),
                ("sinh", |x, _| x.sinh(), |x, _| x.sinh(), [3, 3, 2]),
                ("cosh", |x, _| x.cosh(), |x, _| x.cosh(), [2, 2, 2]),
                ("tanh", |x, _| x.tanh(), |x, _| x.tanh(), [4, 2, 1]),
                ("erf", |x, _| x.erf(), |x, _| erf(x), [2, 2, 2]),
                ("powf", |x, y| x.powf(y), f64::powf, [1, 4, 2]),
                ("atan2", |x, y| x.atan2(y), f64::atan2, [2, 3, 2]),
                ("hypot", |x, y| x.hypot(y), f64::hypot, [1, 3, 2]),
                ("norm", |x, y| Array::from_parts(x, y).norm(), f64::hypot, [1, 3, 2]),
                ("arg", |x, y| Array::from_parts(y, x).arg(), f64::atan2, [2, 3, 2]),
                ("polar re", |x, _| polar(x).re(), |x, _| 2.0 * x.cos(), [2, 2, 2]),
                ("polar im", |x, _| polar(x).im(), |x, _| 2.0 * x.sin(), [2, 2, 2]),
            ];

            fn polar(angle: &Floats) -> Array<Complex<$type>> {
                Array::from_polar(&Floats::filled(angle.device(), angle.shape(), 2.0), angle)
            }

            let numbers = arguments($ty);
            let [x, y] = &numbers.each_ref().map(|numbers| {
                let narrow: Vec<$type> = numbers.iter().map(|&x| x as $type).collect();
                Array::from_values(device, &narrow).unwrap()
            });
            parallel::for_each(functions.into_iter(), |(name, function, reference, ulps)| {
                let ulps = ulps[if is_cpu(device) { 0 } else { size_of::<$type>() / 4 }];
                for (i, actual) in function(x, y).to_vec().unwrap().into_iter().enumerate() {
                    let (x, y) = (numbers[0][i], numbers[1][i]);
                    let (actual, exact) = (f64::from(actual), reference(x, y));
                    assert!(
                        is_close($ty, ulps, actual, exact),
                        "{name}({x:e}, {y:e}) is {actual:e}, not {exact:e}"
                    );
                }
            });

            // Fusion changes no bit.
            let all = |(x, y): &(Floats, Floats)| functions.map(|function| function.1(x, y));
            let fused = Program::capture(device, (x, y), all).unwrap().run((x, y)).unwrap();
            for (fused, (name, function, ..)) in fused.into_iter().zip(functions) {
                describe!("{name}, captured");
                Snapshot::read(fused).expect(&Snapshot::read(function(x, y)));
            }
        }
    };
}

in_precision!(in_single_precision, f32, Ty::F32);
in_precision!(in_double_precision, f64, Ty::F64);
