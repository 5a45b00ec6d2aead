//! What to do with a signal, and whether that fits its file.

use star_algos::paths::Precision;
use star_core::Device;
use star_fft::associative;

use super::grid::Grid;
use super::read::Span;
use super::samples::Form;
use super::transform::Job;
use super::{SignalFile, Spectrum};
use crate::error::{Error, ErrorKind, Result};

const DEFAULT_PEAKS: usize = 5;

/// A Fourier transform of a [`SignalFile`], with numpy's sign, order and scaling.
///
/// Messages name each setting by its flag in the `star` command.
///
/// ```
/// # use star_core::Device;
/// # use star_io::{SignalFile, SignalOptions, SpectrumQuery};
/// let csv = "level\n3\n2\n1\n2\n3\n2\n1\n2\n";
/// let file = SignalFile::from_reader("tide.csv", csv.as_bytes(), &SignalOptions::default())?;
/// let spectrum = SpectrumQuery::default().run(&Device::cpu(), &file)?;
/// let strongest = &spectrum.peaks()[0];
/// assert_eq!((strongest.bin(), strongest.period()), (&[2][..], 4.0));
/// # Ok::<(), star_io::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct SpectrumQuery {
    is_inverse: bool,
    is_real: bool,
    pads: bool,
    axes: Option<Vec<isize>>,
    length: Option<usize>,
    precision: Option<Precision>,
    bits: Option<usize>,
    peaks: Option<usize>,
}

impl SpectrumQuery {
    /// Takes the file for a spectrum, and finds its signal, as `ifftn` does.
    pub fn inverse(self) -> Self {
        Self { is_inverse: true, ..self }
    }

    /// Has the spectrum lack the mirror half of the last transformed axis, as in `rfftn` and `irfftn`.
    pub fn real(self) -> Self {
        Self { is_real: true, ..self }
    }

    /// Gives the length of a real inverse's last transformed axis. From m bins that is 2m - 1, or
    /// by default 2m - 2.
    pub fn length(self, length: usize) -> Self {
        Self { length: Some(length), ..self }
    }

    /// Transforms only these axes, of which -1 is the last. The others are a batch.
    pub fn axes(self, axes: &[isize]) -> Self {
        Self { axes: Some(axes.to_vec()), ..self }
    }

    /// Fills each transformed axis of a signal with zeros, up to a power of two.
    pub fn pad(self) -> Self {
        Self { pads: true, ..self }
    }

    /// Computes in this type. The default is that of a file of floats, and else `f64`.
    pub fn precision(self, precision: Precision) -> Self {
        Self { precision: Some(precision), ..self }
    }

    /// Computes on bit slices, in fixed point of `bits` bits. That takes one or two axes, whose
    /// lengths are powers of two.
    pub fn associative(self, bits: usize) -> Self {
        Self { bits: Some(bits), ..self }
    }

    /// Finds up to this many peaks, in place of 5.
    pub fn peaks(self, most: usize) -> Self {
        Self { peaks: Some(most), ..self }
    }

    /// Refuses settings that make no sense together, whatever the file holds.
    pub fn check(&self) -> Result<()> {
        let (is_real_inverse, widths) = (self.is_real && self.is_inverse, associative::Plan::BITS);
        let axes = self.axes.as_deref();
        let cause = if self.length.is_some() && !is_real_inverse {
            "--length is for --inverse with --real".to_owned()
        } else if self.pads && self.is_inverse {
            "--pad is not for --inverse: zeros at the end of a spectrum would change its frequencies".to_owned()
        } else if self.bits.is_some_and(|bits| !widths.contains(&bits)) {
            format!("--bits must be from {} to {}", widths.start(), widths.end())
        } else if axes.is_some_and(<[_]>::is_empty) {
            "--axes needs at least one axis".to_owned()
        } else if let Some(axis) = axes.and_then(repeated) {
            format!("--axes names axis {axis} twice")
        } else {
            return Ok(());
        };
        Err(Error::new(ErrorKind::Syntax, cause))
    }

    /// Whether the work on `file` is large enough to repay starting a GPU.
    #[doc(hidden)]
    pub fn repays_gpu(&self, file: &SignalFile) -> bool {
        self.job(file).is_ok_and(|job| job.repays_gpu())
    }

