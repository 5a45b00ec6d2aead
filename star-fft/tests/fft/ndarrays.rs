//! The arrays of the crate ndarray, with any strides.

use ndarray::{ArcArray, Array2, ArrayRef2, ShapeBuilder, s};
use star_core::Device;
use star_fft::Direction::Forward;
use star_fft::{Complex, Transform};

use crate::devices::is_cpu;
use crate::support::case::{complex, real};
use crate::support::{assert_close, assert_fails, noise, widened};

on_every_device!(any_view_is_read_and_written, real_views, views_of_one_array, shapes_must_agree);

type C32 = Complex<f32>;

fn matrix(shape: (usize, usize), seed: u64) -> Array2<C32> {
    Array2::from_shape_vec(shape, noise(shape.0 * shape.1, seed)).unwrap()
}

fn elements(array: &ArrayRef2<C32>) -> Vec<C32> {
    array.iter().copied().collect()
}

fn any_view_is_read_and_written(device: &Device) {
    let case = complex(&[64, 64]);
    let (plan, oracle) = (case.transform().plan::<f32>(device).unwrap(), case.oracle());
    let parts = [
        (s![3..67, 5..69], false),
        (s![..128;2, 1..129;2], false),
        (s![..64;-1, ..64], true),
        (s![2..130;-2, 1..65;-1], true),
    ];
    for ((part, is_reversed), is_fortran) in parts.into_iter().zip([false, true, true, false]) {
        let whole = |seed| {
            if is_fortran {
                matrix((130, 130), seed).reversed_axes()
            } else {
                matrix((130, 130), seed)
            }
        };
        let (input, mut output, mut data) = (whole(1), whole(2), whole(1));
        let expected = oracle.forward(&widened(&elements(&input.slice(part))));
        let scratch = plan.scratch_bytes_for(&input.slice(part), &output.slice(part)).unwrap();
        let mut scratch = star_core::Array::zeros(device, scratch);

        let before = device.stats().bytes_allocated;
        plan.run_with_scratch(
            Forward,
            &input.slice(part),
            &mut output.slice_mut(part),
            &mut scratch,
        )
        .unwrap();
        let has_copied = device.stats().bytes_allocated > before;
        assert_eq!(has_copied, is_reversed || !is_cpu(device));
        plan.run_in_place(Forward, &mut data.slice_mut(part)).unwrap();

        for (mut written, earlier) in [(output, whole(2)), (data, whole(1))] {
            assert_close(&elements(&written.slice(part)), &expected);
            written.slice_mut(part).assign(&earlier.slice(part));
            assert!(written == earlier, "a gap was written");
        }
    }
}

fn real_views(device: &Device) {
    let case = real(&[64, 64]);
    let (plan, oracle) = (case.transform().plan_real::<f32>(device).unwrap(), case.oracle());
    let numbers = matrix((64, 64), 1).mapv(|x| x.re);
    let (signal, mut spectrum) = (numbers.slice(s![.., ..;-1]), Array2::zeros((64, 33).f()));
    plan.forward_into(&signal, &mut spectrum).unwrap();
    assert_close(
        &elements(&spectrum),
        &oracle.forward(&widened(&elements(&signal.mapv(C32::from)))),
    );

    let (bins, mut signal) = (matrix((64, 33), 2), Array2::zeros((64, 64)));
    plan.inverse_into(&bins, &mut signal.slice_mut(s![..;-1, ..])).unwrap();
    let found = signal.slice(s![..;-1, ..]).mapv(C32::from);
    assert_close(&elements(&found), &oracle.inverse(&widened(&elements(&bins))));
}

fn views_of_one_array(device: &Device) {
    let case = complex(&[64, 64]);
    let (plan, oracle) = (case.transform().plan::<f32>(device).unwrap(), case.oracle());
    // Each lies in the gaps of the other.
    let mut both = matrix((64, 128), 1);
    let (even, mut odd) = both.multi_slice_mut((s![.., ..;2], s![.., 1..;2]));
    plan.run(Forward, &even, &mut odd).unwrap();
    assert_close(&elements(&odd), &oracle.forward(&widened(&elements(&even))));

    let shared = ArcArray::from(matrix((64, 64), 1));
    let mut data = shared.clone();
    plan.run_in_place(Forward, &mut data).unwrap();
    assert_close(&elements(&data), &oracle.forward(&widened(&elements(&shared))));
}

fn shapes_must_agree(device: &Device) {
    let plan = Transform::new(&[30, 50]).plan::<f32>(device).unwrap();
    let mut data = matrix((50, 30), 1);
    assert_fails(plan.run_in_place(Forward, &mut data), "has the shape [50, 30]");
    assert_fails(plan.run_in_place(Forward, &mut data.slice_mut(s![..0, ..])), "shape [0, 30]");
}
