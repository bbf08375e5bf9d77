//! The tests that hold in both dimensions.

use glam::{DMat3, DQuat, DVec3};
use kolari::ffi::*;

use super::*;

pub mod world;

mod bad_input;
mod bodies;
mod bouncing;
mod edits;
mod layouts;
mod meshes;
mod motion;
mod queries;
mod reports;
mod resting;
mod stages;

use world::*;
