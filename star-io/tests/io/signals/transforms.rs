//! Every kind of transform, against the sums of the definition.

use star_algos::paths::Precision;
use star_io::ErrorKind;

use super::*;

/// Checks the result, and the array that it writes.
#[track_caller]
fn assert_gives(spectrum: &Spectrum<'_>, shape: &[usize], expected: &[Complex<f64>], bound: f64) {
    let mut written = Vec::new();
    spectrum.write_npy(&mut written).unwrap();
    let written = read(written).unwrap();
    assert_eq!((spectrum.shape(), written.shape()), (shape, shape));
    assert!(written.samples().eq(spectrum.values()), "{spectrum:?}");
    let error: f64 = spectrum.values().zip(expected).map(|(a, b)| (a - b).norm_sqr()).sum();
    let size: f64 = expected.iter().map(Complex::norm_sqr).sum();
    assert!((error / size).sqrt() <= bound, "{spectrum:?}: {}", (error / size).sqrt());
}

/// The shape and the values that `rfftn` keeps of a full spectrum.
fn halve(shape: &[usize], axis: usize, full: &[Complex<f64>]) -> (Vec<usize>, Values) {
    let mut half = shape.to_vec();
    half[axis] = shape[axis] / 2 + 1;
    let kept = indices(shape).into_iter().zip(full).filter(|(index, _)| index[axis] < half[axis]);
    let values = kept.map(|(_, &value)| value).collect();
    (half, values)
}

/// Checks the four transforms of noise, by a query that has its axes and its engine.
fn check(shape: &[usize], axes: &[usize], query: SpectrumQuery, bound: f64, random: &mut StdRng) {
    for is_complex in [true, false] {
        let signal = noise(shape, is_complex, random);
        let (file, full) = (array(shape, &signal), dft(shape, axes, &signal));
        assert_gives(&run(&file, query.clone()), shape, &full, bound);
        assert_gives(&run(&array(shape, &full), query.clone().inverse()), shape, &signal, bound);
        if !is_complex {
            let last = axes[axes.len() - 1];
            let (half_shape, half) = halve(shape, last, &full);
            assert_gives(&run(&file, query.clone().real()), &half_shape, &half, bound);
            let back = query.clone().real().inverse().length(shape[last]);
            assert_gives(&run(&array(&half_shape, &half), back), shape, &signal, bound);
        }
    }
}

#[test]
fn any_shape_over_any_axes_agrees_with_the_definition() {
    let mut random = StdRng::seed_from_u64(2);
    for case in 0..60 {
        let (shape, axes) = random_grid(&mut random);
        let (precision, bound) = [(Precision::F64, 1e-13), (Precision::F32, 1e-6)][case % 2];
        check(&shape, &axes, along(&axes).precision(precision), bound, &mut random);
    }
}

#[test]
fn the_associative_engine_has_numpys_scaling() {
    let mut random = StdRng::seed_from_u64(3);
    let grids: [(&[usize], &[usize]); 4] =
        [(&[64], &[0]), (&[1], &[0]), (&[3, 8], &[1]), (&[8, 4], &[1, 0])];
    for (shape, axes) in grids {
        check(shape, axes, along(axes).associative(24), 1e-4, &mut random);
    }
}

#[test]
fn padding_adds_zeros_to_the_transformed_axes_only() {
    let signal = noise(&[3, 3, 5], false, &mut StdRng::seed_from_u64(4));
    let sample = |i: Vec<usize>| {
        if i[0] < 3 && i[2] < 5 { signal[i[0] * 15 + i[1] * 5 + i[2]] } else { Complex::ZERO }
    };
    let padded: Values = indices(&[4, 3, 8]).into_iter().map(sample).collect();
    let (file, expected) = (array(&[3, 3, 5], &signal), dft(&[4, 3, 8], &[0, 2], &padded));
    let query = query().axes(&[0, -1]).pad();
    assert_gives(&run(&file, query.clone()), &[4, 3, 8], &expected, 1e-13);
    assert_gives(&run(&file, query.associative(28)), &[4, 3, 8], &expected, 1e-5);
}

#[test]
fn the_precision_is_that_of_a_file_of_floats() {
    for (descr, width, expected) in
        [("'<f4'", 4, "<c8"), ("'<c8'", 8, "<c8"), ("'<f8'", 8, "<c16"), ("'<i2'", 2, "<c16")]
    {
        let (file, mut written) =
            (read(npy(descr, "False", "(1,)", &vec![0; width])).unwrap(), Vec::new());
        run(&file, query()).write_npy(&mut written).unwrap();
        assert!(String::from_utf8_lossy(&written).contains(expected), "{descr}");
    }
}

#[test]
fn a_real_inverse_says_which_length_it_assumed() {
    let file = read("4\n0\n0\n").unwrap();
    let signal = run(&file, query().inverse().real());
    assert_gives(&signal, &[4], &[Complex::ONE; 4], 1e-15);
    assert!(signal.notes()[0].contains("4 samples, not from 5 (--length)"));
}

