//! Answers of `star query`, on every device.

use super::*;

#[test]
fn matching_rows_print_as_written() {
    let folder = Folder::new();
    let lines: Vec<_> = TRAILS.lines().collect();
    for device in DEVICES.iter() {
        assert_eq!(folder.trails(device, "").text(), TRAILS);
        let rows = folder
            .trails(device, "--where|fee >= 8 or rating is null and not length_km > 5")
            .text();
        assert_eq!(rows.lines().collect::<Vec<_>>(), [lines[0], lines[4], lines[6], lines[17]]);
    }
}

#[test]
fn aggregates_print_for_people_and_for_scripts() {
    let folder = Folder::new();
    let flags = "--where|grade = 'hard'|--sum|length_km|--min|opened";
    for device in DEVICES.iter() {
        let text = folder.trails(device, flags).text();
        assert_eq!(text, "7 of 24 rows match\nmin(opened) = 1979-07-07\nsum(length_km) = 116.75\n");

        let answer =
            folder.trails(device, &format!("{flags}|--max|trail|--max|dogs|--json")).json();
        assert_eq!((&answer["rows"], &answer["count"]), (&json!(24), &json!(7)));
        assert_eq!(answer["sum"], json!({ "length_km": 116.75 }));
        assert_eq!(answer["max"], json!({ "trail": "Vixen Tor", "dogs": true }));
        assert!(answer["device"].as_str().unwrap().starts_with(device));

        let none = folder.trails(device, "--where|fee < 0|--min|fee|--sum|fee|--json").json();
        assert_eq!([&none["min"], &none["sum"]], [&json!({ "fee": null }); 2]);
    }
}

#[test]
fn top_rows_come_greatest_first_with_ties_to_the_earlier() {
    for device in DEVICES.iter() {
        let answer = Folder::new().trails(device, "--top|3|--by|ascent_m|--json").json();
        let trails: Vec<_> =
            answer["top"].as_array().unwrap().iter().map(|row| &row["trail"]).collect();
        assert_eq!(trails, ["Pilgrim's Pass", "Crow's Nest, North Face", "Badger Ridge"]);
    }
}

#[test]
fn a_large_table_with_wide_numbers_gives_exact_answers() {
    let folder = Folder::new();
    let rows: String =
        (0..100_000).map(|n| format!("{n},{n}.00000000000000000001,k{n}\n")).collect();
    folder.write("large.csv", &format!("n,wide,key\n{rows}"));
    let flags = "--where|wide > n and key like '%7' and n not in (7, 8)|--sum|wide|--top|1|--by|wide|--json";
    for device in DEVICES.iter() {
        let text = folder.query("large.csv", device, flags).text();
        let expected = concat!(
            r#"{"rows":100000,"count":9999,"sum":{"wide":500019993.00000000000000009999},"#,
            r#""top":[{"n":99997,"wide":99997.00000000000000000001,"key":"k99997"}]"#
        );
        assert!(text.starts_with(expected), "{text}");
    }
}

#[test]
fn standard_input_and_a_condition_file_are_read() {
    let folder = Folder::new();
    folder.write("condition.sql", "dogs -- on a lead\nand fee = 0\n");
    let mut command =
        folder.command(&["query", "-", "--where-file", "condition.sql", "--count", "--json"]);
    let answer =
        Run::of(command.stdin(fs::File::open(folder.path("samples/trails.csv")).unwrap())).json();
    assert_eq!(answer["count"], 8);
    assert_eq!(answer["device"], "cpu", "a small job does not repay a GPU");
}

#[test]
fn the_reading_flags_reach_the_reader() {
    let folder = Folder::new();
    folder.write("odd.txt", "title\n1.234:01/02/2024\n-9:?\n2.000:03/02/2024\nend\n");
    let flags = "--skip|1|--skip-footer|1|--header|no|--delimiter|:|--decimal|,|--null|-9|--null|?|\
                 --encoding|latin-1|--date-order|dmy|--threads|1|--sum|column1|--max|column2";
    let expected = "3 of 3 rows match\nmax(column2) = 2024-02-03\nsum(column1) = 3234\n";
    assert_eq!(folder.query("odd.txt", "cpu", flags).text(), expected);
}
