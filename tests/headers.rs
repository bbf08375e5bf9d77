//! The committed headers are the generated ones. `KOLARI_REFRESH=1 cargo test --test headers` makes them so.

use std::path::Path;
use std::{env, fs};

#[test]
fn committed_headers_are_up_to_date() {
    let generated = fs::read_dir(env!("OUT_DIR")).unwrap().map(|entry| entry.unwrap().path());
    let headers: Vec<_> = generated.filter(|path| path.extension().is_some_and(|ending| ending == "h")).collect();
    assert!(!headers.is_empty());
    for header in headers {
        let committed = Path::new(env!("CARGO_MANIFEST_DIR")).join("include").join(header.file_name().unwrap());
        if env::var_os("KOLARI_REFRESH").is_some() {
            fs::copy(&header, &committed).unwrap();
        }
        assert!(
            fs::read_to_string(&header).unwrap() == fs::read_to_string(&committed).unwrap().replace("\r\n", "\n"),
            "{} is out of date: run `KOLARI_REFRESH=1 cargo test --test headers`",
            committed.display()
        );
    }
}

#[test]
fn version_in_the_header_is_that_of_the_crate() {
    let parts = env!("CARGO_PKG_VERSION").split('.').map(|part| part.parse::<i32>().unwrap());
    assert_eq!(kolari::ffi::klVersion(), parts.fold(0, |version, part| version * 100 + part));
}
