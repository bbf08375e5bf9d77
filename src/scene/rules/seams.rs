//! Leaves out the ghost contacts at the seams between separate immovable bodies.
//!
//! A body that slides on one tile of a floor is about to meet the next tile's side or edge, which would trip it. But
//! that tile is flush with the plane of the first contact, and keeping out of the plane keeps the body off it. So a
//! contact is a ghost if it lies in the plane of another, and its obstacle does not rise through that plane.

use super::{Contacts, Context};
use crate::collision::SAME_NORMAL;
use crate::dynamics::{Dynamics, PersistentManifold};
use crate::error::Result;
use crate::math::{Pose, Rotation, Vector, max, min};
use crate::memory::Buffer;
use crate::scene::bodies::ShapeClass;
use crate::scene::description::NO_BODY;
use crate::shape::{ROUNDING, Shape};
use crate::simd::Record;
use crate::sort::ShellSort;

/// Surfaces are flush when they differ by less than this, in metres...
const FLUSH: f32 = 0.002;
/// ...and by less than this share of the thickness of the body that slides over them.
const FLUSH_OF_THICKNESS: f32 = 0.02;
/// A normal may be that of the sliding body's own face. So a flush obstacle may seem to rise by this slope.
const MAX_SLOPE: f32 = 0.01;
/// A flat face may lean on two tiles along normals with as little as this cosine: about three degrees.
const NEAR_NORMAL: f32 = 0.9986;
/// How many contacts of one body are compared with each other.
const MAX_COMPARED: usize = 32;

/// A contact between a dynamic body and an immovable one.
#[derive(Clone, Copy)]
struct Support<D: Dynamics> {
    /// The place of its edge.
    place: usize,
    obstacle: u32,
    /// The dynamic body's child, and the obstacle's child and triangle.
    parts: [u32; 3],
    /// Out of the obstacle.
    normal: D::Vector,
    /// On the obstacle, from the dynamic body's centre of mass. The first is the deepest, and pads the list.
    points: [D::Vector; 4],
    separation: f32,
    force: f32,
    is_ghost: bool,
}

/// The working memory.
#[derive(Default)]
pub struct Seams<D: Dynamics> {
    /// By place in the awake list, the first obstacle that a body meets, and whether it meets another.
    met: Buffer<(u32, bool)>,
    /// The edges of the bodies that meet several: the body in the high half, and the place of the edge in the low.
    listed: Buffer<u64>,
    supports: Buffer<Support<D>>,
}

impl<D: Dynamics> Seams<D> {
    /// Leaves each ghost's edge with no points, and says whether there were any.
    pub fn disable_ghosts(&mut self, context: &Context<D>, contacts: &mut Contacts<D>) -> Result<bool> {
        self.list_edges(contacts, context.bodies.awake.len())?;
        let mut any = false;
        for edges in self.listed.chunk_by(|a, b| a >> 32 == b >> 32).flat_map(|edges| edges.chunks(MAX_COMPARED)) {
            let body = (edges[0] >> 32) as u32;
            self.supports.clear();
            self.supports.extend(edges.iter().map(|&edge| Support::new(contacts, body, edge as u32 as usize)))?;
            // Of two that would each hide the other, the one that bears more stays.
            self.supports.shell_sort_by(|a, b| {
                a.force.total_cmp(&b.force).then(b.separation.total_cmp(&a.separation)).then(a.place.cmp(&b.place))
            });
            let slider = Slider::new(context, contacts, body);
            for k in 0..self.supports.len() {
                let contact = &self.supports[k];
                self.supports[k].is_ghost = self.supports.iter().any(|floor| slider.is_ghost(contact, floor));
            }
            for ghost in self.supports.iter().filter(|support| support.is_ghost) {
                (contacts.edges[ghost.place].points, any) = (0, true);
            }
        }
        Ok(any)
    }

    /// Lists the edges between immovable bodies and each body that meets more than one of them.
    fn list_edges(&mut self, contacts: &Contacts<D>, awake: usize) -> Result<()> {
        let grounded = contacts.grounded.iter().filter_map(|&place| {
            let edge = &contacts.edges[place as usize];
            let [a, b] = edge.bodies;
            let [body, obstacle] = if contacts.indices[a as usize].is_dynamic() { [a, b] } else { [b, a] };
            Some((contacts.indices[body as usize].place().filter(|_| edge.points > 0)?, body, obstacle, place))
        });
        self.listed.clear();
        self.met.refill(if contacts.slots.is_some() { 1 } else { awake }, (NO_BODY, false))?;
        let mut any = false;
        for (awake_place, _, obstacle, _) in grounded.clone() {
            let (first, several) = &mut self.met[awake_place];
            *first = if *first == NO_BODY { obstacle } else { *first };
            *several |= *first != obstacle;
            any |= *several;
        }
        if any {
            let several = grounded.filter(|edge| self.met[edge.0].1);
            self.listed.extend(several.map(|(_, body, _, place)| u64::from(body) << 32 | u64::from(place)))?;
            self.listed.sort_unstable();
        }
        Ok(())
    }
}

