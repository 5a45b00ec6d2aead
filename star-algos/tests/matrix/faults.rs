//! Bad weights, bad cycles, and results at the ends of their types.

use rand::Rng;
use star_machine::paths::{
    Error, ErrorKind, Longest, Matrix, Real, Reliable, Semiring, Shortest, Value, Widest,
};
use star_machine::{Device, Options};

use crate::failure::failure;
use crate::support::devices::another;
use crate::support::*;

on_the_best_devices!(
    weights_outside_the_domain,
    forbidden_cycles,
    cycles_that_only_rounding_makes_negative,
    no_path_stays_no_path,
    sums_at_the_end_of_a_type,
    random_sums_are_right_or_refused,
    a_negative_arc_leaves_other_floats_alone,
    lost_probabilities,
    products_beyond_a_type,
    wrong_shapes,
    too_little_memory,
);

fn message<T>(outcome: Result<T, Error>) -> String {
    outcome.err().expect("it should fail").to_string()
}

#[track_caller]
fn assert_overflows<T>(outcome: Result<T, Error>) {
    assert!(matches!(failure(&outcome), Some(ErrorKind::Overflow { .. })), "{:?}", outcome.err());
}

fn weights_outside_the_domain(device: &Device) {
    for (from, to) in [(0, 0), (3, 299), (299, 298), (299, 299)] {
        let with = |weight: f32| {
            Matrix::from_fn(device, 300, 300, |i, row| {
                row[to] = if i == from { weight } else { 0.5 }
            })
            .unwrap()
        };
        let start =
            |weight| format!("the weight {weight} from vertex {from} to vertex {to} is not");
        assert_eq!(message(with(f32::NAN).closure(Shortest)), start("NaN") + " a finite number");
        assert_eq!(message(with(f32::NAN).routes(Widest)), start("NaN") + " a number");
        assert_eq!(
            message(with(f32::NEG_INFINITY).closure(Shortest)),
            start("-inf") + " a finite number"
        );
        assert_eq!(message(with(f32::INFINITY).inverse()), start("inf") + " a finite number");
        assert_eq!(message(with(1.5).closure(Reliable)), start("1.5") + " between 0.0 and 1.0");
        assert_eq!(
            message(with(0.5).product(Reliable, &with(-0.5))),
            start("-0.5") + " between 0.0 and 1.0"
        );
    }
    let hidden = Matrix::from_edges(device, Shortest, 2, [(0, 1, f64::NAN), (0, 1, 1.0)]);
    assert!(message(hidden).starts_with("the weight NaN from vertex 0 to vertex 1"));
    assert_eq!(
        message(Matrix::from_edges(device, Shortest, 2, [(0, 2, 1)])),
        "vertex 2 is out of range: there are 2"
    );
}

fn forbidden_cycles(device: &Device) {
    let arcs = [(0, 7, 1), (7, 290, 2), (290, 140, -4), (140, 7, 1)];
    assert_eq!(
        message(square(device, Shortest, 300, &arcs).closure(Shortest)),
        "negative cycle through the vertices [7, 290, 140]"
    );
    assert!(
        matches!(failure(&square(device, Longest, 300, &arcs).closure(Longest)), Some(ErrorKind::Cycle(cycle)) if cycle == [7, 290, 140])
    );
    assert_eq!(
        message(square(device, Shortest, 2, &[(1, 1, -1.0)]).routes(Shortest)),
        "negative cycle through the vertices [1]"
    );
    // Warshall-Floyd itself would overflow on this within a few steps.
    let abyss = Matrix::from_fn(device, 300, 300, |_, row| row.fill(i32::MIN + 1)).unwrap();
    assert!(matches!(failure(&abyss.closure(Shortest)), Some(ErrorKind::NegativeCycle(_))));
}

/// Every cycle weighs nothing, so a plain solve would double its rounding error at each pivot.
fn cycles_that_only_rounding_makes_negative(device: &Device) {
    let n = 200;
    let height =
        Dense::random(REAL, [1, n], 1.0, 1, |rng, _, _| rng.random_range(0.0..10.0)).rows.remove(0);
    let weights = Dense::random(SHORTEST, [n, n], 1.0, 1, |_, i, j| height[i] - height[j]);
    assert!(
        Dense::of(&weights.on::<f64>(device).closure(Shortest).unwrap()).distance_to(&weights)
            < 1e-13
    );
    assert!(
        Dense::of(&weights.on::<f32>(device).closure(Shortest).unwrap()).distance_to(&weights)
            < 1e-4
    );
}

