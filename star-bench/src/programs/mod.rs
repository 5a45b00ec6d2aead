//! The `programs` suite: captured programs against code that was fused by hand, and the graph
//! algorithms against petgraph and plain arrays.

mod bit_less;
mod case;
mod graphs;
mod pattern;
mod peers;
mod ranges;
mod targets;

use star_machine::DeviceKind;

use crate::suite::{Enter, visit_case};
use crate::{Bench, Listing, Result, Suite, Visit};
use case::{Case, Job};
use pattern::{Pattern, select};

#[derive(Debug, Default)]
pub(crate) struct Programs(Vec<Pattern>);

impl Suite for Programs {
    fn name(&self) -> &'static str {
        "programs"
    }

    fn jobs(&self) -> Vec<&'static str> {
        Job::ALL.iter().map(|job| job.name()).collect()
    }

    fn add(&mut self, name: &str) -> Result<()> {
        name.parse().map(|pattern| self.0.push(pattern))
    }

    fn cases(&self, device: DeviceKind, quick: bool) -> Vec<Listing> {
        let listing = |case: Case| Listing {
            name: case.to_string(),
            size: case.size,
            work: None,
            targets: targets::of(&case, device),
        };
        select(&self.0, quick).into_iter().map(listing).collect()
    }

    fn for_each(&self, bench: &Bench, visit: &mut Visit<'_>) {
        for case in select(&self.0, bench.settings.quick) {
            visit_case(bench, &case.to_string(), visit, |enter| line_up(bench, case, enter));
        }
    }
}

fn line_up(bench: &Bench, case: Case, enter: &mut Enter<'_>) -> Result<()> {
    match case.job {
        Job::BitLess => bit_less::line_up(bench, case, enter),
        Job::Ranges => ranges::line_up(bench, case.size, enter),
        Job::Dijkstra => graphs::dijkstra(bench, case, enter),
        Job::Prim => graphs::prim(bench, case, enter),
        Job::Warshall => graphs::warshall(bench, case, enter),
        Job::ClosureInsert | Job::ClosureDelete => graphs::closure_update(bench, case, enter),
        Job::PathsInsert | Job::PathsDelete => graphs::paths_update(bench, case, enter),
    }
}
