//! The `star` command, run as a user runs it.
//!
//! `STAR_BIN` names another binary, so that this test program can be copied to a machine with a
//! GPU. `STAR_REQUIRE_GPU=1` makes a missing GPU a failure, and `STAR_TEST_DATA` names the folder
//! of public files. `STAR_TEST_SLOW=1` also finds all pairs of the largest of them on the CPU.

mod bench;
mod bench_faults;
mod bench_reports;
mod dense_input;
#[cfg(target_os = "linux")]
mod drivers;
#[cfg(target_os = "linux")]
mod faults;
mod fft;
mod graph_errors;
mod graph_output;
mod graphs;
mod heat_map;
mod kernel_cache;
mod large_graphs;
mod npy;
mod oracle;
mod output;
mod public_graphs;
mod public_tables;
mod query;
mod ring;
mod running;
mod semirings;
mod usage;

use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::sync::LazyLock;
use std::{env, fs};

use serde_json::{Value, json};
use tempfile::TempDir;

const TRAILS: &str = include_str!("../../../samples/trails.csv");

/// The files of `samples/`, which are built in so that the tests run away from the checkout.
const SAMPLES: [(&str, &str); 6] = [
    ("trails.csv", TRAILS),
    ("ferries.csv", include_str!("../../../samples/ferries.csv")),
    ("kiln.mtx", include_str!("../../../samples/kiln.mtx")),
    ("lifts.gr", include_str!("../../../samples/lifts.gr")),
    ("rivers.txt", include_str!("../../../samples/rivers.txt")),
    ("synthetic_sunspots.csv", include_str!("../../../samples/synthetic_sunspots.csv")),
];

/// Every device that evaluating tests run on.
static DEVICES: LazyLock<Vec<&str>> = LazyLock::new(|| {
    // A GPU may be listed and yet not open, so only opening it tells.
    let opening = Folder::new().run(&["devices", "--device", "cuda"]);
    if opening.code == Some(0) {
        return vec!["cpu", "cuda"];
    }
    assert_eq!(opening.code, Some(1), "{opening:?}");
    let why = opening.stderr.trim_start_matches("error: ").trim_end();
    assert!(env::var("STAR_REQUIRE_GPU").as_deref() != Ok("1"), "a GPU is required: {why}");
    note(&format!("skipped on cuda: {why}"));
    vec!["cpu"]
});

/// Each method that a command line may name, with each device that it runs on.
fn engines(command: &str) -> Vec<(&'static str, &'static str)> {
    let has = |words: &[&str]| words.iter().any(|word| command.contains(word));
    let methods: &[_] = match () {
        () if command.starts_with("graph") => &["auto", "sparse", "associative"],
        () if has(&["inverse"]) => &["auto", "blocked"],
        () if has(&[
            "longest",
            "widest",
            "minimax",
            "reliable",
            "--precision",
            "--predecessors",
        ]) =>
        {
            &["auto", "blocked", "sparse"]
        }
        () => &["auto", "blocked", "sparse", "associative"],
    };
    let all =
        DEVICES.iter().flat_map(|&device| methods.iter().map(move |&method| (device, method)));
    // Starting a GPU takes long, so it gets only the methods that are sure to use it.
    all.filter(|&(device, method)| device == "cpu" || !matches!(method, "auto" | "sparse"))
        .collect()
}

/// Prints past the test harness's capture.
fn note(text: &str) {
    std::io::stderr().write_all(format!("{text}\n").as_bytes()).unwrap();
}

/// The folder of public files, or none with a note that `test` is skipped.
fn public_data(test: &str) -> Option<PathBuf> {
    let data = env::var_os("STAR_TEST_DATA");
    if data.is_none() {
        note(&format!("skipped {test}: STAR_TEST_DATA is not set"));
    }
    data.map(|data| std::path::absolute(data).unwrap())
}

/// A working folder that holds `samples/`.
struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        fs::create_dir(folder.path("samples")).unwrap();
        for (name, content) in SAMPLES {
            folder.write(&format!("samples/{name}"), content);
        }
        folder
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, content: &str) {
        fs::write(self.path(name), content).unwrap();
    }

    /// Builds C code into a shared library called `name`.
    fn build_library(&self, name: &str, source: &str) {
        self.write("library.c", source);
        let mut cc = Command::new("cc");
        cc.args(["-shared", "-fPIC", "library.c", "-lm", "-o", name]).current_dir(self.0.path());
        assert!(cc.status().unwrap().success());
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    fn command(&self, args: &[&str]) -> Command {
        let binary = env::var_os("STAR_BIN").unwrap_or(env!("CARGO_BIN_EXE_star").into());
        let mut command = Command::new(std::path::absolute(binary).unwrap());
        command
            .args(args)
            .current_dir(self.0.path())
            .env_remove("STAR_DEVICE")
            .env_remove("STAR_PEERS")
            .stdin(Stdio::null());
        command
    }

    fn run(&self, args: &[&str]) -> Run {
        Run::of(&mut self.command(args))
    }

    /// Runs `star query` on `table` and `device`. `flags` are separated by `|`.
    fn query(&self, table: &str, device: &str, flags: &str) -> Run {
        let flags = flags.split('|').filter(|flag| !flag.is_empty());
        Run::of(self.command(&["query", table, "--device", device]).args(flags))
    }

    /// Runs a command line on `device`. Its words are separated by spaces.
    fn on(&self, device: &str, line: &str) -> Run {
        Run::of(self.command(&["--device", device]).args(line.split_whitespace()))
    }

    fn trails(&self, device: &str, flags: &str) -> Run {
        self.query("samples/trails.csv", device, flags)
    }
}

#[derive(Debug)]
struct Run {
    code: Option<i32>,
    stdout: String,
    stderr: String,
}

impl Run {
    fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self {
            code: output.status.code(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }

    #[track_caller]
    fn text(self) -> String {
        assert_eq!(self.code, Some(0), "{self:?}");
        self.stdout
    }

    #[track_caller]
    fn json(self) -> Value {
        serde_json::from_str(&self.text()).unwrap()
    }

    /// The members of the JSON object that hold numbers, with all the digits that were printed.
    #[track_caller]
    fn numbers<const N: usize>(self, keys: [&str; N]) -> [String; N] {
        let text = self.text();
        serde_json::from_str::<Value>(&text).unwrap();
        keys.map(|key| {
            let (_, rest) = text.split_once(&format!("\"{key}\":")).expect(key);
            rest.split([',', '}']).next().unwrap().to_owned()
        })
    }

    #[track_caller]
    fn assert_fails(self, code: i32, words: &str) {
        assert!(
            self.code == Some(code) && self.stderr.contains(words) && self.stdout.is_empty(),
            "{self:?}"
        );
    }
}
