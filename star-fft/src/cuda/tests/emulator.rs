//! Runs a schedule's kernels on the host, compiled by g++, so that their logic is tested without a GPU.

use std::ffi::{CStr, c_char};
use std::process::Command;

use libloading::Library;

use crate::Float;
use crate::cuda::schedule::{Arguments, Schedule};
use crate::cuda::source::{CARD, ENTRY};
use crate::engine::Call;

type Emulate = unsafe extern "C" fn(*const Arguments, u32, u32, u32) -> *const c_char;

pub fn has_compiler() -> bool {
    Command::new("g++").arg("--version").output().is_ok()
}

/// # Safety
/// That of `Engine::run`, with addresses of the host.
pub unsafe fn run<T: Float>(schedule: &Schedule, call: Call) {
    let folder = tempfile::tempdir().unwrap();
    let build = |(i, source): (usize, &String)| {
        let (text, library) =
            (folder.path().join("kernel.cpp"), folder.path().join(format!("{i}.so")));
        let source = source.replace(CARD, include_str!("host.hpp"));
        std::fs::write(
            &text,
            format!("{source}static void run_thread() {{ {ENTRY}(*given), running--; }}"),
        )
        .unwrap();
        // Unique symbols would make all kernels share the constants of the first `Pass0`.
        let flags = ["-std=c++17", "-shared", "-fPIC", "-fno-gnu-unique", "-w", "-o"];
        let output = Command::new("g++").args(flags).args([&library, &text]).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        // SAFETY: the library has no initialisers.
        unsafe { Library::new(library) }.unwrap()
    };
    let libraries: Vec<_> = schedule.sources.iter().enumerate().map(build).collect();
    let tables = schedule.tables.entries::<T>().unwrap();
    for (i, grid, arguments) in schedule.launches(call, tables.as_ptr() as usize) {
        let [blocks, threads, bytes] =
            [grid.blocks[0], grid.threads, grid.shared_bytes].map(|x| x as u32);
        // SAFETY: that is its type in `host.hpp`, and the caller vouches for the addresses.
        let fault = unsafe {
            CStr::from_ptr(libraries[i].get::<Emulate>("emulate").unwrap()(
                &arguments, blocks, threads, bytes,
            ))
        };
        assert!(fault.is_empty(), "{fault:?} in {:?}", schedule.kernels.get(i));
    }
}
