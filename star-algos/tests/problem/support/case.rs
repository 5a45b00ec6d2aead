//! Seeded random graphs, in a form that owes nothing to the crate under test.

use rand::prelude::*;
use star_machine::graph::Direction::{self, Directed, Undirected};
use star_machine::graph::{Graph, Weight};
use star_machine::paths::{Goal, Method};

pub const METHODS: [Method; 3] = [Method::Auto, Method::Blocked, Method::Sparse];

/// Where the edges lie. Each favours other algorithms.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Shape {
    /// About this many edges for each vertex, between any two.
    Random(usize),
    /// A ring, with more edges between near vertices, as on a road.
    Chain,
    Acyclic,
}

/// How weights are drawn.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Draw {
    Equal(f64),
    /// Whole numbers from one to the other.
    Whole(i64, i64),
    /// Whole numbers below this, plus `p(from) - p(to)`: often negative, but no cycle is.
    Shifted(i64),
    /// Thousandths.
    Decimal,
    /// Floats of all digits and many sizes, up to 1.
    Real,
    /// Those, shifted.
    ShiftedReal,
    /// 0, 1/2 and 1.
    Halves,
}

#[derive(Clone, Debug)]
pub struct Case {
    pub goal: Goal,
    pub vertices: usize,
    pub direction: Direction,
    /// Weights count units of `10^-decimals`, so that floats add them exactly.
    pub edges: Vec<(usize, usize, f64)>,
    pub decimals: i32,
}

impl Case {
    pub fn random(goal: Goal, n: usize, shape: Shape, draw: Draw, rng: &mut StdRng) -> Self {
        let is_shifted = matches!(draw, Draw::Shifted(_) | Draw::ShiftedReal);
        let may_be_undirected = shape != Shape::Acyclic && !is_shifted;
        let direction = if may_be_undirected && rng.random() { Undirected } else { Directed };
        let mut names: Vec<_> = (0..n).collect();
        names.shuffle(rng);
        let count = n * if let Shape::Random(degree) = shape { degree } else { 2 };
        let mut edge = |index| {
            let (a, b) = (rng.random_range(0..n), rng.random_range(0..n));
            let (from, to) = match shape {
                Shape::Random(_) => (a, b),
                Shape::Chain => {
                    let (at, step) = (index % n, if index < n { 1 } else { b % 4 });
                    if index < n || rng.random() {
                        (at, (at + step) % n)
                    } else {
                        ((at + step) % n, at)
                    }
                }
                Shape::Acyclic => (a != b).then_some((a.min(b), a.max(b)))?,
            };
            Some((names[from], names[to], draw.weight(from, to, rng)))
        };
        let edges = (0..count).filter_map(&mut edge).collect();
        Self { goal, vertices: n, direction, edges, decimals: 3 * i32::from(draw == Draw::Decimal) }
    }

    pub fn graph(&self) -> Graph {
        let edges = self.edges.iter().map(|&(from, to, units)| (from, to, self.weight(units)));
        Graph::from_edges(self.vertices, self.direction, edges).unwrap()
    }

    pub fn weight(&self, units: f64) -> Weight {
        format!("{units}e-{}", self.decimals).parse().unwrap()
    }
}

impl Draw {
    fn weight(self, from: usize, to: usize, rng: &mut StdRng) -> f64 {
        let potential = |vertex: usize| (vertex * 7919 % 101) as f64;
        let shift = potential(from) - potential(to);
        match self {
            Self::Equal(weight) => weight,
            Self::Whole(least, greatest) => rng.random_range(least..=greatest) as f64,
            Self::Shifted(bound) => rng.random_range(0..bound) as f64 + shift,
            Self::Decimal => rng.random_range(1..100_000).into(),
            Self::Real => rng.random_range(0.01..1.0) * [1.0, 1.0, 0.1, 1e-3].choose(rng).unwrap(),
            Self::ShiftedReal => Self::Real.weight(from, to, rng) + shift / 7.0,
            Self::Halves => f64::from(rng.random_range(0..3)) / 2.0,
        }
    }
}

/// A directed graph of as many vertices as its edges name.
pub fn directed<W: ToString>(edges: &[(usize, usize, W)]) -> Graph {
    let vertices = edges.iter().map(|&(from, to, _)| from.max(to) + 1).max().unwrap_or(0);
    let edges = edges.iter().map(|(from, to, text)| (*from, *to, weight(text.to_string())));
    Graph::from_edges(vertices, Directed, edges).unwrap()
}

pub fn weight(text: impl ToString) -> Weight {
    text.to_string().parse().unwrap()
}
