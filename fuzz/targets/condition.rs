//! SQL conditions, on a table with columns of every type.
#![no_main]

use std::sync::LazyLock;

use star_fuzz::{CPU, NAME};
use star_io::{CsvTable, Query, ReadOptions};

static TABLE: LazyLock<CsvTable> = LazyLock::new(|| {
    let csv = "i,x,d,b,t\n1,0.5,2024-02-29,true,fog\n-7,,1999-12-31,false,Côte\n,1e30,,,\n";
    CsvTable::from_reader(NAME, csv.as_bytes(), &ReadOptions::default()).expect("it is a table")
});

fn matches(condition: &str) -> Option<Vec<usize>> {
    Some(Query::default().filter(condition).ok()?.run(&CPU, &TABLE).ok()?.matches().collect())
}

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let condition = String::from_utf8_lossy(data);
    let Some(true_in) = matches(&condition) else { return };
    if let Some(not_true_in) = matches(&format!("({condition}\n) is not true")) {
        assert!((0..3).all(|row| true_in.contains(&row) != not_true_in.contains(&row)));
    }
});
