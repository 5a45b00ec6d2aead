//! What passes are expected to cost, in copies of their data.
//!
//! The weights are rounded from a least-squares fit of these terms to the times of many splits of many
//! lengths, in batches of 1 GiB on an H200. Narrow rows in a pass by itself count for less than that
//! fit says, as they do on an H100. A prediction is typically 6% off, so a close choice may be wrong.

use super::block::{Block, Butterflies};
use super::tuning::{LINE_BYTES, RESIDENT_BYTES, SECTOR_BYTES, Target};

/// As much of a pass as its cost depends on.
#[derive(Clone, Copy, Debug)]
pub(super) struct Sketch<'a> {
    pub radices: &'a [usize],
    /// The distance between two points of a line where it reads them, which is 1 if they are neighbours.
    pub pitch: usize,
    /// Whether it writes them in the same way. If not, it writes whole lines.
    pub writes_as_read: bool,
    /// Whether half of its lines are the mirrors of the others, which lie elsewhere.
    pub pairs_lines: bool,
}

/// The ways in which a tile's rows waste the second cache's time.
#[derive(Default)]
struct Waste {
    /// How many times a row would have to double to fill a cache line.
    narrowness: f64,
    /// The lines and the sectors that rows reach into by starting amid one, over those that they fill.
    extra_lines: f64,
    extra_sectors: f64,
    /// The cache lines that a row reaches into by being two, over those that it fills.
    division: f64,
}

impl Sketch<'_> {
    fn len(&self) -> usize {
        self.radices.iter().product()
    }

    fn extra_stages(&self) -> f64 {
        self.radices.len().saturating_sub(2) as f64
    }

    /// The bytes of a tile that is widened to about `usual_bytes`, if one can hold its lines.
    fn tile_bytes(&self, usual_bytes: usize, is_fused: bool, target: &Target) -> Option<usize> {
        let line_bytes = self.len() * target.point_bytes();
        let least = if self.pitch > 1 { target.width_across(self.len(), is_fused) } else { 1 };
        (least * line_bytes <= target.largest_tile_bytes())
            .then(|| line_bytes * target.tile_width(self.len(), least, usual_bytes))
    }

    fn waste(&self, tile_bytes: usize, target: &Target) -> Waste {
        if self.pitch == 1 {
            return Waste::default();
        }
        let row = tile_bytes / self.len();
        let piece = row.min(LINE_BYTES);
        let alignment = piece.min(target.point_bytes() << self.pitch.trailing_zeros().min(8));
        // Part of a sector costs far more to write than to read.
        let [lines, sectors] = if self.writes_as_read { [1.0; 2] } else { [0.55, 0.25] };
        Waste {
            narrowness: f64::from((LINE_BYTES / piece).ilog2()),
            extra_lines: lines * (piece - alignment) as f64 / row as f64,
            extra_sectors: sectors * SECTOR_BYTES.saturating_sub(alignment) as f64 / row as f64,
            division: if self.pairs_lines { LINE_BYTES as f64 / row as f64 } else { 0.0 },
        }
    }
}

/// Fewer and larger blocks overlap less of their waiting.
fn bulk(tile_bytes: usize) -> f64 {
    (tile_bytes as f64 / RESIDENT_BYTES as f64).powi(2)
}

/// What a pass with a kernel of its own costs beyond one copy.
pub(super) fn excess_alone(pass: &Sketch<'_>, target: &Target) -> Option<f64> {
    let bytes = pass.tile_bytes(target.usual_tile_bytes(pass.pitch == 1), false, target)?;
    let Waste { narrowness, extra_lines, extra_sectors, division } = pass.waste(bytes, target);
    let rows = 0.05 * narrowness * (3.0 + narrowness) + 0.16 * extra_lines + 0.3 * extra_sectors;
    Some(rows + 0.3 * division + 0.12 * bulk(bytes) + 0.04 * pass.extra_stages())
}

/// Two passes in one kernel, whose units have that size. They are bound by the second cache.
pub(super) fn fused(passes: &[Sketch<'_>; 2], unit_bytes: usize, target: &Target) -> Option<f64> {
    let shared = Sharing::new(passes, false, target)?;
    let own = passes.iter().zip(&shared.tiles).map(|(pass, &bytes)| {
        let Waste { narrowness, extra_lines, extra_sectors, division } = pass.waste(bytes, target);
        // A narrow row costs a little more where it is written too.
        let narrow = narrowness * if pass.writes_as_read { 0.15 } else { 0.14 };
        narrow
            + 0.18 * extra_lines
            + 0.67 * extra_sectors
            + 0.5 * division
            + 0.09 * pass.extra_stages()
    });
    let block = 0.33 * shared.emptiness + 0.5 * shared.idleness + 0.31 * shared.bulk;
    let skew = 0.024 * (passes[0].len() as f64 / passes[1].len() as f64).log2().abs();
    Some(1.43 + own.sum::<f64>() + block + skew + target.share_of_cache(unit_bytes))
}

/// A whole convolution in one kernel: the outer pass, the middle one, and the outer one again. It is
/// bound by its arithmetic too, so idle threads cost more.
pub(super) fn fused_convolution(
    [outer, middle]: &[Sketch<'_>; 2],
    unit_bytes: usize,
    target: &Target,
) -> Option<f64> {
    let shared = Sharing::new(&[*outer, *middle, *outer], true, target)?;
    let crowded = middle.radices.iter().filter(|&&radix| radix > 16).count() as f64;
    let stages = 0.4 * (outer.extra_stages() + middle.extra_stages()) + 0.12 * crowded;
    let rows = 0.3 * outer.waste(shared.tiles[0], target).narrowness;
    let block = 0.7 * shared.emptiness + 2.2 * shared.idleness + 0.3 * shared.bulk;
    Some(2.2 + stages + rows + block + target.share_of_cache(unit_bytes))
}

/// How well fused passes suit the one shape of block that they share.
struct Sharing {
    /// The bytes of each pass's tile.
    tiles: Vec<usize>,
    bulk: f64,
    /// The share of a multiprocessor's room for tiles that they leave unused.
    emptiness: f64,
    /// The mean of [`Block::idleness`].
    idleness: f64,
}

impl Sharing {
    fn new(passes: &[Sketch<'_>], convolves: bool, target: &Target) -> Option<Self> {
        let tiles = |usual| -> Option<Vec<_>> {
            passes.iter().map(|pass| pass.tile_bytes(usual, true, target)).collect()
        };
        let usual = target.usual_tile_bytes(false);
        let largest = tiles(usual)?.into_iter().fold(usual, usize::max);
        let tiles = tiles(largest)?;
        let stages = passes.iter().zip(&tiles).flat_map(|(pass, bytes)| {
            let points = bytes / target.point_bytes();
            pass.radices.iter().map(move |&radix| Butterflies { count: points / radix, radix })
        });
        let stages: Vec<_> = stages.collect();
        let block = Block::new(&stages, [largest; 2], convolves, target);
        let filled = block.resident * tiles.iter().sum::<usize>() / tiles.len();
        Some(Self {
            tiles,
            bulk: bulk(largest),
            emptiness: RESIDENT_BYTES.saturating_sub(filled) as f64 / RESIDENT_BYTES as f64,
            idleness: stages.iter().map(|&x| block.idleness(x)).sum::<f64>() / stages.len() as f64,
        })
    }
}
