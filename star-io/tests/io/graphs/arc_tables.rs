//! Edge lists and CSV files: names, headers and the column of weights.

use std::fs;

use star_io::{ErrorKind, GraphFormat, Zeros};

use super::*;

#[test]
fn only_the_names_that_appear_exist_and_integers_are_in_numeric_order() {
    let order = |text: &str| names(&read(text).unwrap());
    assert_eq!(order("1000000 9\n10 -3\n"), ["-3", "9", "10", "1000000"]);
    assert_eq!(order("10 9\n9 x\n"), ["10", "9", "x"]);
    assert_eq!(order("1.10 1.1\n"), ["1.10", "1.1"]);
    let long = "123456789012345678901234567890123456789012";
    assert_eq!(order(&format!("{long} 2\n")), ["2", long]);
    assert_eq!(order("Cafe\u{301} Café\ncafé abcdefgh\nabcdefghi x\n").len(), 5);
}

#[test]
fn codes_keep_their_zeros_and_floats_become_integers() {
    assert_eq!(edges(read("007 7\n10 007\n")), "007>7:1 10>007:1");
    assert_noted(read("007 7\n"), "'007' and '7' are different vertices");

    let floats = "1.000000000000000000e+00 2.0\n2 1e+05\n";
    assert_eq!(names(&read(floats).unwrap()), ["1", "2", "100000"]);
    assert_noted(read(floats), "named as integers");
    assert_eq!(edges(read("3 3.000\n")), "3>3.000:1");
}

#[test]
fn names_that_nearly_agree_stay_apart_with_a_note() {
    assert_noted(read("Brae Holm\nHolm BRAE\n"), "'BRAE' and 'Brae' are different vertices");
    assert_noted(read("Brae Holm\nHolm Brae.\n"), "'Brae' and 'Brae.' are different vertices");
    assert!(read("Brae Holm\nHolm Brae\n").unwrap().notes().is_empty());
}

#[test]
fn a_name_that_may_be_a_gap_is_kept_with_a_note() {
    assert_noted(read("from,to\nNA,ZA\n"), "'NA' was read as the name of a vertex");
    assert_noted(read("1 2\n2 3\n3 l\n"), "'l' was read as the name of a vertex");
    let options = with(|options| options.text.nulls = Some(vec!["NA".into()]));
    assert_refused(read_with("from,to\nNA,ZA\n", &options), &["line 2", "'from' names no vertex"]);
}

#[test]
fn an_unknown_vertex_gets_a_hint() {
    let file = read("Quay Mill\nMill 007\n").unwrap();
    assert_eq!(file.find(" Mill ").unwrap(), 1);
    assert_refused(file.find("quay"), &["no vertex 'quay'", "did you mean 'Quay'?"]);
    assert_refused(file.find("7"), &["did you mean '007'?"]);
    assert_refused(file.find("Ford"), &["the vertices are 'Quay', 'Mill', '007'"]);
    assert_refused(read("p sp 3 0").unwrap().find("0"), &["the vertices are 1 to 3"]);
}

#[test]
fn the_weight_is_a_named_column_or_a_numeric_third() {
    let cases = [
        ("a,b,year,COST\nx,y,1999,2\n", "2", "column 'COST'"),
        ("length,one,other\n2,x,y\n", "2", "column 'length'"),
        ("from,to,distance,Weight\nx,y,7,2\n", "2", "column 'Weight'"),
        ("a,b,count,year\nx,y,2,1999\n", "2", "column 'count'"),
        ("x y 2 1999\n", "2", "column 'column3'"),
        ("# from to year cost\nx y 1999 2\n", "2", "column 'cost'"),
        ("# from,to,year,cost\nx,y,1999,2\n", "2", "column 'cost'"),
        (",a,b,count\n0,x,y,2\n", "2", "column 'count'"),
        ("id,Target,Source,count\n0,y,x,2\n", "2", "column 'count'"),
        ("id,source_id,target_id\n0,x,y\n", "1", "unweighted"),
        ("from,to,kind\nx,y,road\n", "1", "unweighted"),
        ("x y {}\n", "1", "unweighted"),
    ];
    for (text, weight, source) in cases {
        assert_eq!(edges(read(text)), format!("x>y:{weight}"), "{text}");
        assert_eq!(read(text).unwrap().weights().to_string(), source);
    }
    assert_noted(read("from,to,kind\nx,y,road\n"), "columns not used: 'kind' (--weight)");
    assert_noted(read("to,from\ny,x\n"), "from column 'from' to column 'to'");
}

