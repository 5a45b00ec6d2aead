//! The order of the bins: their frequencies, and shifts.

use star_core::{Array, Device, Item, Program};
use star_fft::{frequencies, real_frequencies, shift, unshift};

use crate::support::{assert_fails, indices, noise};

on_every_device!(shifts_move_each_element, a_shift_can_be_captured, bad_shifts);

#[test]
fn frequencies_are_numpys() {
    assert_eq!(frequencies(1, 3.0).unwrap(), [0.0]);
    assert_eq!(frequencies(5, 0.1).unwrap(), [0.0, 2.0, 4.0, -4.0, -2.0]);
    assert_eq!(frequencies(4, -0.25).unwrap(), [0.0, -1.0, 2.0, 1.0]);
    assert_eq!(real_frequencies(5, 0.1).unwrap(), [0.0, 2.0, 4.0]);
    assert_eq!(real_frequencies(4, 0.25).unwrap(), [0.0, 1.0, 2.0]);
    for len in 1..20 {
        let axis = frequencies(len, 1.0).unwrap();
        let shifted = shift(&axis, &[len], &[0]).unwrap();
        assert!(shifted.is_sorted() && shifted[len / 2] == 0.0);
    }
}

#[test]
fn bad_frequencies() {
    assert_fails(frequencies(0, 1.0), "length 0");
    assert_fails(real_frequencies(0, 1.0), "length 0");
    assert_fails(frequencies(usize::MAX, 1.0), "out of memory");
    for spacing in [0.0, f64::NAN, f64::INFINITY, f64::MAX, 5e-324] {
        assert_fails(frequencies(4, spacing), &format!("{spacing:?} apart"));
    }
}

fn check<T: Item>(device: &Device, shape: &[usize], axes: &[usize], values: Vec<T>) {
    let mut expected = values.clone();
    for (index, &value) in indices(shape).iter().zip(&values) {
        let moved =
            |x: usize| (index[x] + usize::from(axes.contains(&x)) * shape[x] / 2) % shape[x];
        expected[(0..shape.len()).fold(0, |place, axis| place * shape[axis] + moved(axis))] = value;
    }
    assert!(shift(&values, shape, axes).unwrap() == expected, "{shape:?} along {axes:?}");
    assert!(unshift(&expected, shape, axes).unwrap() == values, "{shape:?} along {axes:?}");

    let shifted = shift(&Array::from_values(device, &values).unwrap(), shape, axes);
    assert!(shifted.to_vec().unwrap() == expected, "{shape:?} along {axes:?}");
    assert!(unshift(&shifted, shape, axes).to_vec().unwrap() == values, "{shape:?} along {axes:?}");
}

fn shifts_move_each_element(device: &Device) {
    for axes in [&[][..], &[0], &[1], &[2], &[2, 0], &[0, 1, 2]] {
        check(device, &[5, 4, 7], axes, noise::<f32>(140, 1));
    }
    check(device, &[1, 9, 1], &[0, 1, 2], (0..9_u8).collect());
    check(device, &[301, 203], &[0, 1], noise::<f64>(301 * 203, 1));
    check(device, &[300_001], &[0], (0..300_001_u32).collect());
}

fn a_shift_can_be_captured(device: &Device) {
    let array = Array::from_values(device, &[0_u32, 1, 2, 3, 4]).unwrap();
    let program = Program::capture(device, &array, |array| shift(array, &[5], &[0])).unwrap();
    assert!(program.passes().contains("= shift(t0)"), "{program:?}");
    assert_eq!(program.run(&array).unwrap().to_vec().unwrap(), [3, 4, 0, 1, 2]);
}

fn bad_shifts(device: &Device) {
    let cases: [(&[usize], &[usize], &str); 5] = [
        (&[2, 2], &[0], "6 elements do not have the shape [2, 2]"),
        (&[(1 << 63) + 3, 2], &[0], "6 elements do not have the shape"),
        (&[6, 0], &[0], "has length 0"),
        (&[2, 3], &[2], "axis 2 is out of range"),
        (&[2, 3], &[1, 1], "axis 1 is repeated"),
    ];
    for (shape, axes, cause) in cases {
        assert_fails(shift(&[0_u8; 6], shape, axes), cause);
        assert_fails(unshift(&Array::<u8>::zeros(device, 6), shape, axes).check(), cause);
    }
}
