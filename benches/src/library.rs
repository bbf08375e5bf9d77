//! The library as a game gets it: built by `cargo build --release` for a baseline CPU, and called through its C ABI.
//!
//! `KOLARI_LIBRARY=path` times another build instead.

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;
use std::{env, fs, mem, process};

use libloading::Library;

/// Calls an export of the shared library, with the signature that `kolari::ffi` gives it:
/// `unsafe { call!(klStep3D(scene, bodies, count, dt)) }`. `call!(width => klStep3D(..))` calls that of a [`Width`].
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
    ($width:expr => $name:ident($($argument:expr),* $(,)?)) => {{
        let signature: unsafe extern "C" fn($($crate::call!(@any $argument)),*) -> _ = ::kolari::ffi::$name;
        $crate::library::typed_like(signature, $width.address(stringify!($name)))($($argument),*)
    }};
    (@any $argument:expr) => { _ };
}

static PATH: LazyLock<PathBuf> = LazyLock::new(|| env::var_os("KOLARI_LIBRARY").map_or_else(build, PathBuf::from));

/// Where the shared library has this export. The first call builds and loads it.
pub fn address(name: &str) -> usize {
    Width::chosen().address(name)
}

/// The library, running at one SIMD width.
pub struct Width {
    pub name: &'static str,
    library: Library,
}

impl Width {
    /// At the width that it chooses for itself.
    pub fn chosen() -> &'static Self {
        static CHOSEN: LazyLock<Width> = LazyLock::new(|| Width::load(&PATH));
        &CHOSEN
    }

    /// At each width up to the chosen one, widest first. The library reads its cap once, so each is a copy of it.
    pub fn all() -> &'static [Self] {
        static ALL: LazyLock<Vec<Width>> = LazyLock::new(|| {
            let chosen = Width::chosen().name;
            let caps = [("AVX-512", "avx512"), ("AVX2", "avx2"), ("SSE2", "sse2")];
            let narrower = caps.into_iter().skip_while(|&(name, _)| name != chosen).skip(1);
            [Width::load(&PATH)].into_iter().chain(narrower.map(|(_, cap)| Width::capped(cap))).collect()
        });
        &ALL
    }

    /// Where it has this export.
    pub fn address(&self, name: &str) -> usize {
        // SAFETY: only the address is taken, and the library is never unloaded.
        *unsafe { self.library.get::<usize>(name.as_bytes()) }.expect("the library has the export")
    }

    fn capped(cap: &str) -> Self {
        let copy = env::temp_dir().join(format!("{DLL_PREFIX}kolari-{cap}-{}{DLL_SUFFIX}", process::id()));
        fs::copy(&*PATH, &copy).expect("the library can be copied");
        // SAFETY: a benchmark has one thread.
        unsafe { env::set_var("KOLARI_SIMD", cap) };
        let width = Self::load(&copy);
        fs::remove_file(copy).ok(); // Windows keeps a library that is in use.
        width
    }

    fn load(path: &Path) -> Self {
        // SAFETY: the library runs no code when it is loaded, and the call has no arguments.
        let mut width = Self { name: "", library: unsafe { Library::new(path) }.expect("the library loads") };
        width.name = match unsafe { call!(width => klSimdWidth()) } {
            16 => "AVX-512",
            8 => "AVX2",
            4 if cfg!(target_arch = "aarch64") => "NEON",
            4 => "SSE2",
            _ => "no SIMD",
        };
        width
    }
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
