//! Peaks, against their definition.

use star_algos::paths::Precision;

use super::*;

fn signal(len: usize, sample: impl Fn(f64) -> Complex<f64>) -> SignalFile {
    array(&[len], &(0..len).map(|time| sample(time as f64 / len as f64)).collect::<Values>())
}

fn wave(cycles: f64, time: f64) -> Complex<f64> {
    (TAU * (cycles * time).fract()).cos().into()
}

fn bins(spectrum: &Spectrum<'_>) -> Vec<usize> {
    spectrum.peaks().iter().map(|peak| peak.bin()[0]).collect()
}

#[test]
fn peaks_are_all_the_local_maxima_strongest_first() {
    let mut random = StdRng::seed_from_u64(5);
    for case in 0..80 {
        let ((shape, axes), is_complex) = (random_grid(&mut random), case % 2 == 0);
        let values = noise(&shape, is_complex, &mut random);
        let heights = dft(&shape, &axes, &values).into_iter().map(Complex::norm);
        let all: Vec<_> = indices(&shape).into_iter().zip(heights).collect();
        let is_origin = |index: &[usize]| axes.iter().all(|&axis| index[axis] == 0);

        let most_moves = if axes.iter().filter(|&&a| shape[a] > 1).count() > 3 { 1 } else { 3 };
        let touch = |a: &[usize], b: &[usize]| {
            let moved: Vec<_> = (0..a.len()).filter(|&i| a[i] != b[i]).collect();
            let is_step =
                |&i: &usize| axes.contains(&i) && [1, shape[i] - 1].contains(&a[i].abs_diff(b[i]));
            moved.len() <= most_moves && moved.iter().all(is_step)
        };
        let is_mirror = |index: &[usize]| {
            let deciding = axes.iter().rev().find(|&&a| !(2 * index[a]).is_multiple_of(shape[a]));
            !is_complex && deciding.is_some_and(|&a| 2 * index[a] > shape[a])
        };
        let opposite_height = |index: &[usize]| {
            let turn = |a: usize| {
                if axes.contains(&a) { (shape[a] - index[a]) % shape[a] } else { index[a] }
            };
            all.iter()
                .find(|other| other.0.iter().copied().eq((0..index.len()).map(turn)))
                .unwrap()
                .1
        };
        let mut expected = all.clone();
        expected.retain(|(index, height)| {
            let is_higher = |other: f64| other > height + 1e-9;
            let hides = |(other, its_height): &(Vec<usize>, f64)| {
                touch(index, other)
                    && is_higher(*its_height)
                    && (!is_origin(other) || is_higher(opposite_height(index)))
            };
            !is_origin(index) && !is_mirror(index) && !all.iter().any(hides)
        });
        expected.sort_by(|a, b| b.1.total_cmp(&a.1));
        expected.truncate([3, usize::MAX][case / 2 % 2]);

        let file = array(&shape, &values);
        let spectrum = run(&file, along(&axes).peaks([3, usize::MAX][case / 2 % 2]));
        assert_eq!(spectrum.peaks().len(), expected.len(), "{shape:?} {axes:?}");
        for (peak, (index, height)) in spectrum.peaks().iter().zip(expected) {
            let on = |is_bin| {
                Vec::from_iter(
                    (0..index.len()).filter(|a| axes.contains(a) == is_bin).map(|a| index[a]),
                )
            };
            assert_eq!(
                (peak.bin(), peak.batch()),
                (&on(true)[..], &on(false)[..]),
                "{shape:?} {axes:?}"
            );
            assert!((peak.magnitude() - height).abs() < 1e-11);
        }
    }
}

#[test]
fn the_first_and_the_last_bin_can_be_peaks_whatever_the_mean() {
    for len in [2, 3, 16, 17] {
        for cycles in [1, len / 2] {
            let file = signal(len, |time| 100.0 + wave(cycles as f64, time));
            let spectrum = run(&file, query());
            assert_eq!(bins(&spectrum), [cycles], "{len}");
            assert_eq!(spectrum.peaks()[0].frequency(), [cycles as f64 / len as f64]);
        }
    }
}

