//! A kinematic character controller: collide and slide (Fauerby, "Improved Collision Detection and Response", 2003), with
//! the move projected onto all the planes that it touches at once, as in Catto's mover for Box2D.
//!
//! A move rides the ground, gets out of any overlap, and then goes on in a few substeps. Each rises, slides level, falls or
//! snaps to the ground, and steps up if it was blocked. Positions are relative to where the character started, so the
//! distance from the origin costs no precision.
//!
//! | Module | Job |
//! |---|---|
//! | `piece` | The distance to one convex piece of a body |
//! | `midphase` | Finds the pieces near the character |
//! | `probe` | Contacts, shape casts and rays among them |
//! | `projection` | The nearest point that is in front of some planes |
//! | `slide` | Moves along surfaces, and out of them |
//! | `ground` | Falling, snapping and stepping |

mod ground;
mod midphase;
mod piece;
mod probe;
mod projection;
mod slide;

use arrayvec::ArrayVec;

use self::midphase::Midphase;
use self::piece::{Collider, Contact};
use self::probe::Contacts;
use super::{Colliders, NO_BODY, Scene};
use crate::cast::Hit;
use crate::collision::{SAME_NORMAL, is_within};
use crate::dynamics::Dynamics;
use crate::error::{Error, Result, require};
use crate::math::{Dimension, Pose, Rotation, Vector, clamp, max, sin_cos};
use crate::shape::PlacedShape;

/// The most surfaces that a move reports.
pub const MAX_CHARACTER_HITS: usize = 16;

/// A longer move than this many strides has longer substeps. They are swept all the same.
const MAX_SUBSTEPS: f32 = 8.0;

/// A velocity that rises by less than this share of its length is level, but for rounding.
const LEVEL: f32 = 1e-4;

/// Ground may be steeper than the limit by this in the cosine, so that a slope of exactly the limit is walkable.
const SLOPE_ROUNDING: f32 = 1e-5;

/// Ground has at least this cosine with up, whatever the limit is: 87 degrees.
const MIN_GROUND_COSINE: f32 = 0.05;

/// A character whose numbers have all been checked.
pub struct Character<'a, D: Dimension> {
    /// It is convex and bounded.
    pub shape: PlacedShape<'a, D>,
    /// Relative to the ground.
    pub velocity: D::Vector,
    /// Of unit length.
    pub up: D::Vector,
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

/// What holds a character up.
#[derive(Clone, Copy)]
pub struct Ground<D: Dimension> {
    /// The body's index.
    pub body: u32,
    /// That of the tread, for a character on an edge.
    pub normal: D::Vector,
    /// That of the body under the character.
    pub velocity: D::Vector,
}

/// What a move has made of a character.
pub struct Moved<D: Dimension> {
    /// In the world.
    pub position: D::Vector,
    /// Relative to the ground.
    pub velocity: D::Vector,
    /// `None` in the air.
    pub ground: Option<Ground<D>>,
    /// The surfaces that it met, each with its body's index.
    pub hits: ArrayVec<(Hit<D>, u32), MAX_CHARACTER_HITS>,
}

/// A move in progress.
struct Mover<'a, D: Dynamics> {
    character: &'a Character<'a, D>,
    collider: Collider<'a, D>,
    midphase: Midphase<'a, D>,
    /// The least cosine of walkable ground with up.
    min_cosine: f32,
    /// The height of the character's lowest point over its position.
    feet: f32,
    /// The length of a substep.
    stride: f32,

    position: D::Vector,
    velocity: D::Vector,
    /// Its normal is that of [`Ground`].
    ground: Option<Contact<D>>,
    /// The start of the present substep.
    time: f32,
    hits: &'a mut ArrayVec<(Hit<D>, u32), MAX_CHARACTER_HITS>,
}

impl<D: Dynamics> Scene<D> {
    /// Moves a character for `dt`, among bodies that have already taken that step.
    #[inline(never)]
    pub fn move_character(&self, bodies: &dyn Colliders<D>, character: &Character<D>, dt: f32) -> Result<Moved<D>> {
        let (&Character { up, velocity, .. }, origin) = (character, character.shape.position);
        let collider = Collider::new(&character.shape, character.skin).ok_or(Error::Unsupported)?;
        let feet = collider.pose.position - up * (collider.pose.position.dot(up) - collider.height_along(up));
        let (ride, old_ground_velocity) = self.ride(bodies, character, &collider, feet, dt).unwrap_or_default();
        require((velocity * dt).is_valid() && ride.is_valid(), Error::Range)?;

        let mut hits = ArrayVec::new();
        let mut mover = Mover {
            character,
            midphase: Midphase::new(self, bodies, origin, dt),
            min_cosine: max(sin_cos(character.max_slope).1 - SLOPE_ROUNDING, MIN_GROUND_COSINE),
            feet: feet.dot(up),
            stride: max(0.5 * character.shape.shape.inner_ball().radius, 4.0 * collider.skin),
            collider,
            position: D::Vector::ZERO,
            velocity,
            ground: None,
            time: 0.0,
            hits: &mut hits,
        };
        mover.run(ride, dt);

        let Mover { position, mut velocity, ground, .. } = mover;
        drop(mover);
        let ground: Option<Ground<D>> = ground.map(|Contact { body, normal, .. }| {
            let (centre, linear, spin) = self.motion_of(body);
            Ground { body, normal, velocity: linear + D::cross_angular(spin, (origin - centre) + position + feet) }
        });
        match (character.ground, ground) {
            (Some(_), None) => velocity += old_ground_velocity,
            (None, Some(ground)) => velocity -= ground.velocity - up * ground.velocity.dot(up),
            _ => {}
        }
        let position = origin + position;
        let is_valid = position.is_valid() && velocity.is_valid() && ground.is_none_or(|it| it.velocity.is_valid());
        require(is_valid, Error::Range).map(|()| Moved { position, velocity, ground, hits })
    }

