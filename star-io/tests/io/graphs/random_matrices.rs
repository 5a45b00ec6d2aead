//! Random `.npy` matrices of every type and order, with options and a query for each.

use rand::prelude::*;
use star_algos::paths::Goal;
use star_algos::paths::Precision;
use star_io::{GraphMethod, GraphOptions, GraphQuery, Zeros};

use super::with;
use crate::npy;

pub const INF: f64 = f64::INFINITY;
const TYPES: [&str; 16] = [
    "b1", "u1", "u2", "u4", "u8", "i1", "i2", "i4", "i8", "f2", "f4", "f4", "f4", "f8", "f8", "f8",
];
const GOALS: [Goal; 7] = {
    use Goal::*;
    [Shortest, Longest, Widest, Minimax, Reliable, Closure, Inverse]
};

/// A random matrix, and how it is read and solved.
#[derive(Debug)]
pub struct Case {
    code: &'static str,
    pub options: GraphOptions,
    pub query: GraphQuery,
}

impl Case {
    pub fn new(random: &mut StdRng, method: GraphMethod) -> Self {
        let options = with(|options| {
            options.goal = *GOALS.choose(random).unwrap();
            let odds = if options.goal == Goal::Longest { 0.05 } else { 0.3 };
            options.undirected = random.random_bool(odds);
            options.unweighted = random.random_bool(0.1);
            let zeros = [None, Some(Zeros::Edge), Some(Zeros::Absent), Some(Zeros::Absent)];
            options.zeros = *zeros.choose(random).unwrap();
        });
        let precisions = [None, None, Some(Precision::F32), Some(Precision::F64)];
        let query = GraphQuery::all_pairs(options.goal).method(method);
        let precision =
            precisions.choose(random).unwrap().filter(|_| options.goal != Goal::Closure);
        let query = precision.into_iter().fold(query, GraphQuery::precision);
        Self { code: TYPES.choose(random).unwrap(), options, query }
    }

    pub fn file(&self, random: &mut StdRng) -> Vec<u8> {
        let n = if random.random_bool(0.02) { 70 } else { random.random_range(0..12) };
        let goal = self.options.goal;
        let (is_fortran, is_big_endian) = (random.random_bool(0.5), random.random_bool(0.3));
        let is_acyclic = goal == Goal::Longest || random.random_bool(0.3);
        let style = Style {
            family: if goal == Goal::Reliable { 0 } else { 3 } + random.random_range(0..3),
            power: random.random_range(0..64),
            is_signed: random.random_bool(if is_acyclic { 0.6 } else { 0.1 }),
        };
        let has_infinity = self.code.starts_with('f') && goal != Goal::Inverse;
        let absent = if has_infinity && random.random_bool(0.7) { INF } else { 0.0 };
        let (density, oddity) = (random.random_range(0.2..1.2), [0.0, 0.0, 0.03].choose(random));
        let mut data = Vec::new();
        for place in 0..n * n {
            let (row, column) =
                if is_fortran { (place % n, place / n) } else { (place / n, place % n) };
            let mut bytes = if random.random_bool(*oddity.unwrap()) {
                self.bytes(*[0.0, -0.0, INF, -INF, f64::NAN, 2.0, 1e-30].choose(random).unwrap())
            } else if is_acyclic && row >= column || random.random::<f64>() > density {
                self.bytes(absent)
            } else {
                self.weight(random, style)
            };
            if is_big_endian {
                bytes.reverse();
            }
            data.extend(bytes);
        }
        let descr = format!("'{}{}'", if is_big_endian { '>' } else { '<' }, self.code);
        npy(&descr, if is_fortran { "True" } else { "False" }, &format!("({n}, {n})"), &data)
    }

    fn weight(&self, random: &mut StdRng, Style { family, power, is_signed }: Style) -> Vec<u8> {
        let sign = if is_signed && random.random_bool(0.3) { -1 } else { 1 };
        if !self.code.starts_with('f') {
            let bits = if family < 3 { 1 } else { 1 + power % (8 * self.width() as u32) };
            let size = (random.random::<u64>() >> (64 - bits)).max(1);
            return (i128::from(size) * sign).to_le_bytes()[..self.width()].to_vec();
        }
        let size = match family {
            0 => f64::from(random.random_range(1..=100)) / 100.0,
            1 => random.random(),
            2 => random.random::<f64>() / 10_f64.powi(power as i32),
            3 => {
                f64::from(random.random_range(1..1 << (1 + power / 4)))
                    / 10_f64.powi(power as i32 % 4)
            }
            4 => random.random_range(1.0..100.0) * 10_f64.powi(power as i32 % 4 - 1),
            _ => format!("{}e{}", random.random_range(1..99), power as i32 - 40).parse().unwrap(),
        };
        self.bytes(size * sign as f64)
    }

    fn width(&self) -> usize {
        self.code[1..].parse().unwrap()
    }

    /// The type's number that is nearly `value`, with its lowest byte first.
    fn bytes(&self, value: f64) -> Vec<u8> {
        match self.code {
            "f8" => value.to_le_bytes().to_vec(),
            "f4" => (value as f32).to_le_bytes().to_vec(),
            "f2" => {
                let size = ((value.abs() * 2_f64.powi(-112)) as f32).to_bits() >> 13;
                let size = if value.is_finite() { size.min(0x7bff) } else { size & 0x7fff };
                (size as u16 | u16::from(value.is_sign_negative()) << 15).to_le_bytes().to_vec()
            }
            _ => (value as i64).to_le_bytes()[..self.width()].to_vec(),
        }
    }
}

/// What the weights of one matrix have in common.
#[derive(Clone, Copy)]
struct Style {
    /// The first three are probabilities.
    family: u32,
    power: u32,
    is_signed: bool,
}
