//! The twiddle of every row in every stage, as bands of columns.

use num_complex::Complex;
use star_core::{Device, Field, Index, Result, Table};

use super::butterfly::full_scale;
use super::{Signal, collect};
use crate::roots::root;

/// Band `s` is for the stage that makes transforms of `2^(s+1)` points from pairs of `2^s`.
///
/// By then the low `s` bits of a row's number are those of its bin, read backwards. So a band repeats
/// every `2^s` rows, and starts as every later band does.
#[derive(Debug)]
pub(super) struct Twiddles {
    re: Table,
    im: Table,
    bits: usize,
}

impl Twiddles {
    /// For that many rows of butterflies, along axes of up to `longest` points.
    pub fn new(device: &Device, rows: usize, longest: usize, bits: usize) -> Result<Self> {
        let depth = longest.ilog2();
        let [mut re, mut im] =
            [bits, bits - 1].map(|width| Table::zeros(device, rows, depth as usize * width));
        re.check().and(im.check())?;

        let roots = collect((0..longest / 2).map(|row| {
            let bin = row.reverse_bits().rotate_left(depth - 1);
            let w = root(bin, longest) * f64::from(full_scale(bits));
            Complex::new(w.re.round() as i32, w.im.round() as i32)
        }))?;
        fill_bands(&mut re, bits, &collect(roots.iter().map(|w| w.re))?)?;
        fill_bands(&mut im, bits - 1, &collect(roots.iter().map(|w| w.im))?)?;
        Ok(Self { re, im, bits })
    }

    pub fn band(&self, s: impl Index + Copy) -> Signal {
        Signal {
            re: Field::from_table(self.re.band(s, self.bits)),
            im: Field::from_table(self.im.band(s, self.bits - 1)),
        }
    }
}

/// Fills band `s` with the first `2^s` of `parts`, repeated.
fn fill_bands(bands: &mut Table, width: usize, parts: &[i32]) -> Result<()> {
    let parts = Field::from_values(bands.device(), parts)?.widen(width).into_table();
    for s in 0..bands.width() / width {
        bands.set_band(s, &repeated(&parts.section(..1 << s), bands.len()));
    }
    bands.check()
}

/// `pattern` again and again, down `rows` rows.
fn repeated(pattern: &Table, rows: usize) -> Table {
    let mut table = Table::zeros(pattern.device(), rows, pattern.width());
    table.set_section(0, pattern);
    let mut filled = pattern.len();
    while filled < rows {
        table.set_section(filled, &table.section(..filled.min(rows - filled)));
        filled *= 2;
    }
    table
}
