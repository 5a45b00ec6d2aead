//! Matrix Market files: a banner, the size, and then coordinates or an array.

use star_algos::graph::Weight;

use super::Contents;
use super::builder::{Builder, Symmetry};
use super::dense::{self, Entry};
use super::lines::{self, Line, Lines, MAX_TITLE_LINES};
use super::weights::WeightReader;
use crate::cell::is_infinity;
use crate::error::{Error, ErrorKind, Result, counted, quoted};
use crate::graph::names::Names;
use crate::graph::{GraphOptions, WeightSource};
use crate::text::Text;

const EXAMPLE: &str = "%%MatrixMarket matrix coordinate real general";

#[derive(Clone, Copy, PartialEq, Eq)]
enum Values {
    Pattern,
    Integer,
    Real,
}

#[derive(Clone, Copy)]
struct Banner {
    is_array: bool,
    values: Values,
    symmetry: Symmetry,
}

/// Advances `lines` past the banner, if one is near their start.
pub(super) fn seek_banner<'t>(lines: &mut Lines<'t>) -> Option<Line<'t>> {
    let mut titles = 0;
    let near_start = |line: &Line<'_>| {
        titles += usize::from(!line.is_comment());
        titles <= MAX_TITLE_LINES
    };
    lines.take_while(near_start).find(|line| banner_words(*line).is_some())
}

/// What follows `%%MatrixMarket`. Some collections write it with one `%`.
fn banner_words(line: Line<'_>) -> Option<impl Iterator<Item = &str>> {
    let mut words = line.fields().map(|word| word.trim_start_matches('%'));
    let first = words.find(|word| !word.is_empty())?;
    (line.text.starts_with('%') && first.eq_ignore_ascii_case("MatrixMarket")).then_some(words)
}

impl Banner {
    fn parse(text: &Text, line: Line<'_>) -> Result<Self> {
        let words: Vec<_> =
            banner_words(line).into_iter().flatten().take(5).map(str::to_lowercase).collect();
        let [object, layout, values, symmetry] = &words[..] else {
            return Err(text.fault(line.text, format!("expected a banner such as {EXAMPLE}")));
        };
        let unfit = |word: &str, known: &str| {
            text.fault(
                line.text,
                format!("the banner says {}; a graph needs {known}", quoted(word)),
            )
        };
        if object != "matrix" {
            return Err(unfit(object, "matrix"));
        }
        let is_array = match layout.as_str() {
            "coordinate" => false,
            "array" => true,
            other => return Err(unfit(other, "coordinate or array")),
        };
        let values = match values.as_str() {
            "pattern" if is_array => return Err(unfit(values, "integer or real in an array")),
            "pattern" => Values::Pattern,
            "integer" | "unsigned-integer" => Values::Integer,
            "real" | "double" => Values::Real,
            other => return Err(unfit(other, "pattern, integer or real")),
        };
        let symmetry = match symmetry.as_str() {
            "general" => Symmetry::General,
            // A real matrix that is Hermitian is symmetric.
            "symmetric" | "hermitian" => Symmetry::Symmetric,
            "skew-symmetric" | "skew" if values != Values::Pattern => Symmetry::Skew,
            other => return Err(unfit(other, "general, symmetric, or skew-symmetric with values")),
        };
        Ok(Self { is_array, values, symmetry })
    }
}

pub(super) fn read(text: &Text, options: &GraphOptions) -> Result<Contents> {
    let mut rest = Lines::new(text, &options.text);
    let top = rest.clone().uncommented();
    let Some(banner_line) = seek_banner(&mut rest) else {
        let cause = format!(
            "there is no banner such as {EXAMPLE}; if each line is an arc, pass --format edges"
        );
        return Err(Error::new(ErrorKind::Content, cause));
    };
    let banner = Banner::parse(text, banner_line)?;
    let size = rest.find(|line| !line.is_comment()).ok_or_else(|| {
        text.fault(banner_line.text, "no size follows the banner, so the file may be truncated")
    })?;
    let (side, promised) = read_size(text, size, banner)?;

    let source = match banner.values {
        Values::Pattern => WeightSource::Unweighted,
        Values::Integer | Values::Real => WeightSource::Values,
    };
    let names = Names::Numbered(1..side + 1);
    let body = rest.clone().uncommented();
    let values = body.clone().filter_map(|line| line.fields().last());
    let mut matrix = Matrix {
        text,
        banner,
        side,
        weights: WeightReader::for_fields(text, &rest, values, &options.text)?,
        builder: Builder::new(names, source, banner.symmetry, options, &text.budget)?,
    };
    let found =
        if banner.is_array { matrix.read_array(body)? } else { matrix.read_listed(body)? };
    lines::check_count(text, size, "entry", promised, found)?;
    Ok(matrix.builder.finish(lines::notes(text, top, banner_line)))
}

