//! Kernels, compiled when first used and kept in memory and on disk.

use std::ffi::CString;
use std::hash::Hash;
use std::sync::atomic::Ordering;
use std::sync::{Arc, Mutex, PoisonError};

use cudarc::driver::result;
use cudarc::driver::sys::{self, CUfunction, CUmodule};
use foldhash::HashMap;
use star_core::backend::{Counters, Grid};
use star_core::{Options, Result};

use super::disk_cache::DiskCache;
use super::{Compiler, Context, Doing};

/// The CUDA text of a kernel.
pub(crate) struct Source {
    pub text: String,
    /// The name of its `extern "C"` function.
    pub entry: String,
}

/// Each has a lock of its own, so that threads compile different kernels at once, and each once.
type Entry = Arc<Mutex<Option<Arc<Function>>>>;

#[derive(Debug)]
pub(crate) struct KernelCache<K> {
    context: Arc<Context>,
    compiler: Compiler,
    disk: DiskCache,
    entries: Mutex<HashMap<K, Entry>>,
    counters: Arc<Counters>,
}

impl<K: Clone + Eq + Hash> KernelCache<K> {
    pub fn new(
        context: &Arc<Context>,
        compiler: Compiler,
        options: &Options,
        counters: &Arc<Counters>,
    ) -> Self {
        Self {
            context: Arc::clone(context),
            compiler,
            disk: DiskCache::new(options),
            entries: Mutex::default(),
            counters: Arc::clone(counters),
        }
    }

    /// Whether that kernel has been asked for before.
    pub fn knows(&self, key: &K) -> bool {
        self.entries.lock().unwrap_or_else(PoisonError::into_inner).contains_key(key)
    }

    /// The kernel for `key`, which runs in blocks of `threads`.
    pub fn get(
        &self,
        key: K,
        threads: usize,
        source: impl FnOnce(K) -> Source,
    ) -> Result<Arc<Function>> {
        let entry = {
            let mut entries = self.entries.lock().unwrap_or_else(PoisonError::into_inner);
            Arc::clone(entries.entry(key.clone()).or_default())
        };
        let mut entry = entry.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(function) = &*entry {
            return Ok(Arc::clone(function));
        }
        let source = source(key);
        let function = Function::load(
            &self.context,
            &self.machine_code(&source.text)?,
            &source.entry,
            threads,
        )?;
        Ok(Arc::clone(entry.insert(Arc::new(function))))
    }

    fn machine_code(&self, source: &str) -> Result<Vec<u8>> {
        if std::env::var_os("STAR_PRINT_KERNELS").is_some_and(|switch| switch == "1") {
            eprintln!("{source}");
        }
        let name = DiskCache::name(&self.compiler.identity(), source);
        if let Some(code) = self.disk.load(&name) {
            return Ok(code);
        }
        let code = self.compiler.compile(source)?;
        self.counters.kernels_compiled.fetch_add(1, Ordering::Relaxed);
        // A cache that cannot be written only costs the next process a compile.
        let _ = self.disk.store(&name, &code);
        Ok(code)
    }
}

/// A kernel on a GPU.
#[derive(Debug)]
pub(crate) struct Function {
    context: Arc<Context>,
    module: CUmodule,
    raw: CUfunction,
    /// How many of its blocks a multiprocessor runs at once.
    pub resident_blocks: usize,
    /// The dynamic shared memory that the driver has been told to allow it.
    allowed_shared_bytes: Mutex<usize>,
}

// SAFETY: modules and functions may be used from any thread that has entered their context.
unsafe impl Send for Function {}
// SAFETY: a launch does not change the function.
unsafe impl Sync for Function {}

impl Function {
    fn load(context: &Arc<Context>, code: &[u8], entry: &str, threads: usize) -> Result<Self> {
        const ACTION: &str = "load a kernel";
        let entry = CString::new(entry).expect("a function's name has no NUL");
        context.enter()?;
        // SAFETY: the code is a whole CUBIN, from the compiler or checked against its checksum.
        unsafe {
            let module = result::module::load_data(code.as_ptr().cast()).doing(ACTION)?;
            let context = Arc::clone(context);
            let mut function = Self {
                context,
                module,
                raw: std::ptr::null_mut(),
                resident_blocks: 1,
                allowed_shared_bytes: Mutex::default(),
            };
            function.raw = result::module::get_function(module, entry).doing(ACTION)?;
            function.resident_blocks = function.resident_blocks_of(threads)?;
            Ok(function)
        }
    }

