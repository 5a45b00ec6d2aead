//! Memory, interrupts, progress and wrong use.

use std::sync::Mutex;

use star_machine::graph::{Direction, Graph};
use star_machine::paths::{ErrorKind, Goal, Method, Problem};
use star_machine::{Device, DeviceKind, Options};

use crate::failure::failure;
use crate::support::case::{METHODS, directed, weight};
use crate::support::devices::{another, is_cpu};

on_the_best_devices!(
    too_large_a_job_is_refused_with_both_figures,
    a_plan_covers_the_memory_that_is_used,
    one_source_needs_no_matrix,
    sparse_methods_run_on_the_host,
    progress_rises_to_one,
    an_interrupt_ends_a_solve,
    unknown_vertices_are_errors,
);

/// Each vertex has arcs to the next and to two far ones.
fn expander(n: usize) -> Graph {
    let arcs = |from: usize| {
        [1, from * 6, from * from].map(|step| (from, (from + step) % n, 1 + step % 9))
    };
    Graph::from_edges(n, Direction::Directed, (0..n).flat_map(arcs)).unwrap()
}

fn too_large_a_job_is_refused_with_both_figures(device: &Device) {
    let limited = another(device, Options::default().memory_limit(1 << 20));
    let (large, vast) =
        (expander(46_567), Graph::new(Graph::MAX_VERTICES, Direction::Directed).unwrap());
    for method in METHODS {
        let is_limited = is_cpu(device) || method != Method::Sparse;
        for goal in [Goal::Shortest, Goal::Closure] {
            for graph in [&vast, &large].into_iter().take(1 + usize::from(is_limited)) {
                let problem = Problem::new(graph, goal).method(method);
                for error in
                    [problem.plan(&limited).unwrap_err(), problem.all_pairs(&limited).unwrap_err()]
                {
                    let ErrorKind::OutOfMemory { needed, available, .. } = *error.kind() else {
                        panic!("{error}")
                    };
                    // The ring is the last resort, and needs only some rows.
                    let n = graph.vertex_count() as u128;
                    let least = if method == Method::Auto { 128 * n } else { n * n / 8 };
                    assert!(needed >= least && needed > available as u128);
                }
            }
        }
    }
    if is_cpu(device) {
        let error = Problem::new(&large, Goal::Shortest).paths_from(&limited, 0).unwrap_err();
        assert!(matches!(*error.kind(), ErrorKind::OutOfMemory { available: 1_048_576, .. }));
    }
}

fn a_plan_covers_the_memory_that_is_used(device: &Device) {
    let graph = expander(700);
    for goal in [Goal::Shortest, Goal::Closure] {
        for method in [Method::Blocked, Method::Sparse] {
            let problem = || Problem::new(&graph, goal).method(method);
            for problem in [problem(), problem().with_predecessors()] {
                let plan = problem.plan(device).unwrap();
                let limit =
                    plan.device_bytes() + if is_cpu(device) { plan.host_bytes() } else { 0 };
                let limited = another(device, Options::default().memory_limit(limit as usize));
                let summary = problem.all_pairs(&limited).unwrap().summary().unwrap();
                assert_eq!(summary.reachable_pairs, 700 * 699, "{plan}");
            }
        }
    }
}

/// A path as deep as this would also overflow the stack of a recursive search.
fn one_source_needs_no_matrix(device: &Device) {
    let n = 300_000;
    let backwards = (1..n).map(|from| (from, from - 1, -1));
    let acyclic = Graph::from_edges(n, Direction::Directed, backwards.clone()).unwrap();
    let both_ways = backwards.chain((1..n).map(|to| (to - 1, to, 1)));
    let cyclic = Graph::from_edges(n, Direction::Directed, both_ways).unwrap();
    for (graph, goal, algorithm, value) in [
        (&acyclic, Goal::Longest, "topological sweep", 1 - n as i64),
        (&cyclic, Goal::Shortest, "Johnson", 1 - n as i64),
        (&cyclic, Goal::Widest, "Dijkstra", -1),
    ] {
        let tree = Problem::new(graph, goal).paths_from(device, n - 1).unwrap();
        assert_eq!((tree.plan().algorithm(), &tree.values()[0]), (algorithm, &Some(weight(value))));
        assert_eq!(tree.path_to(0).unwrap().unwrap().len(), n);
        assert!(tree.plan().device_bytes() + tree.plan().host_bytes() < 200 * n as u128);
    }
}

fn sparse_methods_run_on_the_host(device: &Device) {
    let graph = expander(50);
    let plan = |method| {
        Problem::new(&graph, Goal::Shortest)
            .method(method)
            .all_pairs(device)
            .unwrap()
            .plan()
            .clone()
    };
    assert_eq!(plan(Method::Sparse).device().info().kind, DeviceKind::Cpu);
    assert_eq!(plan(Method::Blocked).device(), device);
    assert!(plan(Method::Sparse).to_string().ends_with(" in u16 on cpu"));
    assert!(METHODS.iter().all(|&method| !plan(method).repays_gpu()));
}

fn progress_rises_to_one(device: &Device) {
    let graph = expander(600);
    for (goal, method) in [Goal::Shortest, Goal::Closure].map(|g| METHODS.map(|m| (g, m))).concat()
    {
        let shares = Mutex::new(Vec::new());
        let report = |share| shares.lock().unwrap().push(share);
        Problem::new(&graph, goal).method(method).progress(report).all_pairs(device).unwrap();
        let shares = shares.into_inner().unwrap();
        assert!(
            shares.is_sorted() && shares[0] >= 0.0 && shares.last() == Some(&1.0),
            "{shares:?}"
        );
        assert!(goal == Goal::Closure || shares[0] < 1.0);
    }
}

fn an_interrupt_ends_a_solve(device: &Device) {
    let (graph, own) = (expander(1200), another(device, Options::default()));
    // A GPU queues rounds so small all at once.
    let midway = is_cpu(device).then_some((Method::Blocked, 0.3));
    for (method, least_share) in METHODS.into_iter().map(|method| (method, 0.0)).chain(midway) {
        let interrupt = |share| {
            if share >= least_share {
                own.interrupt();
            }
        };
        let problem = Problem::new(&graph, Goal::Shortest).method(method).progress(interrupt);
        let Some(ErrorKind::Device(error)) = failure(&problem.all_pairs(&own)) else {
            panic!("{method} went on")
        };
        assert!(matches!(error.kind(), star_machine::ErrorKind::Interrupted));
    }
}

fn unknown_vertices_are_errors(device: &Device) {
    let graph = directed(&[(0, 1, 1)]);
    let problem = Problem::new(&graph, Goal::Shortest);
    let (solution, tree) =
        (problem.all_pairs(device).unwrap(), problem.paths_from(device, 0).unwrap());
    for error in [
        problem.paths_from(device, 2).unwrap_err(),
        tree.path_to(2).unwrap_err(),
        solution.row(2).unwrap_err(),
        solution.row_into(2, &mut [0.0; 2]).unwrap_err(),
        solution.value(0, 2).unwrap_err(),
        solution.path(2, 0).unwrap_err(),
    ] {
        assert!(matches!(*error.kind(), ErrorKind::NoSuchVertex { vertex: 2, vertices: 2 }));
    }
    assert!(solution.row_into(0, &mut [0.0; 3]).is_err());
}
