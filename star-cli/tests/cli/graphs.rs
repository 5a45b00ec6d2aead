//! `star paths` and `star graph` on small graphs, most of which other libraries have got wrong.

use super::*;

/// Runs `command` with `--json` on a file of `arcs`, and gives `check` the run of each method on
/// each device.
pub fn on_engines(arcs: &str, command: &str, check: impl Fn(Run)) {
    let folder = Folder::new();
    folder.write("g", arcs);
    for (device, method) in engines(command) {
        check(folder.on(device, &format!("{command} g --json --method {method}")));
    }
}

/// Checks the members of the JSON that `expected` has.
#[track_caller]
fn assert_gives(arcs: &str, command: &str, expected: Value) {
    on_engines(arcs, command, |run| {
        let found = run.json();
        for (key, value) in expected.as_object().unwrap() {
            assert_eq!(found.get(key), Some(value), "{key} of {command}: {found}");
        }
    });
}

#[test]
fn every_result_has_its_keys_and_says_what_it_used() {
    let common = "vertices edges directed weights method algorithm device seconds notes";
    let cases = [
        ("paths", "semiring number_type reachable_pairs sum max", true, "column 'distance'"),
        (
            "paths --from Brae --weight minutes",
            "semiring number_type distances",
            true,
            "column 'minutes'",
        ),
        (
            "paths --from Brae --to Holm --undirected",
            "semiring number_type distance path",
            false,
            "column 'distance'",
        ),
        (
            "paths --semiring closure",
            "semiring number_type reachable_pairs sum max",
            true,
            "unweighted",
        ),
        ("graph mst --method associative", "weight", false, "column 'distance'"),
        ("graph mst --unweighted", "weight", false, "unweighted"),
        ("graph triangles", "triangles", false, "unweighted"),
        ("graph components", "weak strong", true, "unweighted"),
    ];
    for (command, own, directed, weights) in cases {
        let found =
            Folder::new().on("auto", &format!("{command} samples/ferries.csv --json")).json();
        let mut keys: Vec<_> = common.split(' ').chain(own.split(' ')).collect();
        keys.sort_unstable();
        assert_eq!(Vec::from_iter(found.as_object().unwrap().keys()), keys, "{command}");
        assert_eq!((&found["directed"], &found["weights"]), (&json!(directed), &json!(weights)));
        assert!(found["method"] != "auto" && found["device"] == "cpu", "{found}");
        let [read, solve, total] =
            ["read", "solve", "total"].map(|key| found["seconds"][key].as_f64().unwrap());
        assert!(read > 0.0 && solve > 0.0 && total > read.max(solve), "{found}");
    }
}

#[test]
fn a_negative_arc_makes_nothing_reachable() {
    let arcs = "p sp 3 1\na 2 3 -5\n";
    assert_gives(arcs, "paths", json!({"reachable_pairs": 1, "sum": -5, "max": -5}));
    assert_gives(arcs, "paths --from 1", json!({"distances": {"1": 0, "2": null, "3": null}}));
    assert_gives(arcs, "paths --from 1 --to 3", json!({"distance": null, "path": null}));
    assert_gives(arcs, "paths --from 2 --to 3", json!({"distance": -5, "path": ["2", "3"]}));
}

#[test]
fn the_lightest_of_repeated_arcs_counts() {
    for arcs in ["a b 15\na b 25\n", "a b 25\na b 15\n"] {
        assert_gives(arcs, "paths", json!({"edges": 2, "sum": 15}));
        assert_gives(arcs, "paths --from a --to b", json!({"distance": 15}));
        assert_gives(arcs, "graph mst", json!({"weight": 15, "edges": 1}));
    }
}

#[test]
fn an_undirected_edge_leads_both_ways() {
    assert_gives("a b 3\n", "paths --undirected --from b --to a", json!({"path": ["b", "a"]}));
    assert_gives("a b 3\n", "graph components --undirected", json!({"weak": 1, "strong": 1}));
    assert_gives("a b 3\n", "graph components", json!({"weak": 1, "strong": 2}));
}

#[test]
fn a_loop_is_no_detour() {
    assert_gives("a a 5\n", "paths --from a --to a", json!({"distance": 0, "path": ["a"]}));
    assert_gives("a a 5\n", "paths", json!({"reachable_pairs": 0, "sum": 0, "max": null}));
    let triangle = "a b\nb a\nb c\nc a\nc c\na b\n";
    assert_gives(triangle, "graph triangles", json!({"triangles": 1}));
}

#[test]
fn a_negative_cycle_is_a_failure_that_names_its_vertices() {
    on_engines("a a -1\n", "paths", |run| run.assert_fails(1, "negative cycle a -> a"));
    on_engines("a b -1\n", "paths --undirected", |run| run.assert_fails(1, "there and back"));

    let arcs = "s x 1\nx y 1\ny z -3\nz x 1\nz t 1\nt u 2\n";
    for command in ["paths", "paths --from s", "paths --from s --to x"] {
        on_engines(arcs, command, |run| {
            let rotations = ["x -> y -> z -> x", "y -> z -> x -> y", "z -> x -> y -> z"];
            assert!(rotations.iter().any(|cycle| run.stderr.contains(cycle)), "{run:?}");
            run.assert_fails(1, "negative cycle");
        });
    }
    assert_gives(arcs, "paths --from t --to u", json!({"distance": 2}));
    assert_gives(arcs, "paths --semiring closure", json!({"reachable_pairs": 18}));
}

