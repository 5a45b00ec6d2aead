//! One table, saved in the ways that people and spreadsheets save it.

use star_io::{DateOrder, DecimalMark};

use super::*;

const CLEAN: &str = "\
town,rain,day
Besançon,1234.5,2024-01-31
Cork,-0.25,2024-02-01
Besançon,12,2024-03-02
Oslo,,2023-12-25
";

fn summary(bytes: impl AsRef<[u8]>, options: &ReadOptions) -> Result<String> {
    let query = Query::default().filter("town <> 'Besançon' or rain > 100")?.sum("rain").max("day");
    Ok(csv_with(bytes, options, &query)?.lines().nth(1).unwrap().to_owned())
}

const RIGHT: &str = "4,3,1234.25,2024-02-01";

fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(bytes).collect()
}

#[test]
fn every_encoding_gives_the_same_answer() {
    let marked = format!("\u{feff}{CLEAN}");
    let (head, tail) = CLEAN.as_bytes().split_at(20);
    let files = [
        marked.clone().into_bytes(),
        utf16(&marked, u16::to_le_bytes),
        utf16(&marked, u16::to_be_bytes),
        utf16(CLEAN, u16::to_le_bytes),
        CLEAN.chars().map(|c| c as u8).collect(),
        gzip(&utf16(&marked, u16::to_le_bytes)),
        [gzip(head), gzip(tail)].concat(),
    ];
    for (index, file) in files.iter().enumerate() {
        assert_eq!(summary(file, &ReadOptions::default()).unwrap(), RIGHT, "file {index}");
    }
}

#[test]
fn every_layout_gives_the_same_answer() {
    let semicolons = CLEAN.replace(',', ";");
    let files = [
        CLEAN.to_owned(),
        CLEAN.trim_end().to_owned(),
        CLEAN.replace('\n', "\r\n"),
        CLEAN.replace('\n', "\r"),
        CLEAN.replace('\n', "\n\n  \n"),
        CLEAN.replace('\n', ",\n"),
        CLEAN.replace(',', " , ").replace("Cork", " \"Cork, IE\""),
        CLEAN.replace(',', "\t"),
        CLEAN.replace(',', "|"),
        CLEAN.replace("town,rain,day", "TOWN, Rain ,Day"),
        CLEAN.replace("town", "# town"),
        CLEAN.replace("Oslo", "# checked\nOslo"),
        CLEAN.replacen('ç', "c\u{327}", 1),
        CLEAN.replace("1234.5", "\"1,234.50\"").replace("-0.25", "-.25").replace(",12,", ",1.2e1,"),
        CLEAN.replace("2024-01-31", "01/31/2024").replace("2024-02-01", "02/01/2024"),
        CLEAN.replace("2024-02-01", "01.02.2024"),
        semicolons.replace('.', ","),
        semicolons.replace("1234.5", "1.234,5").replace("0.25", "0,25"),
        format!("sep=;\n{semicolons}"),
        format!("Rainfall\n\n{CLEAN}"),
        format!("Rainfall,,\n,,\n{CLEAN},,\n,,\n"),
        format!("Rainfall, by town\nSource,made up\n{CLEAN}"),
        format!("# one, two, three\n# \"four\n{CLEAN}\x1a"),
    ];
    for file in files {
        let answer = summary(&file, &ReadOptions::default());
        assert_eq!(answer.as_deref().map_err(ToString::to_string), Ok(RIGHT), "{file}");
    }
}

#[test]
fn what_is_unclear_names_the_flag_that_settles_it() {
    let settled = |file: String, words: &[&str], set: fn(&mut ReadOptions)| {
        assert_refused(summary(&file, &ReadOptions::default()), words);
        assert_eq!(summary(&file, &options(set)).unwrap(), RIGHT, "{file}");
    };
    settled(CLEAN.replace("2024-02-01", "01/02/2024"), &["line 3", "--date-order"], |o| {
        o.date_order = Some(DateOrder::DayFirst);
    });
    settled(CLEAN.replace(",,", ",n/a,"), &["line 5", "'n/a'", "--null"], |o| {
        o.nulls = Some(vec!["n/a".into()])
    });
    settled(CLEAN.replace("2023-12-25", "?"), &["line 5", "'?'", "--null"], |o| {
        o.nulls = Some(vec!["?".into()])
    });
    settled(format!("{CLEAN}Total,1246.25,\n"), &["line 6", "--skip-footer"], |o| {
        o.skip_footer = Some(1)
    });
    settled(CLEAN.replace("Cork", "\"Rebel\" Cork"), &["line 3", "--no-quotes"], |o| {
        o.no_quotes = true
    });
    settled(CLEAN.replace(',', ":"), &["--delimiter"], |o| o.delimiter = Some(':'));
    settled(format!("a,b,c\n1,2,3\n{CLEAN}"), &["no column"], |o| o.skip = Some(2));
}

