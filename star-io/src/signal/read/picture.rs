//! PNG and JPEG pictures, as grey.

use std::fmt::Display;
use std::io::Cursor;

use star_algos::paths::Precision;
use zune_jpeg::JpegDecoder;
use zune_jpeg::zune_core::colorspace::ColorSpace;
use zune_jpeg::zune_core::options::DecoderOptions;

use super::{Contents, wrong};
use crate::binary::{Kind, Numbers};
use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::signal::file::Source;
use crate::signal::samples::{Form, Samples, count};
use crate::text::Bytes;

/// The thousandths of red, green and blue in grey, as JPEG has them.
const LUMA: [f64; 3] = [299.0, 587.0, 114.0];
const GREY: Form = Form { precision: Precision::F64, is_complex: false };

/// The layout of a decoded picture.
struct Raster {
    /// Rows and columns.
    shape: [usize; 2],
    /// Grey or three colours, and then perhaps the opacity.
    channels: usize,
    /// The bytes of a level.
    width: usize,
}

pub(super) fn read_png(bytes: &Bytes) -> Result<Contents> {
    let damaged = |error| damaged("PNG", error);
    let mut decoder = png::Decoder::new(Cursor::new(&bytes.content));
    // Palettes, and levels of under 8 bits, become plain levels.
    decoder.set_transformations(png::Transformations::EXPAND);
    decoder.set_ignore_text_chunk(true);
    decoder.set_ignore_iccp_chunk(true);
    let mut reader = decoder.read_info().map_err(damaged)?;
    let ((columns, rows), (colours, depth)) = (reader.info().size(), reader.output_color_type());
    let shape = [rows as usize, columns as usize];
    let raster = Raster { shape, channels: colours.samples(), width: depth as usize / 8 };
    let mut levels = raster.buffer(0, &bytes.budget)?;
    reader.next_frame(&mut levels).map_err(damaged)?;

    let mut contents = raster.to_grey(&levels, &bytes.budget)?;
    if reader.info().is_animated() {
        contents.notes.push("only the first picture of the animation was read".to_owned());
    }
    Ok(contents)
}

pub(super) fn read_jpeg(bytes: &Bytes) -> Result<Contents> {
    /// A progressive file is decoded from all of its coefficients: up to four of 16 bits a pixel.
    const WORKING_BYTES: usize = 8;
    let damaged = |error| damaged("JPEG", error);
    // Only the strict mode refuses a truncated file, which the other fills up with grey.
    let options = DecoderOptions::default().set_strict_mode(true);
    let options = options.set_max_width(usize::MAX).set_max_height(usize::MAX);
    let decoder_of = |options| {
        let mut decoder = JpegDecoder::new_with_options(Cursor::new(&bytes.content), options);
        decoder.decode_headers().map(|()| decoder).map_err(damaged)
    };
    let colours = match decoder_of(options)?.input_colorspace() {
        Some(ColorSpace::Luma | ColorSpace::YCbCr) => ColorSpace::Luma,
        _ => ColorSpace::RGB,
    };
    let mut decoder = decoder_of(options.jpeg_set_out_colorspace(colours))?;
    let (columns, rows) = decoder.dimensions().unwrap_or_default();
    let raster = Raster { shape: [rows, columns], channels: colours.num_components(), width: 1 };
    let mut levels = raster.buffer(WORKING_BYTES, &bytes.budget)?;
    decoder.decode_into(&mut levels).map_err(damaged)?;
    raster.to_grey(&levels, &bytes.budget)
}

fn damaged(format: &str, error: impl Display) -> Error {
    let detail = error.to_string();
    wrong(format!("the {format} file is truncated, damaged or of a rare kind: {}", detail.trim()))
}

impl Raster {
    fn purpose(&self) -> String {
        format!("a picture {} pixels wide and {} high", self.shape[1], self.shape[0])
    }

    /// Room to decode into, if the samples will fit too, and `working` more bytes for each pixel.
    ///
    /// Its pages stay untouched until they are decoded, so a header alone costs no memory.
    fn buffer(&self, working: usize, budget: &Budget) -> Result<Vec<u8>> {
        let pixels = count(&self.shape);
        let all = pixels.saturating_mul(self.channels * self.width + working + size_of::<f64>());
        budget.remainder().claim(all, &self.purpose())?;
        budget.zeros(pixels * self.channels * self.width, &self.purpose())
    }

    fn to_grey(&self, data: &[u8], budget: &Budget) -> Result<Contents> {
        let Self { shape, channels, width } = *self;
        let levels = Numbers { kind: Kind::Unsigned, width, big_endian: true, data };
        let samples = Samples::collect(&shape, GREY, (budget, &self.purpose()), |pixel| {
            let level = |channel| levels.get(pixel * channels + channel).to_f64();
            let mixed = || (0..3).map(|colour| LUMA[colour] * level(colour)).sum::<f64>() / 1000.0;
            if channels < 3 { level(0) } else { mixed() }.into()
        })?;
        let mut contents = Contents::plain(samples, Source::Picture);
        let is_opaque = |pixel: &[u8]| pixel.iter().rev().take(width).all(|&byte| byte == u8::MAX);
        if channels % 2 == 0 && !data.chunks(channels * width).all(is_opaque) {
            contents.notes.push("the picture's transparency was ignored".to_owned());
        }
        Ok(contents)
    }
}
