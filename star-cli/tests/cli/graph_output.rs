//! What `star paths` and `star graph` print and save.

use super::*;

const ARCS: &str = "b a 0.1\na c 0.2\nb c 7\n";

fn folder_with(arcs: &str) -> Folder {
    let folder = Folder::new();
    folder.write("g", arcs);
    folder
}

#[test]
fn an_array_has_a_row_for_each_source_and_its_names_beside_it() {
    const NONE: f64 = f64::INFINITY;
    let cases: [(_, _, &[f64]); 3] = [
        ("", "(3,3,)", &[0.0, 0.1, 0.3, NONE, 0.0, 0.2, NONE, NONE, 0.0]),
        ("--from a", "(3,)", &[NONE, 0.0, 0.2]),
        ("--semiring closure", "(3,3,)", &[1.0, 1.0, 1.0, 0.0, 1.0, 1.0, 0.0, 0.0, 1.0]),
    ];
    for (device, (flags, shape, values)) in DEVICES.iter().flat_map(|d| cases.map(|case| (d, case)))
    {
        let folder = folder_with(ARCS);
        folder.on(device, &format!("paths g {flags} -o out.npy")).text();
        let header = format!("{{'descr': '<f8', 'fortran_order': False, 'shape': {shape}, }}");
        assert_eq!(folder.read_npy("out.npy"), (header, values.to_vec()));
        assert_eq!(folder.read("out.names.txt"), "b\na\nc\n");
    }
}

#[test]
fn saved_distances_are_a_graph_with_the_same_distances() {
    let folder = Folder::new();
    let totals = |line| folder.on("cpu", line).numbers(["reachable_pairs", "sum", "max"]);
    assert_eq!(totals("paths samples/ferries.csv --json -o d.npy"), totals("paths d.npy --json"));
}

#[test]
fn every_result_can_be_saved_as_a_table() {
    let cases = [
        ("paths", "from,b,a,c\nb,0,0.1,0.3\na,inf,0,0.2\nc,inf,inf,0\n"),
        ("paths --from a", "vertex,distance\nb,inf\na,0\nc,0.2\n"),
        ("paths --from a --semiring closure", "vertex,distance\nb,0\na,1\nc,1\n"),
        ("paths --from b --to c", "vertex,distance\nb,0\na,0.1\nc,0.3\n"),
        ("paths --from c --to b", "vertex,distance\n"),
        ("graph mst", "from,to,weight\nb,a,0.1\na,c,0.2\n"),
        ("graph triangles", "triangles\n1\n"),
        ("graph components", "vertex,weak,strong\nb,b,b\na,b,a\nc,b,c\n"),
    ];
    let folder = folder_with(ARCS);
    for (device, (command, table)) in DEVICES.iter().flat_map(|d| cases.map(|case| (d, case))) {
        folder.on(device, &format!("{command} g -o out.csv")).text();
        assert_eq!(folder.read("out.csv"), table, "{command}");
    }
    let printed = folder.on("cpu", "graph mst g --json -o out.json").text();
    assert_eq!(folder.read("out.json"), printed);
}

#[test]
fn predecessors_are_saved_by_number_or_by_name() {
    let folder = folder_with(ARCS);
    for device in DEVICES.iter() {
        folder.on(device, "paths g --predecessors p.npy").text();
        let header = "{'descr': '<i4', 'fortran_order': False, 'shape': (3,3,), }".to_owned();
        let numbers = [-1, 0, 1, -1, -1, 1, -1, -1, -1].map(f64::from);
        assert_eq!(folder.read_npy("p.npy"), (header, numbers.to_vec()));
        assert_eq!(folder.read("p.names.txt"), "b\na\nc\n");

        folder.on(device, "paths g --predecessors p.csv").text();
        assert_eq!(folder.read("p.csv"), "from,b,a,c\nb,,b,a\na,,,a\nc,,,\n");
        folder.on(device, "paths g --from b --method associative --predecessors p.csv").text();
        assert_eq!(folder.read("p.csv"), "vertex,predecessor\nb,\na,b\nc,a\n");
    }
    folder
        .on("cpu", "paths g -o p.npy --predecessors samples/../p.npy")
        .assert_fails(2, "both name");
}

