//! Contacts and distances of pairs that hold a mesh or a compound: the pair is taken apart into convex pieces.

use core::ops::ControlFlow::Continue;

use arrayvec::ArrayVec;

use super::mesh::{self, NEAR_NORMAL, Probe, SAME_NORMAL, flush};
use super::{Convex, Manifold, NarrowPhase, Separation, collide_speculative, distance_convex};
use crate::math::{Dimension, Pose, Rotation, Vector, max, min};
use crate::shape::{Compound, ROUNDING, Shape};

/// How many contacts of one convex shape with a compound are compared with each other for seams.
const COMPARED: usize = 32;

/// A shape and its pose.
type Posed<'a, D> = (&'a Shape<'a, D>, &'a Pose<D>);

/// Whether the first is to be taken apart before the second: compounds go before meshes, and meshes before the rest.
pub fn opens_first<D: Dimension>(first: &Shape<D>, second: &Shape<D>) -> bool {
    !matches!(second, Shape::Compound(_))
        && matches!(first, Shape::Compound(_) | Shape::Mesh(_))
        && !matches!((first, second), (Shape::Mesh(_), Shape::Mesh(_)))
}

/// [`collide_ahead`], when one shape at least is a mesh or a compound.
#[inline(never)]
pub fn collide<D: NarrowPhase>(
    first: Posed<D>,
    second: Posed<D>,
    margin: f32,
    travel: D::Vector,
    found: &mut dyn FnMut(&Manifold<D>),
) {
    if opens_first(first.0, second.0) {
        return collide(second, first, margin, -travel, &mut |&(mut manifold)| {
            manifold.flip();
            found(&manifold);
        });
    }
    match (second.0, Convex::of(first.0)) {
        (Shape::Mesh(mesh), Some(convex)) => {
            let frame = Pose::<D> { position: first.1.position, rotation: second.1.rotation };
            let probe = Probe::new(first.0, first.1, mesh, second.1);
            mesh::collide(&probe, &convex, margin, frame.rotation.inverse_rotate(travel), &mut |mut manifold| {
                manifold.place(&frame);
                found(&manifold);
            });
        }
        (Shape::Compound(compound), Some(_)) => {
            let mut seams = Seams { compound, pose: second.1, other: first.0, contacts: ArrayVec::new() };
            collide_children(first, compound, second.1, margin, travel, &mut |manifold| {
                if seams.contacts.is_full() {
                    seams.report(found);
                }
                seams.contacts.push(*manifold);
            });
            seams.report(found);
        }
        (Shape::Compound(compound), None) => collide_children(first, compound, second.1, margin, travel, found),
        _ => {}
    }
}

fn collide_children<D: NarrowPhase>(
    (other, other_pose): Posed<D>,
    compound: &Compound<D>,
    pose: &Pose<D>,
    margin: f32,
    travel: D::Vector,
    found: &mut dyn FnMut(&Manifold<D>),
) {
    let local = other_pose.relative_to(pose);
    let rounding = 4.0 * ROUNDING * (compound.bounding_radius() + local.position.abs().max_component());
    let _ = compound.bvh().overlapping::<()>(&other.aabb(&local).expanded(margin + rounding), |index| {
        let (child, place) = compound.child(index);
        collide_speculative(other, other_pose, &child, &(*pose * *place), margin, travel, &mut |manifold| {
            found(&Manifold { child: [manifold.child[0], index], ..*manifold });
        });
        Continue(())
    });
}

/// The contacts of one convex shape with the children of a compound, which is second.
struct Seams<'a, D: Dimension> {
    compound: &'a Compound<D>,
    pose: &'a Pose<D>,
    other: &'a Shape<'a, D>,
    contacts: ArrayVec<Manifold<D>, COMPARED>,
}