#[test]
fn three_digits_after_a_mark_need_evidence() {
    let sum =
        |file: &str, options: &ReadOptions| csv_with(file, options, &Query::default().sum("x"));
    let detect = ReadOptions::default();
    assert!(sum("x,y\n1.234,a\n", &detect).unwrap().ends_with(",1.234\n"));
    assert!(sum("x;y\n1.234;0,5\n", &detect).unwrap().ends_with(",1234\n"));
    assert!(sum("x\n1,5\n2,25\n", &detect).unwrap().ends_with(",3.75\n"));
    assert_refused(sum("x;y\n1,234;a\n", &detect), &["line 2", "--decimal"]);
    assert_refused(sum("x,y\n1.234,\"1,5\"\n", &detect), &["line 2", "--decimal"]);
    let comma = options(|o| o.decimal = Some(DecimalMark::Comma));
    assert!(sum("x;y\n1,234;a\n", &comma).unwrap().ends_with(",1.234\n"));
}

#[test]
fn amounts_with_units_are_not_ordered_as_text_unasked() {
    let (file, query) = ("w\n9 kg\n10 kg\n", Query::default().max("w"));
    assert_refused(csv(file, &query), &["'9 kg'", "--text"]);
    let as_text = options(|o| o.text_columns = vec!["w".into()]);
    assert!(csv_with(file, &as_text, &query).unwrap().ends_with(",9 kg\n"));
}

#[test]
fn no_number_of_placeholders_turns_values_into_text() {
    let values = [
        ("9", "10"),
        ("2024-01-02", "2024-12-31"),
        ("Feb 1, 2024", "Dec 31, 2024"),
        ("09:30", "10:15"),
    ];
    let greatest = ["10", "2024-12-31", "2024-12-31", "10:15"];
    let query = Query::default().max("v");
    for ((low, high), greatest) in values.into_iter().zip(greatest) {
        for gap in ["n/a", "NaN", "-", "#DIV/0!", "not measured"] {
            let (gaps, values) = (format!("0|{gap}\n").repeat(50), format!("1|{low}\n2|{high}\n"));
            for (rows, line) in [(format!("{values}{gaps}"), "line 4"), (gaps + &values, "line 2")]
            {
                let file = format!("id|v\n{rows}");
                assert_refused(csv(&file, &query), &[line, gap, "--null", "--text"]);
                assert_refused(matches(&file, "v > '1'"), &[line, gap]);
                let named = options(|o| o.nulls = Some(vec![gap.into()]));
                let answer = csv_with(&file, &named, &query).unwrap();
                assert!(answer.ends_with(&format!("52,52,{greatest}\n")), "{answer}");
            }
        }
    }
    // The values and the placeholders lie in the parts of different threads.
    let long = format!("v\n{}9\n10\n", "still to be measured\n".repeat(60_000));
    assert_refused(csv(long, &query), &["line 2", "--null"]);
}

#[test]
fn text_with_a_stray_number_keeps_its_order() {
    let greatest = |file| csv(file, &Query::default().max("v")).unwrap();
    assert!(greatest("v\nEmma\n1984\nDune\nUlysses\n?\n").ends_with("5,5,Ulysses\n"));
    assert!(greatest("v\nnone\nsome\nnone\n").ends_with("3,3,some\n"));
}

#[test]
fn empty_lines_of_one_column_get_a_note() {
    let read = |file| {
        let table = table_with(file, &ReadOptions::default()).unwrap();
        let answer = Query::default().run(&Device::cpu(), &table).unwrap();
        (answer.rows(), answer.notes().join("\n"))
    };
    for (file, line) in [("v\n1\n\n3\n", 3), ("v\r\n\r\n1\r\n3", 2), ("v\n1\n3\n\n", 4)] {
        let note = format!(
            "empty lines were skipped, from line {line} on; in a table of one column, write a null as \"\""
        );
        assert_eq!(read(file), (2, note));
    }
    assert_eq!(read("v\n1\n\"\"\n3\n"), (3, String::new()));
    assert_eq!(read("v,w\n1,2\n\n3,4\n\n"), (2, String::new()));
}

