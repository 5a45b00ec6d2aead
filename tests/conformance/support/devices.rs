//! One test body becomes a test for each device.

use std::ffi::OsStr;
use std::io::Write;
use std::process::Command;
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

use star_machine::{Device, DeviceKind, Options, Result, Simd};

/// Makes the tests `NAME::{portable, avx2, avx512, cuda}` from each `fn NAME(&Device)`.
macro_rules! on_every_device {
    ($($body:ident),* $(,)?) => {$(
        mod $body {
            use $crate::support::devices::Target;

            on_every_device!(@test $body, portable, Target::Cpu(star_machine::Simd::Portable));
            on_every_device!(@test $body, avx2, Target::Cpu(star_machine::Simd::Avx2));
            on_every_device!(@test $body, avx512, Target::Cpu(star_machine::Simd::Avx512));
            on_every_device!(@test $body, cuda, Target::Cuda);
        }
    )*};
    (@test $body:ident, $name:ident, $target:expr) => {
        #[test]
        fn $name() {
            $target.run(super::$body);
        }
    };
}

/// Makes the tests `NAME::{cpu, cuda}`, for bodies too costly to run on every SIMD level.
macro_rules! on_the_best_devices {
    ($($body:ident),* $(,)?) => {$(
        mod $body {
            use $crate::support::devices::Target;

            on_every_device!(@test $body, cpu, Target::best_cpu());
            on_every_device!(@test $body, cuda, Target::Cuda);
        }
    )*};
}

/// A device on which the suite runs, if the machine has it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Target {
    Cpu(Simd),
    Cuda,
}

const TARGETS: [Target; 4] =
    [Target::Cpu(Simd::Portable), Target::Cpu(Simd::Avx2), Target::Cpu(Simd::Avx512), Target::Cuda];

static SHARED: [OnceLock<Result<Device>>; TARGETS.len()] = [const { OnceLock::new() }; _];

impl Target {
    pub fn best_cpu() -> Self {
        Self::Cpu(*Simd::available().last().unwrap())
    }

    /// Runs a test on the device that all tests of this target share.
    pub fn run(self, body: impl FnOnce(&Device)) {
        let slot = TARGETS.iter().position(|&target| target == self).unwrap();
        match SHARED[slot].get_or_init(|| self.open_or_report()) {
            Ok(device) => body(device),
            Err(error) => assert!(!self.is_required(), "{self:?} does not open: {error}"),
        }
    }

    fn open(self, options: Options) -> Result<Device> {
        match self {
            // With threads of its own, work is split even on a machine with one core.
            Self::Cpu(simd) => star_machine::open_with("cpu", &options.simd(simd).threads(3)),
            Self::Cuda => star_machine::open_with("cuda", &options),
        }
    }

    fn open_or_report(self) -> Result<Device> {
        self.open(Options::default()).inspect_err(|error| {
            if !self.is_required() {
                report_skip(&format!("all tests on {self:?}: {error}"));
            }
        })
    }

    fn is_required(self) -> bool {
        match self {
            Self::Cpu(simd) => Simd::available().contains(&simd),
            Self::Cuda => std::env::var_os("STAR_REQUIRE_GPU").is_some_and(|value| value == "1"),
        }
    }
}

/// A new device like a shared one, for a test that reads its counters or sets a limit.
pub fn another(shared: &Device, options: Options) -> Device {
    let is_it = |slot: &OnceLock<_>| matches!(slot.get(), Some(Ok(device)) if device == shared);
    TARGETS[SHARED.iter().position(is_it).unwrap()].open(options).unwrap()
}

pub fn is_cpu(device: &Device) -> bool {
    device.info().kind == DeviceKind::Cpu
}

/// Held by a test that takes gigabytes, so that only one such runs at a time.
pub fn turn_for_memory() -> MutexGuard<'static, ()> {
    static TURN: Mutex<()> = Mutex::new(());
    TURN.lock().unwrap_or_else(PoisonError::into_inner)
}

const IS_CHILD: &str = "STAR_CONFORMANCE_CHILD";

/// Whether [`with_variable`] has started this process.
pub fn is_child_process() -> bool {
    std::env::var_os(IS_CHILD).is_some()
}

/// Runs `body` in a new process, in which the test named `test` runs alone with a variable set.
pub fn with_variable(test: &str, name: &str, value: impl AsRef<OsStr>, body: impl FnOnce()) {
    if is_child_process() {
        return body();
    }
    let mut child = Command::new(std::env::current_exe().unwrap());
    let output =
        child.args(["--exact", test]).env(IS_CHILD, "1").env(name, value).output().unwrap();
    let printed = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    assert!(output.status.success() && printed.contains(" 1 passed"), "{printed}");
}

/// Says what did not run. The test harness would swallow `eprintln!`, but not a direct write.
pub fn report_skip(what: &str) {
    std::io::stderr().write_all(format!("\nSKIPPED {what}\n").as_bytes()).unwrap();
}
