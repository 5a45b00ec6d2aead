//! `star fft`.

use std::f64::consts::TAU;

use rand::prelude::*;
use star_machine::fft::Complex;

use super::*;

const SPOTS: &str = "fft samples/synthetic_sunspots.csv --column spots";

/// The first `kept` columns of the transform of a matrix, summed as the definition has it.
fn dft(values: &[Complex<f64>], columns: usize, kept: usize, sign: f64) -> Vec<Complex<f64>> {
    let rows = values.len() / columns;
    let bin = |(v, u): (usize, usize)| {
        let turns =
            |n| (n / columns * v) as f64 / rows as f64 + (n % columns * u) as f64 / columns as f64;
        values
            .iter()
            .enumerate()
            .map(|(n, value)| value * Complex::cis(sign * TAU * turns(n)))
            .sum()
    };
    (0..rows).flat_map(|v| (0..kept).map(move |u| (v, u))).map(bin).collect()
}

impl Folder {
    /// Writes `x.npy`, a matrix of noise, and gives its values.
    fn write_noise(&self, rows: usize, columns: usize, is_complex: bool) -> Vec<Complex<f64>> {
        let (mut random, width) = (StdRng::seed_from_u64(7), 1 + usize::from(is_complex));
        let parts: Vec<f64> =
            (0..rows * columns * width).map(|_| random.random_range(-1.0..1.0)).collect();
        self.write_array(
            "x.npy",
            if is_complex { "<c16" } else { "<f8" },
            &format!("({rows}, {columns})"),
            &parts,
        );
        parts
            .chunks(width)
            .map(|parts| Complex::new(parts[0], *parts.get(1).unwrap_or(&0.0)))
            .collect()
    }

    /// Runs `star fft` on each device, and checks the type, the shape and the values of its array.
    #[track_caller]
    fn assert_transforms(
        &self,
        line: &str,
        [descr, shape]: [&str; 2],
        expected: &[Complex<f64>],
        bound: f64,
    ) {
        for device in DEVICES.iter() {
            let report = self.on(device, &format!("fft {line} -o y.npy --json")).json();
            assert!(report["device"].as_str().unwrap().starts_with(device), "{report}");
            let (header, parts) = self.read_npy("y.npy");
            assert!(header.contains(descr) && header.contains(shape), "{line}: {header}");
            let width = if descr == "<f8" { 1 } else { 2 };
            let expected: Vec<_> =
                expected.iter().flat_map(|v| [v.re, v.im].into_iter().take(width)).collect();
            assert_eq!(parts.len(), expected.len());
            let error: f64 = parts.iter().zip(&expected).map(|(a, b)| (a - b).powi(2)).sum();
            let error = (error / expected.iter().map(|part| part * part).sum::<f64>()).sqrt();
            assert!(error < bound, "{line} on {device}: {error}");
        }
    }
}

#[test]
fn a_complex_array_is_transformed_both_ways() {
    let folder = Folder::new();
    let x = folder.write_noise(6, 35, true);
    folder.assert_transforms("x.npy", ["<c16", "(6,35,)"], &dft(&x, 35, 35, -1.0), 1e-13);
    let inverse: Vec<_> = dft(&x, 35, 35, 1.0).iter().map(|sum| sum / 210.0).collect();
    folder.assert_transforms("x.npy --inverse --precision f32", ["<c8", "(6,35,)"], &inverse, 1e-6);
    let rows: Vec<_> = x.chunks(35).flat_map(|row| dft(row, 35, 35, -1.0)).collect();
    folder.assert_transforms("x.npy --axes -1", ["<c16", "(6,35,)"], &rows, 1e-13);
}

#[test]
fn a_real_array_gives_its_full_or_its_half_spectrum_and_comes_back_from_csv() {
    let folder = Folder::new();
    let x = folder.write_noise(4, 21, false);
    folder.assert_transforms("x.npy", ["<c16", "(4,21,)"], &dft(&x, 21, 21, -1.0), 1e-13);
    folder.assert_transforms("x.npy --real", ["<c16", "(4,11,)"], &dft(&x, 21, 11, -1.0), 1e-13);
    folder.on("cpu", "fft x.npy --real -o half.tsv").text();
    folder.assert_transforms(
        "half.tsv --inverse --real --length 21",
        ["<f8", "(4,21,)"],
        &x,
        1e-13,
    );
}

#[test]
fn the_associative_method_is_as_precise_as_its_bits() {
    let folder = Folder::new();
    let mut x = folder.write_noise(1, 50, true);
    folder
        .on("cpu", "fft x.npy --method associative")
        .assert_fails(1, "the length is 50; pass --pad");
    x.resize(64, Complex::ZERO);
    let line = "x.npy --axes 1 --method associative --pad --bits";
    folder.assert_transforms(
        &format!("{line} 24"),
        ["<c16", "(1,64,)"],
        &dft(&x, 64, 64, -1.0),
        1e-5,
    );
    let report = folder.on("cpu", &format!("fft {line} 8 --json")).json();
    assert_eq!([&report["method"], &report["bits"]], [&json!("associative"), &json!(8)]);
    assert_eq!([&report["shape"], &report["input_shape"]], [&json!([1, 64]), &json!([1, 50])]);
}