#[test]
fn the_options_choose_the_weights() {
    let text = "from,to,cost,distance,hours\nx,y,NaN,7,0\n";
    let column = |name: &str| with(|options| options.weight = Some(name.into()));
    assert_refused(read(text), &["both 'cost' and 'distance'", "--weight"]);
    for name in ["distance", "Distance", "4", "column4"] {
        assert_eq!(edges(read_with(text, &column(name))), "x>y:7");
    }
    assert_refused(read_with(text, &column("toll")), &["no column 'toll'", "'hours'"]);
    assert_refused(read_with(text, &column("to")), &["two columns beside"]);
    assert_eq!(edges(read_with(text, &with(|options| options.unweighted = true))), "x>y:1");

    let mut options = column("hours");
    assert_eq!(edges(read_with(text, &options)), "x>y:0");
    options.zeros = Some(Zeros::Absent);
    let file = read_with(text, &options).unwrap();
    assert_eq!((names(&file).len(), file.graph().edge_count()), (2, 0));
}

#[test]
fn a_header_of_words_is_told_from_an_arc_of_words() {
    for header in ["Source,Target", "src,dst", "u,v", "node_1,node_2", "FromNodeId,ToNodeId"] {
        assert_eq!(edges(read(format!("{header}\na,b\n"))), "a>b:1", "{header}");
    }
    let cases = [
        ("who,whom\n1,2\n", "1>2:1"),
        ("who whom\n1 2\n", "1>2:1"),
        ("a,b\nc,d\nd,a\n", "a>b:1 c>d:1 d>a:1"),
        ("u,v\nv,w\n", "u>v:1 v>w:1"),
        ("a,b,5\nc,d,6\n", "a>b:5 c>d:6"),
        ("a,b,kin\nc,d,kin\n", "a>b:1 c>d:1"),
        ("a b\nc d\n", "a>b:1 c>d:1"),
        ("a,b\n", "a>b:1"),
        ("source,target\n", ""),
    ];
    for (text, expected) in cases {
        assert_eq!(edges(read(text)), expected, "{text}");
    }
    assert_noted(read("who whom\n1 2\n"), "(--header no)");

    let unclear = "who,whom\nann,bo\n";
    assert_refused(read(unclear), &["line 1", "'who' and 'whom'", "--header yes or no"]);
    let header = |answer| with(|options| options.text.header = Some(answer));
    assert_eq!(edges(read_with(unclear, &header(true))), "ann>bo:1");
    assert_eq!(edges(read_with(unclear, &header(false))), "who>whom:1 ann>bo:1");
}

#[test]
fn names_may_hold_spaces_delimiters_and_comment_marks() {
    let cases = [
        ("New Quay\tOld Mill\t2\n", "New Quay>Old Mill:2"),
        ("\"New Quay\" \"Old Mill\" 2\n", "New Quay>Old Mill:2"),
        ("Quay, East\tMill\t2\n", "Quay, East>Mill:2"),
        ("\"Quay, \"\"East\"\"\",Mill,2\n", "Quay, \"East\">Mill:2"),
        ("from,to\n#tea,#cake\n%a,b\n", "#tea>#cake:1 %a>b:1"),
        ("ann #tea 2 # a remark\n", "ann>#tea:2"),
    ];
    for (text, expected) in cases {
        assert_eq!(edges(read(text)), expected, "{text}");
    }
    let options = with(|options| options.format = Some(GraphFormat::EdgeList));
    assert_eq!(edges(read_with("0,0 0,1 5\n", &options)), "0,0>0,1:5");
}

