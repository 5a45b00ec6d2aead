//! A graph whose matrix no memory could hold.

use std::fmt::Write;

use super::*;

/// Streets lead east and south at 2 and 3 a block, and a diagonal crosses each block at 4.
#[test]
fn a_grid_of_roads_needs_memory_only_for_its_arcs() {
    const SIDE: usize = 400;
    let (vertices, blocks) = (SIDE * SIDE, (SIDE - 1) * (SIDE - 1));
    let mut text = format!("p sp {vertices} {}\n", 2 * SIDE * (SIDE - 1) + blocks);
    for (row, column) in (0..SIDE).flat_map(|row| (0..SIDE).map(move |column| (row, column))) {
        for (south, east, length) in [(0, 1, 2), (1, 0, 3), (1, 1, 4)] {
            if (row + south).max(column + east) < SIDE {
                let from = row * SIDE + column + 1;
                writeln!(text, "a {from} {} {length}", from + south * SIDE + east).unwrap();
            }
        }
    }
    let folder = Folder::new();
    folder.write("g.gr", &text);
    let star = |line: &str| folder.on("auto", &format!("{line} g.gr --json --memory-limit 64M"));

    let route = star(&format!("paths --from 1 --to {vertices}")).json();
    assert_eq!(route["distance"], 4 * (SIDE - 1));
    assert_eq!(route["path"].as_array().unwrap().len(), SIDE);
    assert_eq!(star("graph mst").json()["weight"], (2 * SIDE + 3) * (SIDE - 1));
    assert_eq!(star("graph triangles").json()["triangles"], 2 * blocks);
    let components = star("graph components").json();
    assert_eq!([&components["weak"], &components["strong"]], [1, vertices]);
    star("paths --method sparse").assert_fails(1, "needs at least");
}
