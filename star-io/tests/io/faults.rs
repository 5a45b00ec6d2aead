//! Damaged, endless and oversized input: each is answered, or refused by name.

use std::io::{self, Read};

use rand::prelude::*;
use star_io::ErrorKind;

use super::*;

#[test]
fn damaged_files_name_the_line_and_the_cause() {
    let packed = gzip("a,b\n1,2\n".repeat(50).as_bytes());
    let cases: &[(&[u8], &[&str])] = &[
        (b"", &["test.csv", "empty"]),
        (b"\n \r\n", &["empty"]),
        (b"a,b\r\n1,2\r\n3", &["line 3", "1 cell ", "2 columns"]),
        (b"a,b\r1,2\r3,4,5\r6,7\r", &["line 3", "3 cells"]),
        (b"a,b\n1,2,3\n4,5,6\n", &["line 2", "3 cells"]),
        (b"a,b\n1,\"2\n3,4\n", &["line 2", "never closed"]),
        (b"a,b\n1,2\0\n", &["line 2", "NUL"]),
        (b"a,b\n\xc3\xa9,1\n\xe9,2\n", &["line 3", "--encoding"]),
        (b"\xff\xfea\0\n\0b", &["line 2", "UTF-16LE"]),
        (b"PK\x03\x04rest", &["workbook"]),
        (&packed[..packed.len() - 5], &["truncated"]),
    ];
    for (file, words) in cases {
        assert_refused(csv(file, &Query::default().count()), words);
    }
}

#[test]
fn an_endless_line_is_refused() {
    let endless = b"a,b\n".chain(io::repeat(b'x'));
    assert_refused(
        CsvTable::from_reader("x", endless, &ReadOptions::default()),
        &["line 2", "16.0 MiB"],
    );
}

/// The same bytes over and over.
struct Cycle(io::Cursor<Vec<u8>>);

impl Read for Cycle {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.0.position() == self.0.get_ref().len() as u64 {
            self.0.set_position(0);
        }
        self.0.read(buffer)
    }
}

#[test]
fn endless_gzip_is_refused() {
    let bomb = Cycle(io::Cursor::new(gzip(&[b'\n'; 1 << 20])));
    assert_refused(
        CsvTable::from_reader("x", bomb, &ReadOptions::default()),
        &["expand", "200 times"],
    );
}

#[test]
fn the_memory_limit_covers_reading_and_querying() {
    let limited = options(|o| o.memory_limit = Some(300 << 10));
    let endless = Cycle(io::Cursor::new(b"1,2\n".to_vec()));
    assert_refused(
        CsvTable::from_reader("x", endless, &limited),
        &["reading", "1.0 MiB", "300.0 KiB"],
    );

    let file = format!("x\n{}", "1e-300\n1e300\n".repeat(1000));
    assert!(csv_with(&file, &limited, &Query::default().count()).unwrap().ends_with("2000,2000\n"));
    assert_refused(
        csv_with(&file, &limited, &Query::default().sum("x")),
        &["the query needs", "300.0 KiB"],
    );
}

const NUMBERS: &str = "x\n-1\n5\n99999\n100000\n";

#[test]
fn a_hundred_thousand_terms_are_answered() {
    let terms =
        |form: fn(usize) -> String, joint| (0..100_000).map(form).collect::<Vec<_>>().join(joint);
    assert_eq!(matches(NUMBERS, &terms(|n| format!("x = {n}"), " or ")).unwrap(), [1, 2]);
    assert_eq!(
        matches(NUMBERS, &format!("x not in ({})", terms(|n| n.to_string(), ","))).unwrap(),
        [0, 3]
    );
    assert_eq!(matches(NUMBERS, &format!("{} x = 5", "not ".repeat(100_000))).unwrap(), [1]);
}

#[test]
fn conditions_are_answered_up_to_the_limits_and_refused_beyond() {
    let nested = |depth| {
        format!("{}x = 5{}", "x = 0 or x > 0 and not (".repeat(depth), ") is true".repeat(depth))
    };
    assert_eq!(matches(NUMBERS, &nested(200)).unwrap(), [1]);
    let (long, patterns) = ("x = 1 or ".repeat(500_000), "x like '%' or ".repeat(100_000));
    for condition in [nested(201), "(".repeat(100_000), long, patterns] {
        assert_eq!(matches(NUMBERS, &condition).unwrap_err().kind(), &ErrorKind::Limit);
    }
}

#[test]
fn scraps_of_syntax_never_panic_and_errors_name_the_file() {
    let scraps: Vec<_> =
        ",|,|,|;|\t|\n|\n|\n|\r|\"|\"\"| |#|1|0|.|-|e|é|\u{a0}|a|NA|no|Total|2024-01-01|sep="
            .split('|')
            .collect();
    let mut random = StdRng::seed_from_u64(5);
    let queries = [Query::default(), Query::default().max("column1").top(2, "column1")];
    for _ in 0..10_000 {
        let file: String =
            (0..random.random_range(0..24)).map(|_| *scraps.choose(&mut random).unwrap()).collect();
        let options = options(|o| {
            o.delimiter = random.random_ratio(1, 8).then_some(' ');
            o.skip_footer = random.random_ratio(1, 8).then_some(1);
            o.header = random.random_ratio(1, 4).then(|| random.random());
        });
        if let Err(error) = csv_with(&file, &options, queries.choose(&mut random).unwrap()) {
            assert!(error.to_string().starts_with("test.csv"), "{file:?}: {error}");
        }
    }
}

#[test]
fn a_delimiter_that_would_spoil_the_output_is_refused() {
    let table = table_with("a,b\n1,2\n", &ReadOptions::default()).unwrap();
    let answer = Query::default().run(&Device::cpu(), &table).unwrap();
    let written = |delimiter| {
        let (mut out, mut format) = (Vec::new(), CsvFormat::default());
        format.delimiter = delimiter;
        answer.write_csv(&mut out, format).map(|()| out)
    };
    assert_eq!(written('|').unwrap(), b"a|b\n1|2\n");
    for delimiter in ['"', '\n', '§'] {
        assert!(written(delimiter).unwrap_err().to_string().contains("must be ASCII"));
    }
}
