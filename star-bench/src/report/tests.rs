use super::*;
use crate::{Contender, Error, Result};

/// Claims a time and a result.
struct Claim {
    millis: u64,
    right: bool,
}

impl Contender for Claim {
    fn time(&mut self, calls: u64) -> Result<Duration> {
        Ok(Duration::from_millis(self.millis * calls))
    }

    fn verify(&mut self) -> Result<bool> {
        Ok(self.right)
    }
}

fn subject() -> Subject {
    Subject { suite: "procs", case: "less/4/equal/9".to_owned(), device: "cpu".to_owned() }
}

/// A report on one case that should be twice as fast as its peers.
fn report_of(entrants: Vec<(&'static str, Result<Claim>)>) -> Report {
    let mut report = Report::new(&Settings::new(true));
    for (library, claim) in entrants {
        let contender = claim.map(|claim| Box::new(claim) as Box<dyn Contender>);
        report.measure(subject(), library, contender, &Device::cpu(), Duration::ZERO);
    }
    report.judge(subject(), Goal::Speedup(2.0).into());
    report
}

fn right(millis: u64) -> Result<Claim> {
    Ok(Claim { millis, right: true })
}

fn wrong(millis: u64) -> Result<Claim> {
    Ok(Claim { millis, right: false })
}

fn written(report: &Report, format: Format) -> String {
    let mut bytes = Vec::new();
    report.write(format, &mut bytes).unwrap();
    String::from_utf8(bytes).unwrap()
}

fn has_row(report: &Report, words: &str) -> bool {
    let text = written(report, Format::Text);
    text.lines().any(|line| Vec::from_iter(line.split_whitespace()).join(" ").ends_with(words))
}

#[test]
fn the_target_is_against_the_best_peer() {
    let report = report_of(vec![(OURS, right(10)), ("slow", right(90)), ("best", right(15))]);
    assert!(has_row(&report, "10.0 ms 90.0 ms 15.0 ms 1.50x"));
    assert!(has_row(&report, "1.50x >= 2.00x MISSED"));
    assert_eq!(report.failures(), 0);
}

#[test]
fn a_target_that_names_a_peer_ignores_the_others() {
    let mut report = report_of(vec![(OURS, right(10)), ("slow", right(90)), ("best", right(15))]);
    for peer in ["slow", "absent"] {
        report.judge(subject(), Target { goal: Goal::Speedup(3.0), peer: Some(peer) });
    }
    assert!(has_row(&report, "slow / star 9.00x >= 3.00x met"));
    assert!(has_row(&report, "absent / star - >= 3.00x no peer"));
}

#[test]
fn a_target_may_name_a_family_of_libraries() {
    let others = [("star-slow", right(90)), ("star-quick", right(20)), ("best", right(15))];
    let mut report = report_of([(OURS, right(10))].into_iter().chain(others).collect());
    report.judge(subject(), Target { goal: Goal::Speedup(3.0), peer: Some("star-*") });
    assert!(has_row(&report, "star-* / star 2.00x >= 3.00x MISSED"));
}

#[test]
fn a_right_result_has_a_share_of_the_best_ceiling_of_its_device_and_type() {
    let mut report = report_of(vec![(OURS, right(10)), ("cheat", wrong(1))]);
    let forms =
        [("cpu", "f32", 1e9), ("cpu", "f32", 4e9), ("cpu", "u16", 8e9), ("gpu", "f32", 9e9)];
    report.ceilings.extend(forms.map(|(device, number, updates_per_s)| Ceiling {
        device: device.to_owned(),
        number,
        form: "form".to_owned(),
        updates_per_s,
    }));
    report.rate(&subject(), Work { number: "f32", updates: 3e7 });
    report.judge(subject(), Goal::ShareOfCeiling(0.7).into());
    report.judge(subject(), Goal::UpdatesPerSecond(11e12).into());
    assert!(has_row(&report, "star 3.00 G/s 75.0%") && has_row(&report, "f32 cpu 4.00 G/s form"));
    assert!(has_row(&report, "75.0% >= 70.0% met"));
    assert!(has_row(&report, "3.00 G/s >= 11.0 T/s MISSED"));
    assert!(!has_row(&report, "1.00 G/s form") && report.results[1].rate.is_none());
    assert!(written(&report, Format::Csv).contains(",3000000000.0,0.75,"));

    report.rate(&subject(), Work { number: "f32", updates: 5e7 });
    report.judge(subject(), Goal::ShareOfCeiling(0.7).into());
    assert_eq!(report.targets.last().map(|verdict| verdict.met), Some(None));
}

#[test]
fn our_uncaptured_function_is_no_peer() {
    let report = report_of(vec![(OURS, right(10)), (UNCAPTURED, right(12)), ("cub", right(30))]);
    assert!(has_row(&report, "10.0 ms 12.0 ms 30.0 ms 3.00x"));
    assert!(has_row(&report, "3.00x >= 2.00x met"));
}

#[test]
fn a_wrong_peer_is_shown_and_not_ranked() {
    let report = report_of(vec![(OURS, right(10)), ("cheat", wrong(1)), ("fair", right(30))]);
    assert!(has_row(&report, "10.0 ms WRONG 30.0 ms 3.00x"));
    assert!(has_row(&report, "3.00x >= 2.00x met"));
    assert_eq!(report.failures(), 1);
}

#[test]
fn our_wrong_result_has_no_ratio_and_misses_its_target() {
    let report = report_of(vec![(OURS, wrong(1)), ("fair", right(30))]);
    assert!(has_row(&report, "WRONG 30.0 ms -"));
    assert_eq!((report.targets[0].value, report.targets[0].met), (None, Some(false)));
}

#[test]
fn an_absent_peer_is_no_failure_but_a_broken_one_is() {
    let with = |error| report_of(vec![(OURS, right(1)), ("peer", Err(error))]);
    let absent = with(Error::Unavailable("no g++".to_owned()));
    assert!(has_row(&absent, "peer no g++") && has_row(&absent, "no peer"));
    assert_eq!(absent.failures(), 0);
    assert_eq!(with(Error::Peer("bad launch".to_owned())).failures(), 1);
}

#[test]
fn text_stays_text_in_every_format() {
    let reason = Error::Unavailable("=<b>|&".to_owned());
    let report = report_of(vec![(OURS, right(250)), ("peer", Err(reason))]);
    assert!(written(&report, Format::Html).contains("<td>=&lt;b&gt;|&amp;</td>"));
    assert!(written(&report, Format::Markdown).contains(r"| =\<b>\|\& |"));

    let csv = written(&report, Format::Csv);
    let lines = Vec::from_iter(csv.lines());
    assert!(lines[0].starts_with("suite,case,device,library,median_s,spread_s,samples,verified,"));
    assert!(lines[1].starts_with("procs,less/4/equal/9,cpu,star,0.25,0.0,3,true,"));
    assert_eq!(lines[2], "procs,less/4/equal/9,cpu,peer,,,,,,,,,,,,,,,,,'=<b>|&");

    let json: serde_json::Value = serde_json::from_str(&written(&report, Format::Json)).unwrap();
    assert_eq!(json["results"][0]["median_s"], 0.25);
    assert_eq!(json["results"][0]["case"], "less/4/equal/9");
    assert_eq!(json["targets"][0]["measure"], "speedup");
    assert_eq!(json["skipped"][0]["reason"], "=<b>|&");
}