/// The number of vertices, and of the entries that should follow.
fn read_size(text: &Text, line: Line<'_>, banner: Banner) -> Result<(usize, usize)> {
    let ([rows, columns, entries], fields) = line.split();
    if fields != if banner.is_array { 2 } else { 3 } {
        let counts = if banner.is_array { "rows and columns" } else { "rows, columns and entries" };
        let cause = format!("expected the numbers of {counts}, found {}", quoted(line.text));
        return Err(text.fault(line.text, cause));
    }
    let (side, other) = (lines::vertex_count(text, rows)?, lines::vertex_count(text, columns)?);
    if side != other {
        let cause = format!("a graph needs a square matrix, and this is {side} by {other}");
        return Err(text.fault(line.text, cause));
    }
    let below_diagonal = side * side.saturating_sub(1) / 2;
    let promised = match banner.symmetry {
        _ if !banner.is_array => lines::count(text, entries, "entries")?,
        Symmetry::General => side * side,
        Symmetry::Symmetric => below_diagonal + side,
        Symmetry::Skew => below_diagonal,
    };
    Ok((side, promised))
}

/// A matrix whose entries are being read.
struct Matrix<'t> {
    text: &'t Text,
    banner: Banner,
    side: usize,
    weights: WeightReader<'t>,
    builder: Builder<'t>,
}

impl<'t> Matrix<'t> {
    /// Reads lines of a row, a column and perhaps a value, and counts them.
    fn read_listed(&mut self, body: impl Iterator<Item = Line<'t>>) -> Result<usize> {
        let (text, has_values) = (self.text, self.banner.values != Values::Pattern);
        let reads_values = has_values && self.builder.options.reads_weights();
        let mut found = 0;
        for line in body {
            let ([row, column, value], fields) = line.split();
            if fields != 2 + usize::from(has_values) {
                let wanted =
                    if has_values { "row, column and value" } else { "only row and column" };
                let fields = counted(fields, "field");
                let cause = format!("the line has {fields}, and the banner calls for {wanted}");
                return Err(text.fault(line.text, cause));
            }
            let from = lines::vertex(text, row, self.side)?;
            let to = lines::vertex(text, column, self.side)?;
            let weight = if reads_values { self.value(value)? } else { Weight::ONE };
            if self.banner.symmetry == Symmetry::Skew && from == to && weight != Weight::ZERO {
                return Err(text.fault(line.text, "a skew-symmetric matrix has no diagonal"));
            }
            self.builder.add(from, to, weight).map_err(|error| text.locate(line.text, error))?;
            found += 1;
        }
        Ok(found)
    }

    /// Reads values that go down each column in turn, and counts them.
    fn read_array(&mut self, body: impl Iterator<Item = Line<'t>>) -> Result<usize> {
        let (text, side, symmetry) = (self.text, self.side, self.banner.symmetry);
        let first_row = move |column: usize| match symmetry {
            Symmetry::General => 0,
            Symmetry::Symmetric => column,
            Symmetry::Skew => column + 1,
        };
        let mut places =
            (0..side).flat_map(|column| (first_row(column)..side).map(move |row| (row, column)));
        let mut found = 0;
        for line in body {
            // Values side by side may be meant as rows, which would silently reverse every arc.
            let ([value], 1) = line.split() else {
                let cause = "an array has one value on each line, column after column";
                return Err(text.fault(line.text, cause));
            };
            found += 1;
            let Some(place) = places.next() else { continue };
            let entry = match value.strip_prefix('-') {
                _ if is_infinity(value) => Entry::NotFinite(f64::INFINITY),
                Some(word) if is_infinity(word) => Entry::NotFinite(f64::NEG_INFINITY),
                _ => Entry::Number(self.value(value)?),
            };
            dense::add_entry(&mut self.builder, place, entry, || "the entry".to_owned())
                .map_err(|error| text.locate(value, error))?;
        }
        Ok(found)
    }

    fn value(&self, field: &str) -> Result<Weight> {
        let weight = self.weights.read(field)?;
        if self.banner.values == Values::Integer && weight.decimals() > 0 {
            let cause = format!("the banner says integer, and {} has a fraction", quoted(field));
            return Err(self.text.fault(field, cause));
        }
        Ok(weight)
    }
}
