//! Where NVRTC may be: a toolkit, a conda environment, or a pip wheel.

use std::env;
use std::path::{Path, PathBuf};

/// Names the NVRTC library, or a folder that has it. No other place is tried then.
pub(super) const OVERRIDE: &str = "STAR_NVRTC";

const NAMES: &[&str] = if cfg!(windows) {
    &["nvrtc64_130_0.dll", "nvrtc64_120_0.dll"]
} else {
    &["libnvrtc.so.13", "libnvrtc.so.12"]
};
const BUILTINS: &str =
    if cfg!(windows) { "nvrtc-builtins64_*.dll" } else { "libnvrtc-builtins.so.*" };

/// The folders for libraries below the root of an installation.
const BELOW_ROOT: &[&str] = &[
    "",
    "lib64",
    "lib",
    "targets/*/lib",
    "bin",
    "bin/x64",
    "Library/bin",
    "lib/python3*/*-packages/nvidia/*/lib",
    "Lib/site-packages/nvidia/*/bin",
];

/// The libraries to try, in order. A bare name is for the system's loader to find.
pub(super) fn candidates() -> Box<dyn Iterator<Item = PathBuf>> {
    if let Some(path) = env::var_os(OVERRIDE).filter(|path| !path.is_empty()).map(PathBuf::from) {
        return Box::new(
            if path.is_dir() { libraries_below(&path) } else { vec![path] }.into_iter(),
        );
    }
    let chosen = ["CUDA_HOME", "CUDA_PATH", "CONDA_PREFIX", "VIRTUAL_ENV"];
    let chosen = chosen.into_iter().filter_map(env::var_os).map(PathBuf::from);
    let below =
        |root: PathBuf| if root.is_absolute() { libraries_below(&root) } else { Vec::new() };
    let usual = std::iter::once_with(usual_roots).flatten();
    Box::new(
        chosen.flat_map(below).chain(NAMES.iter().map(PathBuf::from)).chain(usual.flat_map(below)),
    )
}

/// The library that NVRTC at `path` loads by name, and would not find beside itself.
pub(super) fn builtins_beside(path: &Path) -> Vec<PathBuf> {
    path.parent()
        .filter(|folder| folder.is_dir())
        .map_or_else(Vec::new, |folder| matches(folder, BUILTINS))
}

/// The installations whose programs are on `PATH`, and those in the usual places.
fn usual_roots() -> Vec<PathBuf> {
    let path = env::var_os("PATH").unwrap_or_default();
    let on_path = env::split_paths(&path).filter_map(|bin| bin.parent().map(Path::to_owned));
    let system = ["usr/local/cuda", "usr/local/cuda-*", "opt/cuda", "usr/local"];
    let system = system.into_iter().flat_map(|pattern| matches(Path::new("/"), pattern));
    let personal = dirs::home_dir().into_iter().flat_map(|home| {
        [".local", ".pyenv/versions/*"].into_iter().flat_map(move |pattern| matches(&home, pattern))
    });
    on_path.chain(system).chain(personal).collect()
}

fn libraries_below(root: &Path) -> Vec<PathBuf> {
    let folders = BELOW_ROOT.iter().flat_map(|folder| matches(root, folder));
    let files = folders.flat_map(|folder| NAMES.iter().map(move |name| folder.join(name)));
    files.filter(|file| file.is_file()).collect()
}

fn matches(folder: &Path, pattern: &str) -> Vec<PathBuf> {
    let pattern = Path::new(&glob::Pattern::escape(&folder.to_string_lossy())).join(pattern);
    glob::glob(&pattern.to_string_lossy())
        .map_or_else(|_| Vec::new(), |paths| paths.flatten().collect())
}

#[cfg(all(test, unix))]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn finds_the_library_in_a_toolkit_a_conda_environment_and_a_wheel() {
        for file in [
            "lib64/libnvrtc.so.12",
            "targets/x86_64-linux/lib/libnvrtc.so.13",
            "lib/python3.12/site-packages/nvidia/cu13/lib/libnvrtc.so.13",
            "lib/python3.9/dist-packages/nvidia/cuda_nvrtc/lib/libnvrtc.so.12",
        ] {
            let root = tempfile::Builder::new().prefix("odd [name]").tempdir().unwrap();
            let library = root.path().join(file);
            let builtins = library.with_file_name("libnvrtc-builtins.so.13.0");
            fs::create_dir_all(library.parent().unwrap()).unwrap();
            fs::write(&library, "").unwrap();
            fs::write(&builtins, "").unwrap();
            assert_eq!(builtins_beside(&library), [builtins]);
            assert_eq!(libraries_below(root.path()), [library]);
        }
    }
}
