//! Contacts, shape casts and rays among the pieces near a character. Contacts and casts are of its skin.

use arrayvec::ArrayVec;

use super::Mover;
use super::piece::{Collider, Contact, Piece};
use crate::cast::{Hit, Ray};
use crate::collision::{NarrowPhase, SAME_NORMAL};
use crate::dynamics::Dynamics;
use crate::math::{Aabb, Dimension, Vector, max, min};

/// The most planes that a character touches at once. Casts find any that are left out.
pub const MAX_CONTACTS: usize = 8;

/// A face takes one step of a cast, and a curve a few. If they run out the cast stops early, which is safe.
const MAX_STEPS: usize = 16;

/// The most steps back from where a cast has sunk into a curve to where it touches.
const MAX_STEPS_BACK: usize = 3;

pub type Contacts<D> = ArrayVec<Contact<D>, MAX_CONTACTS>;

impl<'a, D: Dynamics> Mover<'a, D> {
    /// Finds what the skin touches. A piece that is behind another's plane is left out, so that seams do not catch.
    /// For each that the shape overlaps, `tops` gets the piece's offset along up.
    #[inline(never)]
    pub(super) fn find_contacts(&mut self, contacts: &mut Contacts<D>, tops: &mut [f32; MAX_CONTACTS]) {
        let (collider, position) = (&self.collider, self.position);
        let reach = collider.skin + collider.tolerance();
        let mut touched = ArrayVec::<Piece<'a, D>, MAX_CONTACTS>::new();
        self.midphase.for_each(&aabb_at(collider, position), D::Vector::ZERO, &mut |piece| {
            let is_touched = piece.faces(collider, position)
                && piece.contact.distance(position) <= reach
                && !touched.iter().any(|other| piece.is_behind(&other.contact, collider))
                && piece.measure(collider, position) <= reach
                && piece.stops(collider, position);
            if is_touched {
                for k in (0..touched.len()).rev() {
                    if touched[k].is_behind(&piece.contact, collider) {
                        touched.swap_remove(k);
                    }
                }
                let distance = |piece: &Piece<D>| piece.contact.distance(position);
                if touched.try_push(*piece).is_err()
                    && let Some(further) = touched.iter_mut().find(|other| distance(other) > distance(piece))
                {
                    *further = *piece;
                }
            }
        });
        contacts.clear();
        for piece in &touched {
            if piece.contact.distance(position) < 0.0 {
                tops[contacts.len()] = piece.offset_along(collider, self.character.up);
            }
            contacts.push(piece.contact);
        }
    }

    /// How far the character can go from `start` along a unit direction, if that is no more than `length`, and what
    /// stops it. The path must not lead into any of the `known` planes.
    #[inline(never)]
    pub(super) fn cast(
        &mut self,
        start: D::Vector,
        direction: D::Vector,
        length: f32,
        known: &[Contact<D>],
    ) -> Option<(f32, Contact<D>)> {
        let collider = &self.collider;
        let (mut first, mut limit) = (None::<Contact<D>>, length);
        self.midphase.for_each(&aabb_at(collider, start), direction * length, &mut |piece| {
            // Looking a little past the end tells a surface that the path just reaches from a seam.
            let path = Path { start, direction, limit, end: length + 2.0 * collider.skin };
            if piece.faces(collider, start)
                && !path.clears(&piece.contact, 0.0, collider.skin - collider.tolerance())
                && !known.iter().chain(&first).any(|contact| piece.is_behind(contact, collider))
                && let Some(t) = path.time_of_impact(piece, collider)
                && (t < limit || first.is_none_or(|first| (piece.contact.normal - first.normal).dot(direction) < 0.0))
                && piece.stops(collider, start)
            {
                (first, limit) = (Some(piece.contact), t);
            }
        });
        first.map(|contact| (limit, contact))
    }

    /// The first hit of a short ray. It passes through every one-way body but the one named.
    pub(super) fn cast_ray(&mut self, ray: &Ray<D>, with_one_way: u32) -> Option<Hit<D>> {
        let mut first = None::<Hit<D>>;
        let bounds = Aabb::point(ray.origin).union(&Aabb::point(ray.at(ray.limit)));
        self.midphase.for_each(&bounds, D::Vector::ZERO, &mut |piece| {
            if piece.one_way.is_none() || piece.contact.body == with_one_way {
                first = piece.cast_ray(&Ray { limit: first.map_or(ray.limit, |hit| hit.t), ..*ray }).or(first);
            }
        });
        first
    }
}

#[inline(always)]
fn aabb_at<D: Dimension>(collider: &Collider<D>, position: D::Vector) -> Aabb<D> {
    Aabb { lower: collider.aabb.lower + position, upper: collider.aabb.upper + position }
}

/// The positions `start + t * direction`, for t up to `end`. Only a hit by `limit` is of interest.
struct Path<D: Dimension> {
    start: D::Vector,
    direction: D::Vector,
    limit: f32,
    end: f32,
}

impl<D: NarrowPhase> Path<D> {
    /// Whether the path keeps `gap` from a plane from `t` on.
    #[inline(always)]
    fn clears(&self, plane: &Contact<D>, t: f32, gap: f32) -> bool {
        let rate = plane.normal.dot(self.direction);
        plane.distance(self.start) + rate * if rate < 0.0 { self.end } else { t } >= gap
    }

    /// When the skin touches a piece that the path goes on to sink into. The piece is left with the contact there.
    ///
    /// The distance is convex along the path, so Newton's method never steps past a root (van den Bergen, "Ray Casting
    /// against General Convex Objects with Application to Continuous Collision Detection", 2004).
    #[inline(never)]
    fn time_of_impact(&self, piece: &mut Piece<D>, collider: &Collider<D>) -> Option<f32> {
        let (&Self { start, direction, .. }, skin, tolerance) = (self, collider.skin, collider.tolerance());
        let time_at = |plane: &Contact<D>, gap: f32| (gap - plane.distance(start)) / plane.normal.dot(direction);
        let (mut t, mut touch, mut sunk) = (0.0, 0.0, skin - 2.0 * tolerance);
        let mut last_normal = D::Vector::ZERO;
        for step in 0..MAX_STEPS {
            let plane = piece.contact;
            let closes = plane.normal.dot(direction) < 0.0;
            if self.clears(&plane, t, sunk) || (step > 0 && !closes) {
                return None;
            }
            if closes {
                touch = max(time_at(&plane, skin), touch);
                if touch > self.limit {
                    return None;
                }
                if step > 0 && plane.distance(start + direction * t) < sunk {
                    break;
                }
                t = max(time_at(&plane, sunk - 0.5 * tolerance), t);
            }
            last_normal = plane.normal;
            let distance = piece.measure(collider, start + direction * t);
            if t == 0.0 {
                // A character that starts within its skin of the piece may stay so.
                sunk = min(distance - 2.0 * tolerance, sunk);
            }
        }
        for _ in 0..MAX_STEPS_BACK {
            let plane = piece.contact;
            if plane.normal.dot(last_normal) > SAME_NORMAL {
                break;
            }
            last_normal = plane.normal;
            piece.measure(collider, start + direction * touch);
            if piece.contact.normal.dot(direction) >= 0.0 {
                piece.contact = plane;
                break;
            }
            touch = max(time_at(&piece.contact, skin), touch);
        }
        (touch <= self.limit).then_some(touch)
    }
}
