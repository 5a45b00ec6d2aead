//! Holds the commands and flags to their listing, `api/cli.txt`.

use std::collections::BTreeSet;

use clap::{Arg, Command, CommandFactory};

use crate::Cli;

/// Calls `visit` on `command` and on each one below it, with the words that lead there.
fn walk(command: &Command, before: &str, visit: &mut impl FnMut(&str, &Command)) {
    let path = format!("{before}{}", command.get_name());
    visit(&path, command);
    command.get_subcommands().for_each(|below| walk(below, &format!("{path} "), visit));
}

/// A line for all that a script may rely on.
fn entries() -> BTreeSet<String> {
    let mut entries = BTreeSet::new();
    walk(&Cli::command(), "", &mut |path, command| {
        entries.insert(path.to_owned());
        for argument in command.get_arguments().filter(|argument| !argument.is_hide_set()) {
            let name = match argument.get_long() {
                Some(long) if argument.get_action().takes_values() => format!("--{long} VALUE"),
                Some(long) => format!("--{long}"),
                None => argument.get_id().as_str().to_uppercase(),
            };
            let mut values = argument.get_possible_values();
            values.retain(|_| argument.get_action().takes_values());
            let facts = (values.iter().map(|value| format!(": takes {}", value.get_name())))
                .chain(
                    argument
                        .get_default_values()
                        .iter()
                        .map(|v| format!(": default {}", v.display())),
                )
                .chain(argument.get_short().map(|short| format!(": short -{short}")))
                .chain(
                    argument.get_env().map(|variable| format!(": variable {}", variable.display())),
                )
                .chain([if argument.is_required_set() { ": required" } else { "" }.to_owned()]);
            entries.extend(facts.map(|fact| format!("{path} {name}{fact}")));
        }
    });
    entries
}

#[test]
fn the_command_line_is_as_listed() {
    let listing = std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/../api/cli.txt"));
    let listed: BTreeSet<_> = listing.unwrap().lines().map(str::to_owned).collect();
    let found = entries();
    let gone: Vec<_> = listed.difference(&found).collect();
    assert!(gone.is_empty(), "gone or changed, which breaks scripts: {gone:#?}");
    let new: Vec<_> = found.difference(&listed).map(String::as_str).collect();
    assert!(new.is_empty(), "new, so add to api/cli.txt:\n{}", new.join("\n"));
}

#[test]
fn every_word_that_is_offered_is_taken() {
    walk(&Cli::command(), "", &mut |path, command| {
        for flag in command.get_arguments().filter(|flag| flag.get_action().takes_values()) {
            let alone = Arg::new("word").value_parser(flag.get_value_parser().clone());
            for word in flag.get_possible_values() {
                let parsed = Command::new("star")
                    .arg(&alone)
                    .try_get_matches_from(["star", word.get_name()]);
                parsed.unwrap_or_else(|error| panic!("{path} {}: {error}", flag.get_id()));
            }
        }
    });
}

#[test]
fn every_help_has_examples_that_parse() {
    walk(&Cli::command(), "", &mut |path, command| {
        let help = command.get_after_help().map(ToString::to_string).unwrap_or_default();
        let examples: Vec<_> =
            help.lines().map(str::trim).filter(|l| l.starts_with(path)).collect();
        assert!(!examples.is_empty(), "{path} has no example");
        for example in examples {
            let words = example.split('"').enumerate().flat_map(|(index, part)| {
                if index % 2 == 1 { vec![part] } else { part.split_whitespace().collect() }
            });
            let parsed = Cli::command().try_get_matches_from(words.take_while(|&word| word != ">"));
            parsed.unwrap_or_else(|error| panic!("{example}: {error}"));
        }
    });
}
