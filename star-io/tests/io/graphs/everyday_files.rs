//! One graph in every text format, saved in the ways that people and spreadsheets save it.

use super::*;

/// Tildes stand for delimiters.
const FORMATS: [&str; 5] = [
    "%%MatrixMarket matrix coordinate real general\n% a remark\n3~3~3\n1~2~0.5\n2~3~1200\n3~1~-2.25\n",
    "c a remark\np~sp~3~3\na~1~2~0.5\na~2~3~1200\na~3~1~-2.25\n",
    "# a remark, or two\n1~2~0.5\n% another, of three, words\n2~3~1200\n3~1~-2.25\n",
    "from~to~weight\n1~2~0.5\n2~3~1200\n3~1~-2.25\n",
    "1~2~0.5\n2~3~1200\n3~1~-2.25\n",
];

const RIGHT: &str = "1>2:0.5 2>3:1200 3>1:-2.25";

/// Each format with each delimiter that it may have.
fn files() -> impl Iterator<Item = String> {
    let with = |formats: &'static [&str], delimiter| {
        formats.iter().map(move |f| f.replace('~', delimiter))
    };
    let anywhere = [" ", "\t", " \t ", ";"].into_iter().flat_map(move |d| with(&FORMATS, d));
    anywhere.chain([",", ", ", "|"].into_iter().flat_map(move |d| with(&FORMATS[2..], d)))
}

#[track_caller]
fn assert_all_read<B: AsRef<[u8]>>(change: impl Fn(&str) -> B) {
    for file in files() {
        let changed = change(&file);
        let shown = String::from_utf8_lossy(changed.as_ref());
        let found = read(&changed).unwrap_or_else(|error| panic!("{error} in {shown:?}"));
        assert_eq!(edges(Ok(found)), RIGHT, "{shown:?}");
    }
}

#[test]
fn any_encoding_and_gzip() {
    let utf16 = |text: &str| text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
    assert_all_read(str::to_owned);
    assert_all_read(|file| format!("\u{feff}{file}"));
    assert_all_read(utf16);
    assert_all_read(|file| gzip(&utf16(&format!("\u{feff}{file}"))));
    assert_all_read(|file| {
        file.replace("remark", "façade").chars().map(|c| c as u8).collect::<Vec<_>>()
    });
}

#[test]
fn any_line_ends_blank_lines_and_padding() {
    for end in ["\r\n", "\r", "\n\n", "\n \n", "  \n", "\n  ", "\t\n", "\r\r\n"] {
        assert_all_read(|file| file.replace('\n', end));
    }
    assert_all_read(|file| format!("\n\n {file}\n\n"));
    assert_all_read(|file| file.trim_end().to_owned());
    assert_all_read(|file| format!("{file}\x1a"));
}

#[test]
fn a_space_may_turn_up_late_among_tabs() {
    let file = read(format!("{}3 4\r\n", "1\t2\r\n".repeat(500))).unwrap();
    assert_eq!(names(&file), ["1", "2", "3", "4"]);
}

#[test]
fn any_letter_case() {
    assert_all_read(str::to_uppercase);
    assert_all_read(str::to_lowercase);
}

#[test]
fn any_spelling_of_the_numbers() {
    assert_all_read(|file| file.replace("0.5", ".5").replace("1200", "1200."));
    assert_all_read(|file| file.replace("0.5", "+5E-1").replace("1200", "1.2e3"));
    assert_all_read(|file| file.replace('-', "\u{2212}"));
    for file in files().filter(|file| !file.contains("2,")) {
        assert_eq!(edges(read(file.replace('.', ","))), RIGHT, "{file}");
        assert_eq!(edges(read(file.replace('.', ",").replace("1200", "1.200"))), RIGHT, "{file}");
        assert_eq!(edges(read(file.replace("1200", "1,200"))), RIGHT, "{file}");
    }
}

#[test]
fn a_title_is_skipped_with_a_note() {
    for title in [
        "Roads\n",
        "Road map 2024\n\n",
        "A map of the roads in 2024\n\n",
        "Road map\nSurvey of May 2024\n\n",
    ] {
        assert_all_read(|file| format!("{title}{file}"));
        files().for_each(|file| assert_noted(read(format!("{title}{file}")), "(--skip)"));
    }
    assert_eq!(edges(read("Road map\nfrom to\na b\nb c\n")), "a>b:1 b>c:1");
    assert_eq!(edges(read("go to\nfrom to\nto be\n")), "go>to:1 from>to:1 to>be:1");
}

#[test]
fn the_options_skip_what_detection_cannot() {
    let options =
        with(|options| (options.text.skip, options.text.skip_footer) = (Some(1), Some(1)));
    for file in files() {
        assert_eq!(edges(read_with(format!("7 8 9\n{file}9 8 7\n"), &options)), RIGHT, "{file}");
    }
}
