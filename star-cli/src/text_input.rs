//! The flags of every text reader.

use clap::Args;
use clap::builder::BoolishValueParser;
use star_machine::io::{DecimalMark, Encoding, ReadOptions};

use crate::global::GlobalArgs;
use crate::words::Words;

/// The flags for a file on which detection is not enough.
#[derive(Debug, Args)]
#[command(next_help_heading = "Reading the file (detected unless given)")]
pub struct TextArgs {
    /// Whether the first row names the columns
    #[arg(long, value_name = "yes|no", hide_possible_values = true)]
    #[arg(value_parser = Words(BoolishValueParser::new(), "yes no"))]
    header: Option<bool>,

    /// The character between cells, or tab, space, comma, semicolon or pipe
    #[arg(long, value_name = "CHAR", value_parser = parse_delimiter)]
    delimiter: Option<char>,

    /// The mark before a fraction: point or comma
    #[arg(long, value_name = "MARK", hide_possible_values = true)]
    #[arg(value_parser = Words(str::parse::<DecimalMark>, "point comma"))]
    decimal: Option<DecimalMark>,

    /// A cell that means no value, in place of NA and NULL (repeatable)
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    null: Option<Vec<String>>,

    /// The character encoding, such as utf-8, utf-16le or windows-1252
    #[arg(long, value_name = "NAME")]
    encoding: Option<Encoding>,

    /// The number of lines above the data
    #[arg(long, value_name = "N")]
    skip: Option<usize>,

    /// The number of lines below the data
    #[arg(long, value_name = "N")]
    skip_footer: Option<usize>,

    /// Read double quotes as ordinary characters
    #[arg(long)]
    no_quotes: bool,
}

impl TextArgs {
    /// The reader's options that these flags stand for.
    pub fn into_options(self, global: &GlobalArgs) -> ReadOptions {
        let mut options = ReadOptions::default();
        options.header = self.header;
        options.delimiter = self.delimiter;
        options.decimal = self.decimal;
        options.nulls = self.null;
        options.encoding = self.encoding;
        options.skip = self.skip;
        options.skip_footer = self.skip_footer;
        options.no_quotes = self.no_quotes;
        options.memory_limit = global.memory_limit;
        options
    }
}

fn parse_delimiter(text: &str) -> Result<char, &'static str> {
    match text.to_ascii_lowercase().as_str() {
        "tab" | "\\t" => Ok('\t'),
        "space" => Ok(' '),
        "comma" => Ok(','),
        "semicolon" => Ok(';'),
        "pipe" => Ok('|'),
        _ => text
            .parse()
            .map_err(|_| "expected one character, or tab, space, comma, semicolon or pipe"),
    }
}
