//! The two oracles. Neither knows of shuffles, bit slices or the three products.

use std::f64::consts::TAU;

use star_fft::{Complex, Direction};

pub type Fixed = Complex<i64>;

/// Applies a transform to every line along each axis, the lowest axis first.
fn along_axes<T: Copy>(
    values: &[T],
    shape: &[usize],
    axes: &[usize],
    transform: impl Fn(&[T]) -> Vec<T>,
) -> Vec<T> {
    let mut values = values.to_vec();
    for axis in (0..shape.len()).filter(|axis| axes.contains(axis)) {
        let (len, stride) = (shape[axis], shape[axis + 1..].iter().product::<usize>());
        for start in (0..values.len()).filter(|start| start / stride % len == 0) {
            let line: Vec<T> = (0..len).map(|i| values[start + i * stride]).collect();
            for (i, value) in transform(&line).into_iter().enumerate() {
                values[start + i * stride] = value;
            }
        }
    }
    values
}

fn turn(direction: Direction, share: f64) -> Complex<f64> {
    Complex::cis(if direction == Direction::Forward { -TAU * share } else { TAU * share })
}

/// The sums of the definition, with no scaling.
pub fn dft(
    direction: Direction,
    values: &[Complex<f64>],
    shape: &[usize],
    axes: &[usize],
) -> Vec<Complex<f64>> {
    along_axes(values, shape, axes, |line| {
        let n = line.len();
        let roots: Vec<_> = (0..n).map(|k| turn(direction, k as f64 / n as f64)).collect();
        (0..n).map(|k| (0..n).map(|j| line[j] * roots[j * k % n]).sum()).collect()
    })
}

/// The textbook's recursion, in integers too wide to overflow.
pub fn fixed_fft(
    direction: Direction,
    values: &[Fixed],
    shape: &[usize],
    axes: &[usize],
    bits: usize,
) -> Vec<Fixed> {
    along_axes(values, shape, axes, |line| halving_fft(direction, line, 1 << (bits - 2)))
}

fn halving_fft(direction: Direction, line: &[Fixed], one: i64) -> Vec<Fixed> {
    let n = line.len();
    if n == 1 {
        return line.to_vec();
    }
    let [even, odd] = [0, 1].map(|first| {
        halving_fft(direction, &line[first..].iter().step_by(2).copied().collect::<Vec<_>>(), one)
    });
    let mut bins = line.to_vec();
    for k in 0..n / 2 {
        let w = turn(direction, k as f64 / n as f64) * one as f64;
        let exact = even[k] * one + odd[k] * Fixed::new(w.re.round() as i64, w.im.round() as i64);
        bins[k] = Fixed::new(nearest_even(exact.re, 2 * one), nearest_even(exact.im, 2 * one));
        bins[k + n / 2] = even[k] - bins[k];
    }
    bins
}

fn nearest_even(number: i64, divisor: i64) -> i64 {
    let (quotient, rest) = (number.div_euclid(divisor), number.rem_euclid(divisor));
    quotient + i64::from(2 * rest > divisor || 2 * rest == divisor && quotient % 2 != 0)
}
