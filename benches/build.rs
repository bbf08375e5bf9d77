//! Compiles native/PEER.cpp and links the system's library, for each peer that is not a crate.

use std::env;
use std::error::Error;

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=native");
    for peer in ["ode", "bullet"] {
        if env::var_os(format!("CARGO_FEATURE_{}", peer.to_uppercase())).is_none() {
            continue;
        }
        let headers = pkg_config::Config::new().cargo_metadata(false).probe(peer)?.include_paths;
        let mut build = cc::Build::new();
        for folder in headers {
            build.flag(format!("-isystem{}", folder.display()));
        }
        build.cpp(true).warnings_into_errors(true).file(format!("native/{peer}.cpp"));
        build.try_compile(&format!("{peer}_calls"))?;
        // The linker wants a library after the code that calls it.
        pkg_config::probe_library(peer)?;
    }
    Ok(())
}
