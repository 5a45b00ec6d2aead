//! The complete graph of the dense cases, and the right distances in it.

use rayon::prelude::*;

use super::sources;
use crate::Result;
use crate::random::Stream;

/// Two weights add up within half the range of `u16`, and floats hold every sum exactly.
const HEAVIEST: u64 = 10_000;
const WEIGHTS: Stream = Stream(7);

/// A directed graph with every arc, and the distances from some of its vertices.
pub(super) struct Complete {
    pub vertices: usize,
    expected: Vec<(usize, Vec<u16>)>,
}

/// The same at every size, and in every type.
#[inline]
pub(super) fn weight(tail: usize, head: usize) -> u16 {
    let random = WEIGHTS.at((tail as u64) << 24 ^ head as u64);
    if tail == head { 0 } else { 1 + (random % HEAVIEST) as u16 }
}

pub(super) fn fill_row<T: From<u16>>(tail: usize, row: &mut [T]) {
    row.iter_mut().enumerate().for_each(|(head, entry)| *entry = weight(tail, head).into());
}

impl Complete {
    pub fn new(vertices: usize) -> Self {
        let solve = |source| (source, dijkstra(vertices, source));
        Self { vertices, expected: sources(vertices).into_par_iter().map(solve).collect() }
    }

    /// The graph of this size: that in `latest`, or else a new one that replaces it.
    pub fn kept_in(latest: &mut Option<Self>, vertices: usize) -> &Self {
        latest.take_if(|graph| graph.vertices != vertices);
        latest.get_or_insert_with(|| Self::new(vertices))
    }

    /// All weights, row after row.
    pub fn to_matrix<T: From<u16> + Copy + Send>(&self) -> Vec<T> {
        let n = self.vertices;
        let mut entries = vec![T::from(0); n * n];
        entries.par_chunks_mut(n).enumerate().for_each(|(tail, row)| fill_row(tail, row));
        entries
    }

    pub fn sources(&self) -> Vec<usize> {
        self.expected.iter().map(|&(source, _)| source).collect()
    }

    /// Whether `row` gives the right distances from each source.
    pub fn are_distances<T: From<u16> + PartialEq>(
        &self,
        row: impl Fn(usize) -> Result<Vec<T>>,
    ) -> Result<bool> {
        self.expected.iter().try_fold(true, |right, (source, expected)| {
            Ok(right && expected.iter().map(|&distance| T::from(distance)).eq(row(*source)?))
        })
    }

    /// Whether each predecessor that `row` gives is the tail of the last arc of a shortest path. All
    /// weights are positive, so such arcs lead back to the source.
    pub fn are_predecessors(&self, row: impl Fn(usize) -> Result<Vec<u32>>) -> Result<bool> {
        self.expected.iter().try_fold(true, |right, (source, distances)| {
            let is_tight = |(head, &tail): (usize, &u32)| match distances.get(tail as usize) {
                _ if head == *source => tail == u32::MAX,
                Some(to_tail) if tail as usize != head => {
                    to_tail + weight(tail as usize, head) == distances[head]
                }
                _ => false,
            };
            let tails = row(*source)?;
            Ok(right && tails.len() == self.vertices && tails.iter().enumerate().all(is_tight))
        })
    }
}

fn dijkstra(vertices: usize, source: usize) -> Vec<u16> {
    let mut distances = Vec::from_iter((0..vertices).map(|head| weight(source, head)));
    let mut open = Vec::from_iter(0..vertices);
    while let Some(nearest) = (0..open.len()).min_by_key(|&place| distances[open[place]]) {
        let tail = open.swap_remove(nearest);
        for &head in &open {
            distances[head] = distances[head].min(distances[tail] + weight(tail, head));
        }
    }
    distances
}

#[cfg(test)]
mod tests {
    use super::*;

    const N: usize = 40;

    /// Distances and predecessors by the triple loop.
    fn floyd() -> (Vec<Vec<u16>>, Vec<Vec<u32>>) {
        let mut distances = Vec::from_iter((0..N).map(|i| (0..N).map(|j| weight(i, j)).collect()));
        let tail = |i, j| if i == j { u32::MAX } else { i as u32 };
        let mut tails = Vec::from_iter((0..N).map(|i| Vec::from_iter((0..N).map(|j| tail(i, j)))));
        for (k, i, j) in (0..N * N * N).map(|step| (step / N / N, step / N % N, step % N)) {
            let rows: &mut [Vec<u16>] = &mut distances;
            if rows[i][k] + rows[k][j] < rows[i][j] {
                (rows[i][j], tails[i][j]) = (rows[i][k] + rows[k][j], tails[k][j]);
            }
        }
        (distances, tails)
    }

    #[test]
    fn a_wrong_distance_is_caught() {
        let (graph, (right, _)) = (Complete::new(N), floyd());
        let accepts = |rows: &[Vec<u16>]| graph.are_distances(|i| Ok(rows[i].clone())).unwrap();
        assert!(accepts(&right));
        let spoilers: [fn(&mut Vec<u16>); 3] =
            [|row| row[7] += 1, |row| row.truncate(N - 1), |row| fill_row(N - 1, row)];
        for spoil in spoilers {
            let mut wrong = right.clone();
            spoil(&mut wrong[N - 1]);
            assert!(!accepts(&wrong));
        }
    }

    #[test]
    fn a_wrong_predecessor_is_caught() {
        let (graph, (_, right)) = (Complete::new(N), floyd());
        let accepts = |rows: &[Vec<u32>]| graph.are_predecessors(|i| Ok(rows[i].clone())).unwrap();
        assert!(accepts(&right));
        for (head, tail) in [(7, right[0][7] ^ 1), (7, 7), (7, u32::MAX), (0, 3)] {
            let mut wrong = right.clone();
            wrong[0][head] = tail;
            assert!(!accepts(&wrong), "{tail} to {head}");
        }
    }
}
