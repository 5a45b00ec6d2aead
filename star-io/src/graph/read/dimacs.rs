//! DIMACS `.gr` files: `c` comments, `p sp VERTICES ARCS`, and `a FROM TO LENGTH` for each arc.

use star_algos::graph::Weight;

use super::Contents;
use super::builder::{Builder, Symmetry};
use super::lines::{self, Line, Lines, MAX_TITLE_LINES};
use super::weights::WeightReader;
use crate::error::{Error, ErrorKind, Result, quoted};
use crate::graph::names::Names;
use crate::graph::{GraphOptions, WeightSource};
use crate::text::Text;

/// Whether the first lines have the problem line of a DIMACS file, of any challenge.
pub(super) fn is_announced(lines: Lines<'_>) -> bool {
    // An edge list whose first vertex is `p` has no such second one.
    const PROBLEMS: [&str; 7] = ["sp", "edge", "col", "max", "min", "asn", "tw"];
    statements(lines).take(MAX_TITLE_LINES).any(|line| {
        let ([kind, problem], fields) = line.split();
        kind.eq_ignore_ascii_case("p")
            && fields == 4
            && PROBLEMS.iter().any(|known| problem.eq_ignore_ascii_case(known))
    })
}

pub(super) fn read(text: &Text, options: &GraphOptions) -> Result<Contents> {
    let all = Lines::new(text, &options.text);
    let mut body = statements(all.clone());
    let problem = match body.find(|&line| is_kind(line, "p") || is_arc(line)) {
        Some(line) if !is_arc(line) => line,
        Some(arc) => return Err(text.fault(arc.text, "an arc comes before `p sp VERTICES ARCS`")),
        None => {
            let cause = "there is no line `p sp VERTICES ARCS`; \
                         if each line is an arc, pass --format edges";
            return Err(Error::new(ErrorKind::Content, cause));
        }
    };
    let (vertices, promised) = match problem.split() {
        ([_, name, vertices, arcs], 4) if name.eq_ignore_ascii_case("sp") => {
            (lines::vertex_count(text, vertices)?, lines::count(text, arcs, "arcs")?)
        }
        _ => return Err(unexpected(text, problem, "p sp VERTICES ARCS")),
    };

    let lengths = body.clone().filter_map(|line| line.fields().last());
    let weights = WeightReader::for_fields(text, &all, lengths, &options.text)?;
    let names = Names::Numbered(1..vertices + 1);
    let mut builder =
        Builder::new(names, WeightSource::Values, Symmetry::General, options, &text.budget)?;
    let mut found = 0;
    for line in body {
        let (["a" | "A", from, to, length], 4) = line.split() else {
            return Err(unexpected(text, line, "a FROM TO LENGTH"));
        };
        let (from, to) = (lines::vertex(text, from, vertices)?, lines::vertex(text, to, vertices)?);
        let weight = if options.reads_weights() { weights.read(length)? } else { Weight::ONE };
        builder.add(from, to, weight).map_err(|error| text.locate(length, error))?;
        found += 1;
    }
    lines::check_count(text, problem, "arc", promised, found)?;
    Ok(builder.finish(lines::notes(text, statements(all), problem)))
}

/// The lines that are not comments.
fn statements(lines: Lines<'_>) -> impl Iterator<Item = Line<'_>> + Clone {
    lines.uncommented().filter(|line| !line.text.starts_with(['c', 'C']))
}

fn is_kind(line: Line<'_>, letter: &str) -> bool {
    line.fields().next().is_some_and(|first| first.eq_ignore_ascii_case(letter))
}

/// Whether a line is an arc, and not a title such as `A road network`.
fn is_arc(line: Line<'_>) -> bool {
    is_kind(line, "a") && line.fields().nth(1).is_some_and(crate::cell::is_number)
}

fn unexpected(text: &Text, line: Line<'_>, form: &str) -> Error {
    text.fault(line.text, format!("expected `{form}`, found {}", quoted(line.text)))
}
