//! Matrix Market and DIMACS files.

use star_io::{ErrorKind, GraphFormat, WeightSource, Zeros};

use super::*;

/// A Matrix Market file whose lines are separated by `/`.
fn market(kind: &str, lines: &str) -> String {
    format!("%%MatrixMarket matrix {kind}\n{}\n", lines.replace('/', "\n"))
}

#[test]
fn coordinates_of_every_kind() {
    let cases = [
        ("pattern general", "3 3 2/1 2/3 3", "1>2:1 3>3:1"),
        ("pattern symmetric", "3 3 2/2 1/1 3", "2-1:1 1-3:1"),
        ("integer general", "3 3 3/1 2 -7/1 2 0/2 3 1e3", "1>2:-7 1>2:0 2>3:1000"),
        ("real symmetric", "3 3 2/2 1 .5/3 3 1e-12", "2-1:0.5 3-3:0.000000000001"),
        ("real skew-symmetric", "3 3 1/3 1 12.", "1>3:-12 3>1:12"),
    ];
    for (kind, lines, expected) in cases {
        let file = read(market(&format!("coordinate {kind}"), lines)).unwrap();
        assert_eq!(names(&file), ["1", "2", "3"]);
        assert_eq!(file.entries(), lines.matches('/').count());
        assert_eq!(*file.weights() == WeightSource::Unweighted, kind.starts_with("pattern"));
        assert_eq!(edges(Ok(file)), expected);
    }
}

#[test]
fn arrays_go_down_their_columns() {
    let cases = [
        ("real general", "2 2/0/1.5/inf/4", "2>1:1.5 2>2:4"),
        ("integer symmetric", "3 3/0/1/2/0/Infinity/9", "2-1:1 3-1:2 3-3:9"),
        ("real skew-symmetric", "3 3/1/inf/3", "1>2:-1 2>1:1 2>3:-3 3>2:3"),
    ];
    for (kind, lines, expected) in cases {
        assert_eq!(edges(read(market(&format!("array {kind}"), lines))), expected);
    }
}

#[test]
fn a_dense_zero_needs_a_meaning_and_a_listed_one_is_an_edge() {
    let zeros = |meaning| with(|options| options.zeros = Some(meaning));
    let dense = market("array real general", "2 2/0/0.0/3/0");
    assert_refused(read(&dense), &["line 4", "--zeros edge or --zeros absent"]);
    assert_eq!(edges(read_with(&dense, &zeros(Zeros::Absent))), "1>2:3");
    assert_eq!(edges(read_with(&dense, &zeros(Zeros::Edge))), "1>1:0 2>1:0 1>2:3 2>2:0");

    let listed = market("coordinate real general", "2 2 2/2 1 0/1 2 3");
    assert_eq!(edges(read(&listed)), "2>1:0 1>2:3");
    let mut options = zeros(Zeros::Absent);
    (options.unweighted, options.undirected) = (true, true);
    assert_eq!(edges(read_with(&listed, &options)), "1-2:1");
}

#[test]
fn a_count_that_the_file_does_not_keep_is_refused_with_both() {
    let cases = [
        (market("coordinate pattern general", "3 3 5/1 2/2 3"), "promises 5 entries", "has 2"),
        (market("coordinate pattern general", "3 3 1/1 2/2 3"), "promises 1 entry", "has 2"),
        (market("array real symmetric", "2 2/1/2"), "promises 3 entries", "has 2"),
        (market("array real general", "1 1/1/2/3"), "promises 1 entry", "has 3"),
        ("c\np sp 3 4\na 1 2 3\n".to_owned(), "promises 4 arcs", "has 1"),
    ];
    for (file, promised, found) in cases {
        assert_refused(read(file), &["line 2", promised, found]);
    }
}

#[test]
fn a_header_allocates_nothing() {
    let options = with(|options| options.text.memory_limit = Some(4096));
    let huge = "4000000000 4000000000";
    let file = read_with(market("coordinate pattern general", &format!("{huge} 1/1 2")), &options);
    let file = file.unwrap();
    assert_eq!((file.find("4000000000").unwrap(), file.entries()), (3_999_999_999, 1));

    for file in [
        market("coordinate pattern general", "3 3 999999999999999/1 2"),
        market("array real general", &format!("{huge}/1")),
        "p sp 4000000000 999999999999999\na 1 2 3".to_owned(),
    ] {
        assert_refused(read_with(file, &options), &["may be truncated"]);
    }
    assert_refused(read("p sp 5000000000 0"), &["line 1", "limit of 4294967295"]);
    assert_refused(read("p sp 3 99999999999999999999999"), &["not a count of arcs"]);
}

