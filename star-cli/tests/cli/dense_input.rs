//! What the entries of a matrix mean to each semiring.

use super::*;

const INF: f64 = f64::INFINITY;

fn solve(entries: &[f64], flags: &str) -> (Run, Folder) {
    let folder = Folder::new();
    folder.write_npy("a.npy", entries);
    (folder.on("cpu", &format!("paths a.npy -o x.npy --semiring {flags}")), folder)
}

#[test]
fn zeros_and_infinities_are_read_by_the_semiring() {
    let cases = [
        ("longest", [0.0, 2.0, INF, 0.0], [0.0, 2.0, -INF, 0.0]),
        ("longest --zeros edge", [0.0, 0.0, -INF, 0.0], [0.0, 0.0, -INF, 0.0]),
        ("widest --zeros absent", [0.0, 2.0, 0.0, 9.0], [INF, 2.0, -INF, INF]),
        ("widest --zeros edge", [INF, 0.0, -INF, INF], [INF, 0.0, -INF, INF]),
        ("minimax", [-INF, -2.0, INF, 0.0], [-INF, -2.0, INF, -INF]),
        ("reliable", [0.0, 0.5, 0.0, 1.0], [1.0, 0.5, 0.0, 1.0]),
        ("reliable", [0.5, INF, 0.25, 0.0], [1.0, 0.0, 0.25, 1.0]),
        ("closure --zeros edge", [0.0, 0.0, INF, 0.0], [1.0, 1.0, 0.0, 1.0]),
        ("inverse", [2.0, 0.0, 0.0, 4.0], [0.5, 0.0, 0.0, 0.25]),
        ("inverse", [0.0, 2.0, -4.0, 0.0], [0.0, -0.25, 0.5, 0.0]),
    ];
    for (flags, entries, expected) in cases {
        let (run, folder) = solve(&entries, flags);
        assert_eq!((run.code, run.stderr.as_str()), (Some(0), ""), "{flags}");
        assert_eq!(folder.read_npy("x.npy").1, expected, "{flags}");
    }
    let (run, _) = solve(&[0.0, INF, 1.0, 0.0], "widest");
    assert!(run.code == Some(0) && run.stderr.contains("note: inf was read as no arc"), "{run:?}");
}

#[test]
fn what_has_no_meaning_is_refused_with_its_place() {
    let cases = [
        ("shortest", -INF, "[0, 1] is -inf"),
        ("minimax", -INF, "[0, 1] is -inf"),
        ("widest", f64::NAN, "[0, 1] is NaN"),
        ("widest", 0.0, "--zeros"),
        ("longest", 0.0, "--zeros"),
        ("closure", 0.0, "--zeros"),
        ("reliable", 1.5, "'1.5' from '0' to '1' is not between 0 and 1"),
        ("inverse", INF, "[0, 1] is inf, and an inverse needs finite entries"),
    ];
    for (semiring, entry, words) in cases {
        solve(&[0.0, entry, 1.0, 0.0], semiring).0.assert_fails(1, words);
    }
}

#[test]
fn an_inverse_is_that_of_the_whole_matrix_that_a_file_stands_for() {
    let cases = [
        ("array real general\n2 2\n1\n0\n2\n4", [1.0, 2.0, 0.0, 4.0]),
        ("array real symmetric\n2 2\n1\n2\n0", [1.0, 2.0, 2.0, 0.0]),
        ("array real skew-symmetric\n2 2\n4", [0.0, -4.0, 4.0, 0.0]),
        ("coordinate real symmetric\n2 2 3\n1 1 3\n2 1 2\n2 2 5", [3.0, 2.0, 2.0, 5.0]),
        ("coordinate integer skew-symmetric\n2 2 1\n2 1 4", [0.0, -4.0, 4.0, 0.0]),
        ("coordinate pattern symmetric\n2 2 2\n1 1\n2 1", [1.0, 1.0, 1.0, 0.0]),
        ("coordinate real general\n2 2 3\n1 1 3\n1 1 -1\n2 2 5", [2.0, 0.0, 0.0, 5.0]),
    ];
    let folder = Folder::new();
    for (file, matrix) in cases {
        folder.write("a.mtx", &format!("%%MatrixMarket matrix {file}\n"));
        folder.on("cpu", "paths a.mtx --semiring inverse -o x.npy").text();
        oracle::assert_inverse(&matrix, &folder.read_npy("x.npy").1, 1e-15);
    }
}
