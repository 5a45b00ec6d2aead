//! Tables that would pass for arcs: adjacency matrices and lists, and whole arcs in one cell.

use super::direction::has_arrow;
use super::header::is_known_header;
use crate::cell::{is_infinity, is_numeric};
use crate::error::{Error, ErrorKind, Result, quoted};
use crate::table::{Cell, CsvTable};

/// Up to this many columns, a square of numbers is as likely a few arcs.
const FEW_COLUMNS: usize = 3;

const AS_ARCS: &str = "pass --format edges or --format csv if each row is an arc";

/// Refuses a table that is likely a matrix, and returns a note about one that merely could be.
pub(super) fn check_matrix(table: &CsvTable, rows: usize) -> Result<Option<String>> {
    let is_square = rows > 1 && rows == table.columns().len() && !is_known_header(table.columns());
    let is_square = is_square && all_cells(table, |_, _, cell| is_entry(cell));
    let is_typical = || {
        all_cells(table, |row, column, cell| row != column || is_no_arc(cell))
            || all_cells(table, |_, _, cell| is_no_arc(cell) || cell.parse() == Ok(1.0))
    };
    let is_likely = is_square && (rows > FEW_COLUMNS || rows == FEW_COLUMNS && is_typical());
    if let Some(side) = labelled_side(table, rows).or(is_likely.then_some(rows)) {
        let cause = format!(
            "this looks like a matrix of {side} by {side}; save it as .npy or Matrix Market, \
             or {AS_ARCS}"
        );
        return Err(Error::new(ErrorKind::Content, cause));
    }
    let has_gap_in_each_row = || all_rows(table, |_, row| row.iter().any(|c| is_no_arc(c.bare())));
    Ok((is_square && has_gap_in_each_row()).then(|| {
        format!("each row was read as an arc, not as part of a {rows} by {rows} matrix (--format)")
    }))
}

/// Refuses rows such as `a: b c` and `a->b 5`, whose first cell is more than a name.
pub(super) fn check_first_cells(table: &CsvTable) -> Result<()> {
    let Some(first) = table.all_rows().next_checked().map(|(_, cells)| cells[0].bare()) else {
        return Ok(());
    };
    let all = |test: fn(&str) -> bool| all_rows(table, |_, cells| test(cells[0].bare()));
    let doubt = if is_known_header(table.columns()) {
        return Ok(());
    } else if all(has_arrow) {
        "a whole arc; give each end a column"
    } else if all(|cell| cell.ends_with(':')) {
        "the start of a list of neighbours; write one arc on each line, without the colon"
    } else {
        return Ok(());
    };
    Err(table.text.fault(first, format!("{} looks like {doubt}, or {AS_ARCS}", quoted(first))))
}

/// The side of a matrix whose rows start with the names of their vertices.
fn labelled_side(table: &CsvTable, rows: usize) -> Option<usize> {
    let names = table.columns();
    let side = names.len().checked_sub(1).filter(|&side| side > 1)?;
    let is_matrix = if rows == side && table.has_header() {
        all_rows(table, |row, cells| cells[0].bare() == names[row + 1])
    } else if rows == side {
        side >= FEW_COLUMNS
            && all_cells(table, |row, column, cell| match column {
                0 => true,
                _ if column == row + 1 => is_no_arc(cell),
                _ => is_entry(cell),
            })
    } else if rows == side + 1 {
        // The header has passed for a row. Three arcs could by chance start as the first one goes on.
        let top: Vec<_> = table.all_rows().next_checked()?.1.iter().map(|c| c.bare()).collect();
        !is_numeric(top[0])
            && all_cells(table, |row, column, cell| match column {
                0 => cell == top[row],
                _ => row == 0 || side >= FEW_COLUMNS || is_entry(cell),
            })
    } else {
        false
    };
    is_matrix.then_some(side)
}

fn is_entry(cell: &str) -> bool {
    is_numeric(cell) || is_no_arc(cell)
}

/// Whether `cell` is what a matrix may have in place of an arc.
fn is_no_arc(cell: &str) -> bool {
    ["", "-", "NA"].contains(&cell) || is_infinity(cell) || cell.parse() == Ok(0.0)
}

fn all_cells(table: &CsvTable, test: impl Fn(usize, usize, &str) -> bool) -> bool {
    all_rows(table, |row, cells| (0..).zip(cells).all(|(column, c)| test(row, column, c.bare())))
}

fn all_rows(table: &CsvTable, test: impl Fn(usize, &[Cell<'_>]) -> bool) -> bool {
    let mut cursor = table.all_rows();
    (0..).map_while(|row| Some(test(row, cursor.next_checked()?.1))).all(|passes| passes)
}
