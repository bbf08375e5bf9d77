//! The routines of kolari_legacy.h, through the C interface.

#![allow(clippy::disallowed_methods)] // The oracle need not give the same bits everywhere.

#[path = "../support/random.rs"]
mod random;

mod routines;
mod shapes;

mod article;
mod balls;
mod boxes;
mod geometry;
mod impulses;
mod mended;
mod misuse;
