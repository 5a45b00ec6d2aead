//! Carrying out a plan for all pairs.

use std::sync::Mutex;

use star_core::Element;

use super::dense::{self, Solved};
use super::numbers::with_entry;
use super::planner::Planner;
use super::{Algorithm, Entry, Goal, NumberType, Plan, Solution};
use crate::paths::sparse::{self, Entries, Row, Team};
use crate::paths::{Matrix, Result, transitive_closure};

impl<'g> Planner<'_, 'g> {
    pub fn solve(&self, mut plan: Plan) -> Result<Solution<'g>> {
        let Self { problem, weights, team, .. } = *self;
        let host = sparse::host(team.device);
        let (values, mut predecessors) = match plan.algorithm {
            Algorithm::WarshallFloyd => {
                drop(problem.network.take());
                let is_traced = problem.predecessors && !self.needs_searches_for_predecessors();
                dense::solve(&weights, plan.number_type, is_traced, team)?
            }
            Algorithm::Ring => {
                drop(problem.network.take());
                (self.solve_on_ring(&mut plan)?, None)
            }
            Algorithm::Components => (Box::new(sparse::closure(weights.graph, team)?) as _, None),
            algorithm => with_entry!(plan.number_type, T => self.search::<T>(algorithm)?),
        };
        let quiet = Team { progress: &|_| (), ..*team };
        if problem.predecessors && predecessors.is_none() {
            let n = weights.graph.vertex_count();
            let is_closure = weights.goal == Goal::Closure;
            let algorithm = if is_closure { Algorithm::Breadth } else { Algorithm::Dijkstra };
            let matrix = predecessors.insert(Matrix::zeroed(&host, n, n)?);
            self.fill(algorithm, (0..n).map(|_| Entries::Unwanted), Some(matrix), &quiet)?;
        }
        let reach = weights.has_worthless_arcs().then(|| match weights.file {
            Some(_) => transitive_closure(dense::bits(&weights, &host)?),
            None => sparse::closure(weights.graph, &quiet),
        });
        let (reach, network, last_tree) =
            (reach.transpose()?, problem.network.take(), Mutex::default());
        Ok(Solution { plan, weights, values, reach, predecessors, network, last_tree })
    }

    /// The dense engine traces neither bits, nor a path whose value is that of no path.
    pub fn needs_searches_for_predecessors(&self) -> bool {
        let is_untraceable =
            self.weights.goal == Goal::Closure || self.weights.has_worthless_arcs();
        self.problem.predecessors && is_untraceable
    }

    fn search<T: Entry>(&self, algorithm: Algorithm) -> Result<Solved> {
        let (host, n) = (sparse::host(self.team.device), self.weights.graph.vertex_count());
        let mut values = Matrix::<T>::zeroed(&host, n, n)?;
        let predecessors = self.problem.predecessors.then(|| Matrix::zeroed(&host, n, n));
        let mut predecessors = predecessors.transpose()?;
        self.fill(algorithm, rows(&mut values)?.map(T::entries), predecessors.as_mut(), self.team)?;
        Ok((Box::new(values), predecessors))
    }

    fn fill<'a>(
        &self,
        algorithm: Algorithm,
        values: impl Iterator<Item = Entries<'a>>,
        predecessors: Option<&'a mut Matrix<u32>>,
        team: &Team<'_>,
    ) -> Result<()> {
        let mut predecessors = predecessors.map(rows).transpose()?.into_iter().flatten();
        let (goal, simd) = (self.weights.goal, team.simd());
        let row = |(source, values)| {
            let predecessors = predecessors.next().unwrap_or_default();
            Row { source, goal, simd, values, predecessors }
        };
        let mut rows: Vec<_> = values.enumerate().map(row).collect();
        self.network()?.fill(algorithm, &mut rows, team)
    }
}

fn rows<T: Element>(matrix: &mut Matrix<T>) -> Result<impl Iterator<Item = &mut [T]>> {
    let (stride, columns) = (matrix.stride(), matrix.columns());
    Ok(matrix.host_mut()?.chunks_mut(stride).map(move |row| &mut row[..columns]))
}
