//! Collision detection and impulse response for C and C++ games that keep their own bodies, structs and loop.
//!
//! The product is the C interface in [`ffi`]. The other modules are its safe core: they are public for the tests and
//! benchmarks, and may change in any release. Each uses only those listed before it.

#![deny(unsafe_code)]

pub mod error;

pub mod memory;

pub mod math;

pub mod tree;

pub mod shape;

pub mod contact;

pub mod cast;

pub mod dynamics;

pub mod scene;

#[allow(unsafe_code)]
pub mod ffi;
