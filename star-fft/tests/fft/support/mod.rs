//! What the tests share.

pub mod case;
pub mod check;
pub mod oracle;
pub mod region;

use std::io::Write;
use std::ops::Range;

use rand::rngs::SmallRng;
use rand::{Rng, SeedableRng};
use star_fft::{Complex, Float};

/// Makes the tests `NAME::{cpu, cuda}` from each list of [`case::Case`]s. The CPU runs them on
/// every SIMD level.
macro_rules! cases {
    ($($name:ident: $cases:expr;)*) => {$(
        mod $name {
            use super::*;
            use $crate::support::check::check_all;

            #[test]
            fn cpu() {
                check_all(&Vec::from_iter($crate::devices::each_simd_level()), $cases);
            }

            #[test]
            fn cuda() {
                check_all($crate::devices::gpu().as_slice(), $cases);
            }
        }
    )*};
}

pub type C64 = Complex<f64>;

/// `f32` or `f64`.
pub trait Precision: Float {
    const EPSILON: f64;

    fn nearest(value: f64) -> Self;
}

impl Precision for f32 {
    const EPSILON: f64 = f32::EPSILON as f64;

    fn nearest(value: f64) -> Self {
        value as f32
    }
}

impl Precision for f64 {
    const EPSILON: f64 = f64::EPSILON;

    fn nearest(value: f64) -> Self {
        value
    }
}

/// Numbers whose parts are uniform between -1 and 1.
pub fn noise<T: Precision>(len: usize, seed: u64) -> Vec<Complex<T>> {
    let mut random = SmallRng::seed_from_u64(seed);
    let mut part = || T::nearest(2.0 * random.random::<f64>() - 1.0);
    (0..len).map(|_| Complex::new(part(), part())).collect()
}

pub fn widened<T: Precision>(values: &[Complex<T>]) -> Vec<C64> {
    values.iter().map(|value| C64::new(value.re.into(), value.im.into())).collect()
}

/// The L2 norm of the difference, as a share of that of `expected`.
pub fn relative_error(found: &[C64], expected: &[C64]) -> f64 {
    assert_eq!(found.len(), expected.len());
    let error: f64 = found.iter().zip(expected).map(|(a, b)| (a - b).norm_sqr()).sum();
    let energy: f64 = expected.iter().map(C64::norm_sqr).sum();
    (error / energy.max(f64::MIN_POSITIVE)).sqrt()
}

/// For the tests that are not about accuracy.
#[track_caller]
pub fn assert_close<T: Precision>(found: &[Complex<T>], expected: &[C64]) {
    let error = relative_error(&widened(found), expected) / T::EPSILON;
    assert!(error <= 6.0, "the error is {error:.3e} epsilons");
}

#[track_caller]
pub fn assert_fails<T>(result: star_core::Result<T>, cause: &str) {
    let error = result.err().unwrap_or_else(|| panic!("no error, in place of {cause:?}"));
    assert!(error.to_string().contains(cause), "{error}, in place of {cause:?}");
}

/// Every index of a shape, in row-major order.
pub fn indices(shape: &[usize]) -> Vec<Vec<usize>> {
    shape.iter().fold(vec![Vec::new()], |outer, &len| {
        outer.iter().flat_map(|index| (0..len).map(move |i| [&index[..], &[i]].concat())).collect()
    })
}

/// The seeds in `STAR_TEST_SEEDS`, or else the `usual` ones.
pub fn seeds(usual: Range<u64>) -> Range<u64> {
    let Ok(text) = std::env::var("STAR_TEST_SEEDS") else { return usual };
    let (start, end) = text.split_once("..").expect("STAR_TEST_SEEDS is a range such as 7..8");
    start.parse().unwrap()..end.parse().unwrap()
}

pub fn may_be_slow() -> bool {
    std::env::var_os("STAR_TEST_SLOW").is_some_and(|value| value == "1")
}

/// The test harness would swallow `eprintln!`, but not a direct write.
pub fn report_skip(what: &str) {
    std::io::stderr().write_all(format!("\nSKIPPED {what}\n").as_bytes()).unwrap();
}
