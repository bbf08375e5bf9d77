//! Contacts and distances of pairs that hold a mesh or a compound: the pair is taken apart into convex pieces.

use core::ops::ControlFlow::Continue;

use arrayvec::ArrayVec;

use super::mesh::{self, LocalConvex, SAME_NORMAL, flush_tolerance};
use super::{Convex, Manifold, NarrowPhase, Separation, collide_convex, distance_pieces};
use crate::math::{Aabb, Dimension, Pose, Rotation, Vector, max, min};
use crate::shape::{Compound, Mesh, ROUNDING, Shape};

/// Points found along one normal serve for another when their cosine is above this: about three degrees.
const NEAR_NORMAL: f32 = 0.9986;

/// How many contacts of one convex shape with a compound are compared with each other for seams.
const MAX_COMPARED: usize = 32;

/// A shape and its pose.
type Posed<'a, D> = (&'a Shape<'a, D>, &'a Pose<D>);

/// Whether the first is to be taken apart before the second: compounds go before meshes, and meshes before the rest.
pub fn is_split_first<D: Dimension>(first: &Shape<D>, second: &Shape<D>) -> bool {
    !matches!(second, Shape::Compound(_))
        && matches!(first, Shape::Compound(_) | Shape::Mesh(_))
        && !matches!((first, second), (Shape::Mesh(_), Shape::Mesh(_)))
}

/// [`super::collide_speculative`], for shapes of any kind. It recurses, so each case has a frame of its own.
#[inline(never)]
pub fn collide<D: NarrowPhase>(
    first: Posed<D>,
    second: Posed<D>,
    margin: f32,
    travel: D::Vector,
    found: &mut dyn FnMut(&Manifold<D>),
) {
    if is_split_first(first.0, second.0) {
        return collide(second, first, margin, -travel, &mut |&(mut manifold)| {
            manifold.flip();
            found(&manifold);
        });
    }
    match (second.0, Convex::of(first.0)) {
        (Shape::Mesh(mesh), Some(_)) => collide_mesh(first, mesh, second.1, margin, travel, found),
        (Shape::Compound(compound), Some(_)) => collide_without_seams(first, compound, second.1, margin, travel, found),
        (Shape::Compound(compound), None) => collide_children(first, compound, second.1, margin, travel, found),
        (_, Some(_)) => collide_pieces(first, second, margin, found),
        (_, None) => {}
    }
}

#[inline(never)]
fn collide_pieces<D: NarrowPhase>(first: Posed<D>, second: Posed<D>, margin: f32, found: &mut dyn FnMut(&Manifold<D>)) {
    if let (Some(one), Some(other)) = (Convex::of(first.0), Convex::of(second.0)) {
        collide_convex(&one, first.1, &other, second.1, margin).iter().for_each(found);
    }
}

#[inline(never)]
fn collide_mesh<D: NarrowPhase>(
    (other, other_pose): Posed<D>,
    mesh: &Mesh<D>,
    pose: &Pose<D>,
    margin: f32,
    travel: D::Vector,
    found: &mut dyn FnMut(&Manifold<D>),
) {
    let frame = Pose::<D> { position: other_pose.position, rotation: pose.rotation };
    let Some(local) = LocalConvex::new(other, &other_pose.relative_to(pose), mesh) else { return };
    mesh::collide(&local, margin, frame.rotation.inverse_rotate(travel), &mut |mut manifold| {
        manifold.place(&frame);
        found(&manifold);
    });
}

/// [`collide_children`] for a convex shape.
#[inline(never)]
fn collide_without_seams<D: NarrowPhase>(
    other: Posed<D>,
    compound: &Compound<D>,
    pose: &Pose<D>,
    margin: f32,
    travel: D::Vector,
    found: &mut dyn FnMut(&Manifold<D>),
) {
    let mut list = CompoundContacts { compound, pose, other: other.0, contacts: ArrayVec::new() };
    collide_children(other, compound, pose, margin, travel, &mut |manifold| {
        if list.contacts.is_full() {
            list.report(found);
        }
        list.contacts.push(*manifold);
    });
    list.report(found);
}

