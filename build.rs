//! Generates the C headers into `OUT_DIR`. The test `headers` compares them with include/, and can refresh it.
//!
//! Each header has a template in src/ffi. A line `@generate PATH...` in it stands for what cbindgen makes of the modules
//! at those paths, so the template decides the order of the sections.

use std::error::Error;
use std::path::Path;
use std::{env, fs};

const BOUNDARY: &str = "src/ffi";
const HEADERS: [&str; 2] = ["kolari.h", "kolari_legacy.h"];

/// The templates define it. cbindgen has no way to put it where Visual C++ needs it.
const CONVENTION: &str = "KL_CDECL ";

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
    Ok(with_calling_convention(&text.replace(" *\n */", " */")))
}

/// Puts [`CONVENTION`] before the name of each function, and in the typedef of each callback.
fn with_calling_convention(declarations: &str) -> String {
    let (mut text, mut indent) = (String::new(), 0);
    for line in declarations.lines() {
        let head = line.split_once('(').map(|(head, _)| head).filter(|_| line.starts_with(char::is_alphabetic));
        let place = head.and_then(|head| match head.starts_with("typedef ") {
            true => Some(head.len() + 1),
            false => head.rfind([' ', '*']).map(|place| place + 1),
        });
        text += &match place {
            Some(place) => format!("{}{CONVENTION}{}\n", &line[..place], &line[place..]),
            None => format!("{:indent$}{line}\n", ""),
        };
        // Parameters on further lines stay under the first.
        indent = if line.ends_with(',') && (place.is_some() || indent > 0) { CONVENTION.len() } else { 0 };
    }
    text
}
