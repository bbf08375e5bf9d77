//! Generates the C headers into `OUT_DIR`. The test `headers` compares them with include/, and can refresh it.
//!
//! Each header has a template in src/ffi. A line `@generate PATH...` in it stands for what cbindgen makes of the modules
//! at those paths, so the template decides the order of the sections.

use std::error::Error;
use std::path::Path;
use std::{env, fs};

const BOUNDARY: &str = "src/ffi";
const HEADERS: [&str; 2] = ["kolari.h", "kolari_legacy.h"];

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed={BOUNDARY}");
    println!("cargo::rerun-if-changed=src/sync/abi");
    println!("cargo::rerun-if-changed=cbindgen.toml");
    println!("cargo::rustc-env=KOLARI_TARGET={}", env::var("TARGET")?);

    let config = cbindgen::Config::from_file("cbindgen.toml")?;
    for name in HEADERS {
        let template = fs::read_to_string(Path::new(BOUNDARY).join(format!("{name}.in")))?;
        fs::write(Path::new(&env::var("OUT_DIR")?).join(name), expand(&template, &config)?)?;
    }
    Ok(())
}

fn expand(template: &str, config: &cbindgen::Config) -> Result<String, Box<dyn Error>> {
    let mut header = String::new();
    for line in template.lines() {
        match line.strip_prefix("@generate ") {
            Some(modules) => header += declarations(modules, config)?.trim(),
            None => header += line,
        }
        header.push('\n');
    }
    Ok(header)
}

fn declarations(modules: &str, config: &cbindgen::Config) -> Result<String, Box<dyn Error>> {
    let builder = cbindgen::Builder::new().with_config(config.clone());
    let builder =
        modules.split(' ').fold(builder, |builder, module| builder.with_src(Path::new(BOUNDARY).join(module)));
    let mut text = Vec::new();
    builder.generate()?.write(&mut text);
    // "# Safety" is a heading for Rust's tools. In C, its paragraph reads on without one.
    let text = String::from_utf8(text)?.replace(" * # Safety\n *\n", "").replace(" * # Safety\n", "");
    // cbindgen leaves an empty line where it took out an annotation.
    Ok(text.replace(" *\n */", " */"))
}