    /// Transforms `file` on `device`. A job that memory cannot hold is refused before it starts.
    pub fn run<'f>(&self, device: &Device, file: &'f SignalFile) -> Result<Spectrum<'f>> {
        self.check()?;
        self.job(file).and_then(|job| job.run(device)).map_err(|error| error.in_file(&file.name))
    }

    fn job<'f>(&self, file: &'f SignalFile) -> Result<Job<'f>> {
        let Self { is_inverse, is_real, bits, .. } = *self;
        let Form { precision, is_complex } = file.samples.form;
        let mut grid = Grid { shape: file.shape().to_vec(), axes: self.find_axes(file)? };
        let mut notes = Vec::new();
        for &axis in grid.axes.iter().filter(|_| self.pads) {
            grid.shape[axis] = grid.shape[axis].next_power_of_two();
        }
        if is_inverse {
            check_spans(file, &grid, is_real)?;
        }
        if is_real && is_inverse {
            let halved = grid.halved_axis();
            grid.shape[halved] = self.real_length(grid.shape[halved], &mut notes)?;
        }
        if bits.is_some() {
            check_associative(&grid, is_inverse)?;
        }
        let is_real_signal = match is_inverse {
            true => is_real,
            false => !is_complex || file.samples.greatest(|sample| sample.im.abs()) == 0.0,
        };
        if is_real && !is_real_signal {
            return Err(misfit("the signal is complex, and --real would lose its imaginary parts"));
        }
        Ok(Job {
            file,
            grid,
            is_inverse,
            is_real_signal,
            is_halved: is_real,
            precision: self.precision.unwrap_or(precision),
            bits,
            peaks: self.peaks.unwrap_or(DEFAULT_PEAKS),
            notes,
        })
    }

    fn find_axes(&self, file: &SignalFile) -> Result<Vec<usize>> {
        let Some(named) = &self.axes else { return Ok(file.axes.clone()) };
        let (shape, rank) = (file.shape(), file.shape().len() as isize);
        if let Some(axis) = named.iter().find(|axis| !(-rank..rank).contains(axis)) {
            return Err(misfit(format!(
                "there is no axis {axis} in the shape {shape:?}; the first is 0"
            )));
        }
        let axes: Vec<_> = named.iter().map(|axis| axis.rem_euclid(rank) as usize).collect();
        match repeated(&axes) {
            Some(axis) => {
                Err(misfit(format!("--axes names axis {axis} of the shape {shape:?} twice")))
            }
            None => Ok(axes),
        }
    }

    /// The length of a real signal whose spectrum has `bins` bins.
    fn real_length(&self, bins: usize, notes: &mut Vec<String>) -> Result<usize> {
        let (even, odd) = (2 * bins - 2, 2 * bins - 1);
        match self.length {
            None if bins == 1 => Ok(odd),
            None => {
                notes.push(format!(
                    "{bins} bins were taken to come from {even} samples, not from {odd} (--length)"
                ));
                Ok(even)
            }
            Some(length) if length > 0 && length / 2 + 1 == bins => Ok(length),
            Some(length) => Err(misfit(format!(
                "--length is {length}, but a spectrum of {bins} bins comes from {even} or {odd} samples"
            ))),
        }
    }
}

/// Refuses to take half of a spectrum for the whole, or the whole for a half.
fn check_spans(file: &SignalFile, grid: &Grid, is_real: bool) -> Result<()> {
    let spans = || file.spans.iter().filter(|(axis, _)| grid.is_transformed(*axis));
    let half = spans().find(|(_, span)| *span == Span::Half).map(|&(axis, _)| axis);
    let cause = match half {
        Some(_) if !is_real => {
            "no frequency is negative on an axis, as in half of a real signal's spectrum; \
            pass --real, or if the spectrum is whole, --column real --imaginary imag"
                .to_owned()
        }
        Some(axis) if axis != grid.halved_axis() => {
            format!(
                "the frequencies show that axis {axis} is the halved one; put it last in --axes"
            )
        }
        None if is_real && file.spans.contains(&(grid.halved_axis(), Span::Whole)) => {
            "the spectrum has its negative frequencies, so it is whole; leave out --real".to_owned()
        }
        _ => return Ok(()),
    };
    Err(misfit(cause))
}

fn check_associative(grid: &Grid, is_inverse: bool) -> Result<()> {
    let mut lengths = grid.lengths();
    if lengths.len() > 2 {
        let axes = lengths.len();
        return Err(misfit(format!(
            "--method associative takes 1 or 2 axes, not {axes}; pass --axes"
        )));
    }
    let remedy = if is_inverse { "" } else { "; pass --pad" };
    lengths.find(|length| !length.is_power_of_two()).map_or(Ok(()), |length| {
        Err(misfit(format!(
            "--method associative needs a power of two, and the length is {length}{remedy}"
        )))
    })
}

fn repeated<T: Copy + PartialEq>(axes: &[T]) -> Option<T> {
    (1..axes.len()).find(|&index| axes[..index].contains(&axes[index])).map(|index| axes[index])
}

fn misfit(cause: impl Into<String>) -> Error {
    Error::new(ErrorKind::Query, cause)
}
