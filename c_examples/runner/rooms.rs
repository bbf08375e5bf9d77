//! `cargo run --release --example rooms [-- OPTIONS]` builds and runs c_examples/room and pile.c in 2D and 3D.

mod launch;
pub mod program;

use program::Program;

fn main() -> std::process::ExitCode {
    launch::launch([Program::room(2), Program::room(3), Program::pile(2), Program::pile(3)])
}
