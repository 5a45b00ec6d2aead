//! What a chart is drawn on, so that it is laid out once for PNG and for SVG.

use std::io::{self, Write};
use std::ops::Range;

use super::canvas::{Canvas, Colour};
use super::svg::Svg;

/// A place in pixels, with x to the right and y downwards. The first pixel's middle is at 0.5.
pub(super) type Point = [f64; 2];

/// A white picture.
pub(crate) trait Surface {
    fn fill(&mut self, xs: Range<usize>, ys: Range<usize>, colour: Colour);

    /// Writes a line whose top left corner is at `x`, `y`.
    fn text(&mut self, x: usize, y: usize, text: &str);

    /// Writes a line that reads upwards from its bottom left corner at `x`, `y`.
    fn upward_text(&mut self, x: usize, y: usize, text: &str);

    /// Draws a line through `points`, with round ends. One point makes a dot.
    fn stroke(&mut self, points: &[Point], width: f64, colour: Colour, opacity: f64);

    /// Copies `picture`, with its top left corner at `x`, `y`.
    fn paste(&mut self, x: usize, y: usize, picture: &Canvas) -> io::Result<()>;
}

/// A picture that can be drawn on any surface.
pub(crate) trait Chart {
    /// Its width and height.
    fn size(&self) -> (usize, usize);

    fn draw(&self, surface: &mut dyn Surface) -> io::Result<()>;
}

impl dyn Chart + '_ {
    pub fn write_png(&self, out: impl Write) -> io::Result<()> {
        let (width, height) = self.size();
        let mut canvas = Canvas::new(width, height);
        self.draw(&mut canvas)?;
        canvas.write_png(out)
    }

    pub fn write_svg(&self, out: impl Write) -> io::Result<()> {
        let (width, height) = self.size();
        let mut svg = Svg::new(width, height);
        self.draw(&mut svg)?;
        svg.write(out)
    }
}
