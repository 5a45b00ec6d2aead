//! `.npy` arrays as signals.

use super::*;

#[test]
fn every_type_and_order_gives_the_same_samples() {
    let in_rows: Vec<u8> = (0..24).collect();
    // The first index varies fastest.
    let in_columns = indices(&[4, 3, 2]).into_iter().map(|i| (i[2] * 12 + i[1] * 4 + i[0]) as u8);
    let in_columns: Vec<_> = in_columns.collect();
    macro_rules! check {
        ($($type:ty: $code:literal, $parts:literal;)*) => {$(
            for (order, values) in [("False", &in_rows), ("True", &in_columns)] {
                let numbers = || values.iter().flat_map(|&v| [v, 2 * v].into_iter().take($parts));
                let little: Vec<_> = numbers().flat_map(|v| (v as $type).to_le_bytes()).collect();
                let big: Vec<_> = numbers().flat_map(|v| (v as $type).to_be_bytes()).collect();
                for (mark, data) in [('<', little), ('>', big)] {
                    let file = read(npy(&format!("'{mark}{}'", $code), order, "(2, 3, 4)", &data)).unwrap();
                    let expected = (0..24).map(|v| Complex::new(v, 2 * v * ($parts - 1)));
                    assert_eq!(file.shape(), [2, 3, 4]);
                    assert!(file.samples().eq(expected.map(|v| Complex::new(v.re as f64, v.im as f64))), "{mark}{}", $code);
                }
            }
        )*};
    }
    check!(u8: "u1", 1; u16: "u2", 1; u32: "u4", 1; u64: "u8", 1; f32: "f4", 1; f64: "f8", 1;);
    check!(i8: "i1", 1; i16: "i2", 1; i32: "i4", 1; i64: "i8", 1; f32: "c8", 2; f64: "c16", 2;);
}

#[test]
fn truth_values_halves_and_extremes_keep_their_values() {
    let two = |descr, data: &[u8]| reals(read(gzip(&npy(descr, "False", "(2,)", data))));
    assert_eq!(two("'|b1'", &[1, 0]), [1.0, 0.0]);
    assert_eq!(two("'>f2'", &[0xc1, 0x00, 0x00, 0x01]), [-2.5, 0.5_f64.powi(24)]);
    assert_eq!(
        two("'<i8'", &[i64::MIN, -1].map(i64::to_le_bytes).concat()),
        [i64::MIN as f64, -1.0]
    );
    assert_eq!(two("'<u8'", &[u64::MAX, 0].map(u64::to_le_bytes).concat()), [u64::MAX as f64, 0.0]);
}

#[test]
fn an_array_with_no_transform_is_refused() {
    let cases = [
        (doubles("(0,)", &[]), "no samples"),
        (doubles("(3, 0)", &[]), "no samples: its shape is [3, 0]"),
        (doubles("(99999999999, 99999999999, 0)", &[]), "no samples"),
        (doubles("()", &[1.0]), "a single number"),
        (doubles("(2, 2)", &[1.0, 2.0, f64::NAN, f64::INFINITY]), "[1, 0] is NaN"),
        (
            npy("'<c8'", "False", "(1,)", &[0.0, f32::NEG_INFINITY].map(f32::to_le_bytes).concat()),
            "[0] is -inf",
        ),
        (npy("'>f2'", "False", "(1,)", &[0x7c, 0]), "[0] is inf"),
        (
            doubles("(2147483648,)", &[1.0]),
            "promises 17179869184 bytes of data, and the file has 8",
        ),
        (Vec::new(), "empty"),
    ];
    for (file, cause) in cases {
        assert_refused(read(file), &["test: ", cause]);
    }
    assert_refused(
        read_with(doubles("(1,)", &[1.0]), |o| o.column = Some("x".into())),
        &["--column"],
    );
}

#[test]
fn a_name_that_promises_another_format_is_not_read_as_text() {
    let named = |name| SignalFile::from_reader(name, &b"1\n2\n"[..], &SignalOptions::default());
    assert_refused(named("a.WAV"), &["does not start as a .wav"]);
    assert_refused(named("a.mp3"), &["convert it"]);
}
