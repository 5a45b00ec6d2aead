//! An answer as a short text for a person.

use std::fmt;

use super::answer::{Distances, Findings};
use super::{GraphAnswer, Question};
use crate::error::counted;
use crate::graph::WeightSource;

/// Of the distances from a vertex, the text lists this many.
const MOST_LISTED: usize = 20;

impl fmt::Display for GraphAnswer<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.describe_graph(f)?;
        let has_distances = self.question.uses_weights();
        match &self.findings {
            Findings::Pairs(pairs) => {
                write!(f, "\nreachable pairs: {}", pairs.reachable)?;
                if let Some(max) = pairs.max.as_ref().filter(|_| has_distances) {
                    write!(f, "\nsum of distances: {}\ngreatest distance: {max}", pairs.sum)?;
                }
                Ok(())
            }
            Findings::Distances(distances) => self.list_nearest(distances, f),
            Findings::Path(steps) => {
                let Some((_, distance)) = steps.last() else { return write!(f, "\nno path") };
                if has_distances {
                    write!(f, "\ndistance: {distance}")?;
                }
                let names: Vec<_> = steps.iter().map(|step| self.file.shown_name(step.0)).collect();
                write!(f, "\npath: {}", names.join(" -> "))
            }
            Findings::Forest { weight, edges } => {
                write!(f, "\nspanning forest: {} of weight {weight}", counted(edges.len(), "edge"))
            }
            Findings::Triangles(count) => write!(f, "\ntriangles: {count}"),
            Findings::Components { weak, strong } => {
                write!(f, "\nweak components: {}\nstrong components: {}", weak.count, strong.count)
            }
        }
    }
}

impl GraphAnswer<'_> {
    fn describe_graph(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let vertices = counted(self.file.graph().vertex_count(), "vertex");
        let direction = if self.is_directed() { "directed" } else { "undirected" };
        write!(f, "{vertices}, {}, {direction}, ", counted(self.file.entries(), "edge"))?;
        match self.weights() {
            unweighted @ WeightSource::Unweighted => write!(f, "{unweighted}"),
            source => write!(f, "weights from {source}"),
        }
    }

    fn list_nearest(&self, distances: &Distances, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let is_source = |vertex| matches!(self.question, Question::From(_, from) if from == vertex);
        let reached = distances.iter().zip(0..).filter_map(|(d, v)| Some((d.as_ref()?, v)));
        let mut reached: Vec<_> = reached.filter(|&(_, vertex)| !is_source(vertex)).collect();
        reached.sort_unstable();
        write!(f, "\nother vertices reached: {} of {}", reached.len(), distances.len() - 1)?;

        let nearest = reached.iter().take(MOST_LISTED);
        let listed: Vec<_> =
            nearest.map(|&(d, vertex)| (self.file.shown_name(vertex), d)).collect();
        let width = listed.iter().map(|(name, _)| name.chars().count()).max().unwrap_or(0);
        for (name, distance) in &listed {
            write!(f, "\n  {name}")?;
            if self.question.uses_weights() {
                write!(f, "{}  {distance}", " ".repeat(width - name.chars().count()))?;
            }
        }
        match reached.len() - listed.len() {
            0 => Ok(()),
            more => write!(f, "\n  and {more} more, which --json and -o list"),
        }
    }
}
