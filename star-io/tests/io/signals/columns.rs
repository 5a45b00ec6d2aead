//! Columns of CSV files as signals.

use star_io::CsvFormat;

use super::*;

fn column(bytes: impl AsRef<[u8]>, name: &str) -> Result<SignalFile> {
    read_with(bytes, |options| options.column = Some(name.to_owned()))
}

fn as_csv(spectrum: &Spectrum<'_>) -> String {
    let mut csv = Vec::new();
    spectrum.write_csv(&mut csv, CsvFormat::default()).unwrap();
    String::from_utf8(csv).unwrap()
}

#[test]
fn a_column_as_people_save_it_gives_the_same_samples() {
    let utf16 = "\u{feff}depth\r\n0.5\r\n-12\r\n1000\r\n".encode_utf16().flat_map(u16::to_le_bytes);
    let files: [Vec<u8>; 8] = [
        "0.5\n-12\n1000".into(),
        "\u{feff}depth\r\r .5 \r-12.\r1e3\r\r".into(),
        "depth\n0,5\n\u{2212}12\n1.000,0\n".into(),
        "Tide gauge\n\nday;depth\nMon;0,5\nTue;-12\nWed;1 000\n;\n".into(),
        "date\tdepth\n2024-01-01\t0.5\n2024-01-02\t-12\n2024-01-03\t1,000\n".into(),
        "# depth\n5.000000000000000000e-01\n-1.2e+01\n\"1000\"\n".into(),
        utf16.collect(),
        gzip(b"depth\n0.5\n-12\n+1000\n"),
    ];
    for file in files {
        assert_eq!(reals(read(&file)), [0.5, -12.0, 1000.0], "{}", String::from_utf8_lossy(&file));
    }
}

#[test]
fn several_numeric_columns_need_a_choice() {
    let csv = "Year,site,In Phase,Q\n1,a,5,-1\n2,b,6,-2\n";
    assert_refused(read(csv), &["'Year', 'In Phase', 'Q'; pass --column"]);
    // A slip in the signal must not make the years the only numbers.
    assert_refused(read("year,spots\n1,5\n2,six\n"), &["pass --column"]);
    assert_refused(read("sample,real,predicted\n0,5,6\n"), &["pass --column"]);
    assert_eq!(reals(column(csv, "in_phase")), [5.0, 6.0]);
    assert_eq!(reals(column(csv, "4")), [-1.0, -2.0]);
    assert_refused(column(csv, "spots"), &["no column 'spots'"]);
    let both = read_with(csv, |o| (o.column, o.imaginary) = (Some("3".into()), Some("q".into())));
    assert!(both.unwrap().samples().eq([Complex::new(5.0, -1.0), Complex::new(6.0, -2.0)]));
}

#[test]
fn a_gap_or_text_is_refused_with_its_line() {
    let cases = [
        ("", "column 'x' has a gap"),
        ("NA", "'NA' in column 'x' is a gap"),
        ("NaN", "'NaN' in column 'x' is a gap"),
        ("-inf", "is not finite"),
        ("six", "'six' in column 'x' is not a number"),
        ("1e999", "beyond the range"),
        ("\"2,5\"", "another decimal mark"),
    ];
    for (cell, cause) in cases {
        let csv = format!("t,x\n0,1.5\n1,2.5\n2,{cell}\n3,oops\n");
        assert_refused(column(csv, "x"), &["test, line 4: ", cause]);
    }
    let sentinel = read_with("x\n1\n-999\n", |o| o.text.nulls = Some(vec!["-999".into()]));
    assert_refused(sentinel, &["line 3", "gap"]);
    assert_refused(read("nan\n1\n2\n"), &["line 1", "--header"]);
    assert_refused(read("x\n1\n2\n\"\"\n"), &["line 4", "gap"]);
    assert_refused(read("0 1.5\n1 2.5\n"), &["--delimiter space"]);
    assert_refused(read("1,2,3,4\n"), &["one row"]);
    assert_refused(read("t,x\n"), &["no samples"]);
    assert_refused(read("a,b\nc,d\n"), &["no column holds numbers"]);
}

#[test]
fn a_long_column_keeps_its_order_and_names_its_first_gap() {
    let rows: String = (0..150_000).map(|row| format!("{row}.25,some padding\n")).collect();
    assert!(
        reals(column(&rows, "1")).into_iter().eq((0..150_000).map(|row| f64::from(row) + 0.25))
    );
    let gaps = rows.replace("\n70000.25", "\n").replace("\n149000.25", "\n");
    assert_refused(column(gaps, "1"), &["line 70001: "]);
}

#[test]
fn what_we_write_reads_back_with_its_shape_and_its_batch() {
    let mut random = StdRng::seed_from_u64(1);
    for case in 0..40 {
        let (shape, axes) = random_grid(&mut random);
        let values = noise(&shape, case % 2 == 0, &mut random);
        let file = array(&shape, &values);
        let spectrum = run(&file, along(&axes));
        let saved = read(as_csv(&spectrum)).unwrap();
        assert!(saved.shape() == shape && saved.samples().eq(spectrum.values()), "{shape:?}");

        let restored = read(as_csv(&run(&saved, query().inverse()))).unwrap();
        assert_eq!(restored.shape(), shape);
        assert!(restored.samples().zip(values).all(|(a, b)| (a - b).norm() < 1e-13), "{shape:?}");
    }
}

