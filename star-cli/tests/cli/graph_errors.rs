//! What `star paths` and `star graph` refuse, and how they say so.

use super::graphs::on_engines;
use super::*;

#[test]
fn errors_of_the_semirings_name_the_vertices() {
    on_engines("s x 1\nx y 1\ny x 1\n", "paths --semiring longest", |run| {
        assert!(["x -> y -> x", "y -> x -> y"].iter().any(|c| run.stderr.contains(c)), "{run:?}");
        run.assert_fails(1, "cycle");
    });
    let files = [
        ("a b 0.5\n\nb c 1.5\n", "line 3: the weight '1.5' from 'b' to 'c'"),
        ("p sp 2 1\na 2 1 -1\n", "line 2: the weight '-1' from '2' to '1'"),
        (
            "%%MatrixMarket matrix coordinate real general\n2 2 1\n1 2 2\n",
            "line 3: the weight '2' from '1' to '2'",
        ),
    ];
    for (arcs, words) in files {
        on_engines(arcs, "paths --semiring reliable", |run| {
            run.assert_fails(1, &format!("{words} is not between 0 and 1"));
        });
    }
    on_engines("a a 1\na b 2\nb a 2\nb b 4\n", "paths --semiring inverse", |run| {
        run.assert_fails(1, "singular");
    });
}

#[test]
fn a_job_beyond_memory_is_refused_at_once_with_both_figures() {
    for command in ["paths", "paths --from 1", "graph mst", "graph triangles", "graph components"] {
        on_engines(
            "p sp 4000000000 1\na 1 2 3\n",
            &format!("{command} --memory-limit 1G"),
            |run| {
                assert!(run.stderr.contains("needs at least"), "{run:?}");
                run.assert_fails(1, "1.0 GiB");
            },
        );
    }
    // The ring would take these to disk, but it keeps no predecessors.
    on_engines("p sp 4000000 1\na 1 2 3\n", "paths --predecessors p.npy", |run| {
        run.assert_fails(1, "needs at least");
    });
    on_engines("p sp 46567 1\na 1 2 3\n", "paths --predecessors p.npy --memory-limit 64M", |run| {
        assert!(run.stderr.contains("needs at least"), "{run:?}");
        run.assert_fails(1, "64.0 MiB");
    });
}

#[test]
fn settings_that_make_no_sense_are_refused_before_reading() {
    let cases = [
        ("paths --semiring widest --method associative", "only the semirings shortest and closure"),
        ("paths --semiring inverse --from 1", "leave out --from"),
        ("paths --semiring inverse --method sparse", "needs --method blocked"),
        ("paths --semiring inverse --predecessors p.npy", "no predecessors"),
        ("paths --method associative --precision f32", "always exact"),
        ("paths --semiring closure --precision f32", "leave out --precision"),
        ("paths --method associative --predecessors p.npy", "only with --from"),
        ("paths --from 1 --to 2 --predecessors p.npy", "cannot be used with"),
        ("paths --predecessors p.png", "use .npy, .csv, .tsv"),
        ("paths --from 1 -o d.png", "use .npy, .csv"),
        ("paths --precision f16", "f32 or f64"),
        ("graph mst --method blocked", "use sparse or associative"),
        ("graph mst --method ring", "use sparse or associative"),
        ("graph mst --stages 2", "unexpected argument '--stages'"),
        ("paths --method blocked --stages 2", "are for the ring"),
        ("paths --method sparse --checkpoint saved", "are for the ring"),
        ("paths --method associative --scratch .", "are for the ring"),
        ("paths --from 1 --checkpoint saved", "leave out --from"),
        ("paths --method ring --predecessors p.npy", "keeps no predecessors"),
        ("paths --stages 2 --predecessors p.npy", "keeps no predecessors"),
        ("paths --stages 0", "from 1 to"),
        ("paths --checkpoint-every 5", "--checkpoint <DIR>"),
        ("paths --checkpoint saved --checkpoint-every -1", "seconds, from 0"),
        ("paths --checkpoint saved --checkpoint-every NaN", "seconds, from 0"),
    ];
    for (line, words) in cases {
        Folder::new().on("cpu", &format!("{line} missing.gr")).assert_fails(2, words);
    }
}

#[test]
fn wrong_usage_exits_with_2_and_a_wrong_file_with_1() {
    let folder = Folder::new();
    folder.write("nan.txt", "a b 1\nb c NaN\n");
    folder.write("dense.mtx", "%%MatrixMarket matrix array real general\n2 2\n0\n0\n1\n0\n");
    let cases = [
        ("paths samples/lifts.gr --to 2", 2, "--from"),
        ("paths samples/lifts.gr --method star", 2, "auto, blocked, sparse, ring or associative"),
        ("paths samples/lifts.gr --semiring tropical", 2, "closure or inverse"),
        ("paths samples/lifts.gr --format xml", 2, "mtx, dimacs"),
        ("paths samples/lifts.gr --zeros maybe", 2, "edge or absent"),
        ("paths samples/ferries.csv --weight minutes --unweighted", 2, "cannot be used with"),
        ("paths samples/ferries.csv --delimiter é", 2, "must be ASCII"),
        ("paths samples/lifts.gr --from 1 --to 2 -o path.npy", 2, "use .csv, .tsv, .json"),
        ("graph mst samples/lifts.gr --from 1", 2, "--from"),
        ("graph samples/lifts.gr", 2, "unrecognized subcommand"),
        ("paths samples/lifts.gr --from 6", 1, "no vertex '6'; the vertices are 1 to 5"),
        ("paths samples/ferries.csv --from Adlery", 1, "did you mean 'Aldery'?"),
        ("paths samples/ferries.csv --from Brae --to gull", 1, "did you mean 'Gull Rock'?"),
        ("paths samples/ferries.csv --from Zanzibar", 1, "the vertices are 'Aldery', "),
        ("paths samples/ferries.csv --weight toll", 1, "no column 'toll'"),
        ("paths samples/ferries.csv --format mtx", 1, "no banner"),
        ("paths missing.gr -o nowhere/d.npy", 1, "nowhere/d.npy: there is no such folder"),
        ("paths missing.gr", 1, "missing.gr: cannot open"),
        ("paths samples", 1, "samples: cannot read"),
        ("graph mst nan.txt", 1, "nan.txt, line 2: the weight 'NaN'"),
        ("paths dense.mtx", 1, "--zeros"),
    ];
    for (line, code, words) in cases {
        folder.on("cpu", line).assert_fails(code, words);
    }
}
