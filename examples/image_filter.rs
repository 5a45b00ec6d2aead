//! A low-pass filter for a picture: its FFT, a mask, and the inverse FFT.
//!
//!     cargo run --release --features io --example image_filter [PICTURE [OUTPUT.png]]
//!
//! Without a picture it takes the stripes off a synthetic one. The output is `filtered.png` in the
//! folder for temporary files, unless one is named.

use std::f64::consts::{PI, TAU};
use std::path::{Path, PathBuf};

use star_machine::Device;
use star_machine::fft::{self, Complex, Transform};
use star_machine::io::{SignalFile, SignalOptions};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

/// The mask is a Gaussian, which unlike a sharp edge makes no ripples. It has the effect of a blur
/// with this standard deviation, in pixels.
const BLUR: f64 = 2.0;

/// Grey levels, row after row.
struct Picture {
    rows: usize,
    columns: usize,
    levels: Vec<f64>,
}

impl Picture {
    fn read(path: &Path) -> Result<Self> {
        let file = SignalFile::open(path, &SignalOptions::default())?;
        let &[rows, columns] = file.shape() else { return Err("a picture has two axes".into()) };
        Ok(Self { rows, columns, levels: file.samples().map(|level| level.re).collect() })
    }

    /// A bright disc, under fine stripes of this strength.
    fn synthetic(stripes: f64) -> Self {
        let (rows, columns) = (120, 160);
        let level = |pixel: usize| {
            let (y, x) = ((pixel / columns) as f64, (pixel % columns) as f64);
            let disc = if (x - 80.0).hypot(y - 60.0) < 40.0 { 190.0 } else { 70.0 };
            disc + stripes * (TAU * (x / 4.0 + y / 5.0)).sin()
        };
        Self { rows, columns, levels: (0..rows * columns).map(level).collect() }
    }

    /// Writes a PNG of 8 bits. Levels of 16 bits are scaled down.
    fn write(&self, path: &Path) -> Result<()> {
        let scale = if self.levels.iter().any(|&level| level > 256.0) { 257.0 } else { 1.0 };
        let bytes: Vec<_> = self.levels.iter().map(|level| (level / scale).round() as u8).collect();
        let (width, height) = (self.columns.try_into()?, self.rows.try_into()?);
        let mut writer =
            png::Encoder::new(std::fs::File::create(path)?, width, height).write_header()?;
        writer.write_image_data(&bytes)?;
        Ok(writer.finish()?)
    }
}

fn low_pass(picture: &Picture, device: &Device) -> star_machine::Result<Picture> {
    let Picture { rows, columns, .. } = *picture;
    let plan = Transform::new(&[rows, columns]).plan_real::<f64>(device)?;
    // The spectrum of real numbers needs only half of its last axis.
    let (down, across) = (fft::frequencies(rows, 1.0)?, fft::real_frequencies(columns, 1.0)?);
    let mut spectrum = vec![Complex::<f64>::ZERO; down.len() * across.len()];
    plan.forward_into(&picture.levels, &mut spectrum)?;

    for (row, v) in spectrum.chunks_mut(across.len()).zip(&down) {
        for (bin, u) in row.iter_mut().zip(&across) {
            *bin *= (-2.0 * (PI * BLUR).powi(2) * (u * u + v * v)).exp();
        }
    }

    let mut levels = vec![0.0; rows * columns];
    plan.inverse_into(&spectrum, &mut levels)?;
    Ok(Picture { rows, columns, levels })
}

fn filter(input: Option<&Path>, output: &Path) -> Result<()> {
    let picture = input.map_or_else(|| Ok(Picture::synthetic(50.0)), Picture::read)?;
    low_pass(&picture, &star_machine::open("auto")?)?.write(output)?;
    let name = input.map_or("a synthetic picture".into(), Path::to_string_lossy);
    println!("filtered {name} into {}", output.display());
    Ok(())
}

fn main() {
    let [input, output] = [1, 2].map(|place| std::env::args_os().nth(place).map(PathBuf::from));
    let output = output.unwrap_or_else(|| std::env::temp_dir().join("filtered.png"));
    if let Err(error) = filter(input.as_deref(), &output) {
        eprintln!("error: {error}");
        std::process::exit(1);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Holds the filtered `picture` to a blur of `clean`, summed pixel by pixel round the edges.
    fn assert_blurs(picture: &Picture, clean: &Picture) -> Result<()> {
        const REACH: isize = 12;
        let filtered = low_pass(picture, &star_machine::open("auto")?)?;
        let (rows, columns) = (clean.rows as isize, clean.columns as isize);
        for pixel in (0..rows * columns).step_by(101) {
            let mut blurred = 0.0;
            for (dy, dx) in (-REACH..=REACH).flat_map(|dy| (-REACH..=REACH).map(move |dx| (dy, dx)))
            {
                let (y, x) =
                    ((pixel / columns + dy).rem_euclid(rows), (pixel + dx).rem_euclid(columns));
                let weight = (-((dy * dy + dx * dx) as f64) / (2.0 * BLUR * BLUR)).exp();
                blurred += clean.levels[(y * columns + x) as usize] * weight / (TAU * BLUR * BLUR);
            }
            assert!((filtered.levels[pixel as usize] - blurred).abs() < 0.05, "pixel {pixel}");
        }
        Ok(())
    }

    #[test]
    fn takes_the_stripes_off_the_synthetic_picture() -> Result<()> {
        assert_blurs(&Picture::synthetic(50.0), &Picture::synthetic(0.0))
    }

    #[test]
    fn writes_a_picture_that_reads_back() -> Result<()> {
        let folder = tempfile::tempdir()?;
        let output = folder.path().join("filtered.png");
        filter(None, &output)?;
        let Picture { rows, columns, levels } = Picture::read(&output)?;
        assert_eq!((rows, columns, levels[0], levels[60 * columns + 80]), (120, 160, 70.0, 190.0));
        Ok(())
    }

    #[test]
    fn blurs_a_photograph() -> Result<()> {
        let Some(data) = std::env::var_os("STAR_TEST_DATA") else {
            eprintln!("skipped: STAR_TEST_DATA is not set");
            return Ok(());
        };
        let camera = Picture::read(&Path::new(&data).join("signals/camera.png"))?;
        assert_blurs(&camera, &camera)
    }
}