#[test]
fn a_complex_signal_has_negative_frequencies() {
    let file =
        signal(20, |time| Complex::cis(-TAU * 4.0 * time) + 0.5 * Complex::cis(TAU * 4.0 * time));
    let spectrum = run(&file, query().peaks(2));
    let found: Vec<_> =
        spectrum.peaks().iter().map(|p| (p.bin()[0], p.frequency()[0], p.period())).collect();
    assert_eq!(found, [(16, -0.2, 5.0), (4, 0.2, 5.0)]);
}

#[test]
fn a_slope_through_bin_0_has_no_peak_there() {
    let file = signal(32, |time| Complex::cis(-TAU * 5.3 * time));
    assert_eq!(bins(&run(&file, query())), [27]);
}

#[test]
fn rounding_makes_no_peaks_in_a_flat_spectrum() {
    for (len, precision) in [1, 64, 309, 1009]
        .into_iter()
        .flat_map(|len| [(len, Precision::F32), (len, Precision::F64)])
    {
        let impulse = signal(len, |time| f64::from(time == 5.0 / len as f64).into());
        for file in [signal(len, |_| Complex::ZERO), signal(len, |_| 0.1.into()), impulse] {
            assert_eq!(bins(&run(&file, query().precision(precision))), [0; 0], "{len}");
        }
    }
}

#[test]
fn an_inverse_has_the_peaks_of_the_spectrum_that_it_read() {
    let of = |heights: &str, query: SpectrumQuery| {
        bins(&run(&read(heights.replace(' ', "\n")).unwrap(), query.inverse()))
    };
    assert_eq!(of("9 1 5 1 0 1 5 1", query()), [2]);
    assert_eq!(of("9 1 5 1 0 1 6 1", query()), [6, 2]);
    assert_eq!(of("9 1 5 1 7", query().real()), [4, 2]);
    // Of two equal neighbours the first counts.
    assert_eq!(of("0 1 4 4 1 0 0 0", query()), [2]);
}

#[test]
fn huge_and_tiny_signals_keep_their_magnitudes() {
    for scale in [1e-200, 1e200] {
        let file = signal(8, |time| scale * wave(2.0, time));
        assert!((run(&file, query()).peaks()[0].magnitude() / scale - 4.0).abs() < 1e-12);
    }
}

#[test]
fn the_rounding_of_a_tone_makes_no_peaks_but_a_faint_tone_does() {
    // Unlike `wave`, this has the error of a large angle.
    let tone = |time: f64| Complex::from((TAU * 50.0 * time).sin());
    let cases = [
        (1000, query(), 1e-10),
        (1000, query().precision(Precision::F32), 1e-4),
        (1024, query().associative(24), 1e-4),
        (1024, query().associative(16), 1e-2),
    ];
    for (len, query, faint) in cases {
        assert_eq!(bins(&run(&signal(len, tone), query.clone())), [50], "{query:?}");
        let both = signal(len, |time| tone(time) + faint * wave(200.0, time));
        assert_eq!(bins(&run(&both, query.clone())), [50, 200], "{query:?}");
    }
    let singles = (0..1000).flat_map(|n| (tone(f64::from(n) / 1000.0).re as f32).to_le_bytes());
    let file = read(npy("'<f4'", "False", "(1000,)", &singles.collect::<Vec<_>>())).unwrap();
    assert_eq!(bins(&run(&file, query().precision(Precision::F64))), [50]);
}

#[test]
fn every_rate_that_is_taken_gives_finite_figures() {
    let at = |rate| read_with("1\n0\n-1\n0\n", |options| options.rate = Some(rate));
    for rate in [1e-100, 1e100] {
        let file = at(rate).unwrap();
        let peak = run(&file, query()).peaks()[0].clone();
        assert_eq!((peak.frequency()[0], peak.period()), (rate / 4.0, 4.0 / rate));
    }
    for (rate, shown) in [(1e308, "is 1e308"), (1e-320, "is 1e-320"), (-1e300, "is -1e300")] {
        assert_refused(at(rate), &["from 1e-100 to 1e100", shown]);
    }
}
