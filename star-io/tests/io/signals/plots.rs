//! What the plots of spectra show.

use std::io::Cursor;

use super::*;

/// The colour of the first curve, and the brightest of a map.
const CURVE: [u8; 3] = [0, 114, 178];
const BRIGHTEST: [u8; 3] = [253, 231, 37];

fn svg(spectrum: &Spectrum<'_>) -> String {
    let mut svg = Vec::new();
    spectrum.write_svg(&mut svg).unwrap();
    String::from_utf8(svg).unwrap()
}

/// The x and y of each pixel of the PNG that is nearly `colour`.
fn pixels_of(spectrum: &Spectrum<'_>, colour: [u8; 3]) -> Vec<[usize; 2]> {
    let mut file = Vec::new();
    spectrum.write_png(&mut file).unwrap();
    let mut reader = png::Decoder::new(Cursor::new(file)).read_info().unwrap();
    let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
    let width = reader.next_frame(&mut pixels).unwrap().width as usize;
    let is_near = |pixel: &[u8]| pixel.iter().zip(colour).all(|(a, b)| a.abs_diff(b) < 24);
    let near = pixels.chunks(3).enumerate().filter(|(_, pixel)| is_near(pixel));
    near.map(|(index, _)| [index % width, index / width]).collect()
}

/// The x of the middle and the y of the baseline of each text that is `words`.
fn places_of(svg: &str, words: &str) -> Vec<[usize; 2]> {
    let texts = svg
        .lines()
        .filter(|line| line.starts_with("<text x") && line.ends_with(&format!(">{words}</text>")));
    let number = |line: &str, field| line.split('"').nth(field).unwrap().parse::<usize>().unwrap();
    texts.map(|line| [number(line, 1) + 7 * words.len() / 2, number(line, 3)]).collect()
}

#[test]
fn one_bin_among_many_rises_at_its_frequency() {
    let tone: Values =
        (0..200_000).map(|time| (TAU * f64::from(time * 3 % 10) / 10.0).cos().into()).collect();
    let file = array(&[tone.len()], &tone);
    let spectrum = run(&file, query().peaks(0));
    let top = pixels_of(&spectrum, CURVE)[0];
    let drawing = svg(&spectrum);
    assert!(top[0].abs_diff(places_of(&drawing, "0.3")[0][0]) <= 2, "{top:?}");
    assert!(top[1].abs_diff(places_of(&drawing, "100000")[0][1]) <= 6, "{top:?}");
    assert!(drawing.len() < 100_000 && drawing.contains("frequency (cycles per sample)"));
}

#[test]
fn a_map_is_centred_and_loses_no_bin() {
    let turns = |index: Vec<usize>| (index[0] as f64 * 0.2 - index[1] as f64 * 0.3).fract();
    let tone: Values =
        indices(&[20, 2000]).into_iter().map(|i| Complex::cis(TAU * turns(i))).collect();
    let file = array(&[20, 2000], &tone);
    let spectrum = run(&file, query().peaks(0));
    let drawing = svg(&spectrum);
    // The numbers of the left axis are drawn first.
    let (x, y) =
        (places_of(&drawing, "-0.3").pop().unwrap()[0], places_of(&drawing, "0.2")[0][1] - 4);
    let bright = pixels_of(&spectrum, BRIGHTEST);
    assert!(bright.iter().any(|pixel| pixel[0].abs_diff(x) <= 2 && pixel[1] == y), "{x} {y}");
    assert!(drawing.contains("magnitude, log scale (each pixel's greatest)"));
}

#[test]
fn a_users_text_stays_text() {
    let csv = "\"</text><script>&\u{7}\u{ffff}\"\n1\n0\n-1\n0\n";
    let file =
        SignalFile::from_reader("<b>&.csv", csv.as_bytes(), &SignalOptions::default()).unwrap();
    let drawing = svg(&run(&file, query()));
    assert!(drawing.contains("Spectrum of &lt;b&gt;&amp;.csv<"));
    assert!(
        drawing.contains(r"'&lt;/text&gt;&lt;script&gt;&amp;\u{7}?'")
            && !drawing.contains("<script")
    );
}

#[test]
fn any_shape_and_any_range_can_be_drawn() {
    let mut random = StdRng::seed_from_u64(6);
    for case in 0..24 {
        let (shape, axes) = random_grid(&mut random);
        let scale = [1.0, 0.0, 1e300, 1e-320][case % 4];
        let values: Values =
            noise(&shape, case % 3 == 0, &mut random).iter().map(|v| v * scale).collect();
        let file = array(&shape, &values);
        let drawing =
            svg(&run(&file, if case % 5 == 0 { along(&axes).inverse() } else { along(&axes) }));
        let marks = drawing.lines().filter(|line| line.starts_with("<polyline"));
        assert!(
            !marks.collect::<String>().contains("NaN") && !drawing.contains(">NaN<"),
            "{shape:?}"
        );
        assert!(drawing.ends_with("</svg>\n"));
    }
}

#[test]
fn an_svg_keeps_the_letters_of_any_script() {
    let file = read("Уровень 水位\n1\n0\n-1\n0\n").unwrap();
    assert!(svg(&run(&file, query())).contains("'Уровень 水位'"));
}
