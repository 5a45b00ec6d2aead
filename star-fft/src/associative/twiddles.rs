//! The twiddle of every row in every stage, as bands of columns.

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
        let depth = longest.ilog2() as usize;
        let [mut re, mut im] = [bits, bits - 1].map(|h| Table::zeros(device, rows, depth * h));
        re.check().and(im.check())?;

        let one = f64::from(full_scale(bits));
        let roots = collect((0..longest / 2).map(|row| {
            let bin = row.reverse_bits().rotate_left(longest.ilog2() - 1);
            let w = root(bin, longest) * one;
            [w.re.round() as i32, w.im.round() as i32]
        }))?;
        for (part, (bands, width)) in [(&mut re, bits), (&mut im, bits - 1)].into_iter().enumerate()
        {
            let last = Field::from_values(device, &collect(roots.iter().map(|w| w[part]))?)?;
            let last = last.widen(width).into_table();
            for s in 0..depth {
                bands.set_band(s, &repeated(&last.section(..1 << s), rows));
            }
            bands.check()?;
        }
        Ok(Self { re, im, bits })
    }

    pub fn band(&self, s: impl Index + Copy) -> Signal {
        Signal {
            re: Field::from_table(self.re.band(s, self.bits)),
            im: Field::from_table(self.im.band(s, self.bits - 1)),
        }
    }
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
