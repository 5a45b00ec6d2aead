//! What to use for what, in plain sentences.

use std::collections::BTreeSet;

use super::contest::{Contest, Group, gather, geometric_mean};
use super::table::{Cell, Table};
use super::units;
use crate::Measure;

/// More cases than this are told by their sizes.
const MOST_CASES_NAMED: usize = 3;
/// Errors that are closer than this are alike.
const LEAST_ERROR_RATIO: f64 = 1.1;

/// The library to use for a group.
struct Choice<'g> {
    library: &'g str,
    /// The cases in which at least two libraries were right.
    contests: Vec<&'g Contest<'g>>,
    /// Those in which it is the fastest, or level with the fastest.
    wins: usize,
    /// The best other library's time over its own, in each case that it ran, rising.
    speedups: Vec<f64>,
    /// Their geometric mean.
    speedup: f64,
}

impl<'g> Choice<'g> {
    /// The one with the most wins, then the most cases, then the best speed. There is none without a rival.
    fn of(group: &'g Group<'g>) -> Option<Self> {
        let contests = Vec::from_iter(group.contests.iter().filter(|c| !c.winners().is_empty()));
        let candidates = BTreeSet::from_iter(contests.iter().flat_map(|contest| contest.winners()));
        let choice = |library: &'g str| {
            let speedup = |contest: &&Contest<'_>| {
                let (own, others): (Vec<_>, Vec<_>) =
                    contest.ranking().into_iter().partition(|r| r.library == library);
                Some(others.first()?.timing.median_s / own.first()?.timing.median_s)
            };
            let mut speedups = Vec::from_iter(contests.iter().filter_map(speedup));
            speedups.sort_by(f64::total_cmp);
            Some(Self {
                library,
                wins: contests
                    .iter()
                    .filter(|contest| contest.winners().contains(&library))
                    .count(),
                speedup: geometric_mean(speedups.iter().copied())?,
                speedups,
                contests: contests.clone(),
            })
        };
        let merit = |choice: &Self| (choice.wins, choice.speedups.len());
        let choices = candidates.into_iter().filter_map(choice);
        choices.max_by(|a, b| merit(a).cmp(&merit(b)).then(a.speedup.total_cmp(&b.speedup)))
    }

    /// A sentence for each library that beats it somewhere.
    fn exceptions(&self) -> String {
        let lost =
            self.contests.iter().filter(|contest| !contest.winners().contains(&self.library));
        let sentence = |(winner, contests): (&str, Vec<&&Contest<'_>>)| {
            let cases = match contests[..] {
                [first, .., last] if contests.len() > MOST_CASES_NAMED => {
                    let sizes = BTreeSet::from([first.size(), last.size()]);
                    let sizes = Vec::from_iter(sizes.iter().map(usize::to_string)).join(" to ");
                    format!("{} cases of size {sizes}", contests.len())
                }
                _ => listed(contests.iter().map(|contest| &*contest.subject().case)),
            };
            format!(" In {cases}, {winner} is the fastest.")
        };
        gather(lost, |contest| contest.winners()[0]).into_iter().map(sentence).collect()
    }
}

/// The libraries with about the least error. Each is held against the others on the
/// cases that it ran, since the error grows with the size.
fn most_precise<'g>(group: &Group<'g>) -> Option<Vec<&'g str>> {
    let against_the_best = |contest: &Contest<'g>| {
        let errors = contest
            .ranking()
            .into_iter()
            .filter_map(|r| Some((&*r.library, *r.figures.get(&Measure::Error)?)));
        let errors = Vec::from_iter(errors);
        let least = errors.iter().map(|&(_, error)| error).fold(f64::INFINITY, f64::min);
        let counts = errors.len() > 1 && least > 0.0;
        errors
            .into_iter()
            .filter(move |_| counts)
            .map(move |(library, error)| (library, error / least))
    };
    let ratios = gather(group.contests.iter().flat_map(against_the_best), |&(library, _)| library);
    let mean = |(library, ratios): (_, Vec<(_, f64)>)| {
        Some((library, geometric_mean(ratios.iter().map(|r| r.1))?))
    };
    let mut means = Vec::from_iter(ratios.into_iter().filter_map(mean));
    means.sort_by(|a, b| a.1.total_cmp(&b.1));
    let bound = LEAST_ERROR_RATIO * means.first()?.1;
    Some(means.into_iter().filter(|&(_, mean)| mean <= bound).map(|(library, _)| library).collect())
}

