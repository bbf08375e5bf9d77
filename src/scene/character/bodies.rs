//! A scene's bodies as a character meets them: taken apart into pieces, relative to where its move starts.
//!
//! Pieces come in the order of their bodies' indices, so that the shape of the scene's trees does not show in a move.

use arrayvec::ArrayVec;

use super::piece::{Contact, Form, OneWay, Piece, Triangle};
use super::solid::{Embedded, Solid, Transform};
use crate::bvh::Bvh;
use crate::collision::NO_PART;
use crate::dynamics::Dynamics;
use crate::math::{Dimension, Pose, Triple, TripleAabb, Vec3, max};
use crate::scene::{Colliders, NO_BODY, Role, Scene};
use crate::shape::{Compound, Mesh, ROUNDING, Shape};

/// Bodies are put in order this many at a time.
const BATCH: usize = 256;

/// What the last step did with a body. It is all zero unless the body is moving.
#[derive(Default)]
pub struct Motion {
    /// Its centre of mass now.
    pub centre: Triple,
    /// How far that went.
    pub displacement: Triple,
    pub velocity: Triple,
    pub spin: Triple,
}

/// The bodies of either dimension.
pub trait Bodies<'a> {
    /// Visits the pieces that the trees have in the path of an AABB.
    fn for_each_piece(&self, aabb: &TripleAabb, travel: Triple, visit: &mut dyn FnMut(&mut Piece<'a>));

    fn motion(&self, index: u32) -> Motion;

    /// Whether contacts move the body at an index.
    fn is_dynamic(&self, index: u32) -> bool;
}

pub struct SceneBodies<'a, D: Dynamics> {
    pub scene: &'a Scene<D>,
    pub colliders: &'a dyn Colliders<D>,
    pub origin: D::Vector,
    pub dt: f32,
}

impl<'a, D: Dynamics + Embedded> Bodies<'a> for SceneBodies<'a, D> {
    fn for_each_piece(&self, aabb: &TripleAabb, travel: Triple, visit: &mut dyn FnMut(&mut Piece<'a>)) {
        let (scene, world) = (self.scene, aabb.translated(Triple::new(self.origin)));
        let mut batch = Batch { first: 0, indices: ArrayVec::new() };
        loop {
            for tree in &scene.broad_phase.trees() {
                for_each_leaf(tree.0, &world, travel, &mut |leaf| batch.offer(scene.bodies.index(tree.slot(leaf))));
            }
            batch.indices.iter().for_each(|&index| self.split(index, aabb, travel, visit));
            if !batch.advance() {
                break;
            }
        }
        scene.appended(self.colliders).for_each(|index| self.split(index, aabb, travel, visit));
    }

    #[inline(never)]
    fn motion(&self, index: u32) -> Motion {
        let bodies = &self.scene.bodies;
        let Some(&slot) = bodies.slots.get(index as usize).filter(|&&slot| bodies.tag(slot).role.moves()) else {
            return Motion::default();
        };
        let (body, triple) = (bodies.rigid(slot), |vector| Triple::new(D::Vector::from(vector)));
        let (centre, velocity) = (triple(body.transform.primitive.position), triple(body.motion.velocity.linear));
        let moved = centre - triple(body.motion.last_position);
        // A body that the engine moves has only its velocity to go by.
        let is_solved = bodies.tag(slot).role == Role::Awake && moved != Triple::ZERO;
        Motion {
            centre: centre - Triple::new(self.origin),
            displacement: if is_solved { moved } else { velocity * self.dt },
            velocity,
            spin: Triple::from_dvec3(D::angular_to_dvec3(body.motion.velocity.angular.into())),
        }
    }

    fn is_dynamic(&self, index: u32) -> bool {
        let bodies = &self.scene.bodies;
        bodies.slots.get(index as usize).is_some_and(|&slot| bodies.tag(slot).role.is_dynamic())
    }
}