#[test]
fn a_job_that_does_not_fit_its_file_is_refused() {
    let file = array(&[2, 3, 2], &[Complex::new(1e38, 1.0); 12]);
    let cases = [
        (query().axes(&[3]), ErrorKind::Query, "no axis 3 in the shape [2, 3, 2]"),
        (query().axes(&[2, -1]), ErrorKind::Query, "twice"),
        (query().axes(&[1, 1]), ErrorKind::Syntax, "twice"),
        (query().axes(&[]), ErrorKind::Syntax, "at least one"),
        (query().real(), ErrorKind::Query, "complex"),
        (query().real().inverse().length(9), ErrorKind::Query, "2 or 3 samples"),
        (query().length(2), ErrorKind::Syntax, "--inverse"),
        (query().associative(16), ErrorKind::Query, "--axes"),
        (query().associative(16).axes(&[1]), ErrorKind::Query, "--pad"),
        (query().inverse().pad(), ErrorKind::Syntax, "--pad is not for --inverse"),
        (query().inverse().real().pad(), ErrorKind::Syntax, "--pad is not for --inverse"),
        (query().associative(33), ErrorKind::Syntax, "from 4 to 32"),
        (query().precision(Precision::F32), ErrorKind::Overflow, "--precision f64"),
    ];
    for (query, kind, cause) in cases {
        let refusal = query.run(&Device::cpu(), &file);
        assert_eq!(refusal.as_ref().unwrap_err().kind(), &kind, "{cause}");
        assert_refused(refusal, &[cause]);
    }
}

#[test]
fn a_size_beyond_memory_is_refused_with_both_figures() {
    let bytes = npy("'|u1'", "False", "(65537,)", &[1; 65537]);
    let file = read_with(bytes, |options| options.text.memory_limit = Some(2 << 20)).unwrap();
    let figures = ["131072 samples needs at least 2.5 MiB", "allows 2.0 MiB"];
    assert_refused(query().pad().run(&Device::cpu(), &file), &figures);
    let sliced = query().pad().associative(32).run(&Device::cpu(), &file);
    assert_refused(sliced, &["needs at least 25.0 MiB", "allows 2.0 MiB"]);

    let small = Device::cpu_with(&star_core::Options::default().memory_limit(1 << 16)).unwrap();
    let unlimited = array(&[65537], &[Complex::ONE; 65537]);
    assert_refused(
        query().run(&small, &unlimited),
        &["65537 samples needs at least", "and cpu has"],
    );
}

#[test]
fn the_memory_of_a_large_prime_is_known_before_any_is_taken() {
    let single = query().precision(Precision::F32);
    let cases = [
        (100_003, "'<f8'", query()),
        (2 * 70_001, "'<f8'", query()),
        (90_001, "'<f8'", single),
        (65_537, "'<c16'", query().inverse()),
        (75_011, "'<c16'", query().inverse()),
        (50_002, "'<c16'", query().inverse().real().length(100_003)),
    ];
    for (len, descr, query) in cases {
        let data = vec![0; len * if descr == "'<f8'" { 8 } else { 16 }];
        let bytes = npy(descr, "False", &format!("({len},)"), &data);
        let under = |mebibytes: f64| {
            let limit = (mebibytes * f64::from(1 << 20)) as usize;
            let file =
                read_with(&bytes, |options| options.text.memory_limit = Some(limit)).unwrap();
            let cpu = Device::cpu_with(&star_core::Options::default().memory_limit(limit)).unwrap();
            let refusal = query.run(&cpu, &file).err().map(|error| error.to_string());
            (refusal, cpu.stats().bytes_allocated)
        };
        let (Some(refusal), 0) = under(3.0) else { panic!("{len}: {:?}", under(3.0)) };
        assert!(refusal.contains("--memory-limit allows 3.0 MiB"), "{refusal}");
        let needed: f64 = refusal
            .split(' ')
            .find_map(|word| word.parse().ok().filter(|_| word.contains('.')))
            .unwrap();
        assert_eq!(under(1.03 * needed).0, None, "{len}");
    }
}

#[test]
fn a_gpu_is_wanted_only_for_work_that_outlasts_its_start() {
    // Padded, this is 2^28 points.
    let shape = format!("({})", "3,".repeat(14));
    let file = read(npy("'|u1'", "False", &shape, &vec![1; 3_usize.pow(14)])).unwrap();
    let repays = |threads, query: SpectrumQuery| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| query.repays_gpu(&file))
    };
    assert!(repays(1, query().pad()) && !repays(8, query().pad()) && !repays(1, query()));
}

#[test]
fn a_long_spectrum_is_written_with_its_mirror_half() {
    let mut impulse = vec![Complex::ZERO; 300_000];
    impulse[1] = Complex::ONE;
    let turning = (0..300_000).map(|bin| Complex::cis(-TAU * f64::from(bin) / 300_000.0));
    let file = array(&[300_000], &impulse);
    assert_gives(&run(&file, query().peaks(0)), &[300_000], &turning.collect::<Values>(), 1e-14);
}