#[test]
fn a_wrong_matrix_is_refused_with_its_line() {
    let cases = [
        ("coordinate complex general", "1 1 0", "line 1", "'complex'"),
        ("coordinate pattern skew-symmetric", "1 1 0", "line 1", "with values"),
        ("array pattern general", "1 1", "line 1", "in an array"),
        ("coordinate real", "1 1 0", "line 1", "expected a banner"),
        ("coordinate real general", "% nothing", "line 1", "no size"),
        ("coordinate real general", "2 3 0", "line 2", "2 by 3"),
        ("coordinate real general", "2 2", "line 2", "rows, columns and entries"),
        ("coordinate real general", "2 2 -1", "line 2", "not a count"),
        ("coordinate real general", "2 2 1/0 1 5", "line 3", "counts from 1"),
        ("coordinate real general", "2 2 1/1 3 5", "line 3", "gives 2 vertices"),
        ("coordinate real general", "2 2 1/1.5 2 5", "line 3", "not the number of a vertex"),
        ("coordinate real general", "2 2 1/1 2", "line 3", "has 2 fields"),
        ("coordinate pattern general", "2 2 1/1 2 5", "line 3", "only row and column"),
        ("coordinate real general", "2 2 1//1 2 NaN", "line 4", "'NaN' is not a number"),
        ("coordinate real general", "2 2 1/1 2 inf", "line 3", "not finite"),
        ("coordinate real general", "2 2 1/1 2 1e999", "line 3", "400 places"),
        ("coordinate real general", "2 2 1/1 2 1,234", "line 3", "--decimal"),
        ("coordinate real general", "2 2 2/1 2 0,5/2 1 0.5", "line 4", "decimal comma"),
        ("coordinate integer general", "2 2 1/1 2 0.5", "line 3", "has a fraction"),
        ("coordinate real skew-symmetric", "2 2 1/1 1 5", "line 3", "no diagonal"),
        ("array real general", "2 2/1 2/3 4", "line 3", "one value on each line"),
        ("array real general", "1 1/-inf", "line 3", "is -inf"),
    ];
    for (kind, lines, line, cause) in cases {
        assert_refused(read(market(kind, lines)), &["test, ", line, cause]);
    }
}

#[test]
fn dimacs_keeps_isolated_vertices_and_repeated_arcs() {
    let file = read("c three\np sp 4 3\na 1 2 15\nc between\na 1 2 25\na 3 1 -2\n").unwrap();
    assert_eq!(names(&file), ["1", "2", "3", "4"]);
    assert_eq!(edges(Ok(file)), "1>2:15 1>2:25 3>1:-2");
}

#[test]
fn a_wrong_dimacs_file_is_refused_with_its_line() {
    let cases = [
        ("a 1 2 3\np sp 2 1", "line 1", "comes before"),
        ("p edge 2 1\ne 1 2", "line 1", "expected `p sp VERTICES ARCS`"),
        ("p sp 2 1\na 1 2", "line 2", "expected `a FROM TO LENGTH`"),
        ("p sp 2 1\np sp 2 1", "line 2", "expected `a FROM TO LENGTH`"),
        ("p sp 2 1\na 1 3 1", "line 2", "no vertex 3"),
        ("p sp 2 1\na 1 2 nan", "line 2", "'nan'"),
    ];
    for (file, line, cause) in cases {
        assert_refused(read(file), &[line, cause]);
    }
}

#[test]
fn the_content_names_the_format_before_the_extension_does() {
    let named = |name, text: &str, options| GraphFile::from_reader(name, text.as_bytes(), options);
    let (detect, listed) = (with(|_| ()), with(|o| o.format = Some(GraphFormat::EdgeList)));
    assert_eq!(edges(named("a.csv", "p sp 2 1\na 1 2 3\n", &detect)), "1>2:3");
    for name in ["a.mtx", "a.GR.gz"] {
        assert_refused(named(name, "1 2 3\n", &detect), &[name, "--format edges"]);
        assert_eq!(edges(named(name, "1 2 3\n", &listed)), "1>2:3");
    }
    assert_refused(named("a.mtx", "\n", &detect), &["the file is empty"]);
    assert_refused(named("a.npy", "1 2 3\n", &detect), &["not a .npy file"]);
    assert_eq!(edges(read("p q 1\na b 2\nc p 3\n")), "p>q:1 a>b:2 c>p:3");
}

#[test]
fn only_a_table_has_a_weight_column() {
    let options = with(|options| options.weight = Some("cost".into()));
    let error = read_with("p sp 1 0", &options).unwrap_err();
    assert_eq!(error.kind(), &ErrorKind::Query, "{error}");
}
