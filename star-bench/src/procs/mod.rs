//! The `procs` suite: the procedures on bit slices against STL, thrust and CUB on plain arrays.

mod case;
mod generate;
mod inputs;
mod lineup;
mod oracle;
mod ours;
mod pattern;
mod peer;
mod targets;
mod transfer;

use star_machine::DeviceKind;

use crate::{Bench, Listing, Result, Suite, Visit};
use lineup::Lineup;
use pattern::{Pattern, select};

#[derive(Debug, Default)]
pub(crate) struct Procs(Vec<Pattern>);

impl Suite for Procs {
    fn name(&self) -> &'static str {
        "procs"
    }

    fn jobs(&self) -> Vec<&'static str> {
        case::Procedure::ALL.iter().map(|procedure| procedure.name()).collect()
    }

    fn add(&mut self, name: &str) -> Result<()> {
        name.parse().map(|pattern| self.0.push(pattern))
    }

    fn cases(&self, device: DeviceKind, quick: bool) -> Vec<Listing> {
        let listing = |case: case::Case| Listing {
            name: case.to_string(),
            size: case.rows,
            work: None,
            targets: targets::goals(&case, device).map(Into::into).collect(),
        };
        select(&self.0, device, quick).into_iter().map(listing).collect()
    }

    fn for_each(&self, bench: &Bench, visit: &mut Visit<'_>) {
        let cases = select(&self.0, bench.device.info().kind, bench.settings.quick);
        Lineup { bench }
            .for_each(&cases, |case, library, entrant| visit(&case.to_string(), library, entrant));
    }
}
