//! A report as tables of text, from which the terminal, Markdown and HTML forms are drawn.

use super::verdicts::speedup;
use super::{Ceiling, Figure, Goal, Measure, Measurement, Report, Skipped, Verdict};

const PEAK_OVER_SHARE: &str = "(peak - buffers) / share";

pub(super) struct Table {
    pub title: String,
    pub header: Vec<String>,
    pub rows: Vec<Vec<String>>,
    /// The columns of figures, which align to the right.
    pub figures: std::ops::Range<usize>,
}

pub(super) fn tables(report: &Report) -> Vec<Table> {
    let mut tables = times(report);
    tables.extend(figures(report));
    tables.extend([
        costs(report),
        rates(report),
        ceilings(report),
        targets(report),
        skipped(report),
    ]);
    tables.retain(|table| !table.rows.is_empty());
    tables
}

/// A table for each device and set of libraries, with a row for each case.
fn times(report: &Report) -> Vec<Table> {
    let mut tables: Vec<Table> = Vec::new();
    for results in report.results.chunk_by(|a, b| a.subject == b.subject) {
        let subject = &results[0].subject;
        let mut cells = Vec::from_iter(results.iter().map(|r| (r.library.to_owned(), time_of(r))));
        if results.len() > 1 {
            let best = speedup(&Vec::from_iter(results), None).map_or_else(unknown, ratio);
            cells.push(("best peer / star".to_owned(), best));
        }
        let title = format!("{} on {}", subject.suite, subject.device);
        add_row(&mut tables, title, &subject.case, cells);
    }
    tables
}

/// A table for each device and set of figures, with a row for each case.
fn figures(report: &Report) -> Vec<Table> {
    let mut cases: Vec<Vec<&Figure>> = Vec::new();
    for figure in &report.figures {
        match cases.iter_mut().find(|case| case[0].subject == figure.subject) {
            Some(case) => case.push(figure),
            None => cases.push(vec![figure]),
        }
    }
    let mut tables = Vec::new();
    for case in cases {
        let subject = &case[0].subject;
        let title = format!("Figures of {} on {}", subject.suite, subject.device);
        add_row(&mut tables, title, &subject.case, case.iter().copied().map(figure_cell).collect());
    }
    tables
}

fn figure_cell(figure: &Figure) -> (String, String) {
    let (measure, show): (_, fn(f64) -> String) = match figure.measure {
        Measure::Passes => ("passes", |passes| format!("{passes:.2}")),
        Measure::ScratchBytes => ("scratch", size),
        Measure::PlanSeconds => ("first plan", duration),
        Measure::CachedPlanSeconds => ("cached plan", duration),
        Measure::Error => ("error", |error| format!("{error:.2e}")),
        Measure::SnrDecibels => ("SNR", decibels),
        Measure::ModelSteps => ("model steps", |steps| steps.to_string()),
        Measure::Stages => ("stages", |stages| stages.to_string()),
        Measure::Rounds => ("rounds", |rounds| rounds.to_string()),
        Measure::ShareBytes => ("share", size),
        Measure::BufferBytes => ("buffers", size),
        Measure::GpuBytes => ("on GPU", size),
        Measure::DiskBytes => ("on disk", size),
        Measure::PeakBytes => ("peak", size),
        Measure::PeakOverShare => (PEAK_OVER_SHARE, ratio),
    };
    (format!("{} {measure}", figure.library), show(figure.value))
}

/// Puts a case's cells, each with its heading, in the table that has this title and those headings.
fn add_row(tables: &mut Vec<Table>, title: String, case: &str, cells: Vec<(String, String)>) {
    let first = ("case".to_owned(), case.to_owned());
    let (header, row): (Vec<_>, Vec<_>) = [first].into_iter().chain(cells).unzip();
    match tables.iter_mut().find(|table| table.title == title && table.header == header) {
        Some(table) => table.rows.push(row),
        None => tables.push(Table { title, figures: 1..header.len(), header, rows: vec![row] }),
    }
}

fn headings(words: &[&str]) -> Vec<String> {
    words.iter().map(|&word| word.to_owned()).collect()
}

fn time_of(result: &Measurement) -> String {
    if result.verified { duration(result.timing.median_s) } else { "WRONG".to_owned() }
}

