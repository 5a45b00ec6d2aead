//! Random sequences of updates, each checked against a recomputation by petgraph.

use rand::prelude::*;
use star_machine::graph::Direction::Directed;
use star_machine::graph::{
    DynamicClosure, DynamicPaths, ErrorKind, Graph, Solver, Weight, listings,
};
use star_machine::prelude::*;

use crate::failure::failure;
use crate::support::case::{Case, ONE, Weights, cases, weight};

on_every_device!(closure, paths, uncaptured);
on_the_best_devices!(closure_of_a_fringe, new_widths, repeats_and_zero_cycles, refusals);

const UPDATES: usize = 40;

enum Update {
    Insert(usize, usize, i128),
    Remove(usize, usize, i128),
}

/// Changes the case, by an insertion or a removal with equal chance.
fn change(case: &mut Case, rng: &mut StdRng) -> Update {
    if case.edges.is_empty() || rng.random() {
        let (from, to, units) = case.random_edge(rng);
        case.edges.push((from, to, units));
        Update::Insert(from, to, units)
    } else {
        let (from, to, units) = case.edges.swap_remove(rng.random_range(0..case.edges.len()));
        Update::Remove(from, to, units)
    }
}

fn closure(device: &Device) {
    let rng = &mut StdRng::seed_from_u64(1);
    for mut case in cases(device, 40, &[Weights::Ones, Weights::Tied]) {
        let mut dynamic = DynamicClosure::new(device, &case.graph()).unwrap();
        for _ in 0..UPDATES * case.vertices.min(2) {
            match change(&mut case, rng) {
                Update::Insert(from, to, _) => dynamic.add_edge(from, to).unwrap(),
                Update::Remove(from, to, _) => dynamic.remove_edge(from, to).unwrap(),
            }
            for source in 0..case.vertices {
                let found = dynamic.closure().reachable_from(source).unwrap();
                assert_eq!(found, case.reachable_from(source), "from {source} in {case:?}");
            }
        }
    }
}

/// A large cycle leads into a few vertices that never lead back, so repairs go by rows.
fn closure_of_a_fringe(device: &Device) {
    let rng = &mut StdRng::seed_from_u64(4);
    let edges = (0..60).map(|v| (v, (v + 1) % 60, ONE)).collect();
    let mut case = Case { vertices: 66, direction: Directed, weights: Weights::Ones, edges };
    let mut dynamic = DynamicClosure::new(device, &case.graph()).unwrap();
    for _ in 0..5 * UPDATES {
        if case.edges.len() < 70 {
            let (from, to) = (rng.random_range(57..66), rng.random_range(60..66));
            case.edges.push((from, to, ONE));
            dynamic.add_edge(from, to).unwrap();
        } else {
            let (from, to, _) = case.edges.swap_remove(rng.random_range(60..70));
            dynamic.remove_edge(from, to).unwrap();
        }
        for source in 56..66 {
            let found = dynamic.closure().reachable_from(source).unwrap();
            assert_eq!(found, case.reachable_from(source), "from {source} in {case:?}");
        }
    }
}

fn paths(device: &Device) {
    let rng = &mut StdRng::seed_from_u64(2);
    for mut case in cases(device, 100, &Weights::ALL).into_iter().filter(|case| case.vertices > 0) {
        let mut dynamic = loop {
            match DynamicPaths::new(device, &case.graph(), 0) {
                Ok(dynamic) => break dynamic,
                Err(error) => {
                    let cycle = case.assert_negative_cycle(Err(error));
                    case.edges.retain(|edge| edge.2 >= 0 || !cycle.contains(&edge.0));
                }
            }
        };
        for _ in 0..UPDATES {
            match change(&mut case, rng) {
                Update::Remove(from, to, units) => {
                    dynamic.remove_edge(from, to, weight(units)).unwrap()
                }
                Update::Insert(from, to, units) => {
                    if let Err(error) = dynamic.add_edge(from, to, weight(units)) {
                        case.assert_paths(0, Err(error));
                        case.edges.pop();
                    }
                }
            }
            case.assert_paths(0, Ok(dynamic.paths()));
        }
    }
}

