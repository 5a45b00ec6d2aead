//! `star query`: search a CSV table.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use clap::Args;
use star_machine::io::{Answer, CsvTable, DateOrder, Query};

use crate::failure::{Failure, tell};
use crate::global::GlobalArgs;
use crate::output;
use crate::text_input::TextArgs;
use crate::words::Words;

/// Past the longest condition that is accepted, so that an endless file is refused as too long.
const MAX_CONDITION_FILE_BYTES: u64 = 8 << 20;

const EXAMPLES: &str = "\
Examples:
  star query samples/trails.csv --where \"length_km < 10 and dogs\"
  star query samples/trails.csv --where \"grade in ('easy', 'moderate')\" --count --sum length_km
  star query samples/trails.csv --top 3 --by ascent_m -o steepest.csv";

/// The arguments of `star query`.
#[derive(Debug, Args)]
#[command(after_help = EXAMPLES)]
pub struct QueryArgs {
    /// A CSV or TSV file, gzipped or not, or - for standard input
    table: PathBuf,

    /// Keep the rows in which this SQL condition is true
    #[arg(long = "where", value_name = "EXPR", allow_hyphen_values = true)]
    condition: Option<String>,

    /// Read the condition from a UTF-8 file
    #[arg(long, value_name = "FILE", conflicts_with = "condition")]
    where_file: Option<PathBuf>,

    /// Print the number of matching rows, not the rows
    #[arg(long)]
    count: bool,

    /// Print a column's least value (repeatable)
    #[arg(long, value_name = "COL")]
    min: Vec<String>,

    /// Print a column's greatest value (repeatable)
    #[arg(long, value_name = "COL")]
    max: Vec<String>,

    /// Print a column's exact sum (repeatable)
    #[arg(long, value_name = "COL")]
    sum: Vec<String>,

    /// Print the K rows with the greatest value of --by
    #[arg(long, value_name = "K", requires = "by")]
    top: Option<usize>,

    /// The column that ranks the rows of --top
    #[arg(long, value_name = "COL", requires = "top")]
    by: Option<String>,

    /// Put no apostrophe before CSV text that a spreadsheet would run as a formula
    #[arg(long)]
    raw: bool,

    #[command(flatten)]
    reading: TextArgs,

    /// The order in dates such as 01/02/2024
    #[arg(long, value_name = "dmy|mdy", hide_possible_values = true)]
    #[arg(value_parser = Words(str::parse::<DateOrder>, "dmy mdy"))]
    date_order: Option<DateOrder>,

    /// Read a column as text, whatever it looks like (repeatable)
    #[arg(long, value_name = "COL")]
    text: Vec<String>,
}

#[derive(Clone, Copy)]
enum Format {
    Delimited(char),
    Json,
}

const FORMATS: [(&str, Format); 3] =
    [("csv", Format::Delimited(',')), ("tsv", Format::Delimited('\t')), ("json", Format::Json)];

/// Runs `star query`.
pub fn run(args: QueryArgs, global: &GlobalArgs) -> Result<(), Failure> {
    let file = global.output_as(&FORMATS)?;
    for input in args.where_file.iter().chain([&args.table]) {
        global.protect_input(input)?;
    }
    let query = args.query()?;
    // A device that was named is opened first, so that its absence shows before a long read.
    let named_device = global.named_device()?;

    let progress = output::spinner(&args.table);
    let mut options = args.reading.into_options(global);
    (options.date_order, options.text_columns) = (args.date_order, args.text);
    let table = CsvTable::open(&args.table, &options).map_err(Failure::of_input)?;
    let prepared = query.prepare(&table).map_err(Failure::of_input)?;
    progress.set_message("searching");
    let device = named_device.map_or_else(|| global.auto_device(prepared.repays_gpu()), Ok)?;
    let answer = prepared.run(&device).map_err(Failure::of_input)?;
    drop((progress, prepared));

    answer.notes().iter().for_each(|note| tell("note", note));
    if let Some((path, format)) = &file {
        output::write_file(path, |out| write(&answer, *format, args.raw, out))?;
    }
    output::print(|out| match file {
        _ if global.json => answer.write_json(out),
        None if answer.lists_rows() => {
            if answer.has_summary() {
                writeln!(out, "{answer}\n")?;
            }
            write(&answer, Format::Delimited(','), args.raw, out)
        }
        _ => writeln!(out, "{answer}"),
    })
}

impl QueryArgs {
    fn query(&self) -> Result<Query, Failure> {
        let mut query = Query::default();
        let from_file = self.where_file.as_deref().map(read_condition).transpose()?;
        if let Some(condition) = self.condition.as_ref().or(from_file.as_ref()) {
            query = query.filter(condition).map_err(Failure::of_input)?;
        }
        if self.count {
            query = query.count();
        }
        query = self.min.iter().fold(query, |query, column| query.min(column));
        query = self.max.iter().fold(query, |query, column| query.max(column));
        query = self.sum.iter().fold(query, |query, column| query.sum(column));
        if let (Some(k), Some(column)) = (self.top, &self.by) {
            query = query.top(k, column);
        }
        Ok(query)
    }
}

fn read_condition(path: &Path) -> Result<String, Failure> {
    let text =
        File::open(path).and_then(|file| io::read_to_string(file.take(MAX_CONDITION_FILE_BYTES)));
    let text =
        text.map_err(|error| Failure::Failed(format!("cannot read {}: {error}", path.display())))?;
    Ok(text.trim_start_matches('\u{feff}').to_owned())
}

fn write(answer: &Answer<'_>, format: Format, raw: bool, out: &mut dyn Write) -> io::Result<()> {
    let Format::Delimited(delimiter) = format else { return answer.write_json(out) };
    answer.write_csv(out, output::csv_format(delimiter, raw))
}
