//! The C boundary: pointers in, checked values out.
//!
//! An export reads its arguments, calls the core and writes the answer, in that order, so outputs may alias inputs.
//! The comments on exports become those of the headers.

#![allow(non_snake_case)] // The names are C's.
#![allow(clippy::missing_safety_doc)] // One rule covers every export: a pointer is null or valid.
#![allow(rustdoc::broken_intra_doc_links)] // cbindgen's annotations give the lengths of arrays in brackets.

mod cast;
mod codes;
mod composite;
mod contact;
mod entry;
mod geometry;
mod legacy;
mod memory;
mod pointer;
#[cfg(not(feature = "std"))]
mod runtime;
mod scene;
mod shape;
mod status;
#[cfg(test)]
mod width_tests;

pub use cast::*;
pub use codes::*;
pub use composite::*;
pub use contact::*;
pub use geometry::*;
pub use legacy::*;
pub use memory::*;
pub use scene::*;
pub use shape::*;
pub use status::*;

pub use crate::sync::abi::*;
