//! The cases of `star bench procs` under criterion, which compares each run with the last.
//!
//! `STAR_CASES` names cases as `--case` does, with spaces between; the default is those of
//! `--quick`. `STAR_DEVICE` names one device; the default is all that open.

use std::error::Error;

use criterion::{BenchmarkId, Criterion, Throughput};
use star_bench::Settings;
use star_bench::procs::{self, Case, Entrant, Lineup, Pattern};
use star_machine::Device;

fn main() -> Result<(), Box<dyn Error>> {
    let mut criterion = Criterion::default().configure_from_args();
    let names = std::env::var("STAR_CASES").unwrap_or_default();
    let patterns: Vec<Pattern> =
        names.split_whitespace().map(str::parse).collect::<Result<_, _>>()?;
    let settings = Settings::new(true);

    for device in devices()? {
        let name = &device.info().name;
        let cases = procs::select(&patterns, device.info().kind, settings.quick);
        Lineup::new(&device, &settings).for_each(&cases, |case, library, entrant| {
            bench(&mut criterion, name, case, library, entrant);
        });
    }
    criterion.final_summary();
    Ok(())
}

fn devices() -> star_machine::Result<Vec<Device>> {
    match std::env::var("STAR_DEVICE") {
        Ok(name) if !name.is_empty() && name != "auto" => Ok(vec![star_machine::open(&name)?]),
        _ => {
            let opened = star_machine::devices().devices.into_iter().filter_map(|info| {
                let device = star_machine::open(&info.name);
                device.inspect_err(|error| eprintln!("skipped {}: {error}", info.name)).ok()
            });
            Ok(opened.collect())
        }
    }
}

fn bench(criterion: &mut Criterion, device: &str, case: Case, library: &str, entrant: Entrant<'_>) {
    let mut contender = match entrant {
        Ok(contender) => contender,
        Err(error) if error.is_failure() => panic!("{library} failed on {case}: {error}"),
        Err(error) => return eprintln!("skipped {device}/{case}/{library}: {error}"),
    };
    let mut has_run = false;
    criterion
        .benchmark_group(format!("{device}/{case}"))
        .throughput(Throughput::Elements(case.rows() as u64))
        .bench_function(BenchmarkId::from_parameter(library), |bencher| {
            has_run = true;
            bencher.iter_custom(|calls| contender.time(calls).expect("the calls succeed"));
        });
    // A filter on the command line may have passed it over.
    if has_run {
        assert!(
            contender.verify().expect("the result is readable"),
            "{library} is wrong on {case}"
        );
    }
}
