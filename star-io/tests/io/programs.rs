//! A query runs as one program, unless it is too long to compile.

use star_core::{Options, Stats};

use super::*;

const ROWS: usize = 3000;

/// Row `n` has `n`, a number of two limbs, and a word.
fn table() -> CsvTable {
    let rows = (0..ROWS).map(|n| format!("{n},{}.00000000000000000000{n:04},w{n}\n", n % 7));
    table_with(format!("n,long,word\n{}", String::from_iter(rows)), &ReadOptions::default())
        .unwrap()
}

/// The last line of the answer's CSV, and what a new device did for it.
fn run(query: &Query) -> (String, Stats) {
    let (table, device) = (table(), Device::cpu_with(&Options::default()).unwrap());
    let mut out = Vec::new();
    query.run(&device, &table).unwrap().write_csv(&mut out, CsvFormat::default()).unwrap();
    (String::from_utf8(out).unwrap().lines().last().unwrap().to_owned(), device.stats())
}

fn totals(condition: &str) -> Query {
    Query::default().filter(condition).unwrap().min("long").max("long").sum("n").max("word")
}

#[test]
fn more_terms_and_aggregates_take_no_more_round_trips() {
    let (_, few) =
        run(&Query::default().filter("n > 5 and long > 1 and word > 'w'").unwrap().count());
    let (_, many) = run(&totals("n between 5 and 90 and (long > 1 or word in ('w7', 'w70'))"));
    assert_eq!(many.round_trips, few.round_trips);
}

#[test]
fn the_terms_of_a_condition_share_a_pass() {
    let launches = |condition| run(&Query::default().filter(condition).unwrap().count()).1.launches;
    assert_eq!(launches("n > 5 and n < 900 and n <> 77 or n = 2000"), launches("n > 5"));
}

#[test]
fn a_condition_too_long_to_capture_gives_the_same_answer() {
    // The pattern's words are too scattered to be searched for as ranges.
    let condition = "word like '%7' and long > 3";
    let rows = || (0..ROWS).filter(|n| n % 10 == 7 && n % 7 >= 3);
    let long =
        |n: Option<usize>| n.map(|n| format!("{}.00000000000000000000{n:04}", n % 7)).unwrap();
    let expected = format!(
        "{ROWS},{},{},{},{},{}",
        rows().count(),
        long(rows().min_by_key(|&n| (n % 7, n))),
        long(rows().max_by_key(|&n| (n % 7, n))),
        rows().sum::<usize>(),
        rows().map(|n| format!("w{n}")).max().unwrap()
    );

    let (captured, stats) = run(&totals(condition));
    assert_eq!((captured, stats.model_steps > 0), (expected.clone(), true));
    let (stepwise, stats) = run(&totals(&format!("{condition}{}", " or n < 0".repeat(1100))));
    assert_eq!((stepwise, stats.model_steps), (expected, 0));
}
