//! Pixels to draw on, and their way into a PNG file.

use std::io::{self, Write};
use std::ops::Range;

use noto_sans_mono_bitmap::{FontWeight, RasterHeight, get_raster, get_raster_width};

/// Red, green and blue.
pub(super) type Colour = [u8; 3];

const PAPER: Colour = [255; 3];
pub(super) const INK: Colour = [32; 3];

const WEIGHT: FontWeight = FontWeight::Regular;
const SIZE: RasterHeight = RasterHeight::Size16;
pub(super) const LINE_HEIGHT: usize = SIZE.val();

/// The pixels that `text` takes along its line.
pub(super) fn text_width(text: &str) -> usize {
    text.chars().count() * get_raster_width(WEIGHT, SIZE)
}

/// The colour that lies `share` of the way from `under` to `over`.
pub(super) fn blend(under: Colour, over: Colour, share: f64) -> Colour {
    let mix = |under: u8, over: u8| f64::from(under) * (1.0 - share) + f64::from(over) * share;
    std::array::from_fn(|channel| mix(under[channel], over[channel]).round() as u8)
}

/// A white picture, with x to the right and y downwards. What is drawn beyond it is cut off.
pub(super) struct Canvas {
    width: usize,
    height: usize,
    pixels: Vec<Colour>,
}

impl Canvas {
    pub fn new(width: usize, height: usize) -> Self {
        Self { width, height, pixels: vec![PAPER; width * height] }
    }

    pub fn fill(&mut self, xs: Range<usize>, ys: Range<usize>, colour: Colour) {
        for y in ys {
            for x in xs.clone() {
                if let Some(pixel) = self.pixel(x, y) {
                    *pixel = colour;
                }
            }
        }
    }

    /// Writes a line whose top left corner is at `x`, `y`.
    pub fn text(&mut self, x: usize, y: usize, text: &str) {
        self.write(text, |along, down| (x + along, y + down));
    }

    /// Writes a line that reads upwards from its bottom left corner at `x`, `y`.
    pub fn upward_text(&mut self, x: usize, y: usize, text: &str) {
        self.write(text, |along, down| (x + down, y.wrapping_sub(along + 1)));
    }

    /// The font has the Latin letters. Others show as question marks.
    fn write(&mut self, text: &str, place: impl Fn(usize, usize) -> (usize, usize)) {
        let glyph = |c| get_raster(c, WEIGHT, SIZE);
        let glyphs = text.chars().filter_map(|c| glyph(c).or_else(|| glyph('?')));
        for (index, glyph) in glyphs.enumerate() {
            for (down, row) in glyph.rows().enumerate() {
                for (along, &cover) in (index * glyph.width()..).zip(row) {
                    let (x, y) = place(along, down);
                    if let Some(pixel) = self.pixel(x, y) {
                        *pixel = blend(*pixel, INK, f64::from(cover) / 255.0);
                    }
                }
            }
        }
    }

    fn pixel(&mut self, x: usize, y: usize) -> Option<&mut Colour> {
        (x < self.width && y < self.height).then(|| &mut self.pixels[y * self.width + x])
    }

    pub fn write_png(&self, mut out: impl Write) -> io::Result<()> {
        // In memory first, since the encoder's errors would hide those of `out`.
        let mut file = Vec::new();
        let mut encoder = png::Encoder::new(&mut file, self.width as u32, self.height as u32);
        encoder.set_color(png::ColorType::Rgb);
        let mut writer = encoder.write_header()?;
        writer.write_image_data(self.pixels.as_flattened())?;
        writer.finish()?;
        out.write_all(&file)
    }
}
