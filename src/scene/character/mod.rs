//! A kinematic character controller: collide and slide (Fauerby, "Improved Collision Detection and Response", 2003), with
//! the move projected onto all the planes that it touches at once, as in Catto's mover for Box2D.
//!
//! A move rides the ground, gets out of any overlap, and then goes on in a few substeps. Each rises, slides level, falls or
//! snaps to the ground, and steps up if it was blocked. Positions are relative to where the character started, so the
//! distance from the origin costs no precision. They are [`Triple`]s, so that one copy of the code serves both dimensions.
//!
//! | Module | Job |
//! |---|---|
//! | `solid` | A convex shape of either dimension |
//! | `piece` | The distance to one convex piece of a body |
//! | `bodies` | Takes the scene's bodies apart into pieces |
//! | `midphase` | Keeps the pieces near the character |
//! | `probe` | Contacts, shape casts and rays among them |
//! | `projection` | The nearest point that is in front of some planes |
//! | `slide` | Moves along surfaces, and out of them |
//! | `ground` | Falling, snapping and stepping |
//! | `mover` | The move that joins them |

mod bodies;
mod ground;
mod midphase;
mod mover;
mod piece;
mod probe;
mod projection;
mod slide;
mod solid;

use arrayvec::ArrayVec;

use self::bodies::SceneBodies;
use self::mover::Mover;
use self::piece::Collider;
pub use self::solid::Embedded;
use self::solid::Solid;
use super::{Colliders, Scene};
use crate::cast::Hit;
use crate::dynamics::Dynamics;
use crate::error::{Error, Result, require};
use crate::math::{D3, Triple, max};
use crate::shape::{InnerBall, PlacedShape, Shape};

/// The most surfaces that a move reports.
pub const MAX_CHARACTER_HITS: usize = 16;

/// The least skin, as a share of the shape's size: well above the error of a distance.
const MIN_SKIN_OF_SIZE: f32 = 1e-3;

/// The least skin, as a share of the greatest coordinate. Rounding the position then uses little of it.
const MIN_SKIN_OF_POSITION: f32 = 16.0 * f32::EPSILON;

/// A shape that has no size still needs a skin.
const MIN_SKIN: f32 = 1e-9;

/// A character whose numbers have all been checked, but for its shape.
pub struct Character {
    /// Relative to the ground.
    pub velocity: Triple,
    /// Of unit length.
    pub up: Triple,
    /// The gap that it keeps.
    pub skin: f32,
    /// The steepest ground, from zero to a right angle.
    pub max_slope: f32,
    /// From the ground to the highest tread that it mounts.
    pub step_height: f32,
    /// How far it follows the ground down.
    pub snap_distance: f32,
    /// The index of the body that it stood on, if it was grounded. It may be stale.
    pub ground: Option<u32>,
}

/// What a move has made of a character. In 2D, z is zero.
#[derive(Default)]
pub struct Moved {
    /// In the world.
    pub position: Triple,
    /// Relative to the ground.
    pub velocity: Triple,
    /// The index of the body that it stands on.
    pub ground: Option<u32>,
    /// That of the tread, for a character on an edge. It is zero in the air.
    pub ground_normal: Triple,
    /// That of the ground under its feet. It is zero in the air.
    pub ground_velocity: Triple,
    /// The surfaces that it met, each with its body's index.
    pub hits: ArrayVec<(Hit<D3>, u32), MAX_CHARACTER_HITS>,
}

impl<D: Dynamics + Embedded> Scene<D> {
    /// Moves a character for `dt`, among bodies that have already taken that step. `moved` must be as new.
    #[inline(always)]
    pub fn move_character(
        &self,
        colliders: &dyn Colliders<D>,
        PlacedShape { shape, position, pose }: &PlacedShape<D>,
        character: &Character,
        dt: f32,
        moved: &mut Moved,
    ) -> Result<()> {
        check_character_shape(shape)?;
        let ((solid, aabb), InnerBall { centre, radius }) = (Solid::new(shape, pose), shape.inner_ball());
        moved.position = Triple::new(*position);
        let size = MIN_SKIN_OF_SIZE * aabb.half_extents().max_component();
        let skin =
            max(max(character.skin, MIN_SKIN), max(size, MIN_SKIN_OF_POSITION * moved.position.abs().max_component()));
        let centre = solid.transform.origin + Triple::new(centre).transformed(&solid.transform.axes);
        let collider = Collider { solid, centre, aabb: aabb.expanded(2.0 * skin), skin };
        Mover::run(
            &SceneBodies { scene: self, colliders, origin: *position, dt },
            character,
            &collider,
            radius,
            dt,
            moved,
        )
    }
}

/// Refuses the kinds of shape that a character cannot have.
pub fn check_character_shape<D: Embedded>(shape: &Shape<D>) -> Result<()> {
    require(!matches!(shape, Shape::Plane | Shape::Mesh(_) | Shape::Compound(_)), Error::Unsupported)
}