#[inline(never)]
fn collide_children<D: NarrowPhase>(
    (other, other_pose): Posed<D>,
    compound: &Compound<D>,
    pose: &Pose<D>,
    margin: f32,
    travel: D::Vector,
    found: &mut dyn FnMut(&Manifold<D>),
) {
    let aabb = aabb_within((other, other_pose), pose, compound.bounding_radius());
    let _ = compound.bvh().overlapping::<()>(&aabb.expanded(margin), |index| {
        let (child, place) = compound.child(index);
        collide((other, other_pose), (&child, &(*pose * *place)), margin, travel, &mut |manifold| {
            found(&Manifold { child: [manifold.child[0], index], ..*manifold });
        });
        Continue(())
    });
}

/// A shape's AABB in the frame of another, which has this bounding radius. It allows for the rounding of both.
#[inline(always)]
fn aabb_within<D: Dimension>((shape, pose): Posed<D>, frame: &Pose<D>, radius: f32) -> Aabb<D> {
    let local = pose.relative_to(frame);
    shape.aabb(&local).expanded(4.0 * ROUNDING * (radius + local.position.abs().max_component()))
}

/// The contacts of one convex shape with the children of a compound, which is second.
struct CompoundContacts<'a, D: Dimension> {
    compound: &'a Compound<D>,
    pose: &'a Pose<D>,
    other: &'a Shape<'a, D>,
    contacts: ArrayVec<Manifold<D>, MAX_COMPARED>,
}

impl<D: Dimension> CompoundContacts<'_, D> {
    /// Reports the contacts and forgets them. A child whose top is flush with the plane on which the shape lies is part
    /// of that surface, so it may bear the shape but not trip it.
    fn report(&mut self, found: &mut dyn FnMut(&Manifold<D>)) {
        let contacts = &self.contacts[..];
        if let [only] = contacts {
            found(only);
            return self.contacts.clear();
        }
        let (own_tolerance, rounding) = (flush_tolerance(self.other), ROUNDING * self.compound.bounding_radius());
        // For each contact, a bit for each whose child is flush with its plane.
        let flush_with = |floor: &Manifold<D>| {
            let normal = self.face_normal(floor);
            let (floor_top, _) = self.top(floor, normal);
            let is_flush = |contact: &Manifold<D>| {
                let (top, tolerance) = self.top(contact, normal);
                (top - floor_top).abs() <= min(tolerance, own_tolerance) + rounding
            };
            contacts.iter().rev().fold(0u32, |bits, contact| bits << 1 | u32::from(is_flush(contact)))
        };
        let flush: ArrayVec<_, MAX_COMPARED> = contacts.iter().map(flush_with).collect();
        // At a corner that children share, each is flush with the others' planes. The one that covers most is the floor.
        let rank = |k: usize| (flush[k].count_ones(), contacts[k].depth());
        let mut floor_of: ArrayVec<_, MAX_COMPARED> = contacts.iter().map(|_| None).collect();
        while let Some(floor) =
            (0..contacts.len()).filter(|&k| floor_of[k].is_none()).reduce(|a, b| if rank(b) > rank(a) { b } else { a })
        {
            for (_, own) in floor_of.iter_mut().enumerate().filter(|&(k, _)| k == floor || flush[floor] >> k & 1 != 0) {
                own.get_or_insert(&contacts[floor]);
            }
        }
        for (contact, floor) in contacts.iter().zip(floor_of.drain(..).flatten()) {
            let cosine = floor.normal.dot(contact.normal);
            if cosine > SAME_NORMAL {
                found(contact);
            } else if cosine > NEAR_NORMAL && !matches!(self.other, Shape::Ball { .. }) {
                let mut level = Manifold { normal: floor.normal, ..*contact };
                level.place(&Pose::IDENTITY);
                found(&level);
            }
        }
        drop(floor_of);
        self.contacts.clear();
    }

    /// A contact's normal in the compound's frame. That of a curved shape is rough, so a box's face stands in if it is near.
    fn face_normal(&self, contact: &Manifold<D>) -> D::Vector {
        let (normal, (child, place)) =
            (self.pose.rotation.inverse_rotate(contact.normal), self.compound.child(contact.child[1]));
        let axes = (0..D::AXES).filter(|_| matches!(child, Shape::Box { .. })).map(|k| place.rotation.axis(k));
        axes.flat_map(|axis| [axis, -axis]).find(|axis| axis.dot(normal) > SAME_NORMAL).unwrap_or(normal)
    }

    /// How far the child of a contact reaches along `normal`, and its flush tolerance.
    #[inline(never)]
    fn top(&self, contact: &Manifold<D>, normal: D::Vector) -> (f32, f32) {
        let (child, place) = self.compound.child(contact.child[1]);
        let top = place.transform_point(child.support(place.rotation.inverse_rotate(normal)));
        (top.dot(normal), flush_tolerance(&child))
    }
}

