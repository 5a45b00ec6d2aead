//! The `programs` suite.

use super::*;

#[test]
fn every_library_is_right_on_fields() {
    // A partial word, a whole block of the CUDA kernel, and a partial chunk of rows.
    let names = ["bit-less/1,13,32/*/1,1100,140001", "ranges/32/uniform/1,1100,4096,140001"];
    for device in devices() {
        let report = run("programs", &device, &names, None);
        assert_all_right(&report);
        let baselines = [OURS, "star-library", "star-uncaptured"];
        assert_eq!(libraries(&report, "bit-less/13/close/1100"), baselines);
        assert!(libraries(&report, "ranges/32/uniform/4096").len() > 2);
    }
}

#[test]
fn a_program_on_fields_is_one_launch_and_compiles_once() {
    for device in devices() {
        // A device of its own, since other tests launch on the shared one.
        let device = star_machine::open_with(&device.info().name, &Default::default()).unwrap();
        let report = run("programs", &device, &["bit-less,ranges/32/uniform/140001"], None);
        let costs = Vec::from_iter(report.results.iter().filter_map(|result| result.costs));
        assert_eq!(costs.len(), 2);
        for costs in costs {
            assert_eq!((costs.launches, costs.kernels_compiled_later), (1, 0));
            assert!(costs.capture_s > 0.0 && costs.first_call_s > 0.0);
        }
        assert!(report.targets.iter().any(|verdict| verdict.goal == Goal::Launches(1)));
        assert!(report.targets.iter().all(|verdict| verdict.met == Some(true)));
    }
}

#[test]
fn a_case_too_large_is_skipped() {
    for (name, limit) in [("*/*/*/4294967295", Some(1 << 30)), ("bit-less,ranges/32/*/2^48", None)]
    {
        let report = run("programs", &Device::cpu(), &[name], limit);
        assert!(report.results.is_empty() && !report.skipped.is_empty());
        for skipped in &report.skipped {
            assert!(!skipped.failed && skipped.reason.contains("MiB are available"), "{skipped:?}");
        }
    }
}

#[test]
fn every_library_is_right_on_graphs() {
    // Each pair of types that the array peers use, and a partial block of their search.
    let names = [
        "dijkstra,prim/1,8,10,16,32/*/2,300",
        "paths-insert,paths-delete/1,10/dense,sparse/2,150",
        "warshall,closure-insert,closure-delete/1/sparse/2,3,530",
    ];
    for device in devices() {
        let report = run("programs", &device, &names, None);
        assert_all_right(&report);
        let on_cpu = device.info().name == "cpu";
        let peers: &[_] = if on_cpu { &["petgraph", "array", "array-simd"] } else { &[] };
        assert_eq!(libraries(&report, "prim/10/dense/300")[1..], *peers);
        assert_eq!(libraries(&report, "paths-delete/10/sparse/150"), [OURS, "star-recompute"]);
    }
}
