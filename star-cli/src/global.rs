//! The flags that every command takes.

use std::fs;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use clap::Args;
use star_machine::paths::Precision;
use star_machine::{Device, Options};

use crate::failure::Failure;
use crate::words::Words;

/// More threads than any machine has cores; starting millions would exhaust the system.
const MAX_THREADS: usize = 4096;

/// The flags that every command takes.
#[derive(Debug, Args)]
#[command(next_help_heading = "Options of every command")]
pub struct GlobalArgs {
    /// Where to compute: auto, cpu, cuda or cuda:N
    #[arg(long, global = true, env = "STAR_DEVICE", default_value = "auto")]
    #[arg(value_parser = Words(parse_device, "auto cpu cuda"), hide_possible_values = true)]
    pub device: String,

    /// CPU threads to use [default: one per core]
    #[arg(long, global = true, value_name = "N", value_parser = parse_threads)]
    pub threads: Option<NonZeroUsize>,

    /// Print one JSON object
    #[arg(long, global = true)]
    pub json: bool,

    /// Write the result to FILE, in the format that its extension names
    #[arg(short, long, global = true, value_name = "FILE")]
    pub output: Option<PathBuf>,

    /// Take no more memory than this, such as 512M or 4G
    #[arg(long, global = true, value_name = "SIZE", value_parser = parse_size)]
    pub memory_limit: Option<usize>,
}

impl GlobalArgs {
    /// Sizes rayon's global pool, which the readers and the CPU device share.
    pub fn start_threads(&self) -> Result<(), Failure> {
        let pool =
            rayon::ThreadPoolBuilder::new().num_threads(self.threads.map_or(0, NonZeroUsize::get));
        pool.build_global().map_err(|error| {
            Failure::Failed(format!(
                "cannot start the threads: {error}; ask for fewer with --threads"
            ))
        })
    }

    /// The device that `--device` names, or none for `auto`.
    pub fn named_device(&self) -> Result<Option<Device>, Failure> {
        Ok((self.device != "auto").then(|| self.open(&self.device)).transpose()?)
    }

    /// The device for `auto`: a GPU if there is one and the job repays its start.
    pub fn auto_device(&self, repays_gpu: bool) -> Result<Device, Failure> {
        Ok(self.open(if repays_gpu { "auto" } else { "cpu" })?)
    }

    /// Opens a device under `--memory-limit`. `--threads` reaches it through the global pool.
    pub fn open(&self, name: &str) -> star_machine::Result<Device> {
        let options = self.memory_limit.into_iter().fold(Options::default(), Options::memory_limit);
        star_machine::open_with(name, &options)
    }

    /// Refuses an `-o` that would replace `input`, under whatever name. `-` is standard input.
    pub fn protect_input(&self, input: &Path) -> Result<(), Failure> {
        self.output.as_ref().map_or(Ok(()), |output| protect(input, output))
    }

    /// The file of `-o` with the format that its extension selects from `formats`.
    pub fn output_as<F: Copy>(
        &self,
        formats: &[(&str, F)],
    ) -> Result<Option<(PathBuf, F)>, Failure> {
        let Some(path) = &self.output else { return Ok(None) };
        Ok(Some((path.clone(), format_of(path, formats)?)))
    }
}

/// The format that the extension of `path` selects from `formats`.
pub fn format_of<F: Copy>(path: &Path, formats: &[(&str, F)]) -> Result<F, Failure> {
    let extension = path.extension().unwrap_or_default();
    let found = formats.iter().find(|(name, _)| extension.eq_ignore_ascii_case(name));
    found.map(|&(_, format)| format).ok_or_else(|| {
        let known: Vec<_> = formats.iter().map(|(name, _)| format!(".{name}")).collect();
        Failure::Usage(format!(
            "the extension of {} names no format of this command; use {}",
            path.display(),
            known.join(", ")
        ))
    })
}

/// Refuses an `output` that is `input` under whatever name.
fn protect(input: &Path, output: &Path) -> Result<(), Failure> {
    let input = if input == Path::new("-") { Path::new("/dev/stdin") } else { input };
    // A hard link needs no care: the output is renamed into place, so the other name keeps its data.
    match (fs::canonicalize(input), fs::canonicalize(output)) {
        (Ok(read), Ok(written)) if read == written => Err(Failure::Usage(format!(
            "the output would overwrite {}, which the command reads; name another file",
            output.display()
        ))),
        _ => Ok(()),
    }
}

/// Refuses an `output` that is `input` or has no folder: better found now than after a long job.
pub fn check_output(input: &Path, output: &Path) -> Result<(), Failure> {
    protect(input, output).and_then(|()| check_folder(output))
}

/// Refuses an `output` that has no folder.
pub fn check_folder(output: &Path) -> Result<(), Failure> {
    let cause = || format!("cannot write {}: there is no such folder", output.display());
    place(output).map(drop).ok_or_else(|| Failure::Failed(cause()))
}

/// Where a file is or would be, by whatever name, if its folder exists.
pub fn place(path: &Path) -> Option<PathBuf> {
    let in_folder = || {
        let path = std::path::absolute(path).ok()?;
        Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?))
    };
    path.canonicalize().ok().or_else(in_folder)
}

/// Reads the value of `--precision`.
pub fn parse_precision(text: &str) -> Result<Precision, &'static str> {
    match text.to_ascii_lowercase().as_str() {
        "f32" => Ok(Precision::F32),
        "f64" => Ok(Precision::F64),
        _ => Err("expected f32 or f64"),
    }
}

fn parse_device(text: &str) -> Result<String, String> {
    let name = text.trim().to_ascii_lowercase();
    let numbered = name.strip_prefix("cuda:").is_some_and(|n| n.parse::<u32>().is_ok());
    match name.as_str() {
        // `STAR_DEVICE=` is how shells clear a variable.
        "" => Ok("auto".to_owned()),
        "auto" | "cpu" | "cuda" => Ok(name),
        _ if numbered => Ok(name),
        _ => Err("expected auto, cpu, cuda or cuda:N".to_owned()),
    }
}

fn parse_threads(text: &str) -> Result<NonZeroUsize, String> {
    let threads = text.parse::<NonZeroUsize>().ok().filter(|n| n.get() <= MAX_THREADS);
    threads.ok_or_else(|| format!("expected a number from 1 to {MAX_THREADS}"))
}

/// Reads `512M`, `1.5GiB` or plain bytes. Every unit is a power of 1024.
fn parse_size(text: &str) -> Result<usize, String> {
    let text = text.trim().to_ascii_uppercase();
    let (number, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    let power = match unit {
        "" | "B" => Some(0),
        "K" | "KB" | "KIB" => Some(1),
        "M" | "MB" | "MIB" => Some(2),
        "G" | "GB" | "GIB" => Some(3),
        "T" | "TB" | "TIB" => Some(4),
        _ => None,
    };
    let bytes = power.zip(number.trim().parse::<f64>().ok()).map(|(p, n)| n * 1024f64.powi(p));
    match bytes {
        Some(bytes) if bytes >= 1.0 => Ok(bytes as usize),
        _ => Err("expected a size above zero, such as 512M or 4G".to_owned()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_are_powers_of_1024() {
        assert_eq!(parse_size("512M"), Ok(512 << 20));
        assert_eq!(parse_size("1.5 GiB"), Ok(3 << 29));
        assert_eq!(parse_size("4096"), Ok(4096));
        for wrong in ["", "M", "0", "-1G", "12Q", "inf", "1e3"] {
            assert!(parse_size(wrong).is_err(), "{wrong}");
        }
    }
}
