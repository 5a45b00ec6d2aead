//! The reader and the queries, through the public API, on the CPU.

mod conditions;
mod everyday_files;
mod faults;
mod graphs;
mod programs;
mod random;
mod signals;

use star_core::Device;
use star_io::{CsvFormat, CsvTable, Query, ReadOptions, Result};

fn table_with(bytes: impl AsRef<[u8]>, options: &ReadOptions) -> Result<CsvTable> {
    CsvTable::from_reader("test.csv", bytes.as_ref(), options)
}

fn options(set: impl FnOnce(&mut ReadOptions)) -> ReadOptions {
    let mut options = ReadOptions::default();
    set(&mut options);
    options
}

/// The answer to `query` as the CSV that it writes.
fn csv_with(bytes: impl AsRef<[u8]>, options: &ReadOptions, query: &Query) -> Result<String> {
    let mut out = Vec::new();
    let table = table_with(bytes, options)?;
    query.run(&Device::cpu(), &table)?.write_csv(&mut out, CsvFormat::default()).unwrap();
    Ok(String::from_utf8(out).unwrap())
}

fn csv(bytes: impl AsRef<[u8]>, query: &Query) -> Result<String> {
    csv_with(bytes, &ReadOptions::default(), query)
}

/// The rows, from 0, that meet `condition`.
fn matches(bytes: impl AsRef<[u8]>, condition: &str) -> Result<Vec<usize>> {
    let table = table_with(bytes, &ReadOptions::default())?;
    Ok(Query::default().filter(condition)?.run(&Device::cpu(), &table)?.matches().collect())
}

fn npy(descr: &str, fortran_order: &str, shape: &str, data: &[u8]) -> Vec<u8> {
    let header =
        format!("{{'descr': {descr}, 'fortran_order': {fortran_order}, 'shape': {shape}, }}\n");
    [b"\x93NUMPY\x01\x00", &(header.len() as u16).to_le_bytes()[..], header.as_bytes(), data]
        .concat()
}

fn doubles(shape: &str, values: &[f64]) -> Vec<u8> {
    npy("'<f8'", "False", shape, &values.iter().flat_map(|v| v.to_le_bytes()).collect::<Vec<_>>())
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut packed = Vec::new();
    let mut encoder = flate2::read::GzEncoder::new(bytes, flate2::Compression::default());
    std::io::copy(&mut encoder, &mut packed).unwrap();
    packed
}

#[track_caller]
fn assert_refused<T: std::fmt::Debug>(result: Result<T>, words: &[&str]) {
    let message = result.unwrap_err().to_string();
    for word in words {
        assert!(message.contains(word), "{word:?} is not in: {message}");
    }
}
