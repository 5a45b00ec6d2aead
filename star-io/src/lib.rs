//! File readers of star-machine, and queries on tables, graphs and signals.
//!
//! A [`CsvTable`] holds a file. A [`Query`] puts the columns that it uses into bit slices, and
//! evaluates its condition and aggregates there, with the associative procedures.
//!
//! ```
//! # use star_core::Device;
//! # use star_io::{CsvTable, Query, ReadOptions};
//! let csv = "item,price,stock\nrope,12.50,4\nlamp,0.10,\ntent,0.20,9\n";
//! let table = CsvTable::from_reader("shop.csv", csv.as_bytes(), &ReadOptions::default())?;
//! let query = Query::default().filter("price < 1 or stock is null")?.sum("price");
//! let answer = query.run(&Device::cpu(), &table)?;
//! assert_eq!(answer.count(), 2);
//! assert_eq!(answer.sum("price").unwrap().to_string(), "0.3");
//! # Ok::<(), star_io::Error>(())
//! ```
//!
//! A [`GraphFile`] holds a graph and the names of its vertices. A [`GraphQuery`] asks for its
//! paths, spanning forest, triangles or components, and its answer speaks in those names.
//!
//! A [`SignalFile`] holds the samples of an array, a sound, a picture or a column. A
//! [`SpectrumQuery`] transforms them, and its [`Spectrum`] has the peaks, the numbers and a plot.

mod binary;
mod budget;
mod cell;
mod csv_writer;
mod error;
mod graph;
mod npy;
mod options;
mod plot;
mod query;
mod signal;
mod table;
mod text;

pub use cell::{Date, Decimal};
pub use csv_writer::CsvFormat;
pub use error::{Error, ErrorKind, Result};
pub use graph::{
    GraphAnswer, GraphFile, GraphFormat, GraphMethod, GraphOptions, GraphQuery, PreparedGraphQuery,
    WeightSource, Zeros,
};
pub use options::{DateOrder, DecimalMark, ReadOptions};
pub use query::{Answer, PreparedQuery, Query, Value};
pub use signal::{Peak, SignalFile, SignalOptions, Spectrum, SpectrumQuery};
pub use table::CsvTable;
pub use text::Encoding;
#[doc(hidden)]
pub use text::read_text;
