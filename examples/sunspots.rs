//! The period of the sunspot cycle, from a CSV file with a row for each year.
//!
//!     cargo run --release --features io --example sunspots [FILE [COLUMN]]
//!
//! The counts are in the second column unless one is named. Without a file, they are made up.

use star_machine::fft::{self, Complex, Transform};
use star_machine::io::{SignalFile, SignalOptions};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

/// A synthetic record: a cycle of 11 years, with noise.
const SYNTHETIC: &str = include_str!("../samples/synthetic_sunspots.csv");

fn read_counts(path: Option<&str>, column: &str) -> Result<Vec<f64>> {
    let mut options = SignalOptions::default();
    options.column = Some(column.to_owned());
    let file = match path {
        Some(path) => SignalFile::open(path, &options)?,
        None => SignalFile::from_reader("the synthetic record", SYNTHETIC.as_bytes(), &options)?,
    };
    file.notes().iter().for_each(|note| eprintln!("note: {note}"));
    Ok(file.samples().map(|count| count.re).collect())
}

/// The strongest bin after 0, which is only the sum, and its period in years.
fn strongest_cycle(counts: &[f64]) -> Result<(usize, f64)> {
    // So few samples are not worth starting a GPU.
    let plan = Transform::new(&[counts.len()]).plan_real::<f64>(&star_machine::open("cpu")?)?;
    let per_year = fft::real_frequencies(counts.len(), 1.0)?;
    let mut spectrum = vec![Complex::<f64>::ZERO; per_year.len()];
    plan.forward_into(counts, &mut spectrum)?;

    let by_strength = |a: &usize, b: &usize| spectrum[*a].norm().total_cmp(&spectrum[*b].norm());
    let bin = (1..spectrum.len()).max_by(by_strength).ok_or("one year shows no cycle")?;
    Ok((bin, per_year[bin].recip()))
}

fn report(path: Option<&str>, column: &str) -> Result<()> {
    let counts = read_counts(path, column)?;
    let (cycles, period) = strongest_cycle(&counts)?;
    let name = path.unwrap_or("a synthetic record");
    println!("{name}: {cycles} cycles in {} years, a period of {period:.2} years", counts.len());
    Ok(())
}

fn main() {
    let [path, column] = [1, 2].map(|place| std::env::args().nth(place));
    if let Err(error) = report(path.as_deref(), column.as_deref().unwrap_or("2")) {
        eprintln!("error: {error}");
        std::process::exit(1);
    }
}

#[test]
fn finds_the_period_that_the_synthetic_record_was_made_with() -> Result<()> {
    let (cycles, period) = strongest_cycle(&read_counts(None, "spots")?)?;
    assert_eq!(format!("{cycles} {period:.2}"), "12 11.00");
    Ok(())
}

#[test]
fn finds_the_period_of_the_sun() -> Result<()> {
    let Ok(data) = std::env::var("STAR_TEST_DATA") else {
        eprintln!("skipped: STAR_TEST_DATA is not set");
        return Ok(());
    };
    let counts = read_counts(Some(&format!("{data}/signals/sunspots.csv")), "2")?;
    let (cycles, period) = strongest_cycle(&counts)?;
    assert_eq!(format!("{cycles} {period:.2}"), "28 11.04");
    Ok(())
}
