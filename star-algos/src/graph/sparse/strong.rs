//! Strong components by Tarjan's algorithm, with the path of the search in a vector.

use crate::graph::Graph;

const UNSEEN: u32 = u32::MAX;
const UNLABELLED: usize = usize::MAX;

/// For each vertex, the least one of its component. The graph is directed.
pub(super) fn components(graph: &Graph) -> Vec<usize> {
    let vertices = graph.vertex_count();
    let mut arcs = graph.ends().to_vec();
    arcs.sort_unstable_by_key(|&[tail, _]| tail);
    let heads = |tail: usize| {
        let first = arcs.partition_point(|arc| (arc[0] as usize) < tail);
        arcs[first..].iter().take_while(move |arc| arc[0] as usize == tail).map(|arc| &arc[1])
    };
    let mut labels = vec![UNLABELLED; vertices];
    // The vertices that are seen and not yet labelled, in the order in which they were seen.
    let mut open = Vec::new();
    // For each of those, the earliest place in `open` that it is known to reach.
    let mut earliest = vec![UNSEEN; vertices];
    let mut path = Vec::new();
    for root in 0..vertices {
        let mut entering = (earliest[root] == UNSEEN).then_some(root);
        loop {
            if let Some(vertex) = entering.take() {
                earliest[vertex] = open.len() as u32;
                path.push((vertex, open.len(), heads(vertex).peekable()));
                open.push(vertex);
            }
            let Some((vertex, place, untried)) = path.last_mut() else { break };
            match untried.peek().map(|&&head| head as usize) {
                // The arc stays, to be looked at again once the search is back.
                Some(head) if earliest[head] == UNSEEN => entering = Some(head),
                Some(head) => {
                    if labels[head] == UNLABELLED {
                        earliest[*vertex] = earliest[*vertex].min(earliest[head]);
                    }
                    untried.next();
                }
                None => {
                    if earliest[*vertex] as usize == *place {
                        let least = open[*place..].iter().fold(*vertex, |a, &b| a.min(b));
                        open.drain(*place..).for_each(|member| labels[member] = least);
                    }
                    path.pop();
                }
            }
        }
    }
    labels
}
