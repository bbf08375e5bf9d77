//! The kinds of shape, and what each can say of itself: its extent, its mass, and its furthest point in a direction.

mod adjacency;
mod compound;
mod convex;
mod extent;
mod geometry;
mod hull;
mod inner_ball;
mod kind;
mod mass;
mod mesh;
mod placed;
mod triangle;
mod volume;

pub use adjacency::Dihedral;
pub use compound::Compound;
pub use convex::Convex;
pub use geometry::{Geometry, GeometryData};
pub use hull::{Face, Hull, MAX_HULL_PLANES, MAX_HULL_POINTS, corners_behind};
pub use inner_ball::InnerBall;
pub use kind::{Shape, UP};
pub use mass::{MassProperties, UnitMass};
pub use mesh::{Mesh, MeshFace, ROUNDING};
pub use placed::PlacedShape;
pub use triangle::Triangle;
