//! A caller's own CUDA buffers and streams.

use std::sync::Arc;

use cudarc::driver::{CudaContext, CudaSlice, CudaStream, DevicePtr};
use star_core::{Array, CudaSpan, Device, Item, View, ViewMut};
use star_fft::Direction::Forward;
use star_fft::{Complex, Plan};

use crate::devices::gpu;
use crate::support::case::complex;
use crate::support::{C64, assert_close, assert_fails, noise, widened};

type C32 = Complex<f32>;

/// It takes several kernels, and scratch.
const SHAPE: [usize; 2] = [3, 10007];
const LEN: usize = SHAPE[0] * SHAPE[1];

/// Memory of cudarc's, and the stream that uses it.
struct Theirs {
    bytes: CudaSlice<u8>,
    stream: Arc<CudaStream>,
}

impl Theirs {
    fn zeros(stream: &Arc<CudaStream>, bytes: usize) -> Self {
        Self { bytes: stream.alloc_zeros(bytes.max(1)).unwrap(), stream: Arc::clone(stream) }
    }

    /// Values that arrive only after other work on the stream, so that a transform which does not
    /// keep that stream's order reads zeros.
    fn arriving_late(stream: &Arc<CudaStream>, values: &[C32]) -> Self {
        let waiting = stream.clone_htod(bytemuck::cast_slice::<_, u8>(values)).unwrap();
        let (mut late, mut busy) =
            (Self::zeros(stream, waiting.len()), Self::zeros(stream, 256 << 20));
        (0..100).for_each(|_| stream.memset_zeros(&mut busy.bytes).unwrap());
        stream.memcpy_dtod(&waiting, &mut late.bytes).unwrap();
        late
    }

    fn span(&self) -> CudaSpan {
        let (address, _) = self.bytes.device_ptr(&self.stream);
        CudaSpan { address, stream: self.stream.cu_stream() as usize, ordinal: 0 }
    }

    fn view<T: Item>(&mut self) -> ViewMut<'_, T> {
        // SAFETY: the view borrows those bytes.
        unsafe { ViewMut::from_cuda(self.span(), self.bytes.len() / size_of::<T>()) }
    }

    fn read(&self) -> Vec<C32> {
        let bytes = self.stream.clone_dtoh(&self.bytes).unwrap();
        self.stream.synchronize().unwrap();
        bytemuck::pod_collect_to_vec(&bytes)
    }
}

struct Setting {
    device: Device,
    plan: Plan<f32>,
    streams: [Arc<CudaStream>; 3],
    signal: Vec<C32>,
    expected: Vec<C64>,
}

fn setting() -> Option<Setting> {
    let (device, case, signal) = (gpu()?, complex(&SHAPE).along(&[1]), noise(LEN, 1));
    let context = CudaContext::new(0).unwrap();
    Some(Setting {
        plan: case.transform().plan(&device).unwrap(),
        streams: [
            context.new_stream().unwrap(),
            context.new_stream().unwrap(),
            context.default_stream(),
        ],
        expected: case.oracle().forward(&widened(&signal)),
        device,
        signal,
    })
}

#[test]
fn cuda_work_keeps_the_order_of_the_callers_streams() {
    let Some(Setting { device, plan, streams, signal, expected }) = setting() else { return };
    let before = device.stats().round_trips;
    for [first, second] in [[0, 0], [0, 1], [2, 2], [2, 0]] {
        let mut output = Theirs::zeros(&streams[second], 8 * LEN);
        let mut input = Theirs::arriving_late(&streams[first], &signal);
        plan.run(Forward, &input.view(), &mut output.view()).unwrap();
        // The input's stream may go on at once.
        streams[first].memset_zeros(&mut input.bytes).unwrap();
        assert_close(&output.read(), &expected);
    }
    assert_eq!(device.stats().round_trips, before);
}

#[test]
fn cuda_work_takes_no_pooled_memory_beside_the_callers_scratch() {
    let Some(Setting { device, plan, streams, signal, expected }) = setting() else { return };
    let bytes = plan.scratch_bytes_in_place(&Theirs::zeros(&streams[0], 8 * LEN).view()).unwrap();
    let before = device.stats().bytes_allocated;
    for stream in &streams[..2] {
        let mut scratch = Theirs::zeros(stream, bytes);
        let mut data = Theirs::arriving_late(&streams[0], &signal);
        plan.run_in_place_with_scratch(Forward, &mut data.view(), &mut scratch.view()).unwrap();
        assert_close(&data.read(), &expected);
    }
    assert_eq!(device.stats().bytes_allocated, before);
}

#[test]
fn cuda_buffers_mix_with_arrays_and_the_host() {
    let Some(Setting { device, plan, streams, signal, expected }) = setting() else { return };
    let late = || Theirs::arriving_late(&streams[0], &signal);
    let (mut on_host, mut array) = (vec![C32::ZERO; LEN], Array::zeros(&device, LEN));
    plan.run(Forward, &late().view(), &mut on_host).unwrap();
    assert_close(&on_host, &expected);
    plan.run(Forward, &late().view(), &mut array).unwrap();
    assert_close(&array.to_vec().unwrap(), &expected);

    // While the caller's stream lags, the device reuses all that the pool has got back.
    let mut output = late();
    plan.run(Forward, &signal, &mut output.view()).unwrap();
    plan.run(Forward, &noise(LEN, 2), &mut array).unwrap();
    drop(plan);
    assert_close(&output.read(), &expected);
}

#[test]
fn bad_cuda_buffers_are_refused() {
    let Some(Setting { plan, streams, .. }) = setting() else { return };
    let (input, mut output) =
        (Theirs::zeros(&streams[0], 8 * LEN + 8), Theirs::zeros(&streams[0], 8 * LEN));
    let odd = CudaSpan { address: input.span().address + 2, ..input.span() };
    // SAFETY: the buffer has those bytes.
    let odd = unsafe { View::from_cuda(odd, LEN) };
    assert_fails(plan.run(Forward, &odd, &mut output.view()), "which is no multiple of 4");

    // SAFETY: these break the rules on purpose, and are refused before anything uses them.
    let (twin, endless) =
        unsafe { (View::from_cuda(output.span(), LEN), View::from_cuda(input.span(), usize::MAX)) };
    assert_fails(plan.run(Forward, &twin, &mut output.view()), "transform it in place");
    let vast = endless.strided(&SHAPE, &[1 << 62, 1]).unwrap();
    assert_fails(plan.run(Forward, &vast, &mut output.view()), "beyond the address space");
}
