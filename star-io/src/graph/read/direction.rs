//! What a list of arcs says of their direction: in arrows, in a column, or in a comment.

use super::lines::Lines;
use crate::error::quoted;
use crate::graph::GraphOptions;
use crate::table::CsvTable;

/// A sign between the ends of an arc.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Arrow {
    Forward,
    Backward,
    /// A line with two heads, or with none.
    Both,
}

impl Arrow {
    /// Reads `->`, `<=`, `--`, `↔` and the like.
    pub fn parse(cell: &str) -> Option<Self> {
        const LEFT: [char; 4] = ['<', '←', '⇐', '⟵'];
        const RIGHT: [char; 4] = ['>', '→', '⇒', '⟶'];
        let shaft = cell.strip_prefix(LEFT).unwrap_or(cell);
        let shaft = shaft.strip_suffix(RIGHT).unwrap_or(shaft);
        let is_arrow = !cell.is_empty() && shaft.chars().all(|c| "-=–—↔⇔".contains(c));
        is_arrow.then(|| match (cell.starts_with(LEFT), cell.ends_with(RIGHT)) {
            (false, true) => Self::Forward,
            (true, false) => Self::Backward,
            _ => Self::Both,
        })
    }
}

/// Whether `cell` has an arrow beside other text, as `a->b` has.
pub(super) fn has_arrow(cell: &str) -> bool {
    ["->", "<-", "=>", "--", "→", "←", "↔"].iter().any(|arrow| cell.contains(arrow))
}

/// Whether the rows are like `a -> b`.
pub(super) fn has_arrow_column(table: &CsvTable) -> bool {
    let mut rows = table.all_rows();
    let mut arrows = std::iter::from_fn(|| Some(Arrow::parse(rows.next_checked()?.1[1].bare())));
    table.columns().len() > 2 && arrows.next().flatten().is_some() && arrows.all(|a| a.is_some())
}

/// Points out where a file that is read as directed says otherwise.
pub(super) fn note(table: &CsvTable, has_arrows: bool, options: &GraphOptions) -> Option<String> {
    if options.undirected {
        return None;
    }
    let words = in_comments(table, options).or_else(|| in_rows(table, has_arrows))?;
    let line = table.text.line_of(table.text.offset_of(words));
    let words = quoted(words);
    Some(format!("line {line} has {words}, but each arc was read as one way (--undirected)"))
}

/// SNAP writes `# Undirected graph`, and KONECT `% sym`.
fn in_comments<'t>(table: &'t CsvTable, options: &GraphOptions) -> Option<&'t str> {
    let (start, _) = table.all_rows().next_checked()?;
    let mut above = Lines::new(&table.text, &options.text)
        .take_while(|line| table.text.offset_of(line.text) < start)
        .filter(|line| line.is_comment() || !table.has_header());
    above.find_map(|line| {
        let words = line.text.split(|c: char| !c.is_alphanumeric()).filter(|w| !w.is_empty());
        let says_so = |&(index, word): &(usize, &str)| {
            word.eq_ignore_ascii_case("undirected") || index == 0 && word == "sym"
        };
        Some(words.enumerate().find(says_so)?.1)
    })
}

/// Gephi writes `Undirected` under `Type`, and others `false` under `directed`.
fn in_rows(table: &CsvTable, has_arrows: bool) -> Option<&str> {
    let is_any = |cell: &str, words: &[&str]| words.iter().any(|w| cell.eq_ignore_ascii_case(w));
    let mut rows = table.all_rows();
    let first = rows.next_checked()?.1.iter().zip(table.columns()).enumerate();
    let telling: Vec<(usize, &[&str])> = first
        .filter_map(|(column, (cell, name))| {
            let words: &[&str] = if is_any(name, &["directed", "is_directed"]) {
                &["false", "no", "0"]
            } else if is_any(name, &["undirected", "bidirectional"]) {
                &["true", "yes", "1"]
            } else if is_any(name, &["type", "direction"])
                || column > 1 && is_any(cell.bare(), &["directed", "undirected", "mutual"])
            {
                &["undirected", "mutual", "both"]
            } else {
                return None;
            };
            Some((column, words))
        })
        .collect();
    if telling.is_empty() && !has_arrows {
        return None;
    }

    let mut rows = table.all_rows();
    while let Some((_, cells)) = rows.next_checked() {
        if has_arrows && Arrow::parse(cells[1].bare()) == Some(Arrow::Both) {
            return Some(cells[1].bare());
        }
        if let Some(&(c, _)) = telling.iter().find(|(c, words)| is_any(cells[*c].bare(), words)) {
            return Some(cells[c].bare());
        }
    }
    None
}
