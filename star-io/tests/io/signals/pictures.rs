//! PNG and JPEG pictures as signals.

use png::{BitDepth, ColorType};

use super::*;

/// A picture of one row.
fn png(colours: ColorType, depth: BitDepth, width: u32, data: &[u8]) -> Vec<u8> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, width, 1);
    encoder.set_color(colours);
    encoder.set_depth(depth);
    if colours == ColorType::Indexed {
        encoder.set_palette(&[9, 9, 9, 0, 100, 0][..]);
    }
    encoder.write_header().unwrap().write_image_data(data).unwrap();
    file
}

/// A grey JPEG whose blocks of 8 by 8 are flat, and each 16 levels brighter than the one before.
fn jpeg(width: u16, height: u16, blocks: usize) -> Vec<u8> {
    let segment =
        |marker: u8, body: &[u8]| [&[0xff, marker, 0, body.len() as u8 + 2], body].concat();
    // A table with one code, of `bits` zeros.
    let codes = |class: u8, bits: usize, symbol: u8| {
        let counts: [u8; 16] = std::array::from_fn(|index| u8::from(index + 1 == bits));
        segment(0xc4, &[&[class][..], &counts, &[symbol]].concat())
    };
    [
        vec![0xff, 0xd8],
        segment(0xdb, &[&[0][..], &[8; 64]].concat()),
        segment(
            0xc0,
            &[&[8][..], &height.to_be_bytes(), &width.to_be_bytes(), &[1, 1, 0x11, 0]].concat(),
        ),
        codes(0x00, 2, 5),
        codes(0x10, 1, 0),
        segment(0xda, &[1, 1, 0, 0, 63, 0]),
        // A step of five bits, which is 16, and the end of the block.
        vec![0b0010_0000; blocks],
        vec![0xff, 0xd9],
    ]
    .concat()
}

#[test]
fn every_kind_of_png_becomes_grey() {
    use {BitDepth::*, ColorType::*};
    let cases: [(_, _, &[u8], _); 6] = [
        (Grayscale, Eight, &[7, 200], [7.0, 200.0]),
        (Grayscale, Sixteen, &[1, 2, 255, 255], [258.0, 65535.0]),
        (Grayscale, One, &[0b0100_0000], [0.0, 255.0]),
        (Rgb, Eight, &[77, 77, 77, 100, 10, 0], [77.0, 35.77]),
        (Rgba, Eight, &[5, 5, 5, 255, 0, 0, 100, 255], [5.0, 11.4]),
        (Indexed, Eight, &[1, 0], [58.7, 9.0]),
    ];
    for (colours, depth, data, levels) in cases {
        let file = read(png(colours, depth, 2, data));
        assert!(file.as_ref().is_ok_and(|file| file.shape() == [1, 2] && file.notes().is_empty()));
        assert_eq!(reals(file), levels, "{colours:?}");
    }
    let faint = read(png(GrayscaleAlpha, Eight, 1, &[7, 3])).unwrap();
    assert!(faint.notes()[0].contains("transparency"));
}

#[test]
fn a_jpeg_is_read_row_by_row() {
    let file = read(jpeg(16, 10, 4));
    assert_eq!(file.as_ref().unwrap().shape(), [10, 16]);
    let level = |index: Vec<usize>| (144 + 32 * (index[0] / 8) + 16 * (index[1] / 8)) as f64;
    assert_eq!(reals(file), indices(&[10, 16]).into_iter().map(level).collect::<Vec<_>>());
}

#[test]
fn a_truncated_picture_is_refused() {
    let whole = png(ColorType::Grayscale, BitDepth::Eight, 200, &Vec::from_iter(0..200));
    assert_refused(read(&whole[..whole.len() - 24]), &["test: ", "PNG file is truncated"]);
    let whole = jpeg(64, 64, 64);
    assert_refused(read(&whole[..whole.len() - 40]), &["test: ", "JPEG file is truncated"]);
}

#[test]
fn a_size_in_a_header_is_only_a_claim() {
    let mut claim = Vec::new();
    let mut writer = png::Encoder::new(&mut claim, 100_000, 200_000).write_header().unwrap();
    writer.write_chunk(png::chunk::IDAT, &[0x78, 0x9c]).unwrap();
    drop(writer);
    for (file, size) in
        [(claim, "100000 pixels wide and 200000 high"), (jpeg(60_000, 50_000, 1), "60000 pixels")]
    {
        let limited = read_with(file, |options| options.text.memory_limit = Some(64 << 20));
        assert_refused(limited, &[size, "GiB of memory", "allows 64.0 MiB"]);
    }
}
