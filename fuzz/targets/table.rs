//! CSV tables: their layout, and the types and values of their columns.
#![no_main]

use std::io::sink;

use star_fuzz::{CPU, Input, NAME, accepted};
use star_io::{CsvFormat, CsvTable, Query};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let input = Input::new(data);
    let Some(table) = accepted(CsvTable::from_reader(NAME, input.bytes, &input.text_options()))
    else {
        return;
    };
    let extremes =
        table.columns().iter().take(4).map(|name| Query::default().min(name).top(2, name));
    for query in extremes.chain([Query::default(), Query::default().sum("1")]) {
        if let Some(answer) = accepted(query.run(&CPU, &table)) {
            assert_eq!(answer.count(), answer.rows());
            answer.write_csv(sink(), CsvFormat::default()).expect("a sink takes anything");
            answer.write_json(sink()).expect("a sink takes anything");
        }
    }
});
