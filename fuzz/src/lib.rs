//! The bodies of the fuzz targets. Each reads its bytes as calls to the C interface, and panics at a wrong outcome.
//!
//! tests/fuzz.rs compiles this too. The inputs in kept/ lose their meaning if the way that bytes are read changes.

#![allow(clippy::duplicate_mod)] // both/ is compiled once for each dimension, with the names of d2.rs or d3.rs.

mod d2;
mod d3;
mod forgery;
mod input;
mod legacy;
mod output;
#[path = "../../tests/support/seal.rs"]
mod seal;
#[path = "../../tests/support/structs.rs"]
pub mod structs;

use input::Input;

/// One call that needs no scene, or a few about one pair of shapes.
pub fn calls(bytes: &[u8]) {
    run(bytes, &[d3::both::calls, d2::both::calls, d3::both::calls, legacy::call]);
}

/// Builds a hull, mesh or compound, then asks about it.
pub fn geometry(bytes: &[u8]) {
    run(bytes, &[d3::both::geometry, d2::both::geometry]);
}

/// Steps and queries a scene, and edits its bodies between the calls.
pub fn scene(bytes: &[u8]) {
    run(bytes, &[d3::both::scene, d2::both::scene]);
}

/// Loads forged snapshots into a scene, and goes on using it.
pub fn snapshot(bytes: &[u8]) {
    run(bytes, &[d3::both::snapshot, d2::both::snapshot]);
}

fn run(bytes: &[u8], cases: &[fn(&mut Input)]) {
    let input = &mut Input::new(bytes);
    input.pick(cases)(input);
}
