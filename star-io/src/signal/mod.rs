//! Signals: their files, their Fourier transforms, and the peaks and plots of those.

mod cost;
mod file;
mod grid;
mod peaks;
mod query;
mod read;
mod samples;
mod spectrum;
mod transform;
mod write_csv;
mod write_plot;
mod write_text;

pub use file::{SignalFile, SignalOptions};
pub use peaks::Peak;
pub use query::SpectrumQuery;
pub use spectrum::Spectrum;
