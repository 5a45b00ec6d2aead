//! Matrices that stay in their files. The oracle is the same file, read whole into a list of edges.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use rand::prelude::*;
use serde_json::Value;
use star_algos::paths::Goal;
use star_core::{Device, Options};
use star_io::{CsvFormat, ErrorKind, GraphMethod, GraphQuery};
use tempfile::TempDir;

use super::random_matrices::{Case, INF};
use super::*;
use crate::{doubles, npy};

/// All that a user sees but the times: the JSON and the CSV, or the message.
fn outcome(file: Result<GraphFile>, query: &GraphQuery) -> Result<[String; 2], String> {
    // Each thread needs memory, so a limit must not depend on the machine's number of them.
    static DEVICE: LazyLock<Device> =
        LazyLock::new(|| Device::cpu_with(&Options::default().threads(2)).unwrap());
    let file = file.map_err(|error| error.to_string())?;
    let answer = query.run(&DEVICE, &file).map_err(|error| error.to_string())?;
    let (mut json, mut csv) = (Vec::new(), Vec::new());
    answer.write_json(&mut json).unwrap();
    answer.write_csv(&mut csv, CsvFormat::default()).unwrap();
    let [json, csv] = [json, csv].map(|text| String::from_utf8(text).unwrap());
    let (before, rest) = json.split_once(r#""seconds":{"#).unwrap();
    Ok([format!("{before}{}", &rest.split_once("},").unwrap().1), csv])
}

fn saved(bytes: &[u8]) -> (TempDir, PathBuf) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("m.npy");
    fs::write(&path, bytes).unwrap();
    (folder, path)
}

fn agrees_with_the_list(method: GraphMethod, seeds: std::ops::Range<u64>) {
    let ((_folder, path), mut seen) = (saved(&[]), BTreeMap::<String, usize>::new());
    for seed in seeds {
        let mut random = StdRng::seed_from_u64(seed);
        let case = Case::new(&mut random, method);
        fs::write(&path, case.file(&mut random)).unwrap();
        let Case { options, query, .. } = &case;
        let expected = outcome(GraphFile::open(&path, options), query);
        let found = outcome(GraphFile::open_for(query, &path, options), query);
        match (&found, &expected) {
            // Searches of a list may meet another cycle first.
            (Err(found), Err(expected)) if expected.contains(" cycle ") => {
                let words = |text: &str| text.split(" cycle ").next().map(str::to_owned);
                assert_eq!(words(found), words(expected), "seed {seed}: {case:?}");
            }
            _ => assert_eq!(found, expected, "seed {seed}: {case:?}"),
        }
        let kind = found.map_or("error".to_owned(), |[json, _]| {
            let json: Value = serde_json::from_str(&json).unwrap();
            json["number_type"].as_str().unwrap().to_owned()
        });
        *seen.entry(kind).or_default() += 1;
    }
    let errors = seen.remove("error").unwrap();
    assert!(seen.len() >= 5 && seen.values().sum::<usize>() > errors, "{seen:?}, {errors} errors");
}

#[test]
fn the_blocked_method_gives_what_the_list_gives() {
    agrees_with_the_list(GraphMethod::Blocked, 0..1500);
}

#[test]
fn the_ring_gives_what_it_gives_from_the_list() {
    agrees_with_the_list(GraphMethod::Ring, 10_000..10_600);
}

#[test]
fn the_edges_are_those_of_the_list_when_they_are_asked_for() {
    let (_folder, path) = saved(&[]);
    for seed in 0..300 {
        let mut random = StdRng::seed_from_u64(seed);
        let case = Case::new(&mut random, GraphMethod::Blocked);
        fs::write(&path, case.file(&mut random)).unwrap();
        let Ok(whole) = GraphFile::open(&path, &case.options) else { continue };
        let file = GraphFile::open_for(&case.query, &path, &case.options);
        // Another query, too, gets the whole graph.
        let components = GraphQuery::components();
        assert_eq!(edges(file), edges(Ok(whole)), "seed {seed}");
        assert_eq!(
            outcome(GraphFile::open_for(&case.query, &path, &case.options), &components),
            outcome(GraphFile::open(&path, &case.options), &components),
            "seed {seed}"
        );
    }
}

fn shortest(
    path: &Path,
    method: GraphMethod,
    memory_limit: Option<usize>,
) -> Result<[String; 2], String> {
    let query = GraphQuery::all_pairs(Goal::Shortest).method(method);
    let options = with(|options| options.text.memory_limit = memory_limit);
    outcome(GraphFile::open_for(&query, path, &options), &query)
}

#[test]
fn auto_lists_the_arcs_if_they_are_few() {
    let n = 400;
    let entry = |place: usize| {
        if (place / n + 1) % n == place % n { 0.3 + place as f64 / 7.0 } else { INF }
    };
    let (_folder, path) = saved(&doubles("(400, 400)", &Vec::from_iter((0..n * n).map(entry))));
    // That holds the result, but not the file beside it.
    let [json, _] = shortest(&path, GraphMethod::Auto, Some(2 << 20)).unwrap();
    assert!(json.contains(r#""edges":400,"#) && json.contains(r#""method":"sparse""#), "{json}");
}

#[test]
fn auto_turns_to_other_methods_for_numbers_too_large_for_a_matrix() {
    for (code, weight, method) in [("'<i8'", 1 << 62, "sparse"), ("'<u8'", u64::MAX, "associative")]
    {
        let data = [0, weight, weight, 0].map(u64::to_le_bytes).concat();
        let (_folder, path) = saved(&npy(code, "False", "(2, 2)", &data));
        let [json, _] = shortest(&path, GraphMethod::Auto, None).unwrap();
        assert!(json.contains(&format!(r#""max":{weight},"method":"{method}""#)), "{json}");
    }
}

#[test]
fn a_file_that_is_cut_short_or_claims_too_much_is_refused() {
    let whole = doubles("(2, 2)", &[0.0, 1.0, 2.0, 0.0]);
    let (_folder, path) = saved(&[]);
    let refusal = |bytes: &[u8]| {
        fs::write(&path, bytes).unwrap();
        shortest(&path, GraphMethod::Auto, None).unwrap_err()
    };
    (0..whole.len()).for_each(|length| assert!(refusal(&whole[..length]).contains("m.npy: ")));
    assert!(refusal(&whole[..whole.len() - 1]).contains("32 bytes of data, and the file has 31"));
    let claim = refusal(&doubles("(4000000000, 4000000000)", &[1.0; 20_000]));
    assert!(claim.contains("128000000000000000000 bytes of data, and the file has 160000"));
    assert!(refusal(b"\x93NUMPY\x02\x00\xff\xff\xff\xff{").contains("damaged"));
}

#[test]
fn a_file_that_changes_before_the_solve_is_refused() {
    type Change = fn(&fs::File) -> std::io::Result<()>;
    let changes: [(Change, _); 2] = [
        (|file| file.set_len(80), "truncated while"),
        (|file| file.set_modified(std::time::UNIX_EPOCH), "changed while"),
    ];
    for (change, words) in changes {
        let (_folder, path) = saved(&doubles("(2, 2)", &[0.0, 1.0, 2.0, 0.0]));
        let query = GraphQuery::all_pairs(Goal::Shortest);
        let file = GraphFile::open_for(&query, &path, &GraphOptions::default()).unwrap();
        change(&fs::File::options().write(true).open(&path).unwrap()).unwrap();
        let answer = query.run(&Device::cpu(), &file);
        assert_eq!(answer.as_ref().unwrap_err().kind(), &ErrorKind::Io);
        assert_refused(answer, &["m.npy: ", words]);
    }
}
