//! Writing a report in each format.

use std::io::{self, Write};

use super::tables::{Table, tables};
use super::{Figure, Report};

const HTML_HEAD: &str = r#"<!doctype html>
<html lang="en">
<meta charset="utf-8">
<title>star bench</title>
<style>
body { font-family: system-ui, sans-serif; margin: 2em }
table { border-collapse: collapse }
th, td { padding: .2em .8em; border-bottom: 1px solid #ccc; text-align: left }
.figure { text-align: right; font-variant-numeric: tabular-nums }
</style>
<h1>star bench</h1>"#;

/// The forms of a report.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// Tables for a terminal.
    Text,
    /// The whole report as one object.
    Json,
    /// A line for each result, figure or skipped library.
    Csv,
    /// The tables in Markdown.
    Markdown,
    /// The tables as a page that needs no other file.
    Html,
}

impl Report {
    /// Writes the report to `out`.
    pub fn write(&self, format: Format, out: &mut dyn Write) -> io::Result<()> {
        match format {
            Format::Text => text(self, out),
            Format::Json => {
                serde_json::to_writer(&mut *out, self)?;
                writeln!(out)
            }
            Format::Csv => csv(self, out),
            Format::Markdown => markdown(self, out),
            Format::Html => html(self, out),
        }
    }
}

impl Table {
    /// The header and then the rows.
    fn lines(&self) -> impl Iterator<Item = Vec<&str>> {
        let rows = self.rows.iter().map(|row| row.iter().map(String::as_str).collect());
        std::iter::once(self.header.iter().map(AsRef::as_ref).collect()).chain(rows)
    }
}

fn text(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "{}", report.machine.lines().join("\n"))?;
    for table in tables(report) {
        writeln!(out, "\n{}", table.title)?;
        let width = |column: usize| table.lines().map(|line| line[column].chars().count()).max();
        let widths = Vec::from_iter((0..table.header.len()).filter_map(width));
        for line in table.lines() {
            let cells = line.iter().zip(&widths).enumerate().map(|(column, (cell, &width))| {
                if table.figures.contains(&column) {
                    format!("  {cell:>width$}")
                } else {
                    format!("  {cell:<width$}")
                }
            });
            writeln!(out, "{}", String::from_iter(cells).trim_end())?;
        }
    }
    Ok(())
}

fn markdown(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    let escape = |text: &str| {
        let special = ['\\', '|', '<', '*', '_', '`', '[', '&'];
        let escaped = special.iter().fold(text.to_owned(), |t, &c| t.replace(c, &format!("\\{c}")));
        escaped.replace('\n', " ")
    };
    writeln!(out, "# star bench\n")?;
    for line in report.machine.lines() {
        writeln!(out, "- {}", escape(&line))?;
    }
    for table in tables(report) {
        writeln!(out, "\n## {}\n", escape(&table.title))?;
        for (index, line) in table.lines().enumerate() {
            writeln!(out, "| {} |", Vec::from_iter(line.into_iter().map(escape)).join(" | "))?;
            if index == 0 {
                let rule = |column| if table.figures.contains(&column) { "--:|" } else { "---|" };
                writeln!(out, "|{}", String::from_iter((0..table.header.len()).map(rule)))?;
            }
        }
    }
    Ok(())
}

fn html(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    // No text goes into an attribute, so quotes need no escape.
    let escape = |text: &str| text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
    writeln!(out, "{HTML_HEAD}")?;
    for line in report.machine.lines() {
        writeln!(out, "<p>{}</p>", escape(&line))?;
    }
    for table in tables(report) {
        writeln!(out, "<h2>{}</h2>\n<table>", escape(&table.title))?;
        for (index, line) in table.lines().enumerate() {
            let tag = if index == 0 { "th" } else { "td" };
            let cells = line.iter().enumerate().map(|(column, cell)| {
                let class = if table.figures.contains(&column) { r#" class="figure""# } else { "" };
                format!("<{tag}{class}>{}</{tag}>", escape(cell))
            });
            writeln!(out, "<tr>{}</tr>", String::from_iter(cells))?;
        }
        writeln!(out, "</table>")?;
    }
    writeln!(out, "</html>")
}

fn csv(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    let mut csv = csv::WriterBuilder::new().has_headers(false).from_writer(out);
    let subject = ("suite", "case", "device");
    let figures = ("median_s", "spread_s", "samples", "verified", "bytes_held", "bytes_allocated");
    let times = ("capture_s", "first_call_s");
    let counts = ("launches", "round_trips", "kernels_compiled", "kernels_compiled_later");
    let rates = ("updates_per_s", "share_of_ceiling");
    csv.serialize((
        subject,
        "library",
        figures,
        times,
        counts,
        rates,
        ("measure", "value"),
        "skipped",
    ))?;
    for result in &report.results {
        let figures = (result.timing, result.verified, result.bytes_held, result.bytes_allocated);
        let start = (&result.subject, result.library, figures);
        let rate =
            result.rate.map_or((None, None), |r| (Some(r.updates_per_s), r.share_of_ceiling));
        match result.costs {
            Some(costs) => csv.serialize((start, costs, rate, [""; 3]))?,
            None => csv.serialize((start, [""; 6], rate, [""; 3]))?,
        }
    }
    for figure in &report.figures {
        let Figure { subject, library, measure, value } = figure;
        csv.serialize((subject, library, [""; 14], measure, value, ""))?;
    }
    for skipped in &report.skipped {
        // A reason can start with the name of the user's compiler, which must not become a formula.
        let guard = if skipped.reason.starts_with(['=', '+', '-', '@']) { "'" } else { "" };
        let reason = format!("{guard}{}", skipped.reason);
        csv.serialize((&skipped.subject, skipped.library, [""; 16], reason))?;
    }
    csv.flush()
}
