//! Writes `docs/performance.md`, its charts and the README's figures from the results and the
//! templates in `docs/results`.

use std::collections::BTreeMap;
use std::error::Error;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use minijinja::{Environment, ErrorKind, UndefinedBehavior};
use serde_json::{Value, json};
use star_bench::{Goal, OURS, Plot, Report, Subject, units};

type Result<T> = std::result::Result<T, Box<dyn Error>>;
/// What a template's function gives, and an object that it takes.
type Filled<T> = std::result::Result<T, minijinja::Error>;
type Item = minijinja::value::ViaDeserialize<Value>;
/// The content of each file, by its path within the repository.
type Files = BTreeMap<PathBuf, String>;

const SOURCES: &str = "docs/results";
/// The part of the README that is generated lies between these headings.
const HEADINGS: [&str; 2] = ["## Speed\n", "## Limits\n"];

fn main() -> Result<()> {
    for (path, content) in generate()? {
        fs::write(root().join(&path), content)?;
        println!("{}", path.display());
    }
    Ok(())
}

fn root() -> &'static Path {
    Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/.."))
}

fn read(path: impl AsRef<Path>) -> Result<String> {
    let path = root().join(path);
    Ok(fs::read_to_string(&path).map_err(|error| format!("{}: {error}", path.display()))?)
}

fn generate() -> Result<Files> {
    let mut reports = BTreeMap::new();
    for entry in fs::read_dir(root().join(SOURCES))? {
        let file = entry?.file_name().to_string_lossy().into_owned();
        if let Some(name) = file.strip_suffix(".json") {
            reports.insert(
                name.to_owned(),
                Report::from_json(&file, &read(format!("{SOURCES}/{file}"))?)?,
            );
        }
    }
    let context = Value::from_iter(reports.iter().map(|(name, report)| (name, by_case(report))));
    let charts = Arc::default();
    let templates = templates(reports, Arc::clone(&charts));
    let render = |name: &str| -> Result<String> {
        let source = read(format!("{SOURCES}/{name}.jinja"))?;
        Ok(templates
            .render_named_str(name, &source, &context)
            .map_err(|error| error.to_string())?)
    };

    let readme = read("README.md")?;
    let ends = readme.find(HEADINGS[0]).zip(readme.find(HEADINGS[1]));
    let (start, end) = ends.ok_or("the README lacks a heading")?;
    let readme = format!("{}{}\n{}", &readme[..start], render("speed.md")?, &readme[end..]);
    let pages =
        [("README.md".into(), readme), ("docs/performance.md".into(), render("performance.md")?)];
    Ok(charts.lock().map_err(|error| error.to_string())?.clone().into_iter().chain(pages).collect())
}

/// A report as `[device][suite][case]`. A case has each right library's entry by its name, `x` for
/// the best peer's time over ours, and `has_speed_target`.
fn by_case(report: &Report) -> Value {
    fn case<'v>(tree: &'v mut Value, subject: &Subject) -> &'v mut Value {
        &mut tree[&subject.device][&subject.suite][&subject.case]
    }
    let mut tree = json!({ "machine": report.machine, "targets": report.targets });
    for result in report.results.iter().filter(|result| result.verified) {
        case(&mut tree, &result.subject)[&result.library] = json!(result);
        if let Some(speedup) =
            report.speedup_of(&result.subject, None).filter(|_| result.library == OURS)
        {
            case(&mut tree, &result.subject)["x"] = json!(speedup);
        }
    }
    for verdict in report.targets.iter().filter(|verdict| matches!(verdict.goal, Goal::Speedup(_)))
    {
        if !report.results_of(&verdict.subject).is_empty() {
            case(&mut tree, &verdict.subject)["has_speed_target"] = json!(true);
        }
    }
    for finding in &report.findings {
        case(&mut tree, &finding.subject)[&finding.library] = json!(finding);
    }
    tree
}

/// A figure that the results lack is an error. `chart` puts its file into `charts`, and gives its name.
fn templates(reports: BTreeMap<String, Report>, charts: Arc<Mutex<Files>>) -> Environment<'static> {
    let mut templates = Environment::new();
    templates.set_undefined_behavior(UndefinedBehavior::Strict);
    templates.set_trim_blocks(true);
    templates.set_keep_trailing_newline(true);
    templates.add_filter("time", units::duration);
    templates.add_filter("ratio", units::ratio);
    templates.add_filter("error", units::error);
    templates.add_filter("size", units::size);
    templates.add_filter("throughput", units::throughput);
    templates.add_filter("percent", |share: f64| format!("{:.0}%", 100.0 * share));
    templates.add_filter("times", |ratio: f64| format!("{ratio:.*}x", usize::from(ratio < 10.0)));
    templates.add_function("over", |case: Item, peer: &str| over(&case, Some(peer)));
    templates.add_function("mean", mean);
    templates.add_function("group", |suite: Item, name: &str| {
        names(&suite, |case| case[OURS]["group"] == name)
    });
    // Those that have the targets of the complex shapes on a GPU.
    templates.add_function("shapes", |suite: Item, precision: &str| {
        let mut names = names(&suite, |case| case["has_speed_target"] == true);
        let is_plain = |name: &str| !name.contains("real") && !name.contains("host");
        names.retain(|name| name.starts_with(precision) && is_plain(name));
        names
    });
    let chart = move |run: &str, device: &str, group: &str, plot: &str, caption: &str| {
        let name = &format!("{}-{plot}", if device == "cpu" { "cpu" } else { "gpu" });
        let plots = [("speed", Plot::Speed), ("limit", Plot::Limit), ("error", Plot::Error)];
        let plot = plots.into_iter().find(|&(word, _)| word == plot);
        let svg = reports
            .get(run)
            .zip(plot)
            .and_then(|(report, (_, plot))| report.chart(device, group, plot, caption));
        let svg = svg.ok_or_else(|| lacking(name))?;
        charts
            .lock()
            .expect("nothing panics under the lock")
            .insert(format!("docs/charts/{name}.svg").into(), svg);
        Filled::Ok(format!("charts/{name}.svg"))
    };
    templates.add_function("chart", chart);
    templates
}

/// The time of a peer, or else of the best one, over ours.
fn over(case: &Value, peer: Option<&str>) -> Filled<f64> {
    let time = |library: &str| case[library]["median_s"].as_f64();
    let ratio = peer.map_or(case["x"].as_f64(), |peer| Some(time(peer)? / time(OURS)?));
    ratio.ok_or_else(|| lacking(peer.unwrap_or("a peer")))
}

/// The geometric mean of [`over`] on the named cases.
fn mean(suite: Item, names: Vec<String>, peer: Option<&str>) -> Filled<f64> {
    let logarithms = names.iter().map(|name| over(&suite[name], peer).map(f64::ln));
    let mean = (logarithms.sum::<Filled<f64>>()? / names.len() as f64).exp();
    if names.is_empty() { Err(lacking("the cases of a mean")) } else { Ok(mean) }
}

fn names(suite: &Value, is_wanted: impl Fn(&Value) -> bool) -> Vec<String> {
    let cases = suite.as_object().into_iter().flatten();
    cases.filter(|(_, case)| is_wanted(case)).map(|(name, _)| name.clone()).collect()
}

fn lacking(what: &str) -> minijinja::Error {
    minijinja::Error::new(ErrorKind::UndefinedError, format!("the results lack {what}"))
}

#[test]
fn the_docs_have_the_saved_results() -> Result<()> {
    for (path, content) in generate()? {
        assert!(
            read(&path)? == content,
            "{path:?} is stale: cargo run -p star-bench --example performance"
        );
    }
    Ok(())
}