/// A row for each captured program.
fn costs(report: &Report) -> Table {
    let row = |result: &Measurement| {
        let costs = result.costs?;
        Some(vec![
            result.subject.case.clone(),
            result.subject.device.clone(),
            duration(costs.capture_s),
            duration(costs.first_call_s),
            time_of(result),
            costs.launches.to_string(),
            costs.round_trips.to_string(),
            format!("{} + {}", costs.kernels_compiled, costs.kernels_compiled_later),
        ])
    };
    let figures = ["capture", "first call", "later call", "launches", "round trips", "compiles"];
    Table {
        title: "Captured programs (compiles: until the first call ends + later)".to_owned(),
        header: [headings(&["case", "device"]), headings(&figures)].concat(),
        rows: report.results.iter().filter_map(row).collect(),
        figures: 2..2 + figures.len(),
    }
}

/// A row for each library's run of Warshall-Floyd.
fn rates(report: &Report) -> Table {
    let row = |result: &Measurement| {
        let rate = result.rate?;
        Some(vec![
            result.subject.case.clone(),
            result.subject.device.clone(),
            result.library.to_owned(),
            per_second(rate.updates_per_s),
            rate.share_of_ceiling.map_or_else(unknown, percent),
        ])
    };
    Table {
        title: "Updates (n^3 for n vertices)".to_owned(),
        header: headings(&["case", "device", "library", "speed", "of the ceiling"]),
        rows: report.results.iter().filter_map(row).collect(),
        figures: 3..5,
    }
}

/// A row for the best form on each device and type.
fn ceilings(report: &Report) -> Table {
    let is_best = |form: &&Ceiling| report.ceiling(&form.device, form.number) == Some(form);
    let row = |Ceiling { device, number, form, updates_per_s }: &Ceiling| {
        vec![(*number).to_owned(), device.clone(), per_second(*updates_per_s), form.clone()]
    };
    Table {
        title: "Ceilings (the inner loop on registers alone)".to_owned(),
        header: headings(&["type", "device", "speed", "best form"]),
        rows: report.ceilings.iter().filter(is_best).map(row).collect(),
        figures: 2..3,
    }
}

/// A row for each target of speed. Those of memory are many and alike, so of the ones that are
/// met, only the closest of each kind is shown.
fn targets(report: &Report) -> Table {
    let share = |verdict: &Verdict| match verdict.goal {
        Goal::BytesHeld(bound) | Goal::BytesAllocated(bound) | Goal::ScratchBytes(bound)
            if verdict.met == Some(true) =>
        {
            verdict.value.map(|value| value / bound as f64)
        }
        _ => None,
    };
    let kind = |v: &Verdict| (v.subject.device.clone(), std::mem::discriminant(&v.goal));
    let (met_memory, mut shown): (Vec<_>, Vec<_>) =
        report.targets.iter().partition(|verdict| share(verdict).is_some());
    let mut closest: Vec<&Verdict> = Vec::new();
    for verdict in met_memory {
        match closest.iter_mut().find(|other| kind(other) == kind(verdict)) {
            Some(other) if share(verdict) > share(other) => *other = verdict,
            Some(_) => {}
            None => closest.push(verdict),
        }
    }
    shown.extend(closest);

    let met = report.targets.iter().filter(|verdict| verdict.met == Some(true)).count();
    Table {
        title: format!("Targets: {met} of {} met", report.targets.len()),
        header: headings(&["case", "device", "measure", "value", "target", "outcome"]),
        rows: shown.into_iter().map(target_row).collect(),
        figures: 3..5,
    }
}

