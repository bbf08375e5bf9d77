//! The queries on shapes, through the C interface, against geometry worked out in double precision.

#![allow(clippy::disallowed_methods)] // The oracle need not give the same bits everywhere.

#[path = "../support/random.rs"]
mod random;
mod random_solid;
mod solid;

mod bad_casts;
mod composite;
mod contacts;
mod hulls;
mod measures;
mod pairs;
mod rays;
mod sweeps;