impl<D: Dimension> Seams<'_, D> {
    /// Reports the contacts and forgets them. A child whose top is flush with the plane on which the shape lies is part
    /// of that surface, so it may bear the shape but not trip it.
    fn report(&mut self, found: &mut dyn FnMut(&Manifold<D>)) {
        let is_seam = |contact: &Manifold<D>, floor: &Manifold<D>| {
            floor.normal.dot(contact.normal) < SAME_NORMAL && self.is_flush(contact, floor)
        };
        // At a corner that two children share, each is flush with the other's plane. The deeper stands for both.
        let is_real = |contact: &&Manifold<D>| {
            let outranks = |other: &Manifold<D>| (contact.depth(), contact.child[1]) > (other.depth(), other.child[1]);
            self.contacts
                .iter()
                .all(|other| !is_seam(contact, other) || self.is_flush(other, contact) && outranks(other))
        };
        let real: ArrayVec<_, COMPARED> = self.contacts.iter().filter(is_real).collect();
        for contact in &self.contacts {
            let is_real = real.iter().any(|&other| core::ptr::eq(other, contact));
            let floors = real.iter().filter(|floor| !is_real && is_seam(contact, floor));
            match floors.reduce(|a, b| if b.depth() > a.depth() { b } else { a }) {
                None => found(contact),
                Some(floor)
                    if floor.normal.dot(contact.normal) > NEAR_NORMAL && !matches!(self.other, Shape::Ball { .. }) =>
                {
                    let mut level = Manifold { normal: floor.normal, ..*contact };
                    level.place(&Pose::IDENTITY);
                    found(&level);
                }
                Some(_) => {}
            }
        }
        drop(real);
        self.contacts.clear();
    }

    /// Whether the child of `contact` reaches just as far along the normal of `floor` as the child of `floor` does.
    fn is_flush(&self, contact: &Manifold<D>, floor: &Manifold<D>) -> bool {
        let normal = self.pose.rotation.inverse_rotate(floor.normal);
        let top = |contact: &Manifold<D>| {
            let (child, place) = self.compound.child(contact.child[1]);
            (place.transform_point(child.support(place.rotation.inverse_rotate(normal))).dot(normal), flush(&child))
        };
        let ((top, fine), (floor_top, _)) = (top(contact), top(floor));
        (top - floor_top).abs() <= min(fine, flush(self.other)) + ROUNDING * self.compound.bounding_radius()
    }
}

/// The least separation of any two convex pieces, unless it is more than `limit`. `None` also for two meshes.
pub fn distance<D: NarrowPhase>(first: Posed<D>, second: Posed<D>, limit: f32) -> Option<Separation<D>> {
    if opens_first(first.0, second.0) {
        return distance(second, first, limit).map(Separation::flipped);
    }
    let mut least: Option<Separation<D>> = None;
    // Pieces that overlap are all at no distance in the tree, so the limit stops at zero.
    let mut offer = |separation: Option<Separation<D>>, limit: f32| match separation {
        Some(new) if least.is_none_or(|least| new.distance < least.distance) => max(least.insert(new).distance, 0.0),
        _ => limit,
    };
    match second.0 {
        Shape::Compound(compound) => {
            compound.bvh().nearest(&first.0.aabb(&first.1.relative_to(second.1)), limit, |index, limit| {
                let (child, place) = compound.child(index);
                let separation = distance(first, (&child, &(*second.1 * *place)), limit);
                offer(separation.map(|found| Separation { child: [found.child[0], index], ..found }), limit)
            });
            least
        }
        Shape::Mesh(mesh) => {
            let (convex, probe) = (Convex::of(first.0)?, Probe::new(first.0, first.1, mesh, second.1));
            mesh.bvh().nearest(&probe.bounds(), limit, |index, limit| {
                let triangle = Convex::Triangle(&probe.triangle(index).corners);
                let separation = distance_convex(&convex, &probe.pose, &triangle, &Pose::IDENTITY, limit);
                offer(separation.map(|found| Separation { triangle: [found.triangle[0], index], ..found }), limit)
            });
            let frame = Pose::<D> { position: first.1.position, rotation: second.1.rotation };
            least.map(|least| {
                let [first, second] = [least.first, least.second].map(|point| frame.transform_point(point));
                Separation { normal: frame.rotation.rotate(least.normal), first, second, ..least }
            })
        }
        _ => distance_convex(&Convex::of(first.0)?, first.1, &Convex::of(second.0)?, second.1, limit),
    }
}
