//! The suite from end to end, on every device present. Nothing here looks at a time.
//!
//! `STAR_REQUIRE_GPU=1` makes it a failure that no GPU opens, and `STAR_REQUIRE_PEERS=1` that a
//! peer of a device that does open cannot be built.

use std::collections::BTreeSet;
use std::io::Write;
use std::time::Duration;

use star_bench::procs::{self, Pattern};
use star_bench::{Goal, OURS, Report, Settings};
use star_machine::Device;

/// Fails if `variable` is 1, and else says what was skipped, past the test harness's capture.
fn skip_unless_required(variable: &str, what: &str) {
    assert!(std::env::var(variable).as_deref() != Ok("1"), "{variable}=1, but skipped {what}");
    std::io::stderr().write_all(format!("skipped {what}\n").as_bytes()).unwrap();
}

/// The CPU, and each GPU that opens.
fn devices() -> Vec<Device> {
    let inventory = star_machine::devices();
    if let Some(problem) = inventory.cuda_problem {
        skip_unless_required("STAR_REQUIRE_GPU", &format!("cuda: {problem}"));
        return vec![Device::cpu()];
    }
    let opened = inventory.devices.iter().filter_map(|info| {
        let skip = |error: &_| {
            skip_unless_required("STAR_REQUIRE_GPU", &format!("{}: {error}", info.name))
        };
        star_machine::open(&info.name).inspect_err(skip).ok()
    });
    opened.collect()
}

fn run(device: &Device, names: &[&str], memory_limit: Option<usize>) -> Report {
    let settings = Settings { budget: Duration::ZERO, memory_limit, ..Settings::new(true) };
    let patterns = Vec::from_iter(names.iter().map(|name| name.parse::<Pattern>().unwrap()));
    let cases = procs::select(&patterns, device.info().kind, true);
    let mut report = Report::new(&settings);
    let mut announced = Vec::new();
    procs::run(device, &cases, &settings, &mut report, |case| announced.push(case));
    announced.sort();
    assert_eq!(announced, cases);
    report
}

#[test]
fn every_library_is_right_on_every_procedure() {
    // Each native type, partly and wholly used; a partial word, block and chunk of rows.
    let names = [
        "*/1,8,12,16,20,32,33,64/uniform/1,1100",
        "*/4,16,32,64/*/1100/masked",
        "*/8,32/uniform/140001/masked",
        "to-field,to-array/7,12,32,64/skewed/140001",
        "upload,download,upload-pinned,download-pinned/12/uniform/140001",
        "and,count,first/1/sorted/1100",
    ];
    for device in devices() {
        let report = run(&device, &names, None);
        let wrong = Vec::from_iter(report.results.iter().filter(|result| !result.verified));
        assert!(wrong.is_empty(), "{wrong:#?}");
        assert!(report.results.iter().filter(|result| result.library == OURS).count() > 250);
        let mut absent_peers = BTreeSet::new();
        for skipped in &report.skipped {
            assert!(!skipped.failed, "{skipped:?}");
            if skipped.library.starts_with(OURS) {
                assert!(skipped.reason.contains("needs a GPU"), "{skipped:?}");
            } else {
                absent_peers.insert(&skipped.reason);
            }
        }
        for reason in absent_peers {
            let what = format!("the peers on {}: {reason}", device.info().name);
            skip_unless_required("STAR_REQUIRE_PEERS", &what);
        }
    }
}

#[test]
fn a_case_too_large_is_skipped_and_the_rest_run() {
    for (name, limit) in
        [("add/32/uniform/2^48,64", None), ("add/32/uniform/2^20,64", Some(1 << 20))]
    {
        let report = run(&Device::cpu(), &[name], limit);
        let skipped = report.skipped.iter().find(|skipped| skipped.library == OURS).unwrap();
        assert!(skipped.reason.contains("MiB are available"), "{skipped:?}");
        assert_eq!(report.results[0].subject.case, "add/32/uniform/64");
        assert_eq!(report.failures(), 0);
    }
}

#[test]
fn memory_is_measured_and_held_to_its_target() {
    // A device of its own, since other tests allocate on the shared one.
    let device = star_machine::open_with("cpu", &Default::default()).unwrap();
    let report = run(&device, &["less,to-field/12/uniform/2^20"], None);
    let [search, field] = &report.targets[..] else { panic!("{:?}", report.targets) };
    assert!(matches!((search.goal, field.goal), (Goal::BytesAllocated(_), Goal::BytesHeld(_))));
    assert!(search.value >= Some(131_072.0) && field.value >= Some(12.0 * 131_072.0));
    assert_eq!((search.met, field.met), (Some(true), Some(true)));
}
