//! One move of a character, from riding its ground to its last substep.

use super::bodies::{Bodies, Motion};
use super::midphase::{Kept, Midphase};
use super::piece::{Collider, Contact};
use super::probe::Contacts;
use super::{Character, MAX_CHARACTER_HITS, Moved};
use crate::cast::Hit;
use crate::collision::SAME_NORMAL;
use crate::error::{Error, Result, require};
use crate::math::{Triple, clamp, max, sin_cos};
use crate::scene::NO_BODY;

/// A substep goes at most this share of the shape's inner radius, so that it meets one step at a time.
const STRIDE: f32 = 0.5;

/// A longer move than this many strides has longer substeps. They are swept all the same.
const MAX_SUBSTEPS: f32 = 8.0;

/// A velocity that rises by less than this share of its length is level, but for rounding.
const LEVEL: f32 = 1e-4;

/// Ground may be steeper than the limit by this in the cosine, so that a slope of exactly the limit is walkable.
const SLOPE_ROUNDING: f32 = 1e-5;

/// Ground has at least this cosine with up, whatever the limit is: 87 degrees.
const MIN_GROUND_COSINE: f32 = 0.05;

/// A move in progress.
pub struct Mover<'a, 'k> {
    pub character: &'a Character,
    pub collider: &'a Collider<'a>,
    pub midphase: Midphase<'a, 'k>,
    pub up: Triple,
    /// The least cosine of walkable ground with up.
    pub min_cosine: f32,
    /// The height of the character's lowest point over its position.
    pub feet: f32,

    pub position: Triple,
    pub velocity: Triple,
    /// On an edge, its normal is that of the tread.
    pub ground: Option<Contact>,
    /// The start of the present substep.
    time: f32,
    /// Its position is where the move started, until the end.
    moved: &'a mut Moved,
}

