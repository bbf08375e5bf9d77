//! Collision detection and impulse response for C and C++ games that keep their own bodies, structs and loop.
//!
//! The product is the C interface in [`ffi`]. The other modules are its safe core. Each uses only
//! those listed before it.

#![cfg_attr(not(feature = "std"), no_std)]
#![deny(unsafe_code)]

mod error;

mod lock;

mod memory;

mod snapshot;

mod sort;

#[allow(unsafe_code)]
#[warn(clippy::undocumented_unsafe_blocks)]
mod simd;

#[allow(unsafe_code)]
#[warn(clippy::undocumented_unsafe_blocks)]
mod parallel;

mod math;

mod bvh;

mod shape;

mod collision;

mod cast;

mod dynamics;

mod scene;

#[allow(unsafe_code)]
mod sync;

#[allow(unsafe_code)]
pub mod ffi;
