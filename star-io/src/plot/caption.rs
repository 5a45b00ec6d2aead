//! The words around a chart: its heading, and its numbered marks with their table.

use super::canvas::{Colour, INK, LINE_HEIGHT, PAPER, cut_short, text_width, widest};
use super::frame::{Frame, LEFT};
use super::surface::{Point, Surface};
use super::{GAP, MARGIN};

/// A red that neither viridis nor the first curves have.
const MARK: Colour = [214, 39, 40];
const DOT: f64 = 6.0;
pub(super) const ROW_HEIGHT: usize = LINE_HEIGHT + 4;

/// A point of interest.
pub(crate) struct Mark {
    /// Its step on the axis across.
    pub column: usize,
    /// Its step on a map's axis down.
    pub row: usize,
    /// Its height on a curve.
    pub value: f64,
    /// Its row of the table.
    pub cells: Vec<String>,
}

pub(crate) struct Caption {
    pub heading: Vec<String>,
    /// The titles of the marks' cells.
    pub columns: Vec<String>,
    /// Numbered from 1.
    pub marks: Vec<Mark>,
}

impl Caption {
    /// Where the chart below the heading starts.
    pub(super) fn top(&self) -> usize {
        MARGIN + self.heading.len() * ROW_HEIGHT + GAP
    }

    pub(super) fn draw_heading(&self, surface: &mut dyn Surface, width: usize) {
        let room = (width - LEFT - MARGIN) / text_width("m");
        for (line, text) in self.heading.iter().enumerate() {
            surface.text(LEFT, MARGIN + line * ROW_HEIGHT, &cut_short(text.clone(), room));
        }
    }

    /// Each column of the table from its title down, with its width.
    fn table(&self) -> Vec<(Vec<String>, usize)> {
        let Some(first) = self.marks.first() else { return Vec::new() };
        let numbers = (1..=self.marks.len()).map(|number| number.to_string());
        let mut columns = vec![Vec::from_iter(["peak".to_owned()].into_iter().chain(numbers))];
        for (column, title) in self.columns.iter().enumerate().take(first.cells.len()) {
            let cells = self.marks.iter().map(|mark| &mark.cells[column]);
            columns.push([title].into_iter().chain(cells).cloned().collect());
        }
        let measured = |cells: Vec<String>| (widest(cells.iter().map(String::as_str)), cells);
        columns.into_iter().map(measured).map(|(width, cells)| (cells, width)).collect()
    }

    /// The table's width with its margin, which is 0 for no marks.
    pub(super) fn table_width(&self) -> usize {
        self.table().iter().map(|(_, width)| width + MARGIN).sum()
    }

    /// Draws the table, and gives the top of what may follow it.
    pub(super) fn draw_table(&self, surface: &mut dyn Surface, left: usize, top: usize) -> usize {
        let mut right = left;
        for (cells, width) in self.table() {
            for (row, cell) in cells.iter().enumerate() {
                surface.text(right + width - text_width(cell), top + row * ROW_HEIGHT, cell);
            }
            right += width + MARGIN;
        }
        if self.marks.is_empty() {
            return top;
        }
        surface.fill(left..right - MARGIN, top + LINE_HEIGHT + 1..top + LINE_HEIGHT + 2, INK);
        top + (self.marks.len() + 2) * ROW_HEIGHT
    }

    /// Draws a dot for each mark, and its number at the nearest place in `frame` that is free.
    pub(super) fn draw_marks(
        &self,
        surface: &mut dyn Surface,
        frame: Frame,
        at: impl Fn(&Mark) -> Point,
    ) {
        const HALF: f64 = LINE_HEIGHT as f64 / 2.0 + 1.0;
        let dots: Vec<_> = self.marks.iter().map(at).collect();
        let mut badges: Vec<Point> = Vec::new();
        for &[x, y] in &dots {
            let is_clear = |[x, y]: Point, others: &[Point], by: f64| {
                others.iter().all(|other| (other[0] - x).hypot(other[1] - y) >= by)
            };
            let is_free = |&[x, y]: &Point| {
                (frame.left as f64 + HALF..frame.right() as f64 - HALF).contains(&x)
                    && (frame.top as f64 + HALF..frame.bottom() as f64 - HALF).contains(&y)
                    && is_clear([x, y], &badges, 2.0 * HALF + 2.0)
                    && is_clear([x, y], &dots, HALF + DOT)
            };
            // Rings that grow outwards, each searched from its top down.
            let turns = [0.0, 1.0, -1.0, 2.0, -2.0, 3.0, -3.0, 4.0]
                .map(|eighths: f64| (eighths * 45.0).to_radians());
            let rings = (2..20).map(|ring| f64::from(ring) * HALF);
            let mut places = rings
                .flat_map(|far| turns.map(|turn| [x + far * turn.sin(), y - far * turn.cos()]));
            badges.push(places.find(is_free).unwrap_or([x, y]));
        }
        for (&dot, &badge) in dots.iter().zip(&badges) {
            surface.stroke(&[dot, badge], 1.0, MARK, 1.0);
            surface.stroke(&[dot], DOT, MARK, 1.0);
        }
        for (number, &[x, y]) in (1..).zip(&badges) {
            let number = format!("{number}");
            surface.stroke(&[[x, y]], 2.0 * HALF, MARK, 1.0);
            surface.stroke(&[[x, y]], 2.0 * HALF - 2.0, PAPER, 1.0);
            let corner = [x - text_width(&number) as f64 / 2.0, y - LINE_HEIGHT as f64 / 2.0];
            surface.text(corner[0].round() as usize, corner[1].round() as usize, &number);
        }
    }
}
