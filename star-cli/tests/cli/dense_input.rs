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

/// Writes a matrix of 1,300 rows in either order: 13 MiB, whose decimals make 6.4 MiB of `i32`.
fn write_large_matrix(folder: &Folder, name: &str, is_fortran: bool) {
    const N: usize = 1300;
    let entry = |place: usize| {
        let (row, column) =
            if is_fortran { (place % N, place / N) } else { (place / N, place % N) };
        let mixed = (row * 7919 + column * 104_729 + row * column) % 100_003;
        if mixed.is_multiple_of(3) { INF } else { (mixed + 1) as f64 / 100.0 }
    };
    folder.write_npy(name, &Vec::from_iter((0..N * N).map(entry)));
    if is_fortran {
        let mut file = fs::read(folder.path(name)).unwrap();
        let order = file.windows(5).position(|word| word == b"False").unwrap();
        file[order..order + 5].copy_from_slice(b" True");
        fs::write(folder.path(name), file).unwrap();
    }
}

#[test]
fn a_matrix_several_times_larger_than_memory_is_solved_on_the_ring() {
    let folder = Folder::new();
    write_large_matrix(&folder, "rows.npy", false);
    write_large_matrix(&folder, "columns.npy", true);
    for flags in ["", "--undirected", "--semiring closure"] {
        // Standard input is read whole, into a list of edges.
        let mut listed =
            folder.command(&["paths", "-", "--json", "--method", "blocked", "-o", "a.npy"]);
        listed
            .args(flags.split_whitespace())
            .stdin(fs::File::open(folder.path("rows.npy")).unwrap());
        let expected = Run::of(&mut listed).json();
        let limited = "--memory-limit 4M --scratch .";
        for (&device, name) in DEVICES.iter().flat_map(|d| [(d, "rows.npy"), (d, "columns.npy")]) {
            for (method, settings) in [("ring", limited), ("blocked", "--method blocked")] {
                let line = format!("paths {name} {flags} {settings} --json -o b.npy");
                let found = folder.on(device, &line).json();
                // A closure's bits are few enough for memory.
                assert!(found["method"] == method || flags.contains("closure"), "{line}: {found}");
                for key in ["edges", "reachable_pairs", "sum", "max"] {
                    assert_eq!(found[key], expected[key], "{key} of {line}");
                }
                let [a, b] = ["a.npy", "b.npy"].map(|name| fs::read(folder.path(name)).unwrap());
                assert!(a == b, "{line}");
            }
        }
    }
}

#[test]
fn a_file_shorter_than_its_header_says_is_refused_whatever_the_memory() {
    let folder = Folder::new();
    folder.write_array("a.npy", "<f8", "(90000, 90000)", &[1.0; 300_000]);
    let words = "a.npy: the shape [90000, 90000] promises 64800000000 bytes of data, and the file has 2400000";
    folder.on("cpu", "paths a.npy --memory-limit 1M").assert_fails(1, words);
}