#[test]
fn a_spectrum_has_numpys_frequencies_and_must_stay_in_order() {
    let file = read_with("3\n0\n-1\n0\n", |options| options.rate = Some(8.0)).unwrap();
    let frequencies = |query| reals(column(as_csv(&run(&file, query)), "frequency"));
    assert_eq!(frequencies(query()), [0.0, 2.0, -4.0, -2.0]);
    assert_eq!(frequencies(query().real()), [0.0, 2.0, 4.0]);
    assert!(
        as_csv(&run(&file, query())).starts_with("bin,frequency,real,imag,magnitude\n0,0.0,2.0,")
    );

    assert_eq!(reals(read("Imag,note,Real,Bin\n0,a,7,0\n0,b,8,1\n")), [7.0, 8.0]);
    assert_refused(read("bin,real,imag\n0,1,0\n2,1,0\n1,1,0\n"), &["line 3", "'2' in place of 1"]);
    assert_refused(read("bin_0,bin_1,real\n0,0,1\n0,1,1\n1,0,1\n"), &["3 rows", "[2, 2]"]);
    assert_refused(read("bin,real\n1e30,1\n"), &["line 2"]);
}

#[test]
fn a_blank_line_between_the_samples_of_a_lone_column_is_a_gap() {
    for end in ["\n", "\r\n", "\r"] {
        let read = |lines: &str| read(lines.replace('|', end));
        let gaps = [("v|1|2||4|5|", 4), ("1| |2|4", 2), ("v|1||2||4|", 3), ("v||1||2||||4||", 7)];
        for (lines, line) in gaps {
            assert_refused(read(lines), &[&format!("line {line}: "), "is a gap"]);
        }
        for lines in ["||v|||1|2|4|||", "v||1||2||4||", "v||1||2||4", "d,v|a,1||b,2|c,4|"] {
            assert_eq!(read(lines).unwrap().notes(), [""; 0], "{lines}");
            assert_eq!(reals(read(lines)), [1.0, 2.0, 4.0], "{lines}");
        }
        assert_eq!(reals(read("|1||2||4|")), [1.0, 2.0, 4.0]);
    }
}

#[test]
fn the_time_is_not_taken_for_a_signal_that_is_text() {
    let prices = "year,site,price\n1700,a,$5.00\n1701,b,$6.10\n1702,c,$3.00\n";
    let cases = [
        (prices, "'$5.00' in column 'price' is not a number"),
        ("t,x\n0.333,5 units\n0.667,6 units\n1,2 units\n", "'5 units' in column 'x'"),
        ("year,x\n1702,\n1701,\n1700,\n", "column 'x' has an empty cell"),
        ("x,n\nlow,1\nhigh,2\nlow,3\n", "'low' in column 'x'"),
    ];
    for (csv, fault) in cases {
        assert_refused(read(csv), &["line 2: ", fault, "--column settles"]);
    }
    assert_eq!(reals(column(prices, "year")), [1700.0, 1701.0, 1702.0]);
    assert_eq!(reals(read("day,x\n2024-01-01,1\n2024-01-02,2\n")), [1.0, 2.0]);
    assert_eq!(reals(read("day,x\nMon,7\nTue,7\n")), [7.0, 7.0]);
    let uneven = read(prices.replace("1702", "1710")).unwrap();
    assert!(uneven.notes()[0].contains("so column 'year' was read"));
}

#[test]
fn a_mistyped_first_sample_is_not_taken_for_a_name() {
    for first in ["1.O", "l.5", "1..2", "-3x", "$5", "1 2"] {
        assert_refused(read(format!("{first}\n2\n3\n5\n")), &["line 1: ", first, "--header yes"]);
    }
    assert_refused(read("Mon,1.O\nTue,2\nWed,7\nThu,3\n"), &["line 1: ", "mistyped"]);
    assert_eq!(reals(read_with("5V\n2\n3\n", |o| o.text.header = Some(true))), [2.0, 3.0]);
    assert_eq!(reals(column("5V\n2\n3\n", "5V")), [2.0, 3.0]);
    assert_eq!(read("x1\n2\n3\n").unwrap().notes(), [""; 0]);
    assert!(read("12 kg\n2\n3\n").unwrap().notes()[0].contains("'12 kg' on line 1"));
}

#[test]
fn decimal_commas_without_a_header_get_their_own_remedy() {
    let csv = "1,5\n2,25\n-3,5\n";
    assert_refused(read(csv), &["--decimal comma", "--column"]);
    let comma = read_with(csv, |o| o.text.decimal = Some(star_io::DecimalMark::Comma));
    assert_eq!(reals(comma), [1.5, 2.25, -3.5]);
    assert_refused(read("1,5\n2,-25\n"), &["several columns hold numbers"]);
}

#[test]
fn half_a_spectrum_and_a_whole_one_are_told_apart() {
    let values = noise(&[4, 6], false, &mut StdRng::seed_from_u64(8));
    let (file, cpu) = (array(&[4, 6], &values), Device::cpu());
    let saved = |query| read(as_csv(&run(&file, query))).unwrap();
    for axes in [&[0, 1][..], &[1, 0], &[0], &[1]] {
        let (half, whole) = (saved(along(axes).real()), saved(along(axes)));
        assert_refused(query().inverse().run(&cpu, &half), &["pass --real"]);
        assert_refused(query().inverse().real().run(&cpu, &whole), &["leave out --real"]);
        let restored = run(&half, query().inverse().real());
        assert_eq!(restored.shape(), [4, 6]);
        assert!(restored.values().zip(&values).all(|(a, b)| (a - b).norm() < 1e-14), "{axes:?}");
    }
    let half = saved(query().real());
    assert_refused(along(&[1, 0]).inverse().real().run(&cpu, &half), &["axis 1", "last in --axes"]);
}
