//! Finds the pieces near a character. Most moves walk the trees once, and keep what they find for all their queries.
//!
//! Pieces come in the order of their bodies' indices, so that the shape of the scene's trees does not show in a move.

use core::ops::ControlFlow::Continue;

use arrayvec::ArrayVec;

use super::piece::{Collider, Contact, Form, OneWay, Piece};
use crate::bvh::Bvh;
use crate::collision::NO_PART;
use crate::dynamics::Dynamics;
use crate::math::{Aabb, Dimension, Pose, Rotation, Vector, max};
use crate::scene::{Colliders, NO_BODY, Scene};
use crate::shape::{ROUNDING, Shape, Triangle, UP};

/// Up to this many pieces are kept on the stack. Among more, each query walks the trees.
const MAX_KEPT: usize = 64;

/// Bodies are put in order this many at a time.
const BATCH: usize = 256;

pub struct Midphase<'a, D: Dynamics> {
    source: Source<'a, D>,
    /// All the pieces that meet `region`.
    kept: ArrayVec<Piece<'a, D>, MAX_KEPT>,
    region: Aabb<D>,
    has_overflowed: bool,
    /// The index of a body to pass over.
    pub ignored: u32,
}

/// The bodies, as seen from `origin`.
struct Source<'a, D: Dynamics> {
    scene: &'a Scene<D>,
    bodies: &'a dyn Colliders<D>,
    origin: D::Vector,
    dt: f32,
}

impl<'a, D: Dynamics> Midphase<'a, D> {
    #[inline(always)]
    pub fn new(scene: &'a Scene<D>, bodies: &'a dyn Colliders<D>, origin: D::Vector, dt: f32) -> Self {
        let source = Source { scene, bodies, origin, dt };
        Self { source, kept: ArrayVec::new(), region: Aabb::empty(), has_overflowed: false, ignored: NO_BODY }
    }

    /// Keeps the pieces that a move is likely to need.
    pub fn prepare(&mut self, collider: &Collider<D>, ride: D::Vector, travel: D::Vector, snap: D::Vector) {
        let region = swept(&swept(&collider.aabb, ride), snap);
        if !is_long(&collider.aabb, ride.abs() + travel.abs() + snap.abs()) {
            // A slope or a wall may turn the move any way.
            self.keep(&region.expanded(travel.length() + 2.0 * collider.skin));
        }
    }

    /// Whether the body at an index is moved by contacts.
    pub fn is_dynamic(&self, index: u32) -> bool {
        let scene = self.source.scene;
        scene.slots().get(index as usize).is_some_and(|&slot| scene.bodies.tag(slot).role.is_dynamic())
    }

    /// Visits the pieces that an AABB may meet as it moves by `travel`.
    #[inline(never)]
    pub fn for_each(&mut self, aabb: &Aabb<D>, travel: D::Vector, visit: &mut dyn FnMut(&mut Piece<'a, D>)) {
        let (bounds, ignored) = (swept(aabb, travel), self.ignored);
        let mut offer = |piece: &mut Piece<'a, D>| {
            if piece.aabb.overlaps(&bounds) && piece.contact.body != ignored {
                visit(piece);
            }
        };
        if self.region.union(&bounds) != self.region {
            if !self.has_overflowed && !is_long(aabb, travel) {
                self.keep(&bounds.expanded(0.5 * aabb.half_extents().min_component()));
            }
            if self.region.union(&bounds) != self.region {
                return self.source.walk(aabb, travel, &mut offer);
            }
        }
        self.kept.iter_mut().for_each(offer);
    }

    #[inline(never)]
    fn keep(&mut self, region: &Aabb<D>) {
        let Self { source, kept, has_overflowed, .. } = self;
        kept.clear();
        source.walk(region, D::Vector::ZERO, &mut |piece| {
            *has_overflowed |= piece.aabb.overlaps(region) && kept.try_push(*piece).is_err();
        });
        self.region = if self.has_overflowed { Aabb::empty() } else { *region };
    }
}

