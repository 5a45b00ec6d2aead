//! A surface that becomes an SVG file.

use std::io::{self, Write};
use std::ops::Range;

use base64::prelude::{BASE64_STANDARD, Engine};

use super::canvas::{Canvas, Colour, INK, PAPER, text_width};
use super::surface::{Point, Surface};

/// The size at which a monospaced font is as wide as the canvas's.
const FONT_SIZE: f64 = 11.7;
/// From the top of a line of text.
const BASELINE: usize = 12;

pub(super) struct Svg {
    elements: Vec<String>,
}

impl Svg {
    pub fn new(width: usize, height: usize) -> Self {
        let opening = format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" font-family="'Noto Sans Mono', 'DejaVu Sans Mono', monospace" font-size="{FONT_SIZE}" fill="{}" stroke-linecap="round" stroke-linejoin="round">"#,
            hex(INK)
        );
        let mut svg = Self { elements: vec![opening] };
        svg.fill(0..width, 0..height, PAPER);
        svg
    }

    pub fn write(&self, mut out: impl Write) -> io::Result<()> {
        self.elements.iter().try_for_each(|element| writeln!(out, "{element}"))?;
        writeln!(out, "</svg>")
    }
}

impl Surface for Svg {
    fn fill(&mut self, xs: Range<usize>, ys: Range<usize>, colour: Colour) {
        let (x, y, width, height, colour) = (xs.start, ys.start, xs.len(), ys.len(), hex(colour));
        self.elements.push(format!(
            r#"<rect x="{x}" y="{y}" width="{width}" height="{height}" fill="{colour}"/>"#
        ));
    }

    fn text(&mut self, x: usize, y: usize, text: &str) {
        let (y, text) = (y + BASELINE, escaped(text));
        self.elements.push(format!(r#"<text x="{x}" y="{y}">{text}</text>"#));
    }

    fn upward_text(&mut self, x: usize, y: usize, text: &str) {
        let (x, y, text) = (x + BASELINE, y - text_width(text) / 2, escaped(text));
        self.elements.push(format!(
            r#"<text transform="translate({x} {y}) rotate(-90)" text-anchor="middle">{text}</text>"#
        ));
    }

    fn stroke(&mut self, points: &[Point], width: f64, colour: Colour, opacity: f64) {
        // A path of one point is not drawn, and one of no length is.
        let all = points.first().into_iter().chain(points);
        let path: String = all.map(|[x, y]| format!(" {x:.1},{y:.1}")).collect();
        self.elements.push(format!(
            r#"<polyline points="{}" fill="none" stroke="{}" stroke-width="{width}" opacity="{opacity}"/>"#,
            path.trim_start(),
            hex(colour)
        ));
    }

    fn paste(&mut self, x: usize, y: usize, picture: &Canvas) -> io::Result<()> {
        let ((width, height), mut png) = (picture.size(), Vec::new());
        picture.write_png(&mut png)?;
        self.elements.push(format!(
            r#"<image x="{x}" y="{y}" width="{width}" height="{height}" style="image-rendering:pixelated" href="data:image/png;base64,{}"/>"#,
            BASE64_STANDARD.encode(png)
        ));
        Ok(())
    }
}

fn hex([red, green, blue]: Colour) -> String {
    format!("#{red:02x}{green:02x}{blue:02x}")
}

/// `text` as the content of an element. What XML forbids even there becomes a question mark.
fn escaped(text: &str) -> String {
    let is_forbidden = |c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}');
    text.replace(is_forbidden, "?").replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}