    /// How far the ground's rigid motion has carried the character's feet, and how fast it carries them now. `None` if
    /// that body stands still, or is no longer by the character.
    fn ride(
        &self,
        bodies: &dyn Colliders<D>,
        character: &Character<D>,
        collider: &Collider<D>,
        feet: D::Vector,
        dt: f32,
    ) -> Option<(D::Vector, D::Vector)> {
        let (index, PlacedShape { shape, position: origin, pose }) = (character.ground?, &character.shape);
        let (centre, velocity, spin) = self.motion_of(index);
        let turn = spin * dt;
        let angle = D::angular_dot(turn, turn).sqrt();
        let ground = (velocity != D::Vector::ZERO || angle > 0.0).then(|| bodies.get(index))??;
        let old_arm = (*origin - centre) + feet + velocity * dt;
        let arm = D::rotation_from_vector(turn).rotate(old_arm);
        let ride = velocity * dt + (arm - old_arm);
        let reach = 2.0 * collider.skin + ride.length() + angle * shape.bounding_radius();
        let carried = Pose { position: pose.position + ride, ..*pose };
        (ride.is_valid() && is_within(shape, &carried, &ground.shape, &ground.pose_from(*origin), reach))
            .then(|| (ride, velocity + D::cross_angular(spin, arm)))
    }

    /// The centre of mass, velocity and spin that the last call left a body with. They are zero unless it is moving.
    #[inline(never)]
    fn motion_of(&self, index: u32) -> (D::Vector, D::Vector, D::Angular) {
        let slot = self.slots().get(index as usize).filter(|&&slot| self.bodies.tag(slot).role.moves());
        slot.map_or_else(Default::default, |&slot| {
            let body = self.bodies.rigid(slot);
            (body.pose().position, body.motion.velocity.linear.into(), body.motion.velocity.angular.into())
        })
    }
}

impl<D: Dynamics> Mover<'_, D> {
    fn run(&mut self, ride: D::Vector, dt: f32) {
        let Character { up, snap_distance, ground, .. } = *self.character;
        let travel = self.velocity * dt;
        let substeps = clamp(travel.length() / self.stride + 1.0, 1.0, MAX_SUBSTEPS) as u32;
        let snap = if ground.is_some() { up * -snap_distance } else { D::Vector::ZERO };
        self.midphase.prepare(&self.collider, ride, travel, snap);

        if ride != D::Vector::ZERO {
            self.midphase.ignored = ground.unwrap_or(NO_BODY);
            self.position = self.slide(self.position, ride, None, &mut Contacts::new());
            self.midphase.ignored = NO_BODY;
        }
        let mut contacts = Contacts::new();
        self.depenetrate(&mut contacts);
        if ground.is_some() && !self.is_rising() {
            self.ground = Some(self.initial_ground(&contacts));
        }
        let h = dt / substeps as f32;
        for substep in 0..substeps {
            self.time = substep as f32 * h;
            self.substep(h, &mut contacts);
            contacts.clear();
        }
        if let Some(ground) = self.ground {
            self.hits.truncate(MAX_CHARACTER_HITS - 1);
            self.report(&ground);
        }
    }

    /// `contacts` may hold those that the character has now.
    fn substep(&mut self, h: f32, contacts: &mut Contacts<D>) {
        let up = self.character.up;
        let is_rising = self.is_rising();
        if is_rising {
            contacts.clear();
            self.position = self.slide(self.position, up * (self.velocity.dot(up) * h), None, contacts);
            self.meet(contacts, false);
        }
        let (start, travel, fall) = (self.position, self.level(self.velocity) * h, -self.velocity.dot(up) * h);
        self.position = self.slide(start, travel, Some(up), contacts);
        let rest = self.level(travel - (self.position - start));
        let lift = max((self.position - start).dot(up), 0.0);
        if self.ground.is_some() {
            self.snap(lift + max(fall, self.character.snap_distance));
            self.step_up(travel, rest, contacts);
        }
        self.meet(contacts, true);
        if self.ground.is_none() && !is_rising {
            self.fall(max(fall, 0.0));
        }
        if self.ground.is_some() {
            // What rounding leaves of a fall must not be taken for a jump.
            let level = self.level(self.level(self.velocity));
            let is_rounding = level.length_squared() <= LEVEL * LEVEL * self.velocity.length_squared();
            self.velocity = if is_rounding { D::Vector::ZERO } else { level };
        }
    }

    fn is_rising(&self) -> bool {
        self.velocity.dot(self.character.up) > LEVEL * self.velocity.length()
    }

    /// The part of a vector that is square to up.
    #[inline(always)]
    fn level(&self, vector: D::Vector) -> D::Vector {
        vector - self.character.up * vector.dot(self.character.up)
    }

    /// Adds a surface to the hits, unless it is there already.
    #[inline(never)]
    fn report(&mut self, contact: &Contact<D>) {
        let &Contact { normal, point, body, child, triangle, .. } = contact;
        if !self.hits.iter().any(|(hit, index)| *index == body && hit.normal.dot(normal) > SAME_NORMAL) {
            let started_inside = self.time == 0.0 && contact.distance(self.position) < -self.collider.tolerance();
            let hit = Hit::new(self.time, self.character.shape.position + point, normal);
            let _ = self.hits.try_push((Hit { started_inside, child, triangle, ..hit }, body));
        }
    }
}
