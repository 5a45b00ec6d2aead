//! Putting a graph on a device.

use star_core::{Device, Field, Table, Word};

use super::scale::{LIMB, Scale};
use crate::graph::edge_list::Way;
use crate::graph::listings::{Network, ones};
use crate::graph::{Graph, Result, Weight};

/// The table whose column `u` marks the heads of the arcs that leave `u`.
pub(crate) fn arc_table(device: &Device, graph: &Graph, way: Way) -> Result<Table> {
    let n = graph.vertex_count();
    Ok(Table::from_ones(device, n, n, graph.oriented(way).map(|(tail, head, _)| (head, tail)))?)
}

/// The table of weights, with the lightest of each set of repeated arcs. It goes up band by band,
/// so the host never holds a matrix.
pub(crate) fn network(device: &Device, graph: &Graph, way: Way, scale: &Scale) -> Result<Network> {
    let (n, width) = (graph.vertex_count(), scale.weight_width);
    let mut weights = ones(device, n, n * width);
    weights.check()?;
    let mut band = Band::new(n, width);
    let mut stored = vec![0; width.div_ceil(LIMB)];
    for (tail, edges) in edges_by_tail(graph, way).iter().enumerate() {
        if edges.is_empty() {
            continue;
        }
        band.clear();
        for edge in edges.iter().map(|&edge| graph.edge(edge)) {
            scale.encode(&edge.weight, &mut stored);
            band.lower(if edge.from == tail { edge.to } else { edge.from }, &stored);
        }
        band.write(&mut weights, tail * width)?;
    }
    weights.check()?;
    let zero = scale.word(device, &Weight::ZERO, scale.distance_width)?;
    let [no_arc, no_path] = [width, zero.len()].map(|len| Word::ones(device, len));
    Ok(Network { weights, no_arc, no_path, zero })
}

/// For each vertex, the numbers of the edges that leave it.
fn edges_by_tail(graph: &Graph, way: Way) -> Vec<Vec<usize>> {
    let mut degrees = vec![0; graph.vertex_count()];
    graph.oriented(way).for_each(|(tail, ..)| degrees[tail] += 1);
    let mut edges: Vec<_> = degrees.into_iter().map(Vec::with_capacity).collect();
    graph.oriented(way).for_each(|(tail, _, edge)| edges[tail].push(edge));
    edges
}

/// One band on the host: for each limb, its value in every row.
struct Band {
    limbs: Vec<Vec<u64>>,
    width: usize,
}

impl Band {
    fn new(rows: usize, width: usize) -> Self {
        Self { limbs: vec![vec![0; rows]; width.div_ceil(LIMB)], width }
    }

    /// Sets every row to infinity.
    fn clear(&mut self) {
        for (values, start) in self.limbs.iter_mut().zip((0..).step_by(LIMB)) {
            values.fill(u64::MAX >> (start + LIMB).saturating_sub(self.width));
        }
    }

    /// Gives a row the value `stored`, if that is less than it has.
    #[inline]
    fn lower(&mut self, row: usize, stored: &[u64]) {
        if stored.iter().rev().lt(self.limbs.iter().rev().map(|values| &values[row])) {
            self.limbs.iter_mut().zip(stored).for_each(|(values, &limb)| values[row] = limb);
        }
    }

    fn write(&self, table: &mut Table, first_column: usize) -> Result<()> {
        for (values, start) in self.limbs.iter().zip((0..).step_by(LIMB)) {
            let limb = Field::from_values(table.device(), values)?;
            let limb = limb.widen(LIMB.min(self.width - start)).into_table();
            table.set_columns(first_column + start, &limb);
        }
        Ok(())
    }
}
