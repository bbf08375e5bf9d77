//! What the benchmarks share: calls into the shipped library, timing in turns, and Markdown tables.

pub mod library;
pub mod scene;
mod race;
mod table;

pub use race::{Race, Timing, cpu_seconds};
pub use table::{Table, figure};
