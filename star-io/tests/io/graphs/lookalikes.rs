//! Files that would pass for plain lists of arcs, and plain lists that resemble them.

use star_io::GraphFormat;

use super::*;

#[test]
fn an_adjacency_matrix_is_not_taken_for_arcs() {
    let matrices = [
        "0,1,0,1\n1,0,1,0\n0,1,0,1\n1,0,1,0\n",
        "0 1 0\n1 0 1\n0 1 0\n",
        "1 1 0\n0 1 1\n1 0 1\n",
        "0.0 2.5 7\n4 0.0 inf\n3 9 0.0\n",
        "- 2 7 1\n4 - 5 1\n3 9 - 1\n1 1 1 -\n",
        "a,b,c\n0,1,0\n1,0,1\n0,1,0\n",
        "a 0 1 0\nb 1 0 1\nc 0 1 0\n",
        ",a,b\na,0,1\nb,1,0\n",
        ",0,1\n0,0,1\n1,1,0\n",
        "id,1,2,3\n1,0,1,0\n2,1,0,1\n3,0,1,0\n",
        // Distances and predecessors, as `star paths` writes them.
        "from,Oban,Tiree\nOban,0,4.2\nTiree,inf,0\n",
        "from,a,b,c\na,,a,b\nb,b,,b\nc,,,\n",
    ];
    let unweighted = with(|options| options.unweighted = true);
    for matrix in matrices {
        assert_refused(read(matrix), &["looks like a matrix", "--format csv"]);
        assert_refused(read_with(matrix, &unweighted), &["looks like a matrix"]);
    }
    assert_eq!(edges(read_with("a b c\nb c x\nc a y\n", &unweighted)), "a>b:1 b>c:1 c>a:1");
    for matrix in ["0 5\n7 0\n", "4 2 0\n0 0 3\n5 0 0\n"] {
        assert_noted(read(matrix), "matrix (--format)");
    }
    for format in [GraphFormat::Csv, GraphFormat::EdgeList] {
        let options = with(|options| options.format = Some(format));
        assert_eq!(edges(read_with(matrices[1], &options)), "0>1:0 1>0:1 0>1:0");
    }
}

#[test]
fn an_arrow_between_the_ends_is_no_vertex() {
    for arrow in ["->", "-->", "=>", ">", "→", "--", "<->"] {
        assert_eq!(edges(read(format!("a {arrow} b\nb {arrow} c\n"))), "a>b:1 b>c:1");
        assert_eq!(edges(read(format!("1 {arrow} 2 5\n2 {arrow} 3 6\n"))), "1>2:5 2>3:6");
    }
    assert_eq!(edges(read("a -> b\nb <- c\n")), "a>b:1 c>b:1");
    assert_noted(read("a -> b\nb c d\n"), "'->' was read as the name of a vertex");
}

#[test]
fn a_first_cell_that_is_more_than_a_name_is_refused() {
    let options = with(|options| options.format = Some(GraphFormat::EdgeList));
    assert_refused(read("a->b 5\nb->c 6\n"), &["line 1", "a whole arc", "--format"]);
    assert_refused(read("a -> b,5\nb -> c,6\n"), &["line 1", "a whole arc"]);
    assert_refused(read("0: 1 2\n1: 0 2\n"), &["line 1", "list of neighbours", "--format"]);
    assert_eq!(edges(read_with("C: D:\n", &options)), "C:>D::1");
}

#[test]
fn a_line_of_counts_is_not_taken_for_an_arc() {
    let cases = [
        ("4 3\n0 1\n1 2\n2 3\n", 1, "0>1:1 1>2:1 2>3:1"),
        ("# a path\n3 2\n1 2\n2 3\n", 2, "1>2:1 2>3:1"),
        ("9,2\na,b\nb,c\n", 1, "a>b:1 b>c:1"),
        ("3 2\n1 2 5\n2 3 6\n", 1, "1>2:5 2>3:6"),
        ("3,2\n1,2,5\n2,3,6\n", 1, "1>2:5 2>3:6"),
        ("3,2,\n1,2,5\n2,3,6\n", 1, "1>2:5 2>3:6"),
        ("3 3 2\n1 2 5\n2 3 6\n", 1, "1>2:5 2>3:6"),
        ("3 3 2\n1 2\n2 3\n", 1, "1>2:1 2>3:1"),
        ("3\n1 2\n2 3\n", 1, "1>2:1 2>3:1"),
        ("3\n2\n1 2 5\n2 3 6\n", 2, "1>2:5 2>3:6"),
    ];
    for (text, line, arcs) in cases {
        assert_refused(read(text), &[&format!("line {line}:"), &format!("--skip {line}")]);
        assert_eq!(edges(read_with(text, &with(|o| o.text.skip = Some(line)))), arcs);
    }
    let as_arc = with(|options| options.text.header = Some(false));
    assert_eq!(edges(read_with(cases[0].0, &as_arc)), "4>3:1 0>1:1 1>2:1 2>3:1");

    let near_fits = [
        "2 1\n0 1\n",
        "4 3\n0 1\n1 2\n2 3\n0 3\n",
        "4 3\n10 20\n20 30\n30 40\n",
        "3 4\n0 1\n1 2\n2 3\n",
        "3 2\n0 1\n1 0\n1 2\n2 1\n",
    ];
    for text in near_fits {
        assert_noted(read(text), "not as counts of the others (--skip 1)");
    }
    assert_refused(read("1 2\n2 3\n3 4 5\n"), &["line 3:", "has 3 cells"]);
}

#[test]
fn a_file_that_says_undirected_gets_a_note_without_the_option() {
    let cases = [
        ("Source,Target,Type,Weight\na,b,Undirected,2\n", "line 2 has 'Undirected'"),
        ("Source,Target,Type\na,b,Directed\nb,c,Mutual\n", "line 3 has 'Mutual'"),
        ("from,to,directed\na,b,FALSE\n", "line 2 has 'FALSE'"),
        ("1 2 directed\n2 3 undirected\n", "line 2 has 'undirected'"),
        ("# Undirected graph: roads.txt\n1 2\n", "line 1 has 'Undirected'"),
        ("% sym unweighted\n1 2\n", "line 1 has 'sym'"),
        ("a -> b\nb -- c\n", "line 2 has '--'"),
    ];
    for (text, note) in cases {
        assert_noted(read(text), &format!("{note}, but each arc was read as one way"));
        let file = read_with(text, &with(|options| options.undirected = true)).unwrap();
        assert!(!file.notes().concat().contains("--undirected"), "{text}");
    }
}

#[test]
fn plain_lists_are_read_without_a_note() {
    let lists = [
        "0 1\n1 2\n",
        "1 2\n2 3\n3 1\n",
        "0 1\n1 2\n2 3\n3 0\n",
        "1 3\n1 2\n2 3\n3 4\n",
        "0 1 5\n1 2 6\n2 0 7\n",
        "1 2 3\n2 3 1\n3 1 2\n",
        "from,to,weight\n0,1,0\n1,0,1\n0,1,0\n",
        "from,to\n4,3\n0,1\n1,2\n2,3\n",
        "Source,Target,Type,Weight\na,b,Directed,2\n",
        "% asym unweighted\n-1 -2\n",
        "directed undirected\nundirected mutual\n",
        "a -> b\nb -> c\n",
    ];
    for text in lists {
        assert_eq!(read(text).unwrap().notes(), [""; 0], "{text}");
    }
}
