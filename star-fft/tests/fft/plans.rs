//! What a plan is to its user: shared by threads, printed, and cheap to call.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

use rayon::prelude::*;
use star_core::{Array, Device, HostBuffer, View, ViewMut};
use star_fft::Direction::{Forward, Inverse};
use star_fft::{Complex, Convolution, Plan, RealPlan, Transform};

use crate::support::case::complex;
use crate::support::{assert_close, noise, widened};

on_every_device!(
    threads_share_a_plan,
    a_plan_prints_its_passes,
    every_kind_of_memory_gives_the_same,
    an_input_may_repeat_its_elements,
    runs_take_pooled_memory_only,
);

#[test]
fn plans_can_cross_threads() {
    fn shareable<T: Clone + Send + Sync>() {}
    shareable::<(Plan<f32>, RealPlan<f64>, Convolution<Complex<f32>>)>();
}

fn threads_share_a_plan(device: &Device) {
    let case = complex(&[10007]).times(3);
    let (plan, oracle) = (case.transform().plan::<f32>(device).unwrap(), case.oracle());
    let work = |seed: u64| {
        let signal = noise(case.len(), seed);
        let expected = oracle.forward(&widened(&signal));
        for _ in 0..3 {
            // The threads also race to prepare the transform in place.
            let mut data = Array::from_values(device, &signal).unwrap();
            let spectrum = plan.forward(&data);
            plan.forward_in_place(&mut data);
            assert_close(&spectrum.to_vec().unwrap(), &expected);
            assert_close(&data.to_vec().unwrap(), &expected);
        }
    };
    std::thread::scope(|scope| (0..4).for_each(|seed| _ = scope.spawn(move || work(seed))));
    // These are the device's own threads, and one that waits takes up another task.
    device.on_threads(|| (4..10).into_par_iter().for_each(work));
}

fn a_plan_prints_its_passes(device: &Device) {
    let transform = Transform::new(&[64, 64]);
    let texts = [
        ("complex", transform.plan::<f32>(device).unwrap().to_string()),
        ("real", transform.plan_real::<f32>(device).unwrap().to_string()),
    ];
    for (kind, text) in texts {
        let (title, passes) = text.split_once('\n').unwrap();
        assert_eq!(title, format!("{kind} f32 transform of [64, 64] along [0, 1] on {device}"));
        assert!(passes.contains("64"), "{text}");
    }
}

fn every_kind_of_memory_gives_the_same(device: &Device) {
    let case = complex(&[64, 64]);
    let (plan, signal) = (case.transform().plan::<f32>(device).unwrap(), noise(4096, 1));
    let expected = case.oracle().forward(&widened(&signal));

    let mut pinned = HostBuffer::zeros(device, 4096).unwrap();
    plan.run(Forward, &signal, &mut pinned).unwrap();
    assert_close(&pinned, &expected);

    pinned.copy_from_slice(&signal);
    let mut array = Array::zeros(device, 4096);
    plan.run(Forward, &pinned, &mut array).unwrap();
    assert_close(&array.to_vec().unwrap(), &expected);

    let mut fixed = [Complex::ZERO; 4096];
    plan.run(Forward, &Array::from_values(device, &signal).unwrap(), &mut fixed).unwrap();
    assert_close(&fixed, &expected);

    plan.run_in_place(Forward, &mut pinned).unwrap();
    assert_close(&pinned, &expected);
}

fn an_input_may_repeat_its_elements(device: &Device) {
    let case = complex(&[1024]).times(5);
    let (plan, samples) = (case.transform().plan::<f32>(device).unwrap(), noise(2048, 1));
    // Frames that overlap, as in a spectrogram, and then one frame five times.
    for hop in [256, 0] {
        let frames = View::from_slice(&samples).strided(&[5, 1024], &[hop, 1]).unwrap();
        let mut spectra = vec![Complex::ZERO; case.len()];
        plan.run(Forward, &frames, &mut spectra).unwrap();
        let copies: Vec<_> = (0..5).flat_map(|i| widened(&samples[i * hop..][..1024])).collect();
        assert_close(&spectra, &case.oracle().forward(&copies));
    }
}

fn runs_take_pooled_memory_only(device: &Device) {
    let plan = Transform::new(&[3, 10007]).axes(&[1]).plan::<f32>(device).unwrap();
    let (signal, mut spectrum) = (noise(3 * 10007, 1), noise(3 * 10007, 2));
    let mut run = || {
        plan.run(Forward, &signal, &mut spectrum).unwrap();
        (device.stats().bytes_in_use, device.stats().bytes_pooled)
    };
    assert_eq!(run(), run());
    drop(plan);
    assert_eq!(device.stats().bytes_in_use, 0);
}

thread_local! {
    static ALLOCATIONS: Cell<usize> = const { Cell::new(0) };
}

/// Counts each thread's allocations.
struct Counting;

// SAFETY: the system's allocator does all the work.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        // SAFETY: passed on from the caller.
        unsafe { System.alloc(layout) }
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        // SAFETY: passed on from the caller.
        unsafe { System.alloc_zeroed(layout) }
    }

    unsafe fn dealloc(&self, memory: *mut u8, layout: Layout) {
        // SAFETY: passed on from the caller.
        unsafe { System.dealloc(memory, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

#[test]
fn a_short_transform_allocates_nothing() {
    let device = Device::cpu_with(&Default::default()).unwrap();
    for len in [64, 100, 127] {
        let transform = Transform::new(&[len]);
        let (plan, real) =
            (transform.plan(&device).unwrap(), transform.plan_real(&device).unwrap());
        let (signal, mut data, mut numbers) = (noise::<f32>(len, 1), noise(len, 2), vec![0.0; len]);
        let mut allocations_after_runs = || {
            plan.run(Forward, &signal, &mut data).unwrap();
            plan.run(Inverse, &View::from_slice(&signal), &mut ViewMut::from_slice(&mut data))
                .unwrap();
            plan.run_in_place(Inverse, &mut data).unwrap();
            real.inverse_into(&signal[..=len / 2], &mut numbers).unwrap();
            real.forward_into(&numbers, &mut data[..=len / 2]).unwrap();
            (ALLOCATIONS.get(), device.stats().bytes_allocated)
        };
        assert_eq!(allocations_after_runs(), allocations_after_runs(), "{len}");
    }
}
