//! NVRTC, loaded at run time. cudarc would look for one major version only, and only by name.

use std::ffi::{CString, c_char, c_int, c_void};
use std::path::{Path, PathBuf};
use std::ptr;

use libloading::Library;
use star_core::{Error, ErrorKind, Result};

use super::{Card, locate, unavailable};

/// Turing. CUDA 13 compiles for nothing older.
const OLDEST_ARCHITECTURE: i32 = 75;

type Program = *mut c_void;
type Names = *const *const c_char;
type GetSize = unsafe extern "C" fn(Program, *mut usize) -> c_int;
type GetBytes = unsafe extern "C" fn(Program, *mut u8) -> c_int;

/// NVRTC's functions that we call, with the signatures of `nvrtc.h`. Zero is success.
#[derive(Debug)]
struct Nvrtc {
    version: unsafe extern "C" fn(*mut c_int, *mut c_int) -> c_int,
    count_architectures: unsafe extern "C" fn(*mut c_int) -> c_int,
    architectures: unsafe extern "C" fn(*mut c_int) -> c_int,
    create: unsafe extern "C" fn(
        *mut Program,
        *const c_char,
        *const c_char,
        c_int,
        Names,
        Names,
    ) -> c_int,
    compile: unsafe extern "C" fn(Program, c_int, Names) -> c_int,
    destroy: unsafe extern "C" fn(*mut Program) -> c_int,
    cubin: (GetSize, GetBytes),
    log: (GetSize, GetBytes),
}

impl Nvrtc {
    fn load(path: &Path) -> Result<Self, libloading::Error> {
        // SAFETY: these are NVIDIA's libraries, whose functions have the types above. They are
        // never unloaded, so the functions stay valid.
        unsafe {
            for builtins in locate::builtins_beside(path) {
                std::mem::forget(Library::new(builtins));
            }
            let library = Box::leak(Box::new(Library::new(path)?));
            Ok(Self {
                version: *library.get("nvrtcVersion")?,
                count_architectures: *library.get("nvrtcGetNumSupportedArchs")?,
                architectures: *library.get("nvrtcGetSupportedArchs")?,
                create: *library.get("nvrtcCreateProgram")?,
                compile: *library.get("nvrtcCompileProgram")?,
                destroy: *library.get("nvrtcDestroyProgram")?,
                cubin: (*library.get("nvrtcGetCUBINSize")?, *library.get("nvrtcGetCUBIN")?),
                log: (*library.get("nvrtcGetProgramLogSize")?, *library.get("nvrtcGetProgramLog")?),
            })
        }
    }

    fn version(&self) -> (i32, i32) {
        let (mut major, mut minor) = (0, 0);
        // SAFETY: it writes the two integers.
        unsafe { (self.version)(&raw mut major, &raw mut minor) };
        (major, minor)
    }

    fn supports(&self, architecture: i32) -> bool {
        let mut count = 0;
        // SAFETY: the first call says how many integers the second writes.
        unsafe {
            (self.count_architectures)(&raw mut count);
            let mut architectures = vec![0; count as usize];
            (self.architectures)(architectures.as_mut_ptr());
            architectures.contains(&architecture)
        }
    }
}

/// Compiles to machine code for one kind of card, since an older driver rejects newer PTX.
#[derive(Debug)]
pub(crate) struct Compiler {
    nvrtc: Nvrtc,
    options: [String; 4],
}

impl Compiler {
    pub fn for_card(card: &Card) -> Result<Self> {
        Self::find(card.architecture, card.driver_version / 1000)
    }

    /// The first NVRTC that knows the architecture, and whose code a driver for that CUDA runs.
    pub fn find(architecture: i32, driver_major: i32) -> Result<Self> {
        Self::choose(locate::candidates(), architecture, driver_major)
    }