fn no_path_stays_no_path(device: &Device) {
    const NONE: i32 = i32::MAX;
    let arcs = [(1, 2, -5), (0, 0, 5), (1, 2, 25)];
    let distances = square(device, Shortest, 3, &arcs).closure(Shortest).unwrap();
    assert_eq!(distances.to_vec().unwrap(), [0, NONE, NONE, NONE, 0, -5, NONE, NONE, 0]);
    let tiny =
        square(device, Shortest, 3, &[(0, 1, 1e-12), (1, 2, -0.0_f32)]).closure(Shortest).unwrap();
    assert_eq!(tiny.row(0).unwrap(), [0.0, 1e-12, 1e-12]);
}

fn sums_at_the_end_of_a_type(device: &Device) {
    /// `half` is the least sum that the type refuses.
    fn check<T: Value + TryFrom<i128>>(device: &Device, half: i128) {
        let of = |number: i128| T::try_from(number).ok().unwrap();
        let ring = |last| {
            square(device, Shortest, 3, &[(0, 1, of(half / 2)), (1, 2, of(last)), (2, 0, of(0))])
        };
        assert_eq!(ring(half / 2).closure(Shortest).unwrap().get(0, 2).unwrap(), of(half - 1));
        assert_overflows(ring(half / 2 + 1).closure(Shortest));
        assert_overflows(ring(2 * half).routes(Shortest));
        // A weight may be any number, if no path needs it.
        let arcs = [(0, 1, of(1)), (1, 2, of(1)), (2, 0, of(1)), (0, 2, of(2 * half))];
        assert_eq!(
            square(device, Shortest, 3, &arcs).closure(Shortest).unwrap().get(0, 2).unwrap(),
            of(2)
        );
        let apart = square(device, Shortest, 70, &[(0, 69, of(half - 1)), (2, 3, of(half - 1))]);
        assert_eq!(apart.closure(Shortest).unwrap().get(0, 69).unwrap(), of(half - 1));
        assert_overflows(square(device, Shortest, 2, &[(0, 1, of(half))]).closure(Shortest));
        let chain: Vec<_> = (1..200).map(|head| (head - 1, head, of(half / 150))).collect();
        assert_overflows(square(device, Shortest, 200, &chain).closure(Shortest));
    }
    check::<u16>(device, i128::from(u16::MAX / 2));
    check::<i32>(device, i128::from(i32::MAX / 2));
    check::<i64>(device, i128::from(i64::MAX / 2));

    let twice = |weight| [(0, 1, weight), (1, 2, weight)];
    assert_overflows(square(device, Shortest, 3, &twice(i32::MIN / 2 - 1)).closure(Shortest));
    assert_overflows(square(device, Longest, 3, &twice(i32::MAX / 2 + 1)).closure(Longest));
    assert_overflows(square(device, Longest, 3, &twice(i32::MIN / 2)).closure(Longest));
    for weight in [2e38_f32, -2e38] {
        let arcs = [(0, 1, weight), (1, 2, weight)];
        assert_overflows(square(device, Shortest, 3, &arcs).closure(Shortest));
        assert_overflows(square(device, Longest, 3, &arcs).closure(Longest));
    }
}

fn random_sums_are_right_or_refused(device: &Device) {
    fn is_solved<T: Number>(
        device: &Device,
        semiring: impl Semiring<T>,
        plain: Plain,
        weights: &Dense,
    ) -> bool {
        let closure = weights.closure(plain);
        match weights.on::<T>(device).closure(semiring) {
            Ok(found) => closure.assert_is(&found),
            refusal => {
                assert_overflows(refusal);
                return false;
            }
        }
        assert!(
            closure
                .rows
                .iter()
                .flatten()
                .all(|&sum| sum.is_infinite() || T::of(sum) != T::of(plain.zero))
        );
        true
    }
    let mut solved = [0; 3];
    for seed in 0..400 {
        let acyclic = |plain: Plain, least: f64, greatest: f64| {
            Dense::random(plain, [4, 4], 0.5, seed, |rng, i, j| {
                let weight = rng.random_range(least..greatest) / f64::from(rng.random_range(1..4));
                if i < j { weight.round() } else { plain.zero }
            })
        };
        solved[0] +=
            u32::from(is_solved::<u16>(device, Shortest, SHORTEST, &acyclic(SHORTEST, 0.0, 6e4)));
        solved[1] +=
            u32::from(is_solved::<i32>(device, Shortest, SHORTEST, &acyclic(SHORTEST, -2e9, 2e9)));
        solved[2] +=
            u32::from(is_solved::<i32>(device, Longest, LONGEST, &acyclic(LONGEST, -2e9, 2e9)));
    }
    assert!(solved.iter().all(|count| (50..350).contains(count)), "{solved:?}");
}

