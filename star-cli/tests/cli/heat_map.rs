//! The picture of all pairs.

use std::collections::HashMap;
use std::io::Cursor;

use super::*;

const NO_PATH: [u8; 3] = [217; 3];
/// The ends of viridis, as matplotlib has them.
const LEAST: [u8; 3] = [68, 1, 84];
const GREATEST: [u8; 3] = [253, 231, 37];

struct Picture {
    width: usize,
    pixels: Vec<[u8; 3]>,
}

impl Picture {
    fn of(arcs: &str, flags: &str) -> Self {
        let folder = Folder::new();
        folder.write("g", arcs);
        folder.on("cpu", &format!("paths g {flags} -o map.png")).text();
        let file = Cursor::new(fs::read(folder.path("map.png")).unwrap());
        let mut reader = png::Decoder::new(file).read_info().unwrap();
        let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
        let width = reader.next_frame(&mut bytes).unwrap().width as usize;
        Self { width, pixels: bytes.as_chunks().0.to_vec() }
    }

    /// Each colour that covers a square of `side` pixels or more, with the first pixel that has it.
    fn areas(&self, side: usize) -> HashMap<[u8; 3], (usize, usize)> {
        let mut found = HashMap::new();
        for (index, &colour) in self.pixels.iter().enumerate() {
            found.entry(colour).or_insert((0, (index % self.width, index / self.width))).0 += 1;
        }
        found.retain(|&colour, area| area.0 >= side * side && colour != [255; 3]);
        found.into_iter().map(|(colour, area)| (colour, area.1)).collect()
    }

    /// The colours at the centres of `n` by `n` cells, of which the first has the least value.
    fn cells(&self, n: usize, side: usize) -> Vec<[u8; 3]> {
        let (left, top) = self.areas(side / 10)[&LEAST];
        let centre = |cell: usize| (2 * cell + 1) * side / (2 * n);
        let at =
            |cell| self.pixels[(top + centre(cell / n)) * self.width + left + centre(cell % n)];
        (0..n * n).map(at).collect()
    }
}

#[test]
fn a_small_matrix_is_enlarged_with_a_row_for_each_source() {
    let picture = Picture::of("a b 5\n", "");
    assert_eq!(picture.cells(2, 512), [LEAST, GREATEST, NO_PATH, LEAST]);
    assert_eq!(picture.areas(256).len(), 3);

    // The zeros of an inverse are values.
    let inverse = Picture::of("a a -1\nb b 1\n", "--semiring inverse").cells(2, 512);
    assert!(inverse[1] == inverse[2] && ![NO_PATH, LEAST, GREATEST].contains(&inverse[1]));
    assert_eq!(inverse[3], GREATEST);
}

#[test]
fn a_large_matrix_is_shrunk() {
    // Two halves, in each of which all distances are 0, and one way between them.
    let ring = |start: usize| (0..1500).map(move |v| (start + v, start + (v + 1) % 1500, 0));
    let arcs = ring(0).chain(ring(1500)).chain([(0, 1500, 9)]);
    let arcs = String::from_iter(arcs.map(|(from, to, weight)| format!("{from} {to} {weight}\n")));
    let picture = Picture::of(&arcs, "");
    assert!(picture.width < 1300);
    assert_eq!(picture.cells(2, 1000), [LEAST, GREATEST, NO_PATH, LEAST]);
}

#[test]
fn a_matrix_with_one_value_or_none_is_drawn() {
    let cases = [
        ("from,to\n", "", 0),
        ("a a 1\n", "", 1),
        ("p sp 2 0\n", "--semiring widest", 1),
        ("a b\n", "--semiring closure", 2),
    ];
    for (arcs, flags, colours) in cases {
        assert_eq!(Picture::of(arcs, flags).areas(200).len(), colours, "{arcs}");
    }
}