/// The listings know one arc between two vertices, so they are told the lightest.
fn uncaptured(device: &Device) {
    let rng = &mut StdRng::seed_from_u64(3);
    let mut case = Case::random(33, 70, Directed, Weights::Tied);
    let (graph, reversed) = (case.graph(), case.reversed().graph());
    let solver = Solver::new(device, &graph);
    let forward = solver.network().unwrap().clone();
    let backward = Solver::new(device, &reversed).network().unwrap().clone();
    let (paths, no_arc) = (listings::dijkstra(&forward, 0), forward.no_arc.clone());
    let mut routes = listings::UpdatablePaths::new(forward, backward, paths);
    let mut reach = listings::Reach::new(solver.arcs().unwrap().clone());

    for _ in 0..4 * UPDATES {
        let update = change(&mut case, rng);
        let (Update::Insert(from, to, _) | Update::Remove(from, to, _)) = update;
        let word =
            |weight: Weight| Word::from_number(device, no_arc.len(), weight.to_f64() as u128);
        let lightest = case.arc(from, to).map(word);
        match update {
            Update::Insert(..) => routes.add_arc(from, to, lightest.as_ref().unwrap()),
            Update::Remove(..) => routes.remove_arc(from, to, lightest.as_ref().unwrap_or(&no_arc)),
        }
        listings::settle(&routes.forward, &mut routes.paths);
        assert_eq!(solver.scale().read(&routes.paths.distance).ok(), case.distances(0));

        if lightest.is_some() {
            reach.add_arc(from, to)
        } else {
            reach.remove_arc(from, to)
        }
        for source in case.sources() {
            assert_eq!(
                reach.closure.column(source).to_bools().unwrap(),
                case.reachable_from(source)
            );
        }
    }
}

fn distances(dynamic: &DynamicPaths) -> Vec<String> {
    let text = |distance: Option<Weight>| distance.map_or("-".into(), |d| d.to_string());
    dynamic.paths().distances().unwrap().into_iter().map(text).collect()
}

fn new_widths(device: &Device) {
    let graph = Graph::from_edges(4, Directed, [(0, 1, 1)]).unwrap();
    let mut dynamic = DynamicPaths::new(device, &graph, 0).unwrap();
    // A repeat that is too heavy to matter yet must still fit when its turn comes.
    dynamic.add_edge(0, 1, "1e30").unwrap();
    dynamic.add_edge(1, 2, "-1e-3").unwrap();
    assert_eq!(distances(&dynamic), ["0", "1", "0.999", "-"]);
    dynamic.remove_edge(0, 1, 1).unwrap();
    assert_eq!(distances(&dynamic)[2], "999999999999999999999999999999.999");
}

fn repeats_and_zero_cycles(device: &Device) {
    let edges = [(0, 1, 15), (0, 1, 25), (0, 1, 15), (1, 2, 0), (2, 3, 0), (3, 1, 0)];
    let graph = Graph::from_edges(4, Directed, edges).unwrap();
    let mut paths = DynamicPaths::new(device, &graph, 0).unwrap();
    let mut closure = DynamicClosure::new(device, &graph).unwrap();
    for (removed, left) in [(15, "15"), (15, "25"), (25, "-")] {
        paths.remove_edge(0, 1, removed).unwrap();
        assert_eq!(distances(&paths), ["0", left, left, left]);
        closure.remove_edge(0, 1).unwrap();
        assert_eq!(closure.closure().reaches(0, 3).unwrap(), left != "-");
    }
}

fn refusals(device: &Device) {
    let edges = vec![(0, 1, 2 * ONE), (1, 2, -ONE), (3, 3, -ONE)];
    let case = Case { vertices: 4, direction: Directed, weights: Weights::Signed, edges };
    let mut paths = DynamicPaths::new(device, &case.graph(), 0).unwrap();
    let before = paths.paths();

    let cycle = |outcome| match failure(&outcome) {
        Some(ErrorKind::NegativeCycle(vertices)) => vertices,
        other => panic!("{other:?}"),
    };
    assert_eq!(cycle(paths.add_edge(2, 1, 0)), [1, 2]);
    assert_eq!(cycle(paths.add_edge(2, 1, -1000)), [1, 2]);
    assert_eq!(cycle(paths.add_edge(0, 3, 1)), [3]);
    assert!(matches!(
        failure(&paths.add_edge(0, 4, 1)),
        Some(ErrorKind::NoSuchVertex { vertex: 4, .. })
    ));
    assert!(matches!(failure(&paths.add_edge(0, 1, f64::NAN)), Some(ErrorKind::InvalidWeight(_))));
    assert!(matches!(
        failure(&paths.remove_edge(0, 1, 3)),
        Some(ErrorKind::NoSuchEdge { from: 0, to: 1 })
    ));
    assert!(matches!(failure(&paths.remove_edge(2, 1, 0)), Some(ErrorKind::NoSuchEdge { .. })));
    case.assert_paths(0, Ok(paths.paths()));

    paths.remove_edge(0, 1, 2).unwrap();
    assert_eq!(distances(&paths), ["0", "-", "-", "-"]);
    case.assert_paths(0, Ok(before));

    let mut closure = DynamicClosure::new(device, &case.graph()).unwrap();
    assert!(matches!(
        failure(&closure.remove_edge(1, 0)),
        Some(ErrorKind::NoSuchEdge { from: 1, to: 0 })
    ));
    assert!(matches!(
        failure(&closure.add_edge(9, 0)),
        Some(ErrorKind::NoSuchVertex { vertex: 9, .. })
    ));
}
