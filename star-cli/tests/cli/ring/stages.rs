//! The ring in one process.

use super::*;

#[test]
fn any_number_of_stages_gives_the_blocked_answer() {
    let folder = Folder::new();
    for (semiring, vertices, weigh) in EXACT_CASES {
        folder.write_graph("g.mtx", vertices, weigh);
        let line = format!("g.mtx --semiring {semiring}");
        let expected = folder.expected(&line, "d.npy");
        for device in DEVICES.iter() {
            for stages in COUNTS {
                let run = folder.paths(device, &format!("{line} --stages {stages} -o d.npy"));
                let ring = expected.check(run);
                assert_eq!([&ring["stages"], &ring["ranks"]], [stages, 1]);
                assert_eq!(
                    [&ring["matrix"], &ring["resumed_at"]],
                    [&json!("memory"), &Value::Null]
                );
            }
        }
    }
}

#[test]
fn the_roads_of_rome_are_the_same_in_stages() {
    check_rome("rome99.gr in stages", |folder, device, stages, line| {
        folder.paths(device, &format!("{line} --stages {stages}"))
    });
}

#[test]
fn floats_differ_only_by_rounding() {
    let folder = Folder::new();
    folder.write_graph("g.mtx", 333, |_, _, random| Some(format!("0.{random:02}7")));
    for flags in ["--semiring reliable", "--precision f64"] {
        folder.paths("cpu", &format!("g.mtx {flags} --method blocked -o blocked.npy")).text();
        let (_, expected) = folder.read_npy("blocked.npy");
        for device in DEVICES.iter() {
            folder.paths(device, &format!("g.mtx {flags} --stages 3 -o ring.npy")).text();
            let (_, found) = folder.read_npy("ring.npy");
            let is_near = |(a, b): (&f64, &f64)| a == b || (a / b - 1.0).abs() < 1e-13;
            assert!(found.len() == expected.len() && found.iter().zip(&expected).all(is_near));
        }
    }
}

#[test]
fn an_inverse_is_found_unless_it_needs_pivoting() {
    const N: usize = 150;
    let (folder, mut random) = (Folder::new(), StdRng::seed_from_u64(1));
    let entry =
        |at| random.random_range(-1.0..1.0) + if at % (N + 1) == 0 { N as f64 } else { 0.0 };
    let matrix = Vec::from_iter((0..N * N).map(entry));
    folder.write_npy("a.npy", &matrix);
    folder.write("swap.txt", "a b 1\nb a 1\n");
    for device in DEVICES.iter() {
        folder.paths(device, "a.npy --semiring inverse --stages 2 -o x.npy").text();
        oracle::assert_inverse(&matrix, &folder.read_npy("x.npy").1, 1e-12);

        let swap = |method| folder.paths(device, &format!("swap.txt --semiring inverse {method}"));
        swap("--method ring").assert_fails(1, "--method blocked pivots");
        assert_eq!(swap("--method blocked").json()["sum"], 2);
    }
}

#[test]
fn the_text_names_the_ring_and_its_stages() {
    let text = Folder::new().on("cpu", "paths samples/ferries.csv --stages 1").text();
    assert!(
        text.contains("sum of distances: 238.6\n") && text.contains("method: ring ("),
        "{text}"
    );
    assert!(text.ends_with("on cpu, 1 stage\n"), "{text}");
}

#[cfg(not(feature = "mpi"))]
#[test]
fn a_build_without_mpi_says_so_once() {
    let folder = Folder::new();
    let rank = |rank, size| {
        let place = [("OMPI_COMM_WORLD_RANK", rank), ("OMPI_COMM_WORLD_SIZE", size)];
        Run::of(folder.paths_command("cpu", "samples/lifts.gr").envs(place))
    };
    rank("0", "2").assert_fails(1, "--features mpi");
    let second = rank("1", "2");
    assert_eq!((second.code, second.stdout + &second.stderr), (Some(0), String::new()));
    assert_eq!(rank("0", "1").json()["vertices"], 5);
}