#[test]
fn a_negative_cycle_is_reported_before_sums_overflow() {
    let clique = |weight: i64| -> String {
        let pairs = (0..40).flat_map(|from| (0..40).map(move |to| (from, to)));
        pairs.filter(|(a, b)| a != b).map(|(from, to)| format!("{from} {to} {weight}\n")).collect()
    };
    let folder = Folder::new();
    folder.write("g", &clique(i64::MIN));
    for command in ["paths", "paths --from 0"] {
        on_engines(&clique(-1 << 55), command, |run| run.assert_fails(1, "negative cycle"));
        folder.on("cpu", &format!("{command} g")).assert_fails(1, "negative cycle");
    }
}

#[test]
fn zero_and_tiny_weights_are_edges_and_sums_are_exact() {
    let arcs = "a b 0\nb c 1e-12\nc d 123456789012.3\n";
    let total = "123456789012.300000000001";
    on_engines(arcs, "graph mst", |run| assert_eq!(run.numbers(["weight", "edges"]), [total, "3"]));
    on_engines(arcs, "paths", |run| {
        // No power of ten brings these weights within 64 bits.
        let [method, number_type, sum, max] = run.numbers(["method", "number_type", "sum", "max"]);
        if method == "\"associative\"" {
            assert_eq!([sum, max], ["370370367036.900000000004", total]);
        } else {
            assert_eq!([number_type, max], ["\"f64\"", "123456789012.3"]);
        }
    });
    on_engines("a b 0\nb c 1e-12\nc d 0.3\n", "paths --from a --to d", |run| {
        assert_eq!(run.numbers(["distance"]), ["0.300000000001"]);
    });
}

#[test]
fn integers_beyond_64_bits_are_exact_or_refused() {
    let folder = Folder::new();
    folder.write("g", &format!("a b {0}\nb c {0}\n", i64::MAX));
    let star = |flags: &str| folder.on("cpu", &format!("paths g --json {flags}"));
    let twice = "18446744073709551614";
    assert_eq!(star("").numbers(["max", "method"]), [twice, "\"associative\""]);
    assert_eq!(star("--from a --to c").numbers(["distance"]), [twice]);
    for flags in ["--method blocked", "--method sparse", "--semiring longest"] {
        star(flags).assert_fails(1, "for i64; pass --precision f64");
        assert_eq!(star(&format!("{flags} --precision f64")).json()["max"], 2_f64.powi(64));
    }
}

#[test]
fn a_path_leaves_a_cycle_of_zeros() {
    for last in [1, -1] {
        let arcs = format!("a b 0\nb c 0\nc a 0\nc b 0\nc d {last}\n");
        assert_gives(&arcs, "paths --from a --to d", json!({"path": ["a", "b", "c", "d"]}));
    }
}

#[test]
fn isolated_vertices_are_kept_and_gaps_make_none() {
    let kiln = include_str!("../../../samples/kiln.mtx");
    assert_gives(kiln, "graph components", json!({"vertices": 6, "weak": 2, "strong": 2}));
    assert_gives(kiln, "graph mst", json!({"vertices": 6, "weight": 5.25, "edges": 4}));
    assert_gives("5 1000000\n", "graph components", json!({"vertices": 2, "weak": 1}));
    assert_gives("-5 70\n", "paths --from -5", json!({"distances": {"-5": 0, "70": 1}}));
}

#[test]
fn a_graph_may_have_no_arcs_or_no_vertices() {
    for (arcs, vertices) in [("p sp 3 0\n", 3), ("from,to\n", 0)] {
        assert_gives(
            arcs,
            "paths",
            json!({"vertices": vertices, "reachable_pairs": 0, "max": null}),
        );
        assert_gives(arcs, "paths --semiring closure", json!({"sum": 0, "max": null}));
        assert_gives(arcs, "graph mst", json!({"weight": 0, "edges": 0}));
        assert_gives(arcs, "graph triangles", json!({"triangles": 0}));
        assert_gives(arcs, "graph components", json!({"weak": vertices, "strong": vertices}));
    }
}

#[test]
fn a_closure_has_ones_and_the_path_of_fewest_arcs() {
    let (arcs, closure) = ("a b 1\nb c 1\na c 9\nd a 1\n", "paths --semiring closure");
    assert_gives(arcs, closure, json!({"reachable_pairs": 6, "sum": 6, "max": 1}));
    let distances = json!({"a": 1, "b": 1, "c": 1, "d": null});
    assert_gives(arcs, &format!("{closure} --from a"), json!({"distances": distances}));
    let path = json!({"distance": 1, "path": ["a", "c"]});
    assert_gives(arcs, &format!("{closure} --from a --to c"), path);
}

#[test]
fn standard_input_and_the_flags_of_text_reach_the_reader() {
    let folder = Folder::new();
    folder.write("arcs", "exported today\nwho:whom:how\na:b:1.234\nb:c:1\nend\n");
    let flags =
        "paths - --json --skip 1 --skip-footer 1 --delimiter : --decimal comma --header yes";
    let arcs = fs::File::open(folder.path("arcs")).unwrap();
    let run = Run::of(folder.command(&[]).args(flags.split(' ')).stdin(arcs));
    assert_eq!(run.numbers(["vertices", "max"]), ["3", "1235"]);
}
