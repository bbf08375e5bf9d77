//! Where the library's memory comes from, and what happens when there is none.

mod heap;
#[path = "../support/random.rs"]
pub mod random;

mod geometry;
mod scenes;
mod soak;