    fn choose(
        paths: impl Iterator<Item = PathBuf>,
        architecture: i32,
        driver_major: i32,
    ) -> Result<Self> {
        if architecture < OLDEST_ARCHITECTURE {
            let missing =
                format!("the GPU is sm_{architecture}, older than sm_{OLDEST_ARCHITECTURE}");
            return Err(unavailable(missing, "use the CPU"));
        }
        let mut rejection = None;
        for path in paths {
            let problem = match Nvrtc::load(&path) {
                // A bare name that the loader does not know was only a guess.
                Err(_) if path.parent() == Some(Path::new("")) => continue,
                Err(cause) => {
                    let detail = std::error::Error::source(&cause).unwrap_or(&cause);
                    format!("does not load: {detail}")
                }
                Ok(nvrtc) if nvrtc.version().0 > driver_major => "is newer than the driver".into(),
                Ok(nvrtc) if !nvrtc.supports(architecture) => format!("lacks sm_{architecture}"),
                Ok(nvrtc) => {
                    let target = format!("--gpu-architecture=sm_{architecture}");
                    // Without a fused multiply-add, floats round as they do on the CPU.
                    let options = [
                        target,
                        "--std=c++17".into(),
                        "--fmad=false".into(),
                        "--device-int128".into(),
                    ];
                    return Ok(Self { nvrtc, options });
                }
            };
            rejection.get_or_insert(format!(" ({} {problem})", path.display()));
        }
        let wheel = if driver_major == 12 { "nvidia-cuda-nvrtc-cu12" } else { "nvidia-cuda-nvrtc" };
        Err(unavailable(
            format!(
                "no usable NVRTC, the CUDA kernel compiler, was found{}",
                rejection.unwrap_or_default()
            ),
            format!(
                "install the CUDA toolkit or `pip install {wheel}`, or set {} to its path",
                locate::OVERRIDE
            ),
        ))
    }

    /// Everything but the source on which the machine code depends.
    pub fn identity(&self) -> String {
        format!("NVRTC {:?} {:?}", self.nvrtc.version(), self.options)
    }

    pub fn compile(&self, source: &str) -> Result<Vec<u8>> {
        let failed =
            |cause: &str| Error::from(ErrorKind::Backend(format!("NVRTC failed: {cause}")));
        let text = |text: &str| CString::new(text).map_err(|_| failed("a NUL in its input"));
        let source = text(source)?;
        let options = self.options.iter().map(|option| text(option)).collect::<Result<Vec<_>>>()?;
        let options: Vec<_> = options.iter().map(|option| option.as_ptr()).collect();
        let (nvrtc, mut program) = (&self.nvrtc, ptr::null_mut());
        // SAFETY: the strings outlive the program, which is used between its creation and its
        // destruction only, and each output is as large as NVRTC says.
        unsafe {
            let name = c"kernel.cu".as_ptr();
            if (nvrtc.create)(&raw mut program, source.as_ptr(), name, 0, ptr::null(), ptr::null())
                != 0
            {
                return Err(failed("it could not create a program"));
            }
            let fetch = |(get_size, get_bytes): (GetSize, GetBytes)| {
                let mut size = 0;
                get_size(program, &raw mut size);
                let mut bytes = vec![0; size];
                (size > 0 && get_bytes(program, bytes.as_mut_ptr()) == 0).then_some(bytes)
            };
            let compiled = (nvrtc.compile)(program, options.len() as c_int, options.as_ptr()) == 0;
            let cubin = compiled.then(|| fetch(nvrtc.cubin)).flatten().ok_or_else(|| {
                failed(
                    String::from_utf8_lossy(&fetch(nvrtc.log).unwrap_or_default())
                        .trim_end_matches('\0'),
                )
            });
            (nvrtc.destroy)(&raw mut program);
            cubin
        }
    }

    /// Those for the oldest and the newest architecture, or none if NVRTC is missing and may be.
    #[allow(
        clippy::explicit_write,
        reason = "the test harness hides `eprintln!`, and a skip must show"
    )]
    pub fn for_tests() -> Vec<Self> {
        use std::io::Write;

        let skip = |problem: &star_core::Error| {
            assert!(std::env::var_os("STAR_REQUIRE_NVRTC").is_none_or(|x| x != "1"), "{problem}");
            writeln!(std::io::stderr(), "skipped, no kernel compiled: {problem}").unwrap();
        };
        let find = |architecture| Self::find(architecture, i32::MAX).inspect_err(skip).ok();
        [75, 90].into_iter().filter_map(find).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn refusal(paths: &[&str], architecture: i32, driver_major: i32) -> String {
        let paths = paths.iter().map(PathBuf::from);
        Compiler::choose(paths, architecture, driver_major).unwrap_err().to_string()
    }

    #[test]
    fn a_missing_compiler_is_named_with_the_wheel_for_the_driver() {
        let message = refusal(&["libnvrtc-absent.so"], 90, 12);
        assert!(message.starts_with("no usable NVRTC, the CUDA kernel compiler, was found;"));
        assert!(message.contains("`pip install nvidia-cuda-nvrtc-cu12`"), "{message}");
    }

    #[test]
    fn a_library_that_does_not_load_is_named() {
        assert!(
            refusal(&["/absent/libnvrtc.so.13"], 90, 13)
                .contains("/absent/libnvrtc.so.13 does not")
        );
    }

    #[test]
    fn an_old_card_is_refused() {
        assert!(refusal(&[], 61, 12).contains("sm_61, older than sm_75"));
    }
}
