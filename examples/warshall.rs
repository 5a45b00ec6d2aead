//! Warshall's transitive closure as a STAR program: counts the pairs of vertices that a path joins.
//!
//!     cargo run --release --example warshall samples/rivers.txt [DEVICE]
//!
//! Each line of the file names the two ends of an arc. Further words, such as a weight, play no
//! part, and a line that starts with `#` or `%` is a comment.

use std::collections::HashMap;
use std::error::Error;
use std::process::ExitCode;
use std::time::Instant;

use star_machine::control::for_range;
use star_machine::prelude::*;

/// Row `i` marks the vertices that `i` reaches. Whoever reaches `k` reaches all that `k` does.
fn warshall(reach: &mut Table) {
    for_range(0..reach.len(), reach, |reach, k| reach.or_assign(reach.row(k), reach.column(k)));
}

/// The ordered pairs of distinct vertices with a path from the first to the second.
fn reachable_pairs(device: &Device, graph: &Graph) -> star_machine::Result<u128> {
    let n = graph.vertices;
    let itself = (0..n).map(|vertex| (vertex, vertex));
    let mut reach = Table::from_ones(device, n, n, itself.chain(graph.arcs.iter().copied()))?;
    // Captured, the whole loop is one kernel on a GPU.
    let program = Program::capture_update(device, &reach, (), |reach, ()| warshall(reach))?;
    program.update(&mut reach, ())?;
    let ones_in_row = reach.hamming_distance(0);
    Ok(ones_in_row.sum(..).get()? - n as u128)
}

struct Graph {
    vertices: usize,
    arcs: Vec<(usize, usize)>,
}

/// Numbers the vertices as their names appear, so that gaps between names add none.
fn parse(text: &str) -> Result<Graph, String> {
    let (mut numbers, mut arcs) = (HashMap::new(), Vec::new());
    let mut number = |name| {
        let next = numbers.len();
        *numbers.entry(name).or_insert(next)
    };
    let text = text.trim_start_matches('\u{feff}');
    for (index, line) in text.lines().flat_map(|line| line.split('\r')).enumerate() {
        match line.split_whitespace().collect::<Vec<_>>()[..] {
            [] => {}
            [first, ..] if first.starts_with(['#', '%']) => {}
            [from, to, ..] => arcs.push((number(from), number(to))),
            [_] => {
                return Err(format!("line {}: expected two names with a space between", index + 1));
            }
        }
    }
    Ok(Graph { vertices: numbers.len(), arcs })
}

fn run() -> Result<(), Box<dyn Error>> {
    let mut arguments = std::env::args().skip(1);
    let path = arguments.next().ok_or("usage: warshall EDGE_LIST [DEVICE]")?;
    let device = star_machine::open(&arguments.next().unwrap_or("auto".into()))?;
    let text = std::fs::read_to_string(&path).map_err(|cause| format!("{path}: {cause}"))?;
    let graph = parse(&text).map_err(|cause| format!("{path}, {cause}"))?;

    let start = Instant::now();
    let pairs = reachable_pairs(&device, &graph)?;
    println!("{} vertices, {} arcs", graph.vertices, graph.arcs.len());
    println!("{pairs} reachable pairs, in {:.1?} on {device}", start.elapsed());
    Ok(())
}

fn main() -> ExitCode {
    run()
        .inspect_err(|error| eprintln!("{error}"))
        .map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn pairs(text: &str) -> u128 {
        reachable_pairs(&star_machine::open("auto").unwrap(), &parse(text).unwrap()).unwrap()
    }

    #[test]
    fn small_graphs() {
        assert_eq!(pairs(""), 0);
        assert_eq!(pairs("7 7"), 0);
        assert_eq!(pairs("\u{feff}# a path\r\n1 50 0.5\r\n\r\n50\t900\r900 3\n"), 6);
        assert_eq!(pairs("a b\nb c\nc a\nc d"), 9);
        assert_eq!(pairs(include_str!("../samples/rivers.txt")), 31);
        assert!(parse("a b\na,b").is_err_and(|message| message.starts_with("line 2")));
    }

    #[test]
    fn public_email_graph() {
        let Some(data) = std::env::var_os("STAR_TEST_DATA") else {
            return println!("skipped: STAR_TEST_DATA is not set");
        };
        let path = std::path::Path::new(&data).join("graphs/email-Eu-core.txt");
        assert_eq!(pairs(&std::fs::read_to_string(path).unwrap()), 792_429);
    }
}
