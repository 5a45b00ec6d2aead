//! The transitive closure: column `u` marks the vertices that `u` reaches, and row `v` those that
//! reach `v`.

use star_core::control::for_range;
use star_core::{Device, Field, Table, Word};

use super::ones;

/// Warshall's algorithm, in place, by `n` ORs of a word into a table: whoever reaches `k` reaches all
/// that `k` does.
pub fn warshall(reach: &mut Table) {
    for_range(0..reach.len(), reach, |reach, k| reach.or_assign(reach.row(k), reach.column(k)));
}

/// The closure of a table of arcs in which every vertex also reaches itself.
pub fn closure(arcs: &Table) -> Table {
    let mut reach = identity(arcs.device(), arcs.len());
    reach.or_assign(arcs, ..);
    warshall(&mut reach);
    reach
}

/// Ones where the numbers of the row and the column agree in every bit.
fn identity(device: &Device, n: usize) -> Table {
    let (numbers, mut table) = (Field::row_numbers(device, n), ones(device, n, n));
    for bit in 0..numbers.width() {
        for alike in [numbers.column(bit), !numbers.column(bit)] {
            table.and_assign(Word::from(alike.clone()), alike);
        }
    }
    table
}