/// What to use for one group, and why.
pub(super) fn sentence(group: &Group<'_>) -> String {
    let Some(choice) = Choice::of(group) else {
        return "Nothing is ranked: that takes two libraries with right results, baselines aside."
            .to_owned();
    };
    let Choice { library, wins, ref contests, ref speedups, speedup } = choice;
    let speedup = match speedups[..] {
        [least, .., most] => {
            let [mean, least, most] = [speedup, least, most].map(units::ratio);
            format!("{mean} ({least} to {most})")
        }
        _ => units::ratio(speedup),
    };
    let grounds = match contests.len() {
        1 => format!("it has {speedup} the speed of the best other library"),
        cases => format!(
            "it is the fastest, or level with the fastest, in {wins} of {cases} cases, and on average has \
             {speedup} the speed of the best other library"
        ),
    };
    let libraries =
        BTreeSet::from_iter(contests.iter().flat_map(|c| c.ranking()).map(|r| &r.library));
    let precise = most_precise(group).map(|best| match best.len() == libraries.len() {
        true => " All are about equally precise.".to_owned(),
        false => format!(" The least error is that of {}.", listed(best)),
    });
    format!("Use {library}: {grounds}.{}{}", choice.exceptions(), precise.unwrap_or_default())
}

/// A sentence for each device and each library that is the choice for anything there.
pub(super) fn summary(groups: &[Group<'_>]) -> Vec<String> {
    let choices = groups.iter().filter_map(|group| Some((group, Choice::of(group)?.library)));
    let mut uses = gather(choices, |&(group, library)| (group.device, library));
    uses.sort_by_key(|&((device, _), ref groups)| (device, std::cmp::Reverse(groups.len())));
    let sentence = |((device, library), groups): (_, Vec<(&Group<'_>, _)>)| {
        let jobs = in_both_precisions(&Vec::from_iter(groups.iter().map(|(group, _)| group.name)));
        let is_uneven = |group: &&Group<'_>| {
            Choice::of(group).is_some_and(|c| c.wins < c.contests.len() && c.speedup < 1.0)
        };
        let uneven = groups.iter().map(|&(group, _)| group).filter(is_uneven);
        let caution = match listed(uneven.map(|group| group.name)) {
            none if none.is_empty() => none,
            jobs => format!(" For {jobs} that depends on the size: on average it is slower."),
        };
        format!("On {device}, use {library} for {}.{caution}", listed(jobs))
    };
    uses.into_iter().map(sentence).collect()
}

/// Names a job that comes in `f32` and in `f64` once, without either.
fn in_both_precisions<'n>(names: &[&'n str]) -> Vec<&'n str> {
    let twin = |name: &'n str, own: &str, other: &str| {
        name.strip_prefix(own).filter(|job| names.contains(&&*format!("{other}{job}")))
    };
    let kept = names.iter().filter(|name| twin(name, "f64 ", "f32 ").is_none());
    kept.map(|name| twin(name, "f32 ", "f64 ").unwrap_or(name)).collect()
}

/// A row for each group that has a choice.
pub(super) fn table(groups: &[Group<'_>]) -> Table {
    let row = |group: &Group<'_>| {
        let Choice { library, wins, contests, speedup, .. } = Choice::of(group)?;
        Some(vec![
            Cell::text(group.device),
            Cell::text(group.name),
            Cell::text(library),
            Cell::figure(Some(wins as f64), |wins| format!("{wins} of {}", contests.len())),
            Cell::figure(Some(speedup), units::ratio),
            Cell::text(
                &most_precise(group).map_or("-".to_owned(), |libraries| libraries.join(" = ")),
            ),
        ])
    };
    let header =
        ["device", "for", "use", "fastest or level in", "against the best other", "least error"];
    Table::new("What to use", header, groups.iter().filter_map(row))
}

/// Such as "a, b and c".
fn listed<'w>(words: impl IntoIterator<Item = &'w str>) -> String {
    match &Vec::from_iter(words)[..] {
        [most @ .., last] if !most.is_empty() => format!("{} and {last}", most.join(", ")),
        alone => alone.concat(),
    }
}
