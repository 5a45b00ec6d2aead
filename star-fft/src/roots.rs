//! Roots of unity, to the last bit: their error is part of every result's.

use std::f64::consts::FRAC_PI_4;

use num_complex::Complex;

/// What `FRAC_PI_4` lacks.
const FRAC_PI_4_REST: f64 = 3.061616997868383e-17;

/// `exp(-2 pi i power / order)`, for an order below 2^53.
pub(crate) fn root(power: usize, order: usize) -> Complex<f64> {
    // Integers bring the angle into the first eighth of the circle without rounding.
    let eighths = 8 * (power % order);
    let (octant, past) = (eighths / order, eighths % order);
    let part = if octant % 2 == 0 { past } else { order - past };
    let (sin, cos) = sin_cos_of_eighth(part as f64, order as f64);
    let (cos, sin) = match octant {
        0 => (cos, sin),
        1 => (sin, cos),
        2 => (-sin, cos),
        3 => (-cos, sin),
        4 => (-cos, -sin),
        5 => (-sin, -cos),
        6 => (sin, -cos),
        _ => (cos, -sin),
    };
    // Adding zero turns a negative zero into the plain one.
    Complex::new(cos + 0.0, 0.0 - sin)
}

/// The sine and cosine of `part / whole` of an eighth of the circle.
fn sin_cos_of_eighth(part: f64, whole: f64) -> (f64, f64) {
    // The angle is kept as a sum of two numbers, since its rounding would double the error.
    let share = part / whole;
    let share_rest = (-share).mul_add(whole, part) / whole;
    let angle = share * FRAC_PI_4;
    let rest = share.mul_add(FRAC_PI_4, -angle) + share * FRAC_PI_4_REST + share_rest * FRAC_PI_4;
    let (sin, cos) = angle.sin_cos();
    (cos.mul_add(rest, sin), sin.mul_add(-rest, cos))
}

/// `exp(-pi i index^2 / len)`, by which Bluestein's method turns a transform into a convolution.
pub(crate) fn chirp(index: usize, len: usize) -> Complex<f64> {
    let order = 2 * len;
    let wide = || ((index as u128).pow(2) % order as u128) as usize;
    root(index.checked_mul(index).unwrap_or_else(wide), order)
}

#[cfg(test)]
mod tests {
    use std::f64::consts::{FRAC_1_SQRT_2, TAU};

    use super::*;

    #[test]
    fn known_roots_are_exact() {
        assert_eq!(root(0, 7), Complex::new(1.0, 0.0));
        assert_eq!(root(1, 4), Complex::new(0.0, -1.0));
        assert_eq!(root(9, 6), Complex::new(-1.0, 0.0));
        assert_eq!(root(1, 3).re, -0.5);
        assert!((root(7, 8).im - FRAC_1_SQRT_2).abs() <= f64::EPSILON / 2.0);
    }

    #[test]
    fn every_octant_agrees_with_the_plain_formula() {
        for power in 0..1009 {
            let plain = Complex::from_polar(1.0, -TAU * power as f64 / 1009.0);
            assert!((root(power, 1009) - plain).norm() < 2e-15, "{power}");
        }
    }

    #[test]
    fn a_chirp_is_symmetric_where_its_square_passes_64_bits() {
        let len = (1 << 40) + 2;
        assert_eq!(chirp(len - 3, len), chirp(3, len));
    }
}