impl<D: Dynamics> Support<D> {
    fn new(contacts: &Contacts<D>, body: u32, place: usize) -> Self {
        let edge = &contacts.edges[place];
        let manifold: &PersistentManifold<D> = &contacts.manifolds[edge.manifold as usize];
        let (side, patch, [children, triangles]) =
            (usize::from(edge.bodies[0] == body), manifold.patch(), manifold.children_and_triangles());
        let position = |body: u32| contacts.rigids[body as usize].transform.primitive.position;
        // The manifold may be some steps old, but its points have not moved on the obstacle.
        let origin = position(edge.bodies[side]) - position(body);
        let on_obstacle = |k: usize| {
            let point = patch.points[k];
            let shift = if side == 0 { Record::zero() } else { patch.offset - patch.normal * point.separation };
            D::Vector::from(origin + point.anchor + shift)
        };
        let separation = patch.min_separation();
        let deepest = (0..manifold.count()).find(|&k| patch.points[k].separation == separation).unwrap_or(0);
        Self {
            place,
            obstacle: edge.bodies[side],
            parts: [children[1 - side], children[side], triangles[side]],
            normal: (if side == 0 { -patch.normal } else { patch.normal }).into(),
            points: core::array::from_fn(|k| on_obstacle((deepest + k) % manifold.count())),
            separation,
            force: manifold.warm_start.normal.numbers().iter().sum(),
            is_ghost: false,
        }
    }
}

/// The dynamic body whose contacts are compared.
struct Slider<'a, D: Dynamics> {
    context: &'a Context<'a, D>,
    contacts: &'a Contacts<'a, D>,
    position: D::Vector,
    tolerance: f32,
    /// A contact whose normal has this cosine with the floor's is part of the floor.
    same_normal: f32,
}

impl<'a, D: Dynamics> Slider<'a, D> {
    fn new(context: &'a Context<D>, contacts: &'a Contacts<D>, body: u32) -> Self {
        let transform = &contacts.rigids[body as usize].transform;
        let position = D::Vector::from(transform.primitive.position);
        let flush = min(FLUSH * context.settings.units.metre, FLUSH_OF_THICKNESS * transform.thickness);
        let is_round = matches!(context.bodies.tag(contacts.slot(body)).class, ShapeClass::Ball | ShapeClass::Capsule);
        let same_normal = if is_round { SAME_NORMAL } else { NEAR_NORMAL };
        Self { context, contacts, position, tolerance: flush + ROUNDING * position.abs().max_component(), same_normal }
    }

    /// Whether the plane of `floor` makes a contact needless.
    fn is_ghost(&self, contact: &Support<D>, floor: &Support<D>) -> bool {
        let height = |point: D::Vector| (point - floor.points[0]).dot(floor.normal);
        let in_plane = -(max(-floor.separation, 0.0) + 2.0 * self.tolerance)..=self.tolerance;
        let stays_under = |top: D::Vector| height(top) <= self.tolerance + MAX_SLOPE * (top - floor.points[0]).length();
        !floor.is_ghost
            && contact.obstacle != floor.obstacle
            && contact.parts[0] == floor.parts[0]
            && contact.normal.dot(floor.normal) < self.same_normal
            && contact.points.iter().all(|&point| in_plane.contains(&height(point)))
            && self.top(contact, floor.normal).is_some_and(stays_under)
    }

    /// The furthest point along `normal` of the convex piece that a contact touches, unless it has none.
    fn top(&self, contact: &Support<D>, normal: D::Vector) -> Option<D::Vector> {
        let (body, [_, child, triangle]) = (self.contacts.rigids[contact.obstacle as usize].pose(), contact.parts);
        let local = self.context.shapes.get(self.contacts.slot(contact.obstacle))?;
        let pose = local.placed(Pose { position: body.position - self.position, ..body });
        let top =
            |shape: &Shape<D>, pose: Pose<D>| pose.transform_point(shape.support(pose.rotation.inverse_rotate(normal)));
        // The engine's own contacts may name any part.
        match local.shape {
            Shape::Plane => None,
            Shape::Compound(compound) => ((child as usize) < compound.child_count())
                .then(|| compound.child(child))
                .map(|(shape, place)| top(&shape, pose * *place)),
            Shape::Mesh(mesh) => {
                let face = ((triangle as usize) < mesh.face_count()).then(|| mesh.face(triangle))?;
                let corners = (0..D::AXES).map(|k| pose.transform_point(face.triangle.corners[k]));
                corners.reduce(|a, b| if b.dot(normal) > a.dot(normal) { b } else { a })
            }
            shape => Some(top(&shape, pose)),
        }
    }
}