    /// How many blocks of another size a multiprocessor runs at once.
    pub fn resident_blocks_of(&self, threads: usize) -> Result<usize> {
        self.context.enter()?;
        // SAFETY: the function is loaded.
        let resident = unsafe {
            result::occupancy::max_active_block_per_multiprocessor(self.raw, threads as i32, 0)
        };
        Ok(resident.doing("size a kernel's grid")?.max(1) as usize)
    }

    /// # Safety
    /// The kernel must take one `A`, and be safe to run with this one.
    pub unsafe fn launch<A: ?Sized>(
        &self,
        blocks: u32,
        threads: usize,
        arguments: &A,
    ) -> Result<()> {
        let (grid, block) = ((blocks, 1, 1), (threads as u32, 1, 1));
        let mut parameters = [std::ptr::from_ref(arguments).cast_mut().cast()];
        // SAFETY: passed on from the caller; the driver copies the parameters.
        unsafe {
            result::launch_kernel(self.raw, grid, block, 0, self.context.enter()?, &mut parameters)
        }
        .doing("launch a kernel")
    }

    /// As [`launch`](Self::launch), in a grid of two dimensions. If `starts_early`, the kernel may start
    /// while the one before it still runs, which hides the few microseconds of its launch.
    ///
    /// # Safety
    /// As for that. A kernel that starts early must itself wait for the other, which needs sm_90.
    pub unsafe fn launch_grid(
        &self,
        grid: Grid,
        arguments: &[u8],
        starts_early: bool,
    ) -> Result<()> {
        let own_stream = self.context.enter()?;
        self.allow_shared_bytes(grid.shared_bytes)?;
        // The driver refuses a grid that is too large, so one beyond 32 bits must stay so.
        let [across, down] = grid.blocks.map(|count| u32::try_from(count).unwrap_or(u32::MAX));
        let mut early = sys::CUlaunchAttribute {
            id: sys::CUlaunchAttributeID::CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION,
            pad: [0; _],
            value: sys::CUlaunchAttributeValue { pad: [0; _] },
        };
        early.value.programmaticStreamSerializationAllowed = 1;
        let config = sys::CUlaunchConfig {
            gridDimX: across,
            gridDimY: down,
            gridDimZ: 1,
            blockDimX: grid.threads as u32,
            blockDimY: 1,
            blockDimZ: 1,
            sharedMemBytes: grid.shared_bytes as u32,
            hStream: grid.stream.map_or(own_stream, |stream| stream as sys::CUstream),
            attrs: &raw mut early,
            numAttrs: starts_early.into(),
        };
        let mut parameters = [arguments.as_ptr().cast_mut().cast()];
        // SAFETY: passed on from the caller; the driver copies the parameters.
        unsafe {
            sys::cuLaunchKernelEx(
                &raw const config,
                self.raw,
                parameters.as_mut_ptr(),
                std::ptr::null_mut(),
            )
        }
        .doing("launch a kernel")
    }

    fn allow_shared_bytes(&self, bytes: usize) -> Result<()> {
        let mut allowed = self.allowed_shared_bytes.lock().unwrap_or_else(PoisonError::into_inner);
        if bytes > *allowed {
            let limit = sys::CUfunction_attribute::CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES;
            // SAFETY: the function is loaded.
            unsafe { sys::cuFuncSetAttribute(self.raw, limit, bytes as i32) }
                .doing("give a kernel its shared memory")?;
            *allowed = bytes;
        }
        Ok(())
    }

    /// As [`launch`](Self::launch), with all blocks running at once, so that they can wait for each
    /// other.
    ///
    /// # Safety
    /// As for that.
    pub unsafe fn launch_cooperatively<A: ?Sized>(
        &self,
        blocks: u32,
        threads: usize,
        arguments: &A,
    ) -> Result<()> {
        let (grid, block, stream) = ((blocks, 1, 1), (threads as u32, 1, 1), self.context.enter()?);
        let mut parameters = [std::ptr::from_ref(arguments).cast_mut().cast()];
        // SAFETY: passed on from the caller; the driver copies the parameters.
        unsafe {
            result::launch_cooperative_kernel(self.raw, grid, block, 0, stream, &mut parameters)
        }
        .doing("launch a cooperative kernel")
    }
}

impl Drop for Function {
    fn drop(&mut self) {
        if self.context.synchronize().is_ok() {
            // SAFETY: no launch of the function is queued, and none will be.
            let _ = unsafe { result::module::unload(self.module) };
        }
    }
}
