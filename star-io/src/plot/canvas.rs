//! Pixels to draw on, and their way into a PNG file.

use std::io::{self, Write};
use std::ops::Range;

use foldhash::{HashMap, HashMapExt};
use noto_sans_mono_bitmap::{FontWeight, RasterHeight, get_raster, get_raster_width};

use super::surface::{Point, Surface};

/// Red, green and blue.
pub(super) type Colour = [u8; 3];

pub(super) const PAPER: Colour = [255; 3];
pub(super) const INK: Colour = [32; 3];

const WEIGHT: FontWeight = FontWeight::Regular;
const SIZE: RasterHeight = RasterHeight::Size16;
pub(super) const LINE_HEIGHT: usize = SIZE.val();

/// The pixels that `text` takes along its line.
pub(super) fn text_width(text: &str) -> usize {
    text.chars().count() * get_raster_width(WEIGHT, SIZE)
}

pub(super) fn widest<'a>(texts: impl Iterator<Item = &'a str>) -> usize {
    texts.map(text_width).max().unwrap_or(0)
}

/// `text` in at most `chars` characters.
pub(super) fn cut_short(text: String, chars: usize) -> String {
    if text.chars().nth(chars).is_none() {
        return text;
    }
    text.chars().take(chars - 3).chain("...".chars()).collect()
}

/// The colour that lies `share` of the way from `under` to `over`.
pub(super) fn blend(under: Colour, over: Colour, share: f64) -> Colour {
    let mix = |under: u8, over: u8| f64::from(under) * (1.0 - share) + f64::from(over) * share;
    std::array::from_fn(|channel| mix(under[channel], over[channel]).round() as u8)
}

/// A white picture, with x to the right and y downwards. What is drawn beyond it is cut off.
pub(crate) struct Canvas {
    width: usize,
    height: usize,
    pixels: Vec<Colour>,
}

impl Canvas {
    pub fn new(width: usize, height: usize) -> Self {
        Self { width, height, pixels: vec![PAPER; width * height] }
    }

    /// A picture with the colour `at(x, y)` in each pixel.
    pub fn from_fn(width: usize, height: usize, at: impl Fn(usize, usize) -> Colour) -> Self {
        let pixels = (0..width * height).map(|pixel| at(pixel % width, pixel / width)).collect();
        Self { width, height, pixels }
    }

    pub fn size(&self) -> (usize, usize) {
        (self.width, self.height)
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

impl Surface for Canvas {
    fn fill(&mut self, xs: Range<usize>, ys: Range<usize>, colour: Colour) {
        for y in ys {
            for x in xs.clone() {
                if let Some(pixel) = self.pixel(x, y) {
                    *pixel = colour;
                }
            }
        }
    }

    fn text(&mut self, x: usize, y: usize, text: &str) {
        self.write(text, |along, down| (x + along, y + down));
    }

    fn upward_text(&mut self, x: usize, y: usize, text: &str) {
        self.write(text, |along, down| (x + down, y.wrapping_sub(along + 1)));
    }

    fn stroke(&mut self, points: &[Point], width: f64, colour: Colour, opacity: f64) {
        // Each pixel takes its greatest cover, so that where segments meet is no darker.
        let mut covers = HashMap::<_, f64>::new();
        let reach = width / 2.0 + 0.5;
        for (&from, &to) in points.first().into_iter().chain(points).zip(points) {
            let near = |axis: usize| {
                let (low, high) = (from[axis].min(to[axis]), from[axis].max(to[axis]));
                (low - reach) as usize..(high + reach).ceil() as usize
            };
            for (x, y) in near(0).flat_map(|x| near(1).map(move |y| (x, y))) {
                let cover = reach - distance([x as f64 + 0.5, y as f64 + 0.5], from, to);
                if cover > 0.0 {
                    let most = covers.entry((x, y)).or_default();
                    *most = most.max(cover.min(1.0));
                }
            }
        }
        for ((x, y), cover) in covers {
            if let Some(pixel) = self.pixel(x, y) {
                *pixel = blend(*pixel, colour, cover * opacity);
            }
        }
    }

    fn paste(&mut self, left: usize, top: usize, picture: &Canvas) -> io::Result<()> {
        for (index, &colour) in picture.pixels.iter().enumerate() {
            if let Some(pixel) =
                self.pixel(left + index % picture.width, top + index / picture.width)
            {
                *pixel = colour;
            }
        }
        Ok(())
    }
}

/// From `point` to the nearest point of a segment.
fn distance(point: Point, from: Point, to: Point) -> f64 {
    let [along, off] = [to, point].map(|end| [end[0] - from[0], end[1] - from[1]]);
    let dot = |a: Point, b: Point| a[0] * b[0] + a[1] * b[1];
    let share = (dot(along, off) / dot(along, along).max(f64::MIN_POSITIVE)).clamp(0.0, 1.0);
    (off[0] - share * along[0]).hypot(off[1] - share * along[1])
}
