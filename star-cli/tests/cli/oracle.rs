//! The right answers, from a plain triple loop on floats.

const INF: f64 = f64::INFINITY;

/// A semiring as the manual defines it.
#[derive(Clone, Copy)]
pub struct Rules {
    pub name: &'static str,
    pub no_path: f64,
    pub diagonal: f64,
    pub best: fn(f64, f64) -> f64,
    pub join: fn(f64, f64) -> f64,
}

macro_rules! rules {
    ($($constant:ident: $name:literal, $no_path:expr, $diagonal:expr, $best:expr, $join:expr;)*) => {$(
        pub const $constant: Rules =
            Rules { name: $name, no_path: $no_path, diagonal: $diagonal, best: $best, join: $join };
    )*};
}

rules! {
    SHORTEST: "shortest", INF, 0.0, f64::min, |a, b| a + b;
    LONGEST: "longest", -INF, 0.0, f64::max, |a, b| a + b;
    WIDEST: "widest", -INF, INF, f64::max, f64::min;
    MINIMAX: "minimax", INF, -INF, f64::min, f64::max;
    RELIABLE: "reliable", 0.0, 1.0, f64::max, |a, b| a * b;
    CLOSURE: "closure", 0.0, 1.0, f64::max, f64::min;
}

impl Rules {
    /// The best single arc between each pair of `n` vertices.
    pub fn arcs(&self, n: usize, arcs: &[(usize, usize, f64)]) -> Vec<f64> {
        let mut matrix = vec![self.no_path; n * n];
        for &(from, to, weight) in arcs {
            let weight = if self.name == "closure" { 1.0 } else { weight };
            matrix[from * n + to] = (self.best)(matrix[from * n + to], weight);
        }
        matrix
    }

    /// The best path between each pair.
    pub fn paths(&self, arcs: &[f64]) -> Vec<f64> {
        let (n, mut matrix) = (arcs.len().isqrt(), arcs.to_vec());
        (0..n).for_each(|vertex| matrix[vertex * n + vertex] = self.diagonal);
        for via in 0..n {
            for from in 0..n {
                for to in 0..n {
                    let through = (self.join)(matrix[from * n + via], matrix[via * n + to]);
                    matrix[from * n + to] = (self.best)(matrix[from * n + to], through);
                }
            }
        }
        matrix
    }

    /// The value of a path, arc by arc.
    pub fn walk(&self, arcs: &[f64], path: &[usize]) -> f64 {
        let n = arcs.len().isqrt();
        path.windows(2).map(|arc| arcs[arc[0] * n + arc[1]]).fold(self.diagonal, self.join)
    }
}

/// Checks that the product of two square matrices is the identity.
#[track_caller]
pub fn assert_inverse(matrix: &[f64], inverse: &[f64], tolerance: f64) {
    let n = matrix.len().isqrt();
    assert_eq!(inverse.len(), matrix.len());
    for (i, j) in (0..n).flat_map(|i| (0..n).map(move |j| (i, j))) {
        let product: f64 = (0..n).map(|k| matrix[i * n + k] * inverse[k * n + j]).sum();
        assert!((product - f64::from(i == j)).abs() <= tolerance, "[{i}, {j}] is {product}");
    }
}