fn target_row(verdict: &Verdict) -> Vec<String> {
    let bytes = |count: f64| format!("{count} B");
    let count = |count: f64| count.to_string();
    let speedup = format!("{} / star", verdict.peer.unwrap_or("best peer"));
    let mean = format!("geometric mean of {speedup}");
    let error = format!("error, star / {}", verdict.peer.unwrap_or("peer"));
    let (measure, relation, bound, show): (_, _, _, fn(f64) -> String) = match verdict.goal {
        Goal::Speedup(bound) => (&*speedup, ">=", bound, ratio),
        Goal::Seconds(bound) => ("time", "<=", bound, duration),
        Goal::UpdatesPerSecond(bound) => ("updates", ">=", bound, per_second),
        Goal::ShareOfCeiling(bound) => ("share of the ceiling", ">=", bound, percent),
        Goal::BytesHeld(bound) => ("memory held", "<=", bound as f64, bytes),
        Goal::BytesAllocated(bound) => ("memory allocated", "<=", bound as f64, bytes),
        Goal::Launches(bound) => ("launches", "<=", bound as f64, count),
        Goal::RoundTrips(bound) => ("round trips", "<=", bound as f64, count),
        Goal::KernelsCompiledLater(bound) => ("later compiles", "<=", bound as f64, count),
        Goal::MeanSpeedup(bound) => (&*mean, ">=", bound, ratio),
        Goal::ScratchBytes(bound) => ("scratch", "<=", bound as f64, bytes),
        Goal::PlanSeconds(bound) => ("first plan", "<=", bound, duration),
        Goal::CachedPlanSeconds(bound) => ("cached plan", "<=", bound, duration),
        Goal::ErrorRatio(bound) => (&*error, "<=", bound, ratio),
        Goal::SnrDecibels(bound) => ("SNR", ">=", bound, decibels),
        Goal::PeakOverShare(bound) => (PEAK_OVER_SHARE, "<=", bound, ratio),
    };
    let outcome = match verdict.met {
        Some(true) => "met",
        Some(false) => "MISSED",
        None => "no peer",
    };
    vec![
        verdict.subject.case.clone(),
        verdict.subject.device.clone(),
        measure.to_owned(),
        verdict.value.map_or_else(unknown, show),
        format!("{relation} {}", show(bound)),
        outcome.to_owned(),
    ]
}

/// A row for each device, library and reason: a missing compiler skips hundreds of cases.
fn skipped(report: &Report) -> Table {
    let mut groups: Vec<(&Skipped, usize)> = Vec::new();
    for entry in &report.skipped {
        let is_alike = |other: &Skipped| {
            (&other.subject.device, other.library, &other.reason)
                == (&entry.subject.device, entry.library, &entry.reason)
        };
        match groups.iter_mut().find(|(first, _)| is_alike(first)) {
            Some((_, others)) => *others += 1,
            None => groups.push((entry, 0)),
        }
    }
    let row = |(first, others): (&Skipped, usize)| {
        let Skipped { subject, library, reason, failed } = first;
        let more = if others == 0 { String::new() } else { format!(" and {others} more") };
        let reason = if *failed { format!("FAILED: {reason}") } else { reason.clone() };
        vec![subject.case.clone() + &more, subject.device.clone(), (*library).to_owned(), reason]
    };
    Table {
        title: "Skipped".to_owned(),
        header: headings(&["case", "device", "library", "reason"]),
        rows: groups.into_iter().map(row).collect(),
        figures: 0..0,
    }
}

fn unknown() -> String {
    "-".to_owned()
}

fn ratio(value: f64) -> String {
    format!("{value:.2}x")
}

fn percent(share: f64) -> String {
    format!("{:.1}%", 100.0 * share)
}

fn decibels(value: f64) -> String {
    format!("{value:.1} dB")
}

fn size(bytes: f64) -> String {
    let [gibi, mebi, kibi] = [30, 20, 10].map(|power| 2_f64.powi(power));
    if bytes < kibi {
        return format!("{bytes} B");
    }
    in_units(bytes, [(gibi * kibi, "TiB"), (gibi, "GiB"), (mebi, "MiB"), (kibi, "KiB")])
}

fn per_second(count: f64) -> String {
    in_units(count, [(1e15, "P/s"), (1e12, "T/s"), (1e9, "G/s"), (1e6, "M/s")])
}

fn duration(seconds: f64) -> String {
    in_units(seconds, [(1.0, "s"), (1e-3, "ms"), (1e-6, "us"), (1e-9, "ns")])
}

/// Three significant digits, in the first unit that is not too large, or else the last.
fn in_units(amount: f64, units: [(f64, &str); 4]) -> String {
    let (scale, unit) = units.into_iter().find(|&(scale, _)| amount >= scale).unwrap_or(units[3]);
    let value = amount / scale;
    let decimals = usize::from(value < 100.0) + usize::from(value < 10.0);
    format!("{value:.decimals$} {unit}")
}