/// The least separation of any two convex pieces, unless it is more than `limit`. `None` also for two meshes.
/// A negative limit lets it pass over overlaps that are less deep than that.
pub fn distance<D: NarrowPhase>(first: Posed<D>, second: Posed<D>, limit: f32) -> Option<Separation<D>> {
    if is_split_first(first.0, second.0) {
        return distance(second, first, limit).map(Separation::flipped);
    }
    match second.0 {
        Shape::Compound(compound) => {
            let (mut least, mut limit) = (None::<Separation<D>>, limit);
            // Children that overlap the other shape are all at no distance in the tree.
            compound.bvh().nearest(&first.0.aabb(&first.1.relative_to(second.1)), max(limit, 0.0), |index, _| {
                let (child, place) = compound.child(index);
                if let Some(found) = distance(first, (&child, &(*second.1 * *place)), limit)
                    && least.is_none_or(|least| found.distance < least.distance)
                {
                    (least, limit) =
                        (Some(Separation { child: [found.child[0], index], ..found }), min(found.distance, limit));
                }
                max(limit, 0.0)
            });
            least
        }
        Shape::Mesh(mesh) => {
            let least = mesh::distance(&LocalConvex::new(first.0, &first.1.relative_to(second.1), mesh)?, limit);
            let frame = Pose::<D> { position: first.1.position, rotation: second.1.rotation };
            least.map(|least| {
                let [first, second] = [least.first, least.second].map(|point| frame.transform_point(point));
                Separation { normal: frame.rotation.rotate(least.normal), first, second, ..least }
            })
        }
        _ => distance_pieces(&Convex::of(first.0)?, first.1, &Convex::of(second.0)?, second.1, max(limit, 0.0)),
    }
}

/// Whether any two convex pieces touch or overlap.
pub fn intersects<D: NarrowPhase>(first: Posed<D>, second: Posed<D>) -> bool {
    if is_split_first(first.0, second.0) {
        return intersects(second, first);
    }
    let aabb = || aabb_within(first, second.1, second.0.bounding_radius());
    match second.0 {
        Shape::Compound(compound) => {
            let test = |(child, place): (Shape<D>, &Pose<D>)| intersects(first, (&child, &(*second.1 * *place)));
            compound.bvh().any_overlapping(&aabb(), &mut |index| test(compound.child(index)))
        }
        Shape::Mesh(mesh) => LocalConvex::new(first.0, &first.1.relative_to(second.1), mesh).is_some_and(|local| {
            mesh.bvh().any_overlapping(&aabb(), &mut |index| mesh::triangle_distance(&local, index, 0.0).is_some())
        }),
        _ => {
            let mut touches = false;
            collide(first, second, 0.0, D::Vector::ZERO, &mut |_| touches = true);
            touches
        }
    }
}
