//! The `procs` suite.

use super::*;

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
        let report = run("procs", &device, &names, None);
        assert_all_right(&report);
        assert!(report.results.iter().filter(|result| result.library == OURS).count() > 250);
    }
}

#[test]
fn a_case_too_large_is_skipped_and_the_rest_run() {
    for (name, limit) in
        [("add/32/uniform/2^48,64", None), ("add/32/uniform/2^20,64", Some(1 << 20))]
    {
        let report = run("procs", &Device::cpu(), &[name], limit);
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
    let report = run("procs", &device, &["less,to-field/12/uniform/2^20"], None);
    let [search, field] = &report.targets[..] else { panic!("{:?}", report.targets) };
    assert!(matches!((search.goal, field.goal), (Goal::BytesAllocated(_), Goal::BytesHeld(_))));
    assert!(search.value >= Some(131_072.0) && field.value >= Some(12.0 * 131_072.0));
    assert_eq!((search.met, field.met), (Some(true), Some(true)));
}