fn a_negative_arc_leaves_other_floats_alone(device: &Device) {
    let arcs = [(0, 1, 0.5_f32), (2, 1, -1e8), (1, 3, 0.0), (3, 1, 0.0)];
    let routes = square(device, Shortest, 4, &arcs).routes(Shortest).unwrap();
    assert_eq!(routes.values().row(0).unwrap(), [0.0, 0.5, f32::INFINITY, 0.5]);
    assert_eq!(routes.path(2, 3).unwrap(), Some(vec![2, 1, 3]));
    let small_loop = square(device, Shortest, 2, &[(0, 1, -1e9), (1, 1, -1e-12)]);
    assert_eq!(message(small_loop.closure(Shortest)), "negative cycle through the vertices [1]");
}

fn lost_probabilities(device: &Device) {
    let chain =
        |n| Dense::random(RELIABLE, [n, n], 1.0, 0, |_, i, j| if j == i + 1 { 0.5 } else { 0.0 });
    assert_eq!(
        chain(120).on::<f32>(device).closure(Reliable).unwrap().get(0, 119).unwrap(),
        0.5_f32.powi(119)
    );
    let bypassed = square(device, Reliable, 3, &[(0, 1, 1e-200), (1, 2, 1e-200), (0, 2, 0.5)]);
    assert_eq!(bypassed.closure(Reliable).unwrap().row(0).unwrap(), [1.0, 1e-200, 0.5]);
    assert_overflows(
        square(device, Reliable, 3, &[(0, 1, 1e-200), (1, 2, 1e-200)]).closure(Reliable),
    );
    assert_overflows(chain(200).on::<f32>(device).closure(Reliable));
    assert_eq!(
        chain(200).on::<f64>(device).closure(Reliable).unwrap().get(0, 199).unwrap(),
        0.5_f64.powi(199)
    );
}

fn products_beyond_a_type(device: &Device) {
    fn single<T: Value>(device: &Device, entry: T) -> Matrix<T> {
        Matrix::from_values(device, 1, 1, &[entry]).unwrap()
    }
    let sum = |a: u16, b| single(device, a).product(Shortest, &single(device, b));
    assert_eq!(sum(32_767, 32_767).unwrap().get(0, 0).unwrap(), 65_534);
    assert_overflows(sum(32_767, 32_768));
    assert_overflows(single(device, i32::MIN + 1).product(Longest, &single(device, -1)));
    assert_overflows(single(device, 3e38_f32).product(Shortest, &single(device, 3e38)));
    assert_overflows(single(device, 1e30_f32).product(Real, &single(device, 1e30)));
    assert_overflows(single(device, 1e-30_f32).product(Reliable, &single(device, 1e-30)));
}

fn wrong_shapes(device: &Device) {
    let wide = Matrix::from_values(device, 2, 3, &[1.0; 6]).unwrap();
    assert!(message(wide.clone().closure(Shortest)).ends_with("must be square: 2 and 3"));
    assert!(message(wide.inverse()).ends_with("must be square: 2 and 3"));
    assert!(message(wide.product(Real, &wide)).ends_with("rows of the right: 3 and 2"));
    assert!(message(Matrix::from_values(device, 2, 3, &[1.0; 5])).ends_with("6 and 5"));
    assert_eq!(message(wide.get(0, 3)), "column 3 is out of range: there are 3");
    assert_eq!(message(wide.row(2)), "row 2 is out of range: there are 2");
    let elsewhere =
        Matrix::from_values(&another(device, Options::default()), 3, 1, &[1.0; 3]).unwrap();
    assert!(message(wide.product(Real, &elsewhere)).contains("different devices"));
}

fn too_little_memory(device: &Device) {
    for n in [1 << 22, usize::MAX] {
        let refusal =
            message(Matrix::<f64>::from_fn(device, n, n, |_, _| panic!("no work may start")));
        assert!(refusal.starts_with("the job needs"), "{refusal}");
    }
    assert!(Matrix::<i32>::from_values(device, 0, usize::MAX, &[]).is_err());
    let n = 1100;
    let device = another(device, Options::default().memory_limit(n * n * 4 * 115 / 100));
    let ones = || Matrix::from_fn(&device, n, n, |_, row| row.fill(1_i32)).unwrap();
    assert_eq!(ones().closure(Shortest).unwrap().get(5, 6).unwrap(), 1);
    assert!(message(ones().routes(Shortest)).starts_with("the job needs"));
}
