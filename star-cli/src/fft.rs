//! `star fft`: the spectrum of a signal file.

use std::io::{self, Write};
use std::path::PathBuf;

use clap::{Args, ValueEnum};
use star_machine::io::{SignalFile, SignalOptions, Spectrum, SpectrumQuery};
use star_machine::paths::Precision;

use crate::failure::{Failure, tell};
use crate::global::{self, GlobalArgs, parse_precision};
use crate::output;
use crate::text_input::TextArgs;
use crate::words::Words;

const EXAMPLES: &str = "\
Examples:
  star fft samples/synthetic_sunspots.csv --column spots -o spectrum.png
  star fft voice.wav --peaks 10 --json
  star fft photo.jpg --real -o spectrum.npy
  star fft spectrum.npy --inverse --real -o photo.png";

const DEFAULT_BITS: usize = 24;

#[derive(Clone, Copy)]
enum Format {
    Array,
    Table(char),
    Png,
    Svg,
    Json,
}

const FORMATS: &[(&str, Format)] = &[
    ("npy", Format::Array),
    ("csv", Format::Table(',')),
    ("tsv", Format::Table('\t')),
    ("png", Format::Png),
    ("svg", Format::Svg),
    ("json", Format::Json),
];

#[derive(Clone, Copy, Debug, ValueEnum)]
enum Method {
    /// The tuned engine, on floats
    #[value(alias = "tuned")]
    Auto,
    /// Fixed point on bit slices, for one or two axes whose lengths are powers of two
    Associative,
}

/// The arguments of `star fft`.
#[derive(Debug, Args)]
#[command(after_help = EXAMPLES)]
pub struct FftArgs {
    /// A .npy, WAV, PNG, JPEG or CSV file, gzipped or not, or - for standard input
    signal: PathBuf,

    /// The column of a CSV file, by name or number [default: the only one with numbers]
    #[arg(long, value_name = "COL")]
    column: Option<String>,

    /// The column of imaginary parts, if --column has the real ones
    #[arg(long, value_name = "COL", requires = "column")]
    imaginary: Option<String>,

    /// The samples in a second [default: that of a WAV file, else frequencies are per sample]
    #[arg(long, value_name = "HZ", allow_negative_numbers = true)]
    rate: Option<f64>,

    #[command(flatten)]
    transform: TransformArgs,

    #[command(flatten)]
    text: TextArgs,
}

/// What to do with the signal.
#[derive(Debug, Args)]
struct TransformArgs {
    /// List up to K peaks [default: 5]
    #[arg(long, value_name = "K")]
    peaks: Option<usize>,

    /// Take the file for a spectrum, and find its signal
    #[arg(long)]
    inverse: bool,

    /// The spectrum lacks a real signal's mirror half, as in numpy's rfftn and irfftn
    #[arg(long)]
    real: bool,

    /// The length of the signal's last transformed axis, for --inverse --real [default: even]
    #[arg(long, value_name = "N")]
    length: Option<usize>,

    /// Transform only these axes, such as 0,2 or -1 [default: all, but for a WAV file's channels]
    #[arg(long, value_name = "AXES", value_delimiter = ',', allow_hyphen_values = true)]
    axes: Option<Vec<isize>>,

    /// Fill each transformed axis of a signal with zeros, up to a power of two
    #[arg(long)]
    pad: bool,

    /// Compute in this type [default: that of a file of floats, else f64]
    #[arg(long, value_name = "f32|f64", hide_possible_values = true)]
    #[arg(value_parser = Words(parse_precision, "f32 f64"))]
    precision: Option<Precision>,

    /// The engine that does the work
    #[arg(long, value_name = "NAME", default_value = "auto", ignore_case = true)]
    method: Method,

    /// The width of the numbers of --method associative, from 4 to 32 [default: 24]
    #[arg(long, value_name = "B")]
    bits: Option<usize>,
}

impl TransformArgs {
    fn into_query(self) -> Result<SpectrumQuery, Failure> {
        let mut query = match (self.method, self.bits) {
            (Method::Auto, None) => SpectrumQuery::default(),
            (Method::Auto, Some(_)) => {
                return Err(Failure::Usage("--bits needs --method associative".to_owned()));
            }
            (Method::Associative, bits) => {
                SpectrumQuery::default().associative(bits.unwrap_or(DEFAULT_BITS))
            }
        };
        query = if self.inverse { query.inverse() } else { query };
        query = if self.real { query.real() } else { query };
        query = if self.pad { query.pad() } else { query };
        query = self.peaks.into_iter().fold(query, SpectrumQuery::peaks);
        query = self.length.into_iter().fold(query, SpectrumQuery::length);
        query = self.axes.as_deref().into_iter().fold(query, SpectrumQuery::axes);
        query = self.precision.into_iter().fold(query, SpectrumQuery::precision);
        query.check().map_err(Failure::of_input)?;
        Ok(query)
    }
}

/// Runs `star fft`.
pub fn run(args: FftArgs, global: &GlobalArgs) -> Result<(), Failure> {
    let FftArgs { signal, column, imaginary, rate, transform, text } = args;
    let query = transform.into_query()?;
    let mut options = SignalOptions::default();
    options.text = text.into_options(global);
    (options.column, options.imaginary, options.rate) = (column, imaginary, rate);
    let target = global.output_as(FORMATS)?;
    target.iter().try_for_each(|(path, _)| global::check_output(&signal, path))?;
    // A device that was named is opened first, so that its absence shows before a long read.
    let named_device = global.named_device()?;

    let progress = output::spinner(&signal);
    let tell_all =
        |notes: &[String]| progress.suspend(|| notes.iter().for_each(|note| tell("note", note)));
    let file = SignalFile::open(&signal, &options).map_err(Failure::of_input)?;
    tell_all(file.notes());
    progress.set_message("transforming");
    let device = named_device.map_or_else(|| global.auto_device(query.repays_gpu(&file)), Ok)?;
    let spectrum = query.run(&device, &file)?;
    tell_all(spectrum.notes());
    if let Some((path, format)) = target {
        progress.set_message(format!("writing {}", path.display()));
        output::write_file(&path, |out| write(&spectrum, format, out))?;
    }
    drop(progress);
    output::print(
        |out| if global.json { spectrum.write_json(out) } else { writeln!(out, "{spectrum}") },
    )
}

fn write(spectrum: &Spectrum<'_>, format: Format, out: &mut dyn Write) -> io::Result<()> {
    match format {
        Format::Array => spectrum.write_npy(out),
        Format::Table(delimiter) => spectrum.write_csv(out, output::csv_format(delimiter, false)),
        Format::Png => spectrum.write_png(out),
        Format::Svg => spectrum.write_svg(out),
        Format::Json => spectrum.write_json(out),
    }
}
