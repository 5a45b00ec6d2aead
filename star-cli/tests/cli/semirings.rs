//! Every semiring by every method, on seeded random graphs, against a triple loop.

use rand::prelude::*;

use super::oracle::{self, Rules};
use super::*;

const VERTICES: usize = 37;

/// How weights are drawn.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Kind {
    /// Often negative, and with many ties.
    Integers,
    /// Multiples of a quarter, which are exact as decimals and as floats.
    Quarters,
    /// With all the digits of a float.
    Reals,
}

/// A graph in the file `g`, and what is true of it.
struct Case {
    rules: Rules,
    kind: Kind,
    folder: Folder,
    arcs: Vec<f64>,
    paths: Vec<f64>,
    /// Even a path whose reliability is 0 counts.
    has_path: Vec<bool>,
}

impl Case {
    /// It has repeated arcs and pairs with no path, and loops where the semiring allows them.
    fn new(rules: Rules, kind: Kind) -> Self {
        let rng = &mut StdRng::seed_from_u64(kind as u64);
        // Arcs go up this order where no cycle is allowed. It also keeps cycles from being negative.
        let rank = |vertex: usize| (vertex * 11 % VERTICES) as f64;
        let mut arc = || {
            let (from, to) = (rng.random_range(0..VERTICES), rng.random_range(0..VERTICES));
            let weight = match (kind, rules.name) {
                (Kind::Integers, "reliable") => f64::from(rng.random_bool(0.8)),
                (Kind::Integers, _) => f64::from(rng.random_range(0..4)) + rank(from) - rank(to),
                (Kind::Quarters, _) => f64::from(rng.random_range(0..=4)) / 4.0,
                (Kind::Reals, _) => rng.random::<f64>().powi(3),
            };
            (rules.name != "longest" || rank(from) < rank(to)).then_some((from, to, weight))
        };
        let listed: Vec<_> = std::iter::repeat_with(&mut arc).flatten().take(90).collect();

        let folder = Folder::new();
        let lines =
            listed.iter().map(|(from, to, weight)| format!("a {} {} {weight}\n", from + 1, to + 1));
        folder
            .write("g", &format!("p sp {VERTICES} {}\n{}", listed.len(), String::from_iter(lines)));
        let arcs = rules.arcs(VERTICES, &listed);
        let closure = oracle::CLOSURE.paths(&oracle::CLOSURE.arcs(VERTICES, &listed));
        let has_path = closure.into_iter().map(|value| value == 1.0).collect();
        Self { rules, kind, folder, paths: rules.paths(&arcs), arcs, has_path }
    }

    fn run(&self, (device, method): (&str, &str), flags: &str) -> Value {
        let line =
            format!("paths g --json --semiring {} --method {method} {flags}", self.rules.name);
        let found = self.folder.on(device, &line).json();
        assert!(found["method"] == method || method == "auto" && found["method"] != "auto");
        assert!(found["device"].as_str().unwrap().starts_with(device), "{found}");
        found
    }

    /// Only real weights and products may be rounded.
    #[track_caller]
    fn assert_near(&self, found: f64, expected: f64, flags: &str) {
        let tolerance = match self.kind {
            _ if flags.contains("f32") => 1e-5,
            Kind::Reals => 1e-12,
            _ if self.rules.name == "reliable" => 1e-12,
            _ => 0.0,
        };
        let is_near =
            expected.is_finite() && (found - expected).abs() <= tolerance * expected.abs();
        assert!(found == expected || is_near, "{found}, not {expected}: {:?} {flags}", self.kind);
    }

    fn check_all_pairs(&self, engine: (&str, &str), flags: &str) {
        let summary = self.run(engine, &format!("{flags} -o d.npy"));
        let matrix = self.folder.read_npy("d.npy").1;
        assert_eq!(matrix.len(), self.paths.len());
        matrix.iter().zip(&self.paths).for_each(|(&a, &b)| self.assert_near(a, b, flags));

        let pairs = (0..matrix.len()).filter(|&i| i % (VERTICES + 1) != 0 && self.has_path[i]);
        let values: Vec<_> = pairs.map(|index| self.paths[index]).collect();
        assert!((50..VERTICES * (VERTICES - 1)).contains(&values.len()), "a dull case");
        assert_eq!(summary["reachable_pairs"], values.len());
        self.assert_near(summary["sum"].as_f64().unwrap(), values.iter().sum(), flags);
        self.assert_near(
            summary["max"].as_f64().unwrap(),
            values.into_iter().fold(f64::MIN, f64::max),
            flags,
        );
        if flags.contains("f32") && self.rules.name != "closure" {
            assert_eq!(summary["number_type"], "f32");
        }
    }

