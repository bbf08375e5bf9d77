//! `cargo run --release --example rooms [-- OPTIONS]` builds and runs c_examples/room in 2D and in 3D.

mod launch;
pub mod program;

fn main() -> std::process::ExitCode {
    launch::launch([2, 3].map(program::Program::room))
}
