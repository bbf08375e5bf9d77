//! What the benchmarks share: calls into the shipped library, timing in turns, and Markdown tables.

pub mod joint;
pub mod library;
mod race;
pub mod scene;
mod table;
pub mod world;

pub use race::{Race, Timing, cpu_seconds};
pub use table::{Table, figure};
