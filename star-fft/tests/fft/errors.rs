//! Bad input gets an error that names its cause, and changes nothing.

use std::time::{Duration, Instant};

use star_core::{Array, CudaSpan, Device, ErrorKind, Options, View, ViewMut};
use star_fft::Direction::{Forward, Inverse};
use star_fft::{Complex, Transform};

use crate::devices::is_cpu;
use crate::support::{assert_fails, noise};

on_every_device!(
    bad_shapes_and_axes,
    sizes_beyond_memory,
    wrong_lengths,
    bad_strides,
    bad_scratch,
    other_devices,
    a_failed_array_keeps_its_first_error,
);

type C32 = Complex<f32>;

fn bad_shapes_and_axes(device: &Device) {
    let cases = [
        (Transform::new(&[0]), "axis 0 of the shape [0] has length 0"),
        (Transform::new(&[4, 0]).axes(&[0]), "axis 1 of the shape [4, 0] has length 0"),
        (Transform::new(&[4, 4]).axes(&[0, 2]), "axis 2 is out of range: there are 2"),
        (Transform::new(&[4, 4]).axes(&[1, 0, 1]), "axis 1 is repeated in [1, 0, 1]"),
    ];
    for (transform, cause) in cases {
        assert_fails(transform.plan::<f32>(device), cause);
        assert_fails(transform.plan_real::<f64>(device), cause);
    }
    assert_fails(Transform::new(&[]).plan::<f32>(device), "the shape has no axes");
    assert_fails(Transform::new(&[4]).axes(&[]).plan_real::<f32>(device), "needs an axis");
}

fn sizes_beyond_memory(device: &Device) {
    let start = Instant::now();
    let cases: [(&[usize], u128); 4] = [
        (&[1_000_000_000_000], 16_000_000_000_000),
        (&[999_999_999_989], 15_999_999_999_824),
        (&[1 << 32, 1 << 32], 1 << 68),
        (&[usize::MAX; 3], u128::MAX),
    ];
    for (shape, bytes) in cases {
        let figures = format!("{bytes} bytes needed, {} available", device.info().memory);
        assert_fails(Transform::new(shape).plan::<f64>(device), &figures);
        assert_fails(Transform::new(shape).plan_real::<f32>(device), "out of memory");
    }
    assert!(start.elapsed() < Duration::from_secs(5));
    assert_eq!(device.stats().bytes_allocated, 0);
}

#[test]
fn data_that_fills_most_of_a_device_can_be_planned_for() {
    let device = Device::cpu_with(&Options::default().memory_limit(3 << 20)).unwrap();
    let mut data = Array::from_values(&device, &vec![C32::ONE; 1 << 18]).unwrap();
    let plan = Transform::new(&[1 << 12, 64]).axes(&[1]).plan(&device).unwrap();
    assert_fails(plan.forward(&data).check(), "2097152 bytes needed");
    plan.forward_in_place(&mut data);
    assert_eq!(data.to_vec().unwrap()[..2], [64.0, 0.0].map(C32::from));
}

#[test]
fn tables_beyond_memory_are_refused() {
    let device = Device::cpu_with(&Options::default().memory_limit(9 << 20)).unwrap();
    assert_fails(Transform::new(&[1_000_003]).plan::<f32>(&device), "out of memory");
}

fn wrong_lengths(device: &Device) {
    let transform = Transform::new(&[64, 64]);
    let (plan, real) = (transform.plan(device).unwrap(), transform.plan_real(device).unwrap());
    let (right, mut output, mut long) = (noise(4096, 1), noise(4096, 2), vec![C32::ONE; 4097]);
    assert_fails(plan.run(Forward, &long, &mut output), "input and the one given: 4096 and 4097");
    assert_fails(plan.run(Inverse, &right, &mut long), "output and the one given: 4096 and 4097");
    assert_fails(plan.run_in_place(Forward, &mut long[..0]), "data and the one given: 4096 and 0");
    assert_fails(real.forward_into(&[0.0; 4096], &mut output), "2112 and 4096");
    assert_fails(real.inverse_into(&right[..2112], &mut [0.0; 4224]), "4096 and 4224");
    assert_fails(real.run_in_place(Forward, &mut output[..2048]), "2112 and 2048");
    assert!(output == noise(4096, 2) && long == [C32::ONE; 4097]);

    let mut array = Array::from_values(device, &long).unwrap();
    assert_eq!([plan.forward(&array).len(), real.inverse(&array).len()], [4096; 2]);
    assert_fails(plan.forward(&array).to_vec(), "4096 and 4097");
    assert_fails(real.inverse(&array).to_vec(), "2112 and 4097");
    plan.inverse_in_place(&mut array);
    assert_fails(array.check(), &format!("`inverse_in_place` at {}", file!()));
}

