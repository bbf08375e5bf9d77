//! The library as a game gets it: built by `cargo build --release` for a baseline CPU, and called through its C ABI.
//!
//! `KOLARI_LIBRARY=path` times another build instead.

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;
use std::{env, mem};

use libloading::Library;

/// Calls an export of the shared library, with the signature that `kolari::ffi` gives it:
/// `unsafe { call!(klStep3D(scene, bodies, count, dt)) }`.
///
/// Never call a function of `kolari::ffi` itself here. That is a second, unoptimised copy of the library.
#[macro_export]
macro_rules! call {
    ($name:ident($($argument:expr),* $(,)?)) => {{
        static ADDRESS: ::std::sync::LazyLock<usize> =
            ::std::sync::LazyLock::new(|| $crate::library::address(stringify!($name)));
        let signature: unsafe extern "C" fn($($crate::call!(@any $argument)),*) -> _ = ::kolari::ffi::$name;
        $crate::library::typed_like(signature, *ADDRESS)($($argument),*)
    }};
    (@any $argument:expr) => { _ };
}

/// Where the shared library has this export. The first call builds and loads it.
pub fn address(name: &str) -> usize {
    static LIBRARY: LazyLock<Library> = LazyLock::new(|| {
        let path = env::var_os("KOLARI_LIBRARY").map_or_else(build, PathBuf::from);
        // SAFETY: the library runs no code when it is loaded.
        unsafe { Library::new(path) }.expect("the library loads")
    });
    // SAFETY: only the address is taken, and the library is never unloaded.
    *unsafe { LIBRARY.get::<usize>(name.as_bytes()) }.expect("the library has the export")
}

/// The function at `address`, as a pointer of the same type as `signature`.
///
/// # Safety
/// `F` is a function pointer, and the function at `address` has its type.
#[inline(always)]
pub unsafe fn typed_like<F: Copy>(_signature: F, address: usize) -> F {
    // SAFETY: the caller's promise.
    unsafe { mem::transmute_copy(&address) }
}

fn build() -> PathBuf {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let status = Command::new(env!("CARGO"))
        .args(["build", "--release", "--quiet"])
        .current_dir(&root)
        .env("CARGO_TARGET_DIR", "target")
        .status();
    assert!(status.expect("cargo starts").success(), "the library does not build");
    root.join(format!("target/release/{DLL_PREFIX}kolari{DLL_SUFFIX}"))
}