#[test]
fn seeking_a_null_as_text_gets_a_note() {
    let seek = |condition, options: &ReadOptions| {
        let table = table_with("c,d,e\nNA,x,NA\nFR,,NA\n", options).unwrap();
        let answer =
            Query::default().filter(condition).unwrap().run(&Device::cpu(), &table).unwrap();
        (answer.count(), answer.notes().to_vec())
    };
    let cases = [
        ("c = 'NA'", 0, "--null ''"),
        ("'NA' <> c", 1, "--null ''"),
        ("c in ('NA', 'FR', 'NA')", 1, "--null ''"),
        ("c like 'N%'", 0, "--null ''"),
        ("e = 'NA'", 0, "--null ''"),
        ("d = ''", 0, "is null"),
    ];
    for (condition, count, words) in cases {
        let (found, notes) = seek(condition, &ReadOptions::default());
        assert_eq!((found, notes.len()), (count, 1), "{condition}");
        assert!(notes[0].contains(words), "{notes:?}");
    }
    for condition in ["c = 'FR'", "c like '%'", "d <> 'NA'"] {
        assert_eq!(seek(condition, &ReadOptions::default()), (1, vec![]), "{condition}");
    }
    assert_eq!(seek("c = 'NA'", &options(|o| o.nulls = Some(vec![String::new()]))), (1, vec![]));
}

#[test]
fn headers_are_told_from_data() {
    let cases: &[(&str, &[&str], usize, usize)] = &[
        ("1,2\n3,4\n", &["column1", "column2"], 2, 1),
        ("Ann,1990\nBob,1985\n", &["column1", "column2"], 2, 1),
        ("land,2023\nPeru,7\n", &["land", "2023"], 1, 1),
        (",x\n0,5\n", &["column1", "x"], 1, 0),
        ("#,name\n1,Ann\n", &["#", "name"], 1, 0),
        ("a,b\n1,2\n,\n3,4\n", &["a", "b"], 3, 0),
        ("Title,\nname,town\nAnn,Cork\n", &["name", "town"], 1, 1),
        ("Who,,Size,\nname,town,cm,kg\nAnn,Cork,170,60\n", &["name", "town", "cm", "kg"], 1, 1),
        ("Title\n\nx\n1\n2\n", &["x"], 2, 1),
        ("name\nAnn\n\"\"\nBob\n", &["name"], 3, 0),
    ];
    for &(file, columns, rows, notes) in cases {
        let table = table_with(file, &ReadOptions::default()).unwrap();
        let answer = Query::default().run(&Device::cpu(), &table).unwrap();
        assert_eq!(table.columns(), columns, "{file}");
        assert_eq!((answer.rows(), answer.notes().len()), (rows, notes), "{file}");
    }
}

#[test]
fn quoted_line_breaks_survive_the_split_between_threads() {
    // Most lines of this file are inside quotes and look like rows, so threads start wrongly.
    let note = format!("\"{}\"", "7,looks like a row\n".repeat(3000));
    let rows: String = (0..60).map(|id| format!("{id},{note}\n")).collect();
    let file = format!("id,note\n{rows}");
    assert_eq!(matches(&file, "id in (7, 59) and note like '7,%'").unwrap(), [7, 59]);
    assert_eq!(
        csv(&file, &Query::default().top(2, "id")).unwrap(),
        format!("id,note\n59,{note}\n58,{note}\n")
    );
}

#[test]
fn files_that_were_joined_with_their_headers_are_refused() {
    let count = Query::default().count();
    for mark in ["", "\u{feff}"] {
        let joined = format!("{mark}a,b\n1,2\n").repeat(2);
        assert_refused(csv(&joined, &count), &["line 3", "header appears again"]);
        let stated = options(|o| o.header = Some(true));
        assert!(csv_with(&joined, &stated, &count).unwrap().ends_with("3,3\n"));
    }
}

#[test]
fn a_title_that_passes_for_the_header_gets_its_remedy() {
    let sum = Query::default().sum("spots");
    assert_refused(csv("Sunspots, yearly\nyear,spots\n1,0\n2,18\n", &sum), &["--skip 1"]);
    let log = "Voltage log\nvolts\n1\n2\n5\n".as_bytes();
    assert_refused(
        star_io::SignalFile::from_reader("log", log, &Default::default()),
        &["--skip 1"],
    );
}