fn bad_strides(device: &Device) {
    let plan = Transform::new(&[64, 64]).plan(device).unwrap();
    let (input, mut output) = (noise::<f32>(4096, 1), noise(8192, 2));
    let mut run = |shape: &[usize], strides: &[usize]| {
        let mut view = ViewMut::from_slice(&mut output).strided(shape, strides)?;
        let in_place = plan.run_in_place(Forward, &mut view);
        plan.run(Forward, &input, &mut view).or(in_place)
    };
    assert_fails(run(&[32, 128], &[128, 1]), "has the shape [32, 128], but the plan's is [64, 64]");
    assert_fails(run(&[4096], &[2]), "has the shape [4096]");
    assert_fails(run(&[64, 64], &[usize::MAX, 1]), "exceeds 8192 elements");
    for strides in [[63, 1], [0, 1], [1, 1], [64, 0], [64, 2]] {
        assert_fails(run(&[64, 64], &strides), "whose axes overlap");
    }

    let real = Transform::new(&[50, 21]).axes(&[0]).plan_real(device).unwrap();
    assert_fails(real.run_in_place(Forward, &mut output[..26 * 21]), "stride 1 on axis 0, not 21");
    assert!(output == noise(8192, 2));
}

fn bad_scratch(device: &Device) {
    let plan = Transform::new(&[3, 10007]).axes(&[1]).plan::<f32>(device).unwrap();
    let (input, mut output) = (noise(3 * 10007, 1), vec![C32::ONE; 3 * 10007]);
    let bytes = plan.scratch_bytes();
    assert_eq!(plan.scratch_bytes_for(&input, &output).unwrap(), bytes);
    if bytes == 0 {
        return plan.run_with_scratch(Forward, &input, &mut output, &mut []).unwrap();
    }
    let size = format!("must be {bytes} adjacent bytes on {device} that start at a multiple of 8");
    let mut short = Array::zeros(device, bytes - 1);
    let fault = format!("has {} bytes, but {size}", bytes - 1);
    assert_fails(plan.run_with_scratch(Forward, &input, &mut output, &mut short), &fault);

    let mut run = |scratch: &mut ViewMut<'_, u8>| {
        plan.run_with_scratch(Forward, &input, &mut output, scratch)
    };
    let misaligned = Array::zeros(device, bytes + 4).lend_mut(|mut view| match view.as_cuda() {
        None => run(&mut ViewMut::from_slice(&mut view.as_mut_slice().unwrap()[4..])),
        Some(span) => {
            let span = CudaSpan { address: span.address + 4, ..span };
            // SAFETY: that is the end of the array that is lent.
            run(&mut unsafe { ViewMut::from_cuda(span, bytes) })
        }
    });
    assert_fails(misaligned.unwrap(), &size);
    if !is_cpu(device) {
        assert_fails(run(&mut ViewMut::from_slice(&mut vec![0; bytes])), "is on the host");
    }
    assert!(output.iter().all(|&x| x == C32::ONE));
}

fn other_devices(device: &Device) {
    let plan = Transform::new(&[64, 64]).plan::<f32>(device).unwrap();
    let (mut foreign, mut output) = (Array::zeros(&Device::cpu(), 4096), vec![C32::ONE; 4096]);
    let mismatch = format!("different devices: {device} and cpu");
    assert_fails(plan.forward(&foreign).check(), &mismatch);
    assert_fails(plan.run(Forward, &foreign, &mut output), &mismatch);
    plan.forward_in_place(&mut foreign);
    assert_fails(foreign.check(), &mismatch);

    // SAFETY: a view of no elements promises nothing.
    let view = unsafe { View::from_cuda(CudaSpan { address: 256, stream: 0, ordinal: 99 }, 0) };
    assert_fails(plan.run(Forward, &view, &mut output), &format!("{device} and cuda:99"));
}

fn a_failed_array_keeps_its_first_error(device: &Device) {
    let plan = Transform::new(&[64, 64]).plan::<f32>(device).unwrap();
    let failed = Array::<C32>::zeros(device, usize::MAX);
    let mut output = vec![C32::ONE; 4096];
    for error in [plan.forward(&failed).check(), plan.run(Forward, &failed, &mut output)] {
        let error = error.unwrap_err();
        assert!(matches!(error.kind(), ErrorKind::OutOfMemory { .. }), "{error}");
        assert_eq!(error.location(), failed.check().unwrap_err().location());
    }
}
