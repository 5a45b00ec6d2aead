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

use star_machine::{Device, DeviceInfo};

pub use case::Case;
pub use lineup::{Entrant, Lineup};
pub use pattern::{Pattern, select};

use crate::report::{Skipped, Subject};
use crate::{OURS, Report, Settings};

const SUITE: &str = "procs";

/// Measures `cases` on `device` and adds the outcomes to `report`. `starting` hears of each case
/// once, when its data is ready.
pub fn run(
    device: &Device,
    cases: &[Case],
    settings: &Settings,
    report: &mut Report,
    mut starting: impl FnMut(Case),
) {
    let info = device.info();
    let subject =
        |case: Case| Subject { suite: SUITE, case: case.to_string(), device: info.name.clone() };
    let lineup = Lineup::new(device, settings);
    report.machine.add_device(info, lineup.peers().ok());
    lineup.for_each(cases, |case, library, entrant| {
        if library == OURS {
            starting(case);
        }
        report.measure(subject(case), library, entrant, device, settings.budget);
    });
    for &case in cases {
        for goal in targets::goals(&case, info.kind) {
            report.judge(subject(case), goal);
        }
    }
}

/// Adds `cases` to `report` as skipped, since their device is listed but does not open.
pub fn skip(device: &DeviceInfo, cases: &[Case], why: &star_machine::Error, report: &mut Report) {
    report.skipped.extend(cases.iter().map(|case| Skipped {
        subject: Subject { suite: SUITE, case: case.to_string(), device: device.name.clone() },
        library: OURS,
        reason: why.to_string(),
        failed: false,
    }));
}
