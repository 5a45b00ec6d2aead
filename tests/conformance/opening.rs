//! Finding and opening devices, and what a GPU compiles.

use star_machine::{
    Device, DeviceKind, ErrorKind, Field, Options, Simd, Slice, devices, open, open_with,
};

use crate::support::devices::{Target, another, is_cpu, with_variable};
use crate::support::expect;

on_every_device!(a_device_is_listed_and_opens_by_its_name, timing_runs_the_work);

fn a_device_is_listed_and_opens_by_its_name(device: &Device) {
    let info = device.info();
    let listed = devices().devices.into_iter().find(|listed| listed.name == info.name).unwrap();
    assert_eq!((listed.kind, &listed.model, listed.memory), (info.kind, &info.model, info.memory));
    assert_eq!(device.to_string(), if is_cpu(device) { "cpu" } else { "cuda:0" });
    assert_eq!(format!("{device:?}"), format!("{device} ({})", info.model));

    let by_name = open(&info.name).unwrap();
    assert_eq!(by_name, open(&info.kind.to_string()).unwrap());
    assert_ne!(by_name, *device);
}

fn timing_runs_the_work(device: &Device) {
    let mut slice = Slice::zeros(device, 9);
    device.time(|| slice.set_bit(4, true)).unwrap();
    device.synchronize().unwrap();
    assert_eq!(slice.first().get().unwrap(), Some(4));
}

#[test]
fn unknown_names_are_errors() {
    for name in
        ["", "gpu", "CPU", "cpu:0", "cuda:", "cuda:-1", "cuda:x", "cuda:99999999999999999999"]
    {
        for error in [open(name), open_with(name, &Options::default())].map(expect::failure) {
            assert!(matches!(error.kind(), ErrorKind::InvalidArgument(_)), "{error}");
            assert!(error.to_string().contains(&format!("{name:?}")), "{error}");
        }
    }
    assert!(matches!(expect::failure(open("cuda:4096")).kind(), ErrorKind::Unavailable { .. }));
}

#[test]
fn options_are_obeyed_or_refused() {
    for simd in [Simd::Portable, Simd::Avx2, Simd::Avx512] {
        let opened = open_with("cpu", &Options::default().simd(simd).threads(2));
        assert_eq!(opened.is_ok(), Simd::available().contains(&simd));
        let text = opened.map_or_else(|error| error.to_string(), |cpu| cpu.info().details.clone());
        assert!(text.contains(&simd.to_string()), "{text}");
    }
    for threads in [0, usize::MAX] {
        let error = expect::failure(open_with("cpu", &Options::default().threads(threads)));
        assert!(error.to_string().contains("threads must be"), "{error}");
    }
}

/// `cuda` names what is missing and a remedy, and `auto` is the CPU. Gives what is missing.
fn expect_no_gpu() -> String {
    let error = expect::failure(open("cuda"));
    let ErrorKind::Unavailable { missing, remedy } = error.kind() else { panic!("{error}") };
    assert!(!missing.is_empty() && !remedy.is_empty(), "{error}");
    assert_eq!(devices().cuda_problem.unwrap().kind(), error.kind());
    let device = open("auto").unwrap();
    assert_eq!(device, Device::cpu());
    assert_eq!(Slice::ones(&device, 3).count().get().unwrap(), 3);
    missing.clone()
}

/// With no driver, or with one that is told to show no GPU.
#[test]
fn without_a_gpu() {
    with_variable("opening::without_a_gpu", "CUDA_VISIBLE_DEVICES", "-1", || {
        expect_no_gpu();
        assert_eq!(devices().devices, [Device::cpu().info().clone()]);
    });
}

#[test]
fn without_nvrtc_on_cuda() {
    let folder = tempfile::tempdir().unwrap();
    let absent = folder.path().join("absent.so");
    let test = || {
        with_variable("opening::without_nvrtc_on_cuda", "STAR_NVRTC", absent, || {
            assert!(expect_no_gpu().contains("NVRTC"));
        });
    };
    // In the new process the GPU is listed, but does not open.
    let has_gpu = devices().devices.iter().any(|info| info.kind == DeviceKind::Cuda);
    if has_gpu { test() } else { Target::Cuda.run(|_| unreachable!("an unlisted GPU opened")) }
}

/// The cache on disk starts empty, or kernels from an earlier run would hide a new one.
#[test]
fn a_thousand_keys_compile_no_new_kernel_on_cuda() {
    fn search(device: &Device, keys: std::ops::Range<usize>) -> usize {
        let mut field = Field::row_numbers(device, 1024);
        for key in keys {
            let found = field.between(key, key + 9, ..) & field.ge(field.row(key));
            field.set_row(key, key);
            let last = field.wrapping_add(key, &found).shift(key.cast_signed()).max(..);
            last.get().unwrap();
            assert_eq!(found.count().get().unwrap(), 10);
        }
        device.stats().kernels_compiled
    }

    Target::Cuda.run(|shared| {
        let cache = tempfile::tempdir().unwrap();
        let test = "opening::a_thousand_keys_compile_no_new_kernel_on_cuda";
        with_variable(test, "STAR_CACHE_DIR", cache.path(), || {
            let compiled = search(shared, 1..2);
            assert!(compiled > 0);
            assert_eq!(search(shared, 0..1000), compiled);
            assert_eq!(search(&another(shared, Options::default()), 1..2), 0, "they are on disk");
        });
    });
}
