//! One test body becomes a test for each device.

use std::io::Write;

use star_core::{Device, DeviceKind, Options, Simd};

/// Makes the tests `NAME::{cpu, cuda}` from each `fn NAME(&Device)`.
macro_rules! on_every_device {
    ($($body:ident),* $(,)?) => {$(
        mod $body {
            #[test]
            fn cpu() {
                $crate::devices::each_simd_level().for_each(|device| super::$body(&device));
            }

            #[test]
            fn cuda() {
                $crate::devices::gpu().iter().for_each(super::$body);
            }
        }
    )*};
}

/// With threads of its own, a device splits its work even on a machine with one core.
pub fn each_simd_level() -> impl Iterator<Item = Device> {
    let open = |simd| Device::cpu_with(&Options::default().simd(simd).threads(3)).unwrap();
    Simd::available().to_vec().into_iter().map(open)
}

/// A device of the caller's own, whose counters no other test moves.
pub fn gpu() -> Option<Device> {
    let skip = |error: &star_core::Error| {
        let is_required = std::env::var_os("STAR_REQUIRE_GPU").is_some_and(|value| value == "1");
        assert!(!is_required, "the GPU does not open: {error}");
        // The test harness would swallow `eprintln!`.
        let report = format!("\nSKIPPED a test on the GPU: {error}\n");
        std::io::stderr().write_all(report.as_bytes()).unwrap();
    };
    star_gpu::open(0, &Options::default()).inspect_err(skip).ok()
}

pub fn is_cpu(device: &Device) -> bool {
    device.info().kind == DeviceKind::Cpu
}
