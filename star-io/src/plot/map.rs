//! Values over two axes in colours, with a legend. The first row is at the top, as in a picture.

use std::io;
use std::ops::Range;

use rayon::prelude::*;

use super::canvas::{Canvas, Colour, LINE_HEIGHT, PAPER, blend};
use super::caption::Caption;
use super::frame::{Axis, BELOW, Frame, LEFT};
use super::scale::{Extent, Ruler, Scale, viridis};
use super::surface::{Chart, Surface};
use super::{BAR_WIDTH, GAP, MARGIN};

/// Steps are enlarged until a side has at least this many pixels, and gathered beyond the other.
const SIDES: (usize, usize) = (400, 800);
/// The share of cells that a log scale leaves below its end, so that a few zeros do not wash it out.
const DARKEST_SHARE: f64 = 0.01;

/// The value of the cell that has these steps across and down.
type Cell<'a> = dyn Fn(Range<usize>, Range<usize>) -> f64 + Sync + 'a;

/// What to draw: on a log scale in viridis, and on a linear one in grey.
pub(crate) struct Map<'a> {
    pub caption: Caption,
    pub x: &'a Axis,
    pub y: &'a Axis,
    /// What the values are.
    pub title: String,
    /// What a cell of several steps shows of them, such as `mean`.
    pub summary: &'static str,
    pub scale: Scale,
    pub value: Box<Cell<'a>>,
}

/// How an axis is drawn.
#[derive(Clone, Copy)]
struct Side {
    cells: usize,
    /// The pixels of a cell.
    zoom: usize,
}

impl Side {
    fn of(axis: &Axis) -> Self {
        // Whole steps to a cell and whole pixels too, or even data would look striped.
        let cells = axis.len.div_ceil(axis.len.div_ceil(SIDES.1));
        Self { cells, zoom: SIDES.0.div_ceil(cells) }
    }

    /// The middle of the cell that has `step`, from 0 to 1.
    fn place(self, axis: &Axis, step: usize) -> f64 {
        let cell = ((step + 1) * self.cells - 1) / axis.len;
        (cell as f64 + 0.5) / self.cells as f64
    }
}

impl Chart for Map<'_> {
    fn size(&self) -> (usize, usize) {
        (self.table_left() + self.caption.table_width(), self.frame().bottom() + BELOW)
    }

    fn draw(&self, surface: &mut dyn Surface) -> io::Result<()> {
        let (frame, across, down) = (self.frame(), Side::of(self.x), Side::of(self.y));
        let (x, y, value) = (self.x, self.y, &self.value);
        let cell = |cell| {
            value(
                x.part(cell % across.cells, across.cells),
                y.part(cell / across.cells, down.cells),
            )
        };
        let cells: Vec<_> = (0..across.cells * down.cells).into_par_iter().map(cell).collect();
        let ruler = self.ruler(cells.clone());
        let picture = Canvas::from_fn(frame.width, frame.height, |x, y| {
            self.colour(ruler.place(cells[y / down.zoom * across.cells + x / across.zoom]))
        });

        self.caption.draw_heading(surface, self.size().0);
        surface.paste(frame.left, frame.top, &picture)?;
        frame.draw_border(surface);
        let room = frame.room_for_ticks();
        let upwards = y.ticks(room.1, 0.5).into_iter().map(|(place, number)| (1.0 - place, number));
        frame.label_left(surface, &upwards.collect(), &y.title);
        frame.label_below(surface, &x.ticks(room.0, 0.5), &x.title);
        self.caption.draw_marks(surface, frame, |mark| {
            frame.point(across.place(x, mark.column), 1.0 - down.place(y, mark.row))
        });
        self.caption.draw_table(surface, self.table_left(), frame.top);
        self.draw_legend(surface, ruler, cells.len() < x.len * y.len)
    }
}

impl Map<'_> {
    fn frame(&self) -> Frame {
        let [width, height] = [self.x, self.y].map(Side::of).map(|side| side.cells * side.zoom);
        Frame { left: LEFT, top: self.caption.top(), width, height }
    }

    fn bar(&self) -> Frame {
        Frame { left: self.frame().right() + MARGIN, width: BAR_WIDTH, ..self.frame() }
    }

    fn table_left(&self) -> usize {
        self.bar().right() + LEFT - LINE_HEIGHT + GAP + MARGIN
    }

    fn ruler(&self, mut cells: Vec<f64>) -> Ruler {
        let darkest =
            if self.scale == Scale::Log { cells.len() as f64 * DARKEST_SHARE } else { 0.0 };
        cells.select_nth_unstable_by(darkest as usize, f64::total_cmp);
        Ruler::fit(self.scale, Extent::of(cells.split_off(darkest as usize)), 0.0)
    }

    fn colour(&self, place: f64) -> Colour {
        if self.scale == Scale::Log { viridis(place) } else { blend([0; 3], PAPER, place) }
    }

    fn draw_legend(
        &self,
        surface: &mut dyn Surface,
        ruler: Ruler,
        is_shrunk: bool,
    ) -> io::Result<()> {
        let bar = self.bar();
        let colours = |_, y| self.colour(1.0 - y as f64 / (bar.height - 1) as f64);
        surface.paste(bar.left, bar.top, &Canvas::from_fn(bar.width, bar.height, colours))?;
        bar.draw_border(surface);
        let mut title = self.title.clone();
        title.extend((self.scale == Scale::Log).then_some(", log scale"));
        title.extend(is_shrunk.then(|| format!(" (each pixel's {})", self.summary)));
        bar.label_right(surface, &ruler.ticks(bar.room_for_ticks().1, 0.0), &title);
        Ok(())
    }
}