#[test]
fn json_has_numbers_for_one_axis_and_lists_for_more() {
    let folder = Folder::new();
    let report = folder.on("auto", &format!("{SPOTS} --rate 2 --peaks 2 --json")).json();
    let peak = &report["peaks"][0];
    assert_eq!(
        [&report["shape"], &peak["bin"], &report["device"]],
        [&json!([132]), &json!(12), &json!("cpu")]
    );
    assert!((peak["frequency"].as_f64().unwrap() - 2.0 / 11.0).abs() < 1e-15);
    assert!(peak["magnitude"].as_f64() > report["peaks"][1]["magnitude"].as_f64());
    assert_eq!([&report["column"], &report["imaginary"]], [&json!("spots"), &json!(null)]);
    assert!(report["peaks"][2].is_null() && report["seconds"]["total"].is_f64());

    let stripes = (0..32).map(|n| (TAU * (f64::from(n % 8) / 4.0 - f64::from(n / 8) / 4.0)).cos());
    folder.write_array("x.npy", "<f8", "(4, 8)", &stripes.collect::<Vec<_>>());
    let peak = &folder.on("cpu", "fft x.npy --json").json()["peaks"][0];
    assert_eq!([&peak["bin"], &peak["frequency"]], [&json!([3, 2]), &json!([-0.25, 0.25])]);
}

#[test]
fn a_signal_comes_from_standard_input_and_goes_to_a_plot() {
    let folder = Folder::new();
    let spots = fs::File::open(folder.path("samples/synthetic_sunspots.csv")).unwrap();
    let piped = Run::of(folder.command(&["fft", "-", "--column", "2", "-o", "a.svg"]).stdin(spots));
    assert_eq!(piped.text(), folder.on("cpu", &format!("{SPOTS} -o a.png")).text());
    assert!(folder.read("a.svg").contains(">Spectrum of standard input<"));
    assert!(fs::read(folder.path("a.png")).unwrap().starts_with(b"\x89PNG"));
}

#[test]
fn a_failure_has_its_exit_code_and_leaves_an_older_file() {
    let folder = Folder::new();
    let cases = [
        ("--bits 16", 2, "--method associative"),
        ("--method associative --bits 99", 2, "from 4 to 32"),
        ("--method quick", 2, "associative"),
        ("--rate 0", 2, "above zero"),
        ("--rate nan", 2, "above zero"),
        ("--inverse --pad", 2, "not for --inverse"),
        ("--axes 0,0", 2, "twice"),
        ("-o a.gif", 2, ".npy, .csv, .tsv, .png, .svg, .json"),
        ("-o samples/synthetic_sunspots.csv", 2, "overwrite"),
        ("-o nowhere/a.npy", 1, "no such folder"),
        ("--axes 1", 1, "no axis 1"),
        ("--memory-limit 1K", 1, "allows 1.0 KiB"),
    ];
    for (flags, code, words) in cases {
        folder.on("cpu", &format!("{SPOTS} {flags}")).assert_fails(code, words);
    }
    folder.on("cpu", "fft samples/synthetic_sunspots.csv").assert_fails(1, "pass --column");
    folder.write("gap.csv", "day,depth\nMon,1\nTue,\nWed,3\n");
    folder.write("a.csv", "older");
    folder
        .on("cpu", "fft gap.csv -o a.csv")
        .assert_fails(1, "gap.csv, line 3: column 'depth' has a gap");
    assert_eq!(folder.read("a.csv"), "older");
}

/// The answers are numpy's.
#[test]
fn public_signals_have_their_known_peaks() {
    let Some(data) = public_data("public signals") else { return };
    let cases = [
        (
            "sunspots.csv",
            &["--column", "sunactivity"][..],
            json!([309]),
            json!(28),
            4567.2195648442,
        ),
        ("7_jackson_32.wav", &[], json!([4301]), json!(315), 29.793702909666),
        ("camera.png", &[], json!([512, 512]), json!([1, 0]), 6392668.4547194),
    ];
    for (name, flags, shape, bin, magnitude) in cases {
        for device in DEVICES.iter() {
            let folder = Folder::new();
            let mut command = folder.command(&["fft", "--json", "--device", device]);
            let report = Run::of(command.arg(data.join("signals").join(name)).args(flags)).json();
            let peak = &report["peaks"][0];
            assert_eq!([&report["shape"], &peak["bin"]], [&shape, &bin], "{name} on {device}");
            assert!(
                (peak["magnitude"].as_f64().unwrap() / magnitude - 1.0).abs() < 1e-12,
                "{name}"
            );
        }
    }
}
