//! Output files, pipes and formulas.

use super::*;

#[test]
fn the_extension_selects_the_format() {
    let folder = Folder::new();
    assert_eq!(folder.trails("cpu", "-o|all.CSV").text(), "24 of 24 rows match\n");
    assert_eq!(folder.read("all.CSV"), TRAILS);
    folder.trails("cpu", "--max|fee|-o|fee.tsv").text();
    assert_eq!(folder.read("fee.tsv"), "rows\tcount\tmax(fee)\n24\t24\t12\n");
    let printed = folder.trails("cpu", "--count|--json|-o|count.json").text();
    assert_eq!(folder.read("count.json"), printed);
}

#[test]
fn a_failed_run_leaves_the_older_file() {
    let folder = Folder::new();
    folder.write("out.csv", "older");
    folder.trails("cpu", "--sum|trail|-o|out.csv").assert_fails(1, "a sum needs numbers");
    assert_eq!(folder.read("out.csv"), "older");
    folder.trails("cpu", "-o|missing/out.csv").assert_fails(1, "cannot write missing/out.csv");
}

#[test]
fn an_input_is_never_overwritten() {
    let folder = Folder::new();
    folder.write("t.csv", "v\n1\n");
    folder.write("where.csv", "v = 1");
    for flags in ["-o|t.csv", "--count|-o|samples/../t.csv", "--where-file|where.csv|-o|where.csv"]
    {
        folder.query("t.csv", "cpu", flags).assert_fails(2, "would overwrite");
    }
    #[cfg(target_os = "linux")]
    {
        std::os::unix::fs::symlink("t.csv", folder.path("link.csv")).unwrap();
        folder.query("t.csv", "cpu", "-o|link.csv").assert_fails(2, "would overwrite");
        let table = fs::File::open(folder.path("t.csv")).unwrap();
        Run::of(folder.command(&["query", "-", "-o", "t.csv"]).stdin(table))
            .assert_fails(2, "would overwrite");
    }
    assert_eq!([folder.read("t.csv"), folder.read("where.csv")], ["v\n1\n", "v = 1"]);
}

#[cfg(target_os = "linux")]
#[test]
fn a_very_wide_table_is_listed_or_refused_under_ulimit() {
    let folder = Folder::new();
    let names = Vec::from_iter((0..900_000).map(|column| format!("c{column}")));
    folder.write("wide.csv", &format!("{}\n{}7\n", names.join(","), "1,".repeat(899_999)));
    let star = folder.command(&[]).get_program().to_owned();
    let list_within = |kibibytes: &str| {
        let script =
            r#"ulimit -v "$1" && exec "$0" query wide.csv --json --device cpu --threads 2"#;
        let mut shell = Command::new("sh");
        Run::of(shell.args(["-c", script]).arg(&star).arg(kibibytes).current_dir(folder.path("")))
    };
    assert!(list_within("1000000").text().contains(r#""c899998":1,"c899999":7}]"#));
    for kibibytes in ["200000", "450000"] {
        list_within(kibibytes).assert_fails(1, "ulimit -v leaves");
    }
}

#[test]
fn formulas_are_disarmed_unless_raw() {
    let folder = Folder::new();
    let table = "=name,n\n=1+1,-5\n@home,+2\n-,-1e3\n";
    folder.write("t.csv", table);
    assert_eq!(folder.query("t.csv", "cpu", "").text(), "'=name,n\n'=1+1,-5\n'@home,+2\n-,-1e3\n");
    assert_eq!(folder.query("t.csv", "cpu", "--raw").text(), table);
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let folder = Folder::new();
    folder.write("long.csv", &format!("word\n{}", "abcdefghi\n".repeat(50_000)));
    for format in ["--raw", "--json"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let run = Run::of(folder.command(&["query", "long.csv", format]).stdout(writer));
        assert_eq!((run.code, run.stderr.as_str()), (Some(0), ""));
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_a_failure() {
    let folder = Folder::new();
    let full = fs::File::options().write(true).open("/dev/full").unwrap();
    Run::of(folder.command(&["query", "samples/trails.csv"]).stdout(full))
        .assert_fails(1, "cannot write");
}
