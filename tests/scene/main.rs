//! Scenes, through the C interface. Expected values come from mechanics, from geometry or from brute force.
//!
//! The tests in both/ are compiled once for each dimension, with the names that d2.rs or d3.rs gives them.

#![allow(clippy::disallowed_methods)] // Expected values need not have the same bits everywhere.
#![allow(clippy::duplicate_mod)]

#[path = "../queries/composite/levels.rs"]
pub mod levels;
#[path = "../support/random.rs"]
pub mod random;
#[path = "../queries/random_solid.rs"]
mod random_solid;
#[path = "../support/seal.rs"]
mod seal;
#[path = "../queries/solid.rs"]
pub mod solid;
#[path = "../support/structs.rs"]
pub mod structs;

mod d2;
mod d3;
mod width;
