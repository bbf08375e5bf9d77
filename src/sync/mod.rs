//! The engine's structs: reading them through a layout, noticing what has changed, and writing results back.

pub mod abi;
mod array;
mod batch;
mod body;
mod cache;
mod character;
mod contact;
mod conversion;
mod converted;
mod foreign;
mod group;
mod ids;
mod impulse;
mod joint;
mod joint_cache;
mod layout;
mod member;
mod query;
mod shape;
mod snapshot;
mod wide;

pub use abi::*;
pub use array::Array;
pub use batch::collide_pairs;
pub use body::new_body;
pub use cache::BodyCache;
pub use character::CharacterStruct;
pub use contact::{checked_contact, checked_rule, export_contact, export_with_ids};
pub use impulse::{apply_impulse, apply_impulse_at};
pub use joint::{JointStruct, new_joint};
pub use joint_cache::JointCache;
pub use layout::Layout;
pub use query::Filtered;
pub use shape::{checked_shape, is_plain, placed_shape};
pub use snapshot::Snapshots;
