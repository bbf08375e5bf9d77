//! Contacts, shape casts and rays among the pieces near a character. Contacts and casts are of its skin.

use arrayvec::ArrayVec;

use super::Mover;
use super::piece::{Collider, Contact, Piece};
use crate::collision::SAME_NORMAL;
use crate::math::{Triple, TripleAabb, max, min};

/// The most planes that a character touches at once. Casts find any that are left out.
pub const MAX_CONTACTS: usize = 8;

/// A face takes one step of a cast, and a curve a few. If they run out the cast stops early, which is safe.
const MAX_STEPS: usize = 16;

/// The most steps back from where a cast has sunk into a curve to where it touches.
const MAX_STEPS_BACK: usize = 3;

pub type Contacts = ArrayVec<Contact, MAX_CONTACTS>;

impl Mover<'_, '_> {
    /// Finds what the skin touches. A piece that is behind another's plane is left out, so that seams do not catch.
    /// For each that the shape overlaps, `tops` gets the piece's offset along up.
    #[inline(never)]
    pub(super) fn find_contacts(&mut self, contacts: &mut Contacts, tops: &mut [f32; MAX_CONTACTS]) {
        let (collider, position) = (self.collider, self.position);
        let mut touched = ArrayVec::new();
        let aabb = collider.aabb.translated(position);
        self.midphase.for_each(&aabb, Triple::ZERO, &mut |piece| touch(piece, collider, position, &mut touched));
        contacts.clear();
        for (piece, top) in touched.iter().zip(tops) {
            if piece.contact.distance(position) < 0.0 {
                *top = piece.offset_along(collider, self.up);
            }
            contacts.push(piece.contact);
        }
    }

    /// How far the character can go from `start` along a unit direction, if that is no more than `length`, and what
    /// stops it. The path must not lead into any of the `known` planes.
    #[inline(never)]
    pub(super) fn cast(
        &mut self,
        start: Triple,
        direction: Triple,
        length: f32,
        known: &[Contact],
    ) -> Option<(f32, Contact)> {
        let collider = self.collider;
        // Looking a little past the end tells a surface that the path just reaches from a seam.
        let mut path = Path { start, direction, limit: length, end: length + 2.0 * collider.skin, first: None };
        let aabb = collider.aabb.translated(start);
        self.midphase.for_each(&aabb, direction * length, &mut |piece| path.offer(piece, collider, known));
        path.first.map(|contact| (path.limit, contact))
    }

    /// The normal at the first hit of a short ray. It passes through every one-way body but the one named.
    pub(super) fn cast_ray(
        &mut self,
        origin: Triple,
        direction: Triple,
        mut limit: f32,
        one_way: u32,
    ) -> Option<Triple> {
        let (mut first, bounds) = (None, TripleAabb::from_centre(origin, Triple::ZERO).swept(direction * limit));
        self.midphase.for_each(&bounds, Triple::ZERO, &mut |piece| {
            if (piece.one_way.is_none() || piece.contact.body == one_way)
                && let Some((t, normal)) = piece.cast_ray(origin, direction, limit)
            {
                (first, limit) = (Some(normal), t);
            }
        });
        first
    }
}

/// Adds a piece to those that are touched, if it is one, in place of those that it hides or else of a further one.
#[inline(never)]
fn touch<'a>(
    piece: &mut Piece<'a>,
    collider: &Collider,
    position: Triple,
    touched: &mut ArrayVec<Piece<'a>, MAX_CONTACTS>,
) {
    let (reach, distance) = (collider.skin + collider.tolerance(), |piece: &Piece| piece.contact.distance(position));
    let is_touched = piece.faces(collider, position)
        && distance(piece) <= reach
        && !touched.iter().any(|other| piece.is_behind(&other.contact, collider))
        && piece.measure(collider, position) <= reach
        && piece.stops(collider, position);
    if !is_touched {
        return;
    }
    for k in (0..touched.len()).rev() {
        if touched[k].is_behind(&piece.contact, collider)
            || (touched.is_full() && distance(&touched[k]) > distance(piece))
        {
            touched.swap_remove(k);
        }
    }
    let _ = touched.try_push(*piece);
}

/// The positions `start + t * direction`, for t up to `end`. Only a hit by `limit` is of interest.
struct Path {
    start: Triple,
    direction: Triple,
    limit: f32,
    end: f32,
    /// What is hit at `limit`.
    first: Option<Contact>,
}

impl Path {
    /// Keeps the hit on a piece if it is earlier, or is as early and more squarely in the way.
    #[inline(never)]
    fn offer(&mut self, piece: &mut Piece, collider: &Collider, known: &[Contact]) {
        if piece.faces(collider, self.start)
            && !self.clears(&piece.contact, 0.0, collider.skin - collider.tolerance())
            && !known.iter().any(|contact| piece.is_behind(contact, collider))
            && !self.first.as_ref().is_some_and(|contact| piece.is_behind(contact, collider))
            && let Some(t) = self.time_of_impact(piece, collider)
            && (t < self.limit
                || self.first.is_none_or(|it| (piece.contact.normal - it.normal).dot(self.direction) < 0.0))
            && piece.stops(collider, self.start)
        {
            (self.first, self.limit) = (Some(piece.contact), t);
        }
    }

    /// Whether the path keeps `gap` from a plane from `t` on.
    #[inline(always)]
    fn clears(&self, plane: &Contact, t: f32, gap: f32) -> bool {
        let rate = plane.normal.dot(self.direction);
        plane.distance(self.start) + rate * if rate < 0.0 { self.end } else { t } >= gap
    }

    /// When the skin touches a piece that the path goes on to sink into. The piece is left with the contact there.
    ///
    /// The distance is convex along the path, so Newton's method never steps past a root (van den Bergen, "Ray Casting
    /// against General Convex Objects with Application to Continuous Collision Detection", 2004).
    #[inline(never)]
    fn time_of_impact(&self, piece: &mut Piece, collider: &Collider) -> Option<f32> {
        let (&Self { start, direction, .. }, skin, tolerance) = (self, collider.skin, collider.tolerance());
        let time_at = |plane: &Contact, gap: f32| (gap - plane.distance(start)) / plane.normal.dot(direction);
        let (mut t, mut touch, mut sunk) = (0.0, 0.0, skin - 2.0 * tolerance);
        let mut last_normal = Triple::ZERO;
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
