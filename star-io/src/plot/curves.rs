//! Curves over one axis, in panels above each other.
//!
//! Where steps share a column of pixels, the curve covers their whole extent, so that no spike is
//! lost among millions.

use std::io;
use std::ops::Range;

use rayon::prelude::*;

use super::canvas::{Colour, LINE_HEIGHT, widest};
use super::caption::{Caption, Mark, ROW_HEIGHT};
use super::frame::{Axis, BELOW, Frame, LEFT};
use super::scale::{Extent, Ruler, Scale};
use super::surface::{Chart, Point, Surface};
use super::{BAR_WIDTH, GAP, MARGIN};

/// Okabe and Ito's colours, which the colour-blind can tell apart.
const COLOURS: [Colour; 6] =
    [[0, 114, 178], [230, 159, 0], [0, 158, 115], [204, 121, 167], [86, 180, 233], [64, 64, 64]];
pub(crate) const MOST_CURVES: usize = COLOURS.len();

const WIDTH: usize = 800;
/// That of all panels, and the gaps between them.
const HEIGHT: usize = 520;
/// Up to this many steps each get a dot.
const MOST_DOTS: usize = 80;
/// The share of a panel above its curves, for the marks.
const HEADROOM: f64 = 0.12;

pub(crate) struct Curve<'a> {
    /// For the legend, if the panel has several curves.
    pub name: String,
    /// The extent of the values at some steps, if any has one.
    pub extent: Box<dyn Fn(Range<usize>) -> Option<Extent> + Sync + 'a>,
}

pub(crate) struct Panel<'a> {
    pub title: String,
    pub scale: Scale,
    /// The same ones in each panel.
    pub curves: Vec<Curve<'a>>,
}

/// What to draw. The marks go on the first panel.
pub(crate) struct Curves<'a> {
    pub caption: Caption,
    pub x: &'a Axis,
    pub panels: Vec<Panel<'a>>,
}

/// The extent of a curve at each of its places across, from 0 to 1.
type Outline = Vec<(f64, Extent)>;

impl Chart for Curves<'_> {
    fn size(&self) -> (usize, usize) {
        let names = widest(self.named().iter().map(|curve| &*curve.name));
        let legend = if names > 0 { BAR_WIDTH + GAP + names + MARGIN } else { 0 };
        let beside = self.caption.table_width().max(legend);
        (LEFT + WIDTH + 2 * MARGIN + beside, self.caption.top() + HEIGHT + BELOW)
    }

    fn draw(&self, surface: &mut dyn Surface) -> io::Result<()> {
        self.caption.draw_heading(surface, self.size().0);
        let pitch = (HEIGHT + MARGIN) / self.panels.len();
        for (index, panel) in self.panels.iter().enumerate() {
            let top = self.caption.top() + index * pitch;
            let frame = Frame { left: LEFT, top, width: WIDTH, height: pitch - MARGIN };
            let outlines: Vec<_> = panel.curves.iter().map(|curve| self.outline(curve)).collect();
            let extent = outlines.iter().flatten().map(|part| part.1).reduce(Extent::union);
            let ruler = Ruler::fit(panel.scale, extent, HEADROOM);
            let room = frame.room_for_ticks();
            let (across, up) = (self.x.ticks(room.0, self.spare()), ruler.ticks(room.1, 0.0));

            frame.draw_grid(surface, &across, &up);
            frame.draw_border(surface);
            frame.label_left(surface, &up, &panel.title);
            // The first curve goes on top.
            for (outline, colour) in outlines.iter().zip(COLOURS).rev() {
                self.draw_curve(surface, &trace(outline, frame, ruler), colour);
            }
            if index == 0 {
                let at = |mark: &Mark| {
                    frame.point(self.place(mark.column as f64), ruler.place(mark.value))
                };
                self.caption.draw_marks(surface, frame, at);
            }
            if index + 1 == self.panels.len() {
                frame.label_below(surface, &across, &self.x.title);
            }
        }
        self.draw_legend(surface);
        Ok(())
    }
}

impl Curves<'_> {
    /// The curves that need a legend.
    fn named(&self) -> &[Curve<'_>] {
        let curves = &self.panels[0].curves;
        if curves.len() > 1 { curves } else { &[] }
    }

    /// The steps beyond the data at either end, which keep it off the border.
    fn spare(&self) -> f64 {
        if self.x.len == 1 { 0.5 } else { (self.x.len - 1) as f64 / 100.0 }
    }

    fn place(&self, step: f64) -> f64 {
        (step + self.spare()) / ((self.x.len - 1) as f64 + 2.0 * self.spare())
    }

    fn outline(&self, curve: &Curve<'_>) -> Outline {
        let (x, parts) = (self.x, self.x.len.min(WIDTH));
        let extents: Vec<_> =
            (0..parts).into_par_iter().map(|part| (curve.extent)(x.part(part, parts))).collect();
        let middle = |steps: Range<usize>| self.place((steps.start + steps.end - 1) as f64 / 2.0);
        let placed = |(part, extent): (_, Option<_>)| Some((middle(x.part(part, parts)), extent?));
        extents.into_iter().enumerate().filter_map(placed).collect()
    }

    fn draw_curve(&self, surface: &mut dyn Surface, points: &[Point], colour: Colour) {
        let opacity = if self.named().is_empty() { 1.0 } else { 0.75 };
        surface.stroke(points, 1.4, colour, opacity);
        for &point in points.iter().filter(|_| self.x.len <= MOST_DOTS) {
            surface.stroke(&[point], 5.0, colour, 1.0);
        }
    }

    fn draw_legend(&self, surface: &mut dyn Surface) {
        let left = LEFT + WIDTH + 2 * MARGIN;
        let top = self.caption.draw_table(surface, left, self.caption.top());
        for (row, (curve, colour)) in self.named().iter().zip(COLOURS).enumerate() {
            let top = top + row * ROW_HEIGHT;
            let middle = top + LINE_HEIGHT / 2;
            surface.fill(left..left + BAR_WIDTH, middle - 1..middle + 2, colour);
            surface.text(left + BAR_WIDTH + GAP, top, &curve.name);
        }
    }
}

/// A line through both ends of each extent, the nearer one first.
fn trace(outline: &Outline, frame: Frame, ruler: Ruler) -> Vec<Point> {
    let mut points: Vec<Point> = Vec::new();
    for &(across, Extent(least, greatest)) in outline {
        let mut ends = [least, greatest].map(|value| frame.point(across, ruler.place(value)));
        if least < greatest {
            // Upright lines that drift across the pixels would make bands.
            ends = ends.map(|[x, y]| [x.floor() + 0.5, y]);
        }
        if points
            .last()
            .is_some_and(|last| (last[1] - ends[1][1]).abs() < (last[1] - ends[0][1]).abs())
        {
            ends.reverse();
        }
        points.extend(ends);
    }
    points.dedup();
    points
}