#[test]
fn a_wrong_row_is_refused_with_its_line() {
    let cases = [
        ("1 2 5\n2 3 NaN\n", "line 2", "'NaN' is not a number"),
        ("a,b,NaN\nc,d,2\n", "line 1", "'NaN' is not a number"),
        ("a b nan\n", "line 1", "'nan' is not a number"),
        ("a,b,1\nb,c,inf\n", "line 2", "not finite"),
        ("a,b,1\nb,c,\n", "line 2", "the weight is missing"),
        ("from,to,count\na,b,n/a\nb,c,2\n", "line 2", "--unweighted"),
        ("from,to,cost\na,b,$5\n", "line 2", "'$5' is not a number"),
        ("a b 1,234\n", "line 1", "--decimal"),
        ("a;b;1.234\n", "line 1", "--decimal"),
        ("a,b,1\n,c,2\n", "line 2", "names no vertex"),
        ("1 2 5\n2 3 6\n3 4\n", "line 3", "has 2 cells"),
        ("a b\nb c 6\nc d 7\n", "line 2", "has 3 cells"),
        ("a b {'weight': 3}\n", "line 1", "write_weighted_edgelist"),
        ("from,to,cost\na,b,1\nb,c,2\nTotal,,3\n", "line 4", "--skip-footer"),
        ("from,to\na,b\nfrom,to\nb,c\n", "line 3", "the header appears again"),
        ("1\n2\n", "test: ", "needs two columns"),
        ("# nothing\n", "test: ", "empty"),
        ("", "test: ", "empty"),
    ];
    for (text, line, cause) in cases {
        assert_refused(read(text), &[line, cause]);
    }
}

#[test]
fn ldbc_vertices_come_from_the_file_beside_the_edges() {
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, bytes: &[u8]| fs::write(folder.path().join(name), bytes).unwrap();
    let open = |name: &str| GraphFile::open(folder.path().join(name), &GraphOptions::default());
    write("g.e", b"3 1 0.5\n");
    assert_eq!(names(&open("g.e").unwrap()), ["1", "3"]);

    write("g.v.gz", &gzip(b"10\r\n3\r\n1\r\n"));
    write("g.e.gz", &gzip(b"3 1 0.5\n"));
    for name in ["g.e", "g.e.gz"] {
        assert_eq!(names(&open(name).unwrap()), ["1", "3", "10"]);
        assert_eq!(edges(open(name)), "3>1:0.5");
    }
    write("g.e", b"");
    assert_eq!(names(&open("g.e").unwrap()), ["1", "3", "10"]);
    write("g.e", b"3 1\n1 4\n");
    assert_refused(open("g.e"), &["g.e, line 2", "'4' is not in", "g.v.gz"]);
}

#[test]
fn the_memory_limit_covers_the_graph_and_its_names() {
    let text: String = (0..20_000).map(|vertex| format!("{vertex} 0\n")).collect();
    let within = |bytes| read_with(&text, &with(|o| o.text.memory_limit = Some(bytes)));
    assert_eq!(within(16 << 20).unwrap().entries(), 20_000);
    let error = within(1 << 20).unwrap_err();
    assert_eq!(error.kind(), &ErrorKind::Limit);
    assert_refused::<()>(Err(error), &["reading the graph needs", "allows 1.0 MiB"]);
}

#[test]
fn a_column_of_labels_is_no_end() {
    for header in ["route,from_stop,to_stop,cost", "id,u,v,weight", "id,Start,End,length"] {
        assert_eq!(edges(read(format!("{header}\nR1,a,b,3\nR2,b,c,4\n"))), "a>b:3 b>c:4");
    }
    let unknown = read("route,here,there,cost\nR1,a,b,3\nR2,b,c,4\n");
    assert_noted(unknown, "from column 'route' to column 'here'");
}

#[test]
fn a_title_that_could_be_an_arc_is_refused() {
    for (title, arcs, expected) in [
        ("River map\n\n", "# flows\na b\nb c\n", "a>b:1 b>c:1"),
        ("Roads in 2024\n\n", "a b 1\nb c 2\n", "a>b:1 b>c:2"),
        ("Ferries, 2024\n", "from,to\na,b\nb,c\n", "a>b:1 b>c:1"),
    ] {
        let file = format!("{title}{arcs}");
        assert_refused(read(&file), &["line 1", "--skip 1"]);
        assert_eq!(edges(read_with(&file, &with(|options| options.text.skip = Some(1)))), expected);
    }
    assert_eq!(edges(read("a b\n\nb c\nc d\n")), "a>b:1 b>c:1 c>d:1");
}
