//! Seeded random graphs.

use rand::prelude::*;
use star_machine::Device;
use star_machine::graph::Direction::{self, Directed, Undirected};
use star_machine::graph::{Graph, Weight};

use super::devices::is_cpu;

/// The oracles count in units of `10^-12`.
pub const ONE: i128 = 1_000_000_000_000;

pub fn weight(units: i128) -> Weight {
    format!("{units}e-12").parse().unwrap()
}

/// How the weights of a graph are drawn.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Weights {
    Ones,
    /// From 0 to 2, which makes many ties and cycles of weight zero.
    Tied,
    Decimal,
    /// `1e-12` beside `1e9`, which takes over 64 columns.
    Wide,
    /// Often negative, but no cycle is.
    Shifted,
    /// Sometimes negative, as cycles may be.
    Signed,
}

impl Weights {
    /// The most telling come first.
    pub const ALL: [Self; 6] =
        [Self::Tied, Self::Wide, Self::Shifted, Self::Signed, Self::Ones, Self::Decimal];

    pub fn draw(self, from: usize, to: usize, rng: &mut StdRng) -> i128 {
        let potential = |vertex: usize| (vertex * 7919 % 101) as i128;
        match self {
            Self::Ones => ONE,
            Self::Tied => rng.random_range(0..=2) * ONE,
            Self::Decimal => rng.random_range(1..100_000) * ONE / 1000,
            Self::Wide => {
                rng.random_range(1..1000) * [1, ONE, ONE * 10_000_000].choose(rng).unwrap()
            }
            Self::Shifted => (rng.random_range(0..9) + potential(from) - potential(to)) * ONE / 10,
            Self::Signed => rng.random_range(-3..20) * ONE,
        }
    }
}

/// A graph in a form that owes nothing to the crate under test.
#[derive(Clone, Debug)]
pub struct Case {
    pub vertices: usize,
    pub direction: Direction,
    pub weights: Weights,
    pub edges: Vec<(usize, usize, i128)>,
}

impl Case {
    /// Ends are drawn freely, so there are loops and repeats.
    pub fn random(vertices: usize, edges: usize, direction: Direction, weights: Weights) -> Self {
        let rng = &mut StdRng::seed_from_u64((vertices * 1000 + edges) as u64 * 8 + weights as u64);
        let mut case = Self { vertices, direction, weights, edges: Vec::new() };
        case.edges = (0..edges).map(|_| case.random_edge(rng)).collect();
        case
    }

    pub fn random_edge(&self, rng: &mut StdRng) -> (usize, usize, i128) {
        let (from, to) = (rng.random_range(0..self.vertices), rng.random_range(0..self.vertices));
        (from, to, self.weights.draw(from, to, rng))
    }

    pub fn graph(&self) -> Graph {
        let edges = self.edges.iter().map(|&(from, to, units)| (from, to, weight(units)));
        Graph::from_edges(self.vertices, self.direction, edges).unwrap()
    }

    pub fn reversed(&self) -> Self {
        let edges = self.edges.iter().map(|&(from, to, units)| (to, from, units)).collect();
        Self { edges, ..*self }
    }

    pub fn undirected(&self) -> Self {
        Self { direction: Undirected, ..self.clone() }
    }

    pub fn sources(&self) -> impl Iterator<Item = usize> + use<> {
        (0..self.vertices).step_by(self.vertices / 3 + 1)
    }
}

/// Graphs of up to `most` vertices, from scattered to dense. A GPU compiles kernels for each new
/// shape, so it gets few.
pub fn cases(device: &Device, most: usize, weights: &[Weights]) -> Vec<Case> {
    let shapes: &[_] = if is_cpu(device) {
        &[
            (0, 0),
            (1, 0),
            (1, 2),
            (2, 3),
            (7, 9),
            (20, 300),
            (33, 30),
            (33, 70),
            (65, 200),
            (530, 900),
        ]
    } else {
        &[(33, 70)]
    };
    let mut cases = Vec::new();
    for &(vertices, edges) in shapes.iter().filter(|shape| shape.0 <= most) {
        for (place, &weights) in weights.iter().enumerate() {
            if is_cpu(device) || place == 0 {
                cases.push(Case::random(vertices, edges / 2, Undirected, weights));
            }
            if is_cpu(device) || place < 4 {
                cases.push(Case::random(vertices, edges, Directed, weights));
            }
        }
    }
    cases
}