impl<'a, D: Dynamics + Embedded> SceneBodies<'a, D> {
    /// [`Bodies::for_each_piece`] for one body.
    #[inline(never)]
    fn split(&self, body: u32, aabb: &TripleAabb, travel: Triple, visit: &mut dyn FnMut(&mut Piece<'a>)) {
        let Some(placed) = self.colliders.get(body) else { return };
        let pose = placed.pose_from(self.origin);
        let one_way = self.colliders.one_way_axis(body).map(Triple::new);
        let one_way = one_way.map(|axis| OneWay { axis, rise: max(self.motion(body).displacement.dot(axis), 0.0) });
        let mut offer = Offer { body, one_way, visit };
        let bvh = match placed.shape {
            Shape::Mesh(mesh) => mesh.bvh(),
            Shape::Compound(compound) => compound.bvh(),
            ref shape => return offer.solid(&Solid::new(shape, &pose), NO_PART),
        };
        let transform = Transform::new(&pose);
        let (local, pivot) = local_bounds(aabb, &transform);
        for_each_leaf(bvh, &local, travel.transformed(&transform.inverse), &mut |index| match placed.shape {
            Shape::Mesh(mesh) => offer.triangle(&local_triangle(mesh, index), &transform, pivot, index),
            Shape::Compound(compound) => offer.solid(&child_solid(compound, index, &pose), index),
            _ => {}
        });
    }
}

#[inline(never)]
fn local_triangle<D: Dimension>(mesh: &Mesh<D>, index: u32) -> Triangle {
    let face = mesh.face(index);
    let corner = |k: usize| Triple::new(face.triangle.corners[k]);
    let corners = [corner(0), corner(1), corner(D::AXES - 1)];
    Triangle { corners, normal: Triple::new(face.normal), is_two_sided: mesh.is_two_sided() }
}

#[inline(never)]
fn child_solid<'a, D: Embedded>(compound: &'a Compound<D>, index: u32, pose: &Pose<D>) -> (Solid<'a>, TripleAabb) {
    let (shape, &place) = compound.child(index);
    Solid::new(&shape, &(*pose * place))
}

/// Makes pieces of one body, and visits them.
struct Offer<'a, 'v> {
    body: u32,
    one_way: Option<OneWay>,
    visit: &'v mut dyn FnMut(&mut Piece<'a>),
}

impl<'a> Offer<'a, '_> {
    #[inline(never)]
    fn solid(&mut self, &(solid, aabb): &(Solid<'a>, TripleAabb), child: u32) {
        self.piece(Form::Solid(solid), aabb, child, NO_PART);
    }

    /// The triangle is in the frame of the mesh, in which the move starts at `pivot`.
    #[inline(never)]
    fn triangle(&mut self, local: &Triangle, Transform { axes, .. }: &Transform, pivot: Triple, index: u32) {
        let [a, b, c] = local.corners;
        let corners = [(a - pivot).transformed(axes), (b - pivot).transformed(axes), (c - pivot).transformed(axes)];
        let triangle = Triangle { corners, normal: local.normal.transformed(axes), ..*local };
        self.piece(Form::Triangle(triangle), TripleAabb::of(corners), NO_PART, index);
    }

    #[inline(always)]
    fn piece(&mut self, form: Form<'a>, aabb: TripleAabb, child: u32, triangle: u32) {
        let (normal, point) = (Triple::new(Vec3::Y), Triple::ZERO);
        let contact = Contact { normal, point, offset: f32::INFINITY, body: self.body, child, triangle };
        (self.visit)(&mut Piece { form, aabb, one_way: self.one_way, contact });
    }
}

/// The least indices from `first` on, in order.
struct Batch {
    first: u32,
    indices: ArrayVec<u32, BATCH>,
}

impl Batch {
    #[inline(never)]
    fn offer(&mut self, index: u32) {
        if index != NO_BODY && index >= self.first && self.indices.get(BATCH - 1).is_none_or(|&last| index < last) {
            self.indices.truncate(BATCH - 1);
            self.indices.push(index);
            for place in (1..self.indices.len()).rev() {
                if self.indices[place - 1] < index {
                    break;
                }
                self.indices.swap(place - 1, place);
            }
        }
    }

    /// Starts on the indices after these, if there may be any.
    fn advance(&mut self) -> bool {
        let Some(&last) = self.indices.get(BATCH - 1) else { return false };
        self.first = last + 1;
        self.indices.clear();
        true
    }
}

/// Bounds, and the origin of the move, in the frame of a mesh or compound.
#[inline(never)]
fn local_bounds(
    aabb: &TripleAabb,
    &Transform { origin, inverse: inverse @ [x, y, z], .. }: &Transform,
) -> (TripleAabb, Triple) {
    let (pivot, half) =
        ((-origin).transformed(&inverse), aabb.half_extents().transformed(&[x.abs(), y.abs(), z.abs()]));
    let local = TripleAabb::from_centre(pivot + aabb.centre().transformed(&inverse), half);
    (local.expanded(4.0 * ROUNDING * pivot.abs().max_component()), pivot)
}

/// Visits the leaves that an AABB meets as it moves by `travel`.
#[inline(never)]
fn for_each_leaf<D: Dimension>(bvh: &Bvh<D>, aabb: &TripleAabb, travel: Triple, visit: &mut dyn FnMut(u32)) {
    if travel != Triple::ZERO {
        return bvh.cast_all(&aabb.aabb(), travel.vector(), 1.0, visit);
    }
    if !bvh.is_empty() {
        bvh.any_overlapping(&aabb.aabb(), &mut |leaf| {
            visit(leaf);
            false
        });
    }
}
