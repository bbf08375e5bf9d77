//! The C structs that the engine and the library exchange, and their conversions in each dimension.
//!
//! The comments on the structs and constants become those of the header.

#![allow(non_snake_case)] // The names are C's.

mod body;
mod character;
mod contact;
mod d2;
mod d3;
mod dimension;
mod geometry;
mod hit;
mod ignore;
mod joint;
mod layout;
mod manifold;
mod shape;
mod words;

pub use body::*;
pub use character::*;
pub use contact::*;
pub(crate) use dimension::{Abi, ContactFields, ShapeFields};
pub use geometry::*;
pub use hit::*;
pub use ignore::*;
pub use joint::*;
pub use layout::*;
pub use manifold::*;
pub use shape::*;
pub(crate) use words::{Words, same_bits};
