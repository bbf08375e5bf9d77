//! Where the library's memory comes from, and what happens when there is none.

#![allow(clippy::disallowed_methods)] // Expected values need not have the same bits everywhere.

mod heap;
#[path = "../support/random.rs"]
pub mod random;
#[path = "../support/seal.rs"]
mod seal;
#[path = "../support/structs.rs"]
pub mod structs;

mod characters;
mod geometry;
mod joints;
mod layouts;
mod scenes;
mod snapshots;
mod soak;