    /// Follows the predecessors of every pair back to its source.
    fn check_table_and_predecessors(&self, engine: (&str, &str)) {
        self.run(engine, "-o d.csv --predecessors p.npy");
        let (table, before) = (self.folder.read("d.csv"), self.folder.read_npy("p.npy").1);
        let cells: Vec<_> = table.lines().skip(1).flat_map(|row| row.split(',').skip(1)).collect();
        for (index, &expected) in self.paths.iter().enumerate() {
            self.assert_near(cells[index].parse().unwrap(), expected, "");
            let (from, to) = (index / VERTICES, index % VERTICES);
            let back = |&v: &usize| usize::try_from(before[from * VERTICES + v] as i64).ok();
            let mut path: Vec<_> =
                std::iter::successors(Some(to), back).take(VERTICES + 1).collect();
            path.reverse();
            if !self.has_path[index] {
                assert_eq!(path, [to]);
            } else {
                assert!(path[0] == from && path.len() <= VERTICES, "{path:?}");
                self.assert_near(self.rules.walk(&self.arcs, &path), expected, "");
            }
        }
    }

    fn check_one_source(&self, engine: (&str, &str)) {
        let row = |from: usize| &self.paths[from * VERTICES..][..VERTICES];
        let reached = |from| (0..VERTICES).filter(move |&to| self.has_path[from * VERTICES + to]);
        let from = (0..VERTICES).max_by_key(|&from| reached(from).count()).unwrap();

        let found = self.run(engine, &format!("--from {} -o d.npy", from + 1));
        let vector = self.folder.read_npy("d.npy").1;
        for (to, &expected) in row(from).iter().enumerate() {
            self.assert_near(vector[to], expected, "");
            let value = found["distances"].get((to + 1).to_string()).unwrap().as_f64();
            assert_eq!(
                value.is_some(),
                expected.is_finite() && self.has_path[from * VERTICES + to]
            );
            value.into_iter().for_each(|value| self.assert_near(value, expected, ""));
        }

        let to = reached(from).rfind(|&to| to != from).unwrap();
        let found = self.run(engine, &format!("--from {} --to {}", from + 1, to + 1));
        let number = |name: &Value| name.as_str().unwrap().parse::<usize>().unwrap() - 1;
        let path: Vec<_> = found["path"].as_array().unwrap().iter().map(number).collect();
        assert_eq!((path[0], path.last()), (from, Some(&to)));
        self.assert_near(self.rules.walk(&self.arcs, &path), row(from)[to], "");
        self.assert_near(found["distance"].as_f64().unwrap(), row(from)[to], "");
    }
}

fn check(rules: Rules) {
    for kind in [Kind::Integers, Kind::Quarters, Kind::Reals] {
        let case = Case::new(rules, kind);
        for engine in engines(rules.name) {
            case.check_all_pairs(engine, "");
            case.check_one_source(engine);
            if engine.1 != "associative" {
                case.check_table_and_predecessors(engine);
            }
            if engine.1 != "associative" && kind == Kind::Reals && rules.name != "closure" {
                case.check_all_pairs(engine, "--precision f32");
            }
        }
    }
}

macro_rules! semirings {
    ($($test:ident: $rules:ident),*) => {$(
        #[test]
        fn $test() {
            check(oracle::$rules);
        }
    )*};
}

semirings!(
    shortest: SHORTEST, longest: LONGEST, widest: WIDEST, minimax: MINIMAX, reliable: RELIABLE,
    closure: CLOSURE
);

#[test]
fn inverse() {
    let rng = &mut StdRng::seed_from_u64(7);
    let entry = |index| match index % (VERTICES + 1) {
        // Zeros on the diagonal call for pivoting.
        0 => 0.0,
        _ => rng.random_range(-1.0..1.0) * f64::from(rng.random_bool(0.7)),
    };
    let matrix: Vec<_> = (0..VERTICES * VERTICES).map(entry).collect();
    let folder = Folder::new();
    folder.write_npy("a.npy", &matrix);
    for (device, method) in engines("inverse") {
        let line = format!("paths a.npy --semiring inverse --method {method} --json -o x.npy");
        let found = folder.on(device, &line).json();
        assert_eq!([&found["method"], &found["number_type"]], ["blocked", "f64"]);
        oracle::assert_inverse(&matrix, &folder.read_npy("x.npy").1, 1e-11);
    }
}

/// A matrix of best paths, read as a graph, has the same best paths.
#[test]
fn every_saved_matrix_can_be_read_back() {
    use oracle::{CLOSURE, LONGEST, MINIMAX, RELIABLE, SHORTEST, WIDEST};
    for rules in [SHORTEST, LONGEST, WIDEST, MINIMAX, RELIABLE, CLOSURE] {
        let case = Case::new(rules, Kind::Quarters);
        case.run(("cpu", "auto"), "-o d.npy");
        let zeros = if rules.no_path == 0.0 { "absent" } else { "edge" };
        let line = format!("paths d.npy --semiring {} --zeros {zeros} -o again.npy", rules.name);
        case.folder.on("cpu", &line).text();
        assert_eq!(case.folder.read_npy("again.npy").1, case.paths, "{}", rules.name);
    }
}
