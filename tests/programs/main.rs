//! Real C and C++ programs, compiled against the committed headers and run against the shared library.

#[path = "../../c_examples/runner/program.rs"]
pub mod program;

mod examples;
mod host;
mod legacy_header;
mod linking;
mod manual;
mod released;
#[cfg(target_os = "linux")]
mod threads;

/// The value, or a failed test whose message keeps the compiler's lines as they are.
#[track_caller]
fn passed<T>(result: program::Result<T>) -> T {
    match result {
        Ok(value) => value,
        Err(error) => panic!("{error}"),
    }
}