#[test]
fn the_text_speaks_of_the_semiring_and_lists_the_best_first() {
    let folder = folder_with(ARCS);
    let cases = [
        ("--semiring widest --from b", "reached: 2 of 2\n  c  7\n  a  0.1\n"),
        ("--semiring minimax --from b", "reached: 2 of 2\n  a  0.1\n  c  0.2\n"),
        ("--semiring longest --from b --to c", "length: 7\npath: b -> c\n"),
        ("--semiring widest --from b --to b", "'column3'\npath: b\n"),
        ("--semiring widest", "sum of widths: 7.3\ngreatest width: 7\n"),
        ("--method associative --from b", "\nmethod: associative (Dijkstra, exact) on cpu\n"),
    ];
    for (flags, words) in cases {
        let text = folder.on("cpu", &format!("paths g {flags}")).text();
        assert!(text.contains(words), "{flags}: {text}");
    }
}

#[test]
fn names_stay_text() {
    let folder = folder_with("from,to,cost\n=1+1,\"a\x1b[2J\n\"\"b\",-2\n");
    let (line, name) = ("paths g --from =1+1", "a\x1b[2J\n\"b");
    assert_eq!(folder.on("cpu", &format!("{line} --json")).json()["distances"][name], -2);
    assert!(
        folder.on("cpu", &format!("{line} -o d.npy")).text().contains("a\\u{1b}[2J\\n\"b  -2\n")
    );
    assert_eq!(folder.read("d.names.txt").lines().count(), 2);

    for (flag, cell) in [("", "'=1+1"), ("--raw", "=1+1")] {
        folder.on("cpu", &format!("{line} {flag} -o d.tsv")).text();
        assert_eq!(
            folder.read("d.tsv"),
            format!("vertex\tdistance\n{cell}\t0\n\"a\x1b[2J\n\"\"b\"\t-2\n")
        );
    }
}

#[test]
fn the_text_lists_only_the_nearest_vertices() {
    let arcs: String = (1..=30).map(|vertex| format!("0 {vertex} {}\n", 100 - vertex)).collect();
    let text = folder_with(&arcs).on("cpu", "paths g --from 0").text();
    assert!(text.contains("reached: 30 of 30\n  30  70\n"), "{text}");
    assert!(text.contains("  11  89\n  and 10 more, which --json and -o list\n"), "{text}");
}

#[test]
fn a_failed_run_leaves_both_older_files() {
    for (arcs, cause) in [("a a -1\n", "negative cycle"), ("a b 1e308\nb c 1e308\n", "float64")] {
        let folder = folder_with(arcs);
        let older = ["d.npy", "d.names.txt"];
        older.iter().for_each(|name| folder.write(name, "older"));
        folder.on("cpu", "paths g -o d.npy").assert_fails(1, cause);
        assert_eq!(older.map(|name| folder.read(name)), ["older"; 2]);
        assert!(!has_draft(&folder));
    }
}

#[test]
fn the_graph_is_never_overwritten() {
    let folder = Folder::new();
    folder.write("g.names.txt", ARCS);
    folder.on("cpu", "paths g.names.txt -o g.npy").assert_fails(2, "would overwrite");
    let line = "paths samples/ferries.csv --predecessors samples/ferries.csv";
    folder.on("cpu", line).assert_fails(2, "would overwrite");
    folder
        .on("cpu", "graph mst samples/ferries.csv -o samples/ferries.csv")
        .assert_fails(2, "would overwrite");
}

fn has_draft(folder: &Folder) -> bool {
    let mut entries = fs::read_dir(folder.path("")).unwrap();
    entries.any(|entry| entry.unwrap().file_name().to_string_lossy().starts_with(".star-"))
}

#[cfg(unix)]
#[test]
fn an_interrupted_run_leaves_no_draft() {
    use std::os::unix::process::ExitStatusExt;
    for (signal, number) in [("-INT", 2), ("-TERM", 15)] {
        let folder = folder_with(ARCS);
        // Nobody reads this pipe, so the command waits with a draft of the names beside it.
        assert!(Command::new("mkfifo").arg(folder.path("d.npy")).status().unwrap().success());
        let mut star = folder.command(&["paths", "g", "-o", "d.npy"]).spawn().unwrap();
        while !has_draft(&folder) {
            assert!(star.try_wait().unwrap().is_none());
            std::thread::sleep(std::time::Duration::from_millis(5));
        }
        let kill = format!("kill {signal} {}", star.id());
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
        assert_eq!(star.wait().unwrap().signal(), Some(number));
        assert!(!has_draft(&folder) && !folder.path("d.names.txt").exists());
    }
}
