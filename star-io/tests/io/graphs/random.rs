//! Random graphs survive every format, and damaged files never panic.

use std::fmt::Write;

use indexmap::IndexSet;
use rand::prelude::*;

use super::*;

/// The arcs as `edges` shows them, and files of them in each listed format.
fn random_files(rng: &mut StdRng, arcs: usize) -> (String, [String; 4]) {
    let vertices = rng.random_range(1..=2 * arcs);
    let mut files = [
        format!("%%MatrixMarket matrix coordinate real general\n{vertices} {vertices} {arcs}\n"),
        format!("p sp {vertices} {arcs}\n"),
        "# FromNodeId\tToNodeId\n".to_owned(),
        "Source;Target;Weight\n".to_owned(),
    ];
    let mut expected = Vec::new();
    for _ in 0..arcs {
        let [from, to] = [(); 2].map(|()| rng.random_range(1..=vertices));
        let hundredths = rng.random_range(-100_000..100_000);
        let weight = f64::from(hundredths) / 100.0;
        let [market, dimacs, snap, csv] = &mut files;
        writeln!(market, "{from} {to} {hundredths}e-2").unwrap();
        writeln!(dimacs, "a {from} {to} {weight}").unwrap();
        writeln!(snap, "{from}\t{to}\t{weight:.4}").unwrap();
        writeln!(csv, "{from};\"{to}\";{}", weight.to_string().replace('.', ",")).unwrap();
        expected.push(format!("{from}>{to}:{weight}"));
    }
    (expected.join(" "), files)
}

#[test]
fn every_format_gives_the_arcs_that_were_written() {
    let mut rng = StdRng::seed_from_u64(1);
    // The last is read in several chunks.
    for arcs in (1..60).chain([70_000]) {
        let (expected, files) = random_files(&mut rng, arcs);
        for file in files {
            let found = read(&file).unwrap();
            assert!(names(&found).is_sorted_by_key(|name| name.parse::<usize>().unwrap()));
            assert!(edges(Ok(found)) == expected, "{file:.2000}");
        }
    }
}

/// One thread reads four chunks of 1 MiB at a time, so the last ones mix known names with new ones.
#[test]
fn names_are_numbered_as_they_first_appear_in_a_long_file() {
    let mut rng = StdRng::seed_from_u64(3);
    let (mut text, mut numbers, mut expected) = (String::new(), IndexSet::new(), Vec::new());
    while text.len() < 5 << 20 {
        let ends = [(); 2].map(|()| match rng.random_range(0..60_000) {
            short @ ..40_000 => format!("v{short}"),
            long => format!("{long:x>100}"),
        });
        writeln!(text, "{} {}", ends[0], ends[1]).unwrap();
        expected.push(ends.map(|name| numbers.insert_full(name).0));
    }
    let one_thread = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    let file = one_thread.install(|| read(&text)).unwrap();
    assert!(names(&file).iter().eq(&numbers));
    assert!(file.graph().edges().map(|edge| [edge.from, edge.to]).eq(expected));
}

#[test]
fn a_damaged_file_is_read_or_refused_by_name() {
    const PIECES: [&str; 16] =
        ["", " ", "\t", "\n", "\r", ",", ";", "\"", "#", "%", "0", "-", "é", "\u{a0}", "e9", "p"];
    let mut rng = StdRng::seed_from_u64(2);
    let (mut read_files, mut refused) = (0, 0);
    for _ in 0..2000 {
        let arcs = rng.random_range(1..4);
        for file in random_files(&mut rng, arcs).1 {
            let mut pieces: Vec<_> = file.split_inclusive(|_| true).collect();
            for _ in 0..rng.random_range(1..6) {
                *pieces.choose_mut(&mut rng).unwrap() = PIECES.choose(&mut rng).unwrap();
            }
            match read(pieces.concat()) {
                Ok(_) => read_files += 1,
                Err(error) => refused += usize::from(error.to_string().starts_with("test")),
            }
        }
    }
    assert!(read_files > 500 && read_files + refused == 8000, "{read_files}, {refused}");
}