impl<'a, D: Dynamics> Source<'a, D> {
    /// Visits the pieces that the trees have in the path of an AABB.
    #[inline(never)]
    fn walk(&self, aabb: &Aabb<D>, travel: D::Vector, visit: &mut dyn FnMut(&mut Piece<'a, D>)) {
        let Self { scene, bodies, origin, .. } = *self;
        let world = Aabb { lower: aabb.lower + origin, upper: aabb.upper + origin };
        let mut first = 0;
        loop {
            let mut batch = ArrayVec::<u32, BATCH>::new();
            for tree in scene.broad_phase.trees() {
                for_each_leaf(tree.0, &world, travel, &mut |leaf| {
                    let index = scene.bodies.index(tree.slot(leaf));
                    if index >= first && (!batch.is_full() || index < batch[BATCH - 1]) {
                        batch.truncate(BATCH - 1);
                        batch.insert(batch.partition_point(|&other| other < index), index);
                    }
                });
            }
            batch.iter().for_each(|&index| self.split(index, aabb, travel, visit));
            match batch.get(BATCH - 1) {
                Some(&last) if last != NO_BODY => first = last + 1,
                _ => break,
            }
        }
        scene.appended(bodies).for_each(|index| self.split(index, aabb, travel, visit));
    }

    /// The same for one body.
    #[inline(never)]
    fn split(&self, body: u32, aabb: &Aabb<D>, travel: D::Vector, visit: &mut dyn FnMut(&mut Piece<'a, D>)) {
        let Some(placed) = self.bodies.get(body) else { return };
        let pose = placed.pose_from(self.origin);
        let one_way = self.bodies.one_way_axis(body);
        let one_way =
            one_way.map(|axis| OneWay { axis, rise: max(self.scene.motion_of(body).1.dot(axis) * self.dt, 0.0) });
        let mut offer = |form, aabb, child, triangle| {
            let (normal, point) = (D::Vector::unit(UP), D::Vector::ZERO);
            let contact = Contact { normal, offset: f32::INFINITY, point, body, child, triangle };
            visit(&mut Piece { form, aabb, one_way, contact });
        };
        let bvh = match placed.shape {
            Shape::Mesh(mesh) => mesh.bvh(),
            Shape::Compound(compound) => compound.bvh(),
            shape => return offer(Form::Solid(shape, pose), shape.aabb(&pose), NO_PART, NO_PART),
        };
        let inverse = Pose::IDENTITY.relative_to(&pose);
        let local = aabb.transformed(&inverse).expanded(4.0 * ROUNDING * inverse.position.abs().max_component());
        for_each_leaf(bvh, &local, inverse.rotation.rotate(travel), &mut |index| match placed.shape {
            Shape::Mesh(mesh) => {
                let face = mesh.face(index);
                let triangle = Triangle::from_fn(|k| pose.rotation.rotate(face.triangle.corners[k] - inverse.position));
                let (normal, is_two_sided) = (pose.rotation.rotate(face.normal), mesh.is_two_sided());
                offer(Form::Triangle { triangle, normal, is_two_sided }, triangle.aabb(), NO_PART, index);
            }
            Shape::Compound(compound) => {
                let (shape, &place) = compound.child(index);
                let pose = pose * place;
                offer(Form::Solid(shape, pose), shape.aabb(&pose), index, NO_PART);
            }
            _ => {}
        });
    }
}

/// Visits the leaves that an AABB meets as it moves by `travel`.
#[inline(never)]
fn for_each_leaf<D: Dimension>(bvh: &Bvh<D>, aabb: &Aabb<D>, travel: D::Vector, visit: &mut dyn FnMut(u32)) {
    if travel != D::Vector::ZERO {
        return bvh.cast_all(aabb, travel, 1.0, visit);
    }
    let _ = bvh.overlapping::<()>(aabb, |leaf| {
        visit(leaf);
        Continue(())
    });
}

/// The bounds of an AABB that moves by `travel`.
#[inline(always)]
fn swept<D: Dimension>(aabb: &Aabb<D>, travel: D::Vector) -> Aabb<D> {
    aabb.union(&Aabb { lower: aabb.lower + travel, upper: aabb.upper + travel })
}

/// Whether the bounds of a path would hold much that is far from it.
#[inline(always)]
fn is_long<D: Dimension>(aabb: &Aabb<D>, travel: D::Vector) -> bool {
    travel.abs().max_component() > (aabb.upper - aabb.lower).max_component()
}
