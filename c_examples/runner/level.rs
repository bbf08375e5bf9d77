//! `cargo run --release --example level [-- OPTIONS]` builds and runs c_examples/level.c.

mod launch;
pub mod program;

fn main() -> std::process::ExitCode {
    launch::launch([program::Program::new("level", "c_examples/level.c").with_common()])
}
