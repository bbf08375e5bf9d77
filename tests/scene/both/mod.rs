//! The tests that hold in both dimensions.

use glam::{DMat3, DQuat, DVec3};
use kolari::ffi::*;

use super::*;

pub mod geometry;
pub mod rig;
pub mod world;

mod bad_input;
mod bodies;
mod bouncing;
mod character_bodies;
mod character_input;
mod characters;
mod continuous;
mod edits;
mod forms;
mod game;
mod hook;
mod joint_edits;
mod joints;
mod large;
mod laws;
mod layouts;
mod meshes;
mod motion;
mod one_way;
mod peer;
mod queries;
mod reports;
mod resting;
mod rollback;
mod rules;
mod seams;
mod sleep;
mod snapshots;
mod stacks;
mod stages;
mod stored;
mod time_steps;
mod traces;
mod walker;
mod workers;

use geometry::*;
use world::*;
