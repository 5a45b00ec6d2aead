//! Inverses, checked by multiplying back.

use rand::rngs::StdRng;
use rand::{Rng, SeedableRng};
use star_machine::Device;
use star_machine::paths::{Error, ErrorKind, Matrix, Real};

use crate::failure::failure;
use crate::support::*;

on_every_device!(
    random_matrices_with_a_zero_diagonal,
    badly_scaled,
    explosive_growth,
    ill_conditioned,
    singular
);

fn table(n: usize, entry: impl FnMut(&mut StdRng, usize, usize) -> f64) -> Dense {
    Dense::random(REAL, [n, n], 1.0, n as u64, entry)
}

fn residual<T: Number + star_machine::paths::Float + Into<f64>>(
    device: &Device,
    matrix: &Dense,
) -> f64 {
    let on_device = matrix.on::<T>(device);
    let inverse = Dense::of(&on_device.inverse().unwrap());
    matrix.assert_is(&on_device);
    let size = inverse.rows.iter().flatten().fold(1.0, |size: f64, entry| size.max(entry.abs()));
    let identity = table(matrix.columns, |_, i, j| f64::from(i == j));
    inverse.product(REAL, &Dense::of(&on_device)).distance_to(&identity) / size
}

fn random_matrices_with_a_zero_diagonal(device: &Device) {
    for n in SIZES.into_iter().filter(|&n| n != 1) {
        let matrix = table(n, |rng, i, j| if i == j { 0.0 } else { rng.random_range(-1.0..1.0) });
        let operations = 8.0 * n as f64;
        assert!(residual::<f64>(device, &matrix) <= operations * f64::EPSILON, "{n}");
        assert!(residual::<f32>(device, &matrix) <= operations * f64::from(f32::EPSILON), "{n}");
    }
}

fn badly_scaled(device: &Device) {
    let inverse = |entries: [f64; 4]| {
        Matrix::from_values(device, 2, 2, &entries).unwrap().inverse().unwrap().to_vec().unwrap()
    };
    // Without pivoting, the first entry comes out as 0.
    assert_eq!(inverse([1e-20, 1.0, 1.0, 1.0])[..3], [-1.0, 1.0, 1.0]);
    let tiny = 0.5_f64.powi(100);
    assert_eq!(inverse([tiny, 0.0, 0.0, 1.0]), [1.0 / tiny, 0.0, 0.0, 1.0]);
    assert_eq!(inverse([2.0 * tiny, 1.0, tiny, 1.0]), [1.0 / tiny, -1.0 / tiny, -1.0, 2.0]);

    let n = 70;
    let scale = |j: usize| 10_f64.powi(j as i32 % 40 - 20);
    let plain = table(n, |rng, _, _| rng.random_range(-1.0..1.0));
    let scaled = table(n, |_, i, j| plain.rows[i][j] * scale(j));
    let [inverse, of_scaled] =
        [plain, scaled].map(|matrix| Dense::of(&matrix.on::<f64>(device).inverse().unwrap()));
    assert!(table(n, |_, i, j| of_scaled.rows[i][j] * scale(i)).distance_to(&inverse) < 1e-9);
}

/// Wilkinson's matrix, whose last column doubles at each step of partial pivoting.
fn explosive_growth(device: &Device) {
    for n in [20, 30, 45, 64, 200, 500] {
        let matrix = table(n, |rng, i, j| match j {
            _ if j == n - 1 => rng.random_range(0.5..1.0),
            _ => f64::from(i == j) - f64::from(j < i),
        });
        let operations = 64.0 * n as f64;
        assert!(residual::<f64>(device, &matrix) <= operations * f64::EPSILON, "{n}");
        assert!(residual::<f32>(device, &matrix) <= operations * f64::from(f32::EPSILON), "{n}");
    }
}

/// Neither test of the result may refuse what has several digits right.
fn ill_conditioned(device: &Device) {
    for n in 2..10 {
        let hilbert = table(n, |_, i, j| 1.0 / (i + j + 1) as f64);
        let corner = hilbert.on::<f64>(device).inverse().unwrap().get(0, 0).unwrap();
        assert!((corner / (n * n) as f64 - 1.0).abs() < 1e-4, "{corner} for {n}");
    }
    for n in [50, 130, 300] {
        let rng = &mut StdRng::seed_from_u64(n as u64);
        let mut graded = |decades: f64| {
            let scale = |j| 0.1_f64.powf(decades * j as f64 / n as f64);
            Dense::random(REAL, [n, n], 1.0, rng.random(), |rng, _, j| {
                rng.random_range(-1.0..1.0) * scale(j)
            })
        };
        let matrix = graded(8.0).product(REAL, &graded(0.0));
        let inverse = Dense::of(&matrix.on::<f64>(device).inverse().unwrap());
        assert!(
            matrix.product(REAL, &inverse).distance_to(&table(n, |_, i, j| f64::from(i == j)))
                < 1e-2
        );
    }
}

fn singular(device: &Device) {
    fn assert_singular<T>(outcome: Result<T, Error>) {
        assert!(
            matches!(failure(&outcome), Some(ErrorKind::Singular { .. })),
            "{:?}",
            outcome.err()
        );
    }
    assert_singular(table(3, |_, _, _| 0.0).on::<f64>(device).inverse());
    assert_singular(table(1, |_, _, _| 1.0).on::<f64>(device).closure(Real));
    // Rounding leaves these a last pivot that is small, but mostly not 0.
    assert_singular(table(3, |_, i, j| (3 * i + j + 1) as f64 / 10.0).on::<f64>(device).inverse());
    let rng = &mut StdRng::seed_from_u64(1);
    for n in (2..6).cycle().take(60).chain([70, 140]) {
        let mut factor = |shape| {
            Dense::random(REAL, shape, 1.0, rng.random(), |rng, _, _| {
                rng.random_range(-9..10).into()
            })
        };
        let matrix = factor([n, n - 1]).product(REAL, &factor([n - 1, n]));
        assert_singular(matrix.on::<f32>(device).inverse());
        assert_singular(matrix.on::<f64>(device).inverse());
    }
}
