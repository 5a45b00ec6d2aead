//! A square matrix in colours, with the names of its rows and columns, and a legend.

use std::io::{self, Write};

use super::canvas::{Canvas, Colour, INK, LINE_HEIGHT, blend, cut_short, text_width, widest};
use super::scale::{place, round_numbers, round_step, viridis};
use super::shrink::{Block, Shrunk};
use super::surface::Surface;
use super::{BAR_WIDTH, GAP, MARGIN, TICK, short_number};

/// A grey, which is far from every colour of the scale.
const MISSING: Colour = [217; 3];
/// For an entry that is neither a number nor missing, such as the width of an empty path.
const BLANK: Colour = [255; 3];

/// Blocks are enlarged until the matrix is at least this many pixels wide.
const LEAST_PIXELS: usize = 512;
const BAR_HEIGHT: usize = 320;
/// Longer names are cut short.
const NAME_CHARS: usize = 20;
/// Where there is no room for every name, up to this many are shown.
const SOME_NAMES: f64 = 24.0;
/// The most round numbers beside the bar.
const SOME_MARKS: usize = 8;

/// What to draw.
pub(crate) struct HeatMap<'a> {
    pub matrix: &'a Shrunk,
    pub title: &'a str,
    /// What the legend calls an entry with no value.
    pub missing: &'a str,
    /// The name of a row, which is also that of its column.
    pub name: &'a dyn Fn(usize) -> String,
}

/// The square of the matrix on the canvas, in pixels.
struct Frame {
    left: usize,
    top: usize,
    side: usize,
    /// The side of a block.
    zoom: usize,
}

impl HeatMap<'_> {
    pub fn write_png(&self, out: impl Write) -> io::Result<()> {
        let zoom = LEAST_PIXELS.div_ceil(self.matrix.side.max(1));
        let side = zoom * self.matrix.side.max(1);
        let (names, marks, heading) = (self.names(zoom), self.marks(), self.heading());

        let left = MARGIN + widest(names.iter().map(|name| &*name.1)) + GAP;
        let frame = Frame { left, top: left + heading.len() * LINE_HEIGHT + GAP, side, zoom };
        let legend_left = frame.left + side + 2 * MARGIN;
        let legend_text = widest(marks.iter().map(|mark| &*mark.1).chain([self.missing]));
        let width = (legend_left + BAR_WIDTH + GAP + legend_text)
            .max(MARGIN + widest(heading.iter().map(String::as_str)));

        let mut canvas = Canvas::new(width + MARGIN, frame.top + side + MARGIN);
        for (line, text) in heading.iter().enumerate() {
            canvas.text(MARGIN, MARGIN + line * LINE_HEIGHT, text);
        }
        self.draw_blocks(&mut canvas, &frame);
        draw_names(&mut canvas, &frame, &names);
        self.draw_legend(&mut canvas, legend_left, frame.top, &marks);
        canvas.write_png(out)
    }

    fn heading(&self) -> Vec<String> {
        let side = self.matrix.block_side;
        let blocks = (side > 1).then(|| format!("each block of {side} by {side} shows its mean"));
        [self.title.to_owned()].into_iter().chain(blocks).collect()
    }

    /// The names that there is room for, each with its distance from the matrix's edge.
    fn names(&self, zoom: usize) -> Vec<(usize, String)> {
        let Shrunk { entries, block_side, .. } = *self.matrix;
        let has_room = zoom >= LINE_HEIGHT;
        let step = if has_room { 1 } else { round_step(entries as f64 / SOME_NAMES) as usize };
        let named =
            |row| (row / block_side * zoom + zoom / 2, cut_short((self.name)(row), NAME_CHARS));
        (0..entries).step_by(step).map(named).collect()
    }

    /// The numbers beside the bar, each with its place on the scale from 0 to 1.
    fn marks(&self) -> Vec<(f64, String)> {
        let Some((least, greatest)) = self.matrix.range else { return Vec::new() };
        let round = round_numbers((least, greatest), SOME_MARKS, 0.0);
        // Those near an end would run into its own number.
        let inner = round.filter(|&value| (0.06..0.94).contains(&place(value, (least, greatest))));
        let mut values = vec![least];
        if least < greatest {
            values.extend(inner.chain([greatest]));
        }
        values.into_iter().map(|v| (place(v, (least, greatest)), short_number(v))).collect()
    }

    fn draw_blocks(&self, canvas: &mut Canvas, frame: &Frame) {
        let Frame { left, top, side, zoom } = *frame;
        canvas.fill(left - 1..left + side + 1, top - 1..top + side + 1, INK);
        canvas.fill(left..left + side, top..top + side, BLANK);
        for (index, &block) in self.matrix.blocks.iter().enumerate() {
            let (row, column) = (index / self.matrix.side, index % self.matrix.side);
            let (x, y) = (left + column * zoom, top + row * zoom);
            canvas.fill(x..x + zoom, y..y + zoom, self.colour(block));
        }
    }

    /// A block fades to grey with the share of its entries that are missing.
    fn colour(&self, block: Block) -> Colour {
        match self.matrix.mean(block).zip(self.matrix.range) {
            Some(((mean, share), range)) => blend(MISSING, viridis(place(mean, range)), share),
            None if block.missing > 0 => MISSING,
            None => BLANK,
        }
    }

    fn draw_legend(&self, canvas: &mut Canvas, left: usize, top: usize, marks: &[(f64, String)]) {
        let (right, text_left) = (left + BAR_WIDTH, left + BAR_WIDTH + GAP);
        let height = [0, BAR_WIDTH, BAR_HEIGHT][marks.len().min(2)];
        for down in 0..height {
            let place = if marks.len() > 1 { 1.0 - down as f64 / (height - 1) as f64 } else { 0.5 };
            canvas.fill(left..right, top + down..top + down + 1, viridis(place));
        }
        for (place, number) in marks {
            let y = top + ((1.0 - place) * (height - 1) as f64) as usize;
            canvas.fill(right..right + TICK, y..y + 1, INK);
            canvas.text(text_left, y - LINE_HEIGHT / 2, number);
        }
        if self.matrix.blocks.iter().any(|block| block.missing > 0) {
            let y = top + height + 2 * MARGIN;
            canvas.fill(left..right, y..y + BAR_WIDTH, MISSING);
            canvas.text(text_left, y + (BAR_WIDTH - LINE_HEIGHT) / 2, self.missing);
        }
    }
}

fn draw_names(canvas: &mut Canvas, &Frame { left, top, .. }: &Frame, names: &[(usize, String)]) {
    for (offset, name) in names {
        let (x, y) = (left + offset, top + offset);
        canvas.fill(left - TICK..left, y..y + 1, INK);
        canvas.text(left - GAP - text_width(name), y - LINE_HEIGHT / 2, name);
        canvas.fill(x..x + 1, top - TICK..top, INK);
        canvas.upward_text(x - LINE_HEIGHT / 2, top - GAP, name);
    }
}
