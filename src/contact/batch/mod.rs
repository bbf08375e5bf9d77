//! Contacts of balls and boxes, one pair in each lane.

mod patch;

pub use patch::{Contacts, NO_GAP, Patch, Solid, Touch};