impl<'a> Mover<'a, '_> {
    /// Moves a character from `moved.position`, which the bodies are relative to.
    #[inline(never)]
    pub fn run(
        bodies: &'a dyn Bodies<'a>,
        character: &'a Character,
        collider: &'a Collider<'a>,
        inner_radius: f32,
        dt: f32,
        moved: &'a mut Moved,
    ) -> Result<()> {
        let Character { up, velocity, snap_distance, ground, .. } = *character;
        require((velocity * dt).is_valid(), Error::Range)?;
        let mut kept = Kept::new();
        let mut mover = Mover {
            character,
            collider,
            midphase: Midphase::new(bodies, &mut kept),
            up,
            min_cosine: max(sin_cos(character.max_slope).1 - SLOPE_ROUNDING, MIN_GROUND_COSINE),
            feet: -collider.depth_along(up),
            position: Triple::ZERO,
            velocity,
            ground: None,
            time: 0.0,
            moved,
        };
        let ground_velocity = ground.and_then(|body| mover.ride(body, dt)).unwrap_or_default();

        // A slope or a wall may turn the move any way.
        let (length, snap) = ((velocity * dt).length(), up * if ground.is_some() { -snap_distance } else { 0.0 });
        mover.midphase.keep(&collider.aabb.translated(mover.position), snap, length + collider.skin);
        let mut contacts = Contacts::new();
        mover.depenetrate(&mut contacts);
        if ground.is_some() && !mover.is_rising() {
            mover.ground = Some(mover.initial_ground(&contacts));
        }
        let substeps = clamp(length / max(STRIDE * inner_radius, 4.0 * collider.skin) + 1.0, 1.0, MAX_SUBSTEPS) as u32;
        let h = dt / substeps as f32;
        for substep in 0..substeps {
            mover.time = substep as f32 * h;
            mover.substep(h, &mut contacts);
            contacts.clear();
        }
        mover.finish(ground_velocity)
    }

    /// Carries the character's feet by the whole rigid motion of a body, and returns their velocity. `None` if the body
    /// stands still, or is no longer by the character.
    #[inline(never)]
    fn ride(&mut self, body: u32, dt: f32) -> Option<Triple> {
        let Motion { centre, displacement, velocity, spin } = self.midphase.bodies.motion(body);
        if displacement == Triple::ZERO && velocity == Triple::ZERO && spin == Triple::ZERO {
            return None;
        }
        let (collider, (axis, angle)) = (self.collider, (spin * dt).direction_and_length().unwrap_or_default());
        // Rodrigues' formula, in the half angle so that a slight turn does not cancel.
        let (arm, (sin, cos)) = (self.feet_position() - centre + displacement, sin_cos(0.5 * angle));
        let swing = axis.cross(arm * cos + axis.cross(arm) * sin) * (2.0 * sin);
        let travel = Some(displacement + swing).filter(|travel| travel.is_valid())?;

        let reach = 2.0 * collider.skin + travel.length() + angle * collider.aabb.half_extents().length();
        let mut is_near = false;
        self.midphase.for_each(&collider.aabb.translated(travel).expanded(reach), Triple::ZERO, &mut |piece| {
            is_near = is_near || (piece.contact.body == body && piece.measure(collider, travel) <= reach);
        });
        is_near.then(|| {
            self.midphase.ignored = body;
            self.position = self.slide(Triple::ZERO, travel, None, &mut Contacts::new());
            self.midphase.ignored = NO_BODY;
            velocity + spin.cross(arm + swing)
        })
    }

    /// Writes the result. The velocity passes from the frame of the old ground, or into that of the new.
    fn finish(&mut self, old_ground_velocity: Triple) -> Result<()> {
        if let Some(ground) = self.ground {
            self.moved.hits.truncate(MAX_CHARACTER_HITS - 1);
            self.report(&ground);
            let Motion { centre, velocity, spin, .. } = self.midphase.bodies.motion(ground.body);
            (self.moved.ground, self.moved.ground_normal) = (Some(ground.body), ground.normal);
            self.moved.ground_velocity = velocity + spin.cross(self.feet_position() - centre);
            if self.character.ground.is_none() {
                self.velocity += -self.level(self.moved.ground_velocity);
            }
        } else {
            self.velocity += old_ground_velocity;
        }
        let Moved { position, velocity, ground_velocity, .. } = self.moved;
        (*position, *velocity) = (*position + self.position, self.velocity);
        require(position.is_valid() && velocity.is_valid() && ground_velocity.is_valid(), Error::Range)
    }

    /// The point under the character's centre that is as low as it reaches.
    fn feet_position(&self) -> Triple {
        self.position + self.level(self.collider.centre) + self.up * self.feet
    }

    /// `contacts` may hold those that the character has now.
    #[inline(never)]
    fn substep(&mut self, h: f32, contacts: &mut Contacts) {
        let up = self.up;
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
            let is_rounding = level.length() <= LEVEL * self.velocity.length();
            self.velocity = if is_rounding { Triple::ZERO } else { level };
        }
    }

    #[inline(never)]
    fn is_rising(&self) -> bool {
        self.velocity.dot(self.up) > LEVEL * self.velocity.length()
    }

    /// The part of a vector that is square to up.
    #[inline(always)]
    pub fn level(&self, vector: Triple) -> Triple {
        vector - self.up * vector.dot(self.up)
    }

    /// Adds a surface to the hits, unless it is there already.
    #[inline(never)]
    pub fn report(&mut self, contact: &Contact) {
        let &Contact { normal, point, body, child, triangle, .. } = contact;
        let Moved { position: origin, hits, .. } = self.moved;
        if !hits.iter().any(|(hit, index)| *index == body && Triple::new(hit.normal).dot(normal) > SAME_NORMAL) {
            let started_inside = self.time == 0.0 && contact.distance(self.position) < -self.collider.tolerance();
            let hit = Hit::new(self.time, (*origin + point).vector(), normal.vector());
            let _ = hits.try_push((Hit { started_inside, child, triangle, ..hit }, body));
        }
    }
}
