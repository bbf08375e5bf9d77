//! Taking in what the engine has done to its bodies.

use super::bodies::{Options, Role, ShapeClass};
use super::description::{Body, NO_BODY};
use super::filter::Filter;
use super::islands::{SLEEP_SPEED, SLEEP_TIME, Timers};
use super::proxy::{Proxy, RoundedBox};
use super::{MAX_BODIES, Scene};
use crate::collision::Convex;
use crate::collision::wide::{PolygonW, PrimitiveW};
use crate::dynamics::{Dynamics, InverseMass, MassProperties, Material, Motion, RigidBody, Transform, Units, Velocity};
use crate::error::{Error, Result, require};
use crate::math::{Aabb, Linear, MAX_MAGNITUDE, Pose, Vector, max, min, sqrt};
use crate::shape::{Shape, UP};
use crate::simd::Record;

/// A body that is moved by more than this share of its reach has been teleported. After less, its contacts still hold.
const TELEPORT: f32 = 0.25;
/// A fat AABB allows for changes of motion by this share of the body's thickness.
const FAT_MARGIN: f32 = 0.2;
/// A turn of less than this, in radians, is the rounding of an engine that normalises its quaternions.
const ROUNDING_TURN: f32 = 1e-6;
/// A body is taken to be at least this thick, as a share of its reach, so that no step of continuous collision is zero.
const MIN_THICKNESS: f32 = 0.005;

/// What follows from a body's shape.
#[derive(Clone, Copy)]
struct Extents<D: Dynamics> {
    half: D::VectorW<f32>,
    reach: f32,
    thickness: f32,
    max_swing: f32,
}

impl<D: Dynamics> Scene<D> {
    /// Sets the number of bodies. Each index that is new must then be given one.
    pub fn resize(&mut self, count: usize) -> Result<()> {
        require(count <= MAX_BODIES, Error::Limit)?;
        self.broad_phase.reserve(count)?;
        self.bodies.resize(count)
    }

    /// Makes a slot for a new body at an index. It is absent until it is [`Self::put`].
    pub fn insert(&mut self, index: u32) -> Result<u32> {
        let slot = self.bodies.add()?;
        let slots = self.bodies.tags.len();
        self.broad_phase.grow(slots)?;
        self.graph.grow(slots)?;
        self.islands.grow(slots)?;
        self.relocate(slot, index);
        Ok(slot)
    }

    /// Follows a body to a new index.
    #[inline]
    pub fn relocate(&mut self, slot: u32, index: u32) {
        (self.bodies.slots[index as usize], self.bodies.indices[slot as usize]) = (slot, index);
        self.joints.renumber();
    }

    /// Takes out a body that has left the array.
    pub fn remove(&mut self, slot: u32) -> Result<()> {
        self.put(slot, self.bodies.tag(slot).id, None, true)?;
        self.bodies.indices[slot as usize] = NO_BODY;
        self.joints.renumber();
        self.bodies.removed.push(slot)
    }

    /// Takes a body that is new or has changed, or `None` for one that is invalid.
    #[inline(never)]
    pub fn put(&mut self, slot: u32, id: u32, body: Option<&Body<D>>, reshaped: bool) -> Result<()> {
        let tag = &mut self.bodies.tags[slot as usize];
        let (was, sensor) = (*tag, body.is_some_and(|body| body.sensor));
        (tag.id, tag.sensor) = (id, sensor);
        self.bodies.sensors = self.bodies.sensors + usize::from(sensor) - usize::from(was.sensor);
        let options = body.map(options_of).unwrap_or_default();
        let same_options =
            options == Options { friction: options.friction, ..self.bodies.replace_options(slot, options) };
        if was.role == Role::Static {
            self.disturb(&self.bodies.proxies[slot as usize].fat_aabb.aabb())?;
        }
        let role = body.map_or(Role::Absent, role_of);
        if role == Role::Static || role != was.role && !(role.is_dynamic() && was.role.is_dynamic()) {
            self.joints.note_edit(slot)?;
        }
        let Some(body) = body else {
            self.wake(slot, Timers::Restart)?;
            return self.reinsert(slot, Role::Absent, Filter::default(), Aabb::empty());
        };

        self.bodies.set_centre_of_mass(slot, body.centre_of_mass)?;
        let (old, remade) = (*self.bodies.rigid(slot), reshaped || was.role == Role::Absent);
        let extents = if remade {
            let tag = &mut self.bodies.tags[slot as usize];
            (tag.class, tag.rocks) = (class_of(body), can_rock(body));
            self.bodies.set_polygon(slot, polygon_of(body))?;
            measure(body, &mut self.bodies.proxies[slot as usize])
        } else {
            let Transform { primitive, reach, thickness, .. } = old.transform;
            Extents { half: primitive.half, reach, thickness, max_swing: old.mass.max_swing }
        };
        let mut new = rigid_of(body, extents, &old);
        let moved = (new.transform.primitive.position - old.transform.primitive.position).length();
        let renewed = remade
            || sensor != was.sensor
            || body.inverse_mass != old.material.inverse_mass.linear
            || !body.engine_moves && moved > TELEPORT * extents.reach;
        let filter = Filter::new(body, role.is_dynamic());
        let refiltered = filter != self.broad_phase.filter(slot);

        let slight = !renewed && !refiltered && same_options && is_slight(&old, &new, self.settings.units);
        // An engine's drag goes to zero when the body sleeps, and that must not keep waking it.
        let slight = slight && (was.role != Role::Asleep || has_lost_loads(&old, &new));
        self.wake(slot, if slight { Timers::Keep } else { Timers::Restart })?;
        if slight {
            (new.motion.sleep_time, new.motion.excursion) = (old.motion.sleep_time, old.motion.excursion);
        }
        self.bodies.rigids[slot as usize] = new;
        if renewed {
            self.bodies.renew(slot);
        }
        if role == Role::Static {
            self.islands.has_idle_contacts = true;
            return self.reinsert(slot, role, filter, body.shape.aabb(&(new.pose() * body.place)));
        }
        if renewed || refiltered || role != self.bodies.tag(slot).role {
            self.reinsert(slot, role, filter, Aabb::empty())?;
        }
        self.edited.push(slot)
    }

    /// Gives a body a new place in the broad phase, and has its pairs found again.
    pub(super) fn reinsert(&mut self, slot: u32, role: Role, filter: Filter, aabb: Aabb<D>) -> Result<()> {
        self.bodies.proxies[slot as usize].set(aabb);
        self.bodies.set_role(slot, role)?;
        self.broad_phase.set(slot, role, filter, aabb)?;
        self.graph.reset_body(slot, &mut self.broad_phase)
    }
}

/// Whether an edit cannot keep a body from sleeping, as when the engine damps its velocity or applies drag as a force.
fn is_slight<D: Dynamics>(old: &RigidBody<D>, new: &RigidBody<D>, units: Units) -> bool {
    let (before, after) = (&old.transform.primitive, &new.transform.primitive);
    let same_pose = before.position.numbers() == after.position.numbers()
        && D::turn_between(before.rotation, after.rotation).length() < ROUNDING_TURN;
    let (before, after) = (&old.motion.velocity, &new.motion.velocity);
    let no_faster =
        after.linear.length() <= before.linear.length() && after.angular.length() <= before.angular.length();
    let acceleration = Velocity::<D>::new(
        new.mass.force_acceleration - old.mass.force_acceleration,
        D::mul_inertia_w(old.material.inverse_mass.angular, new.mass.torque - old.mass.torque),
    );
    same_pose
        && no_faster
        && acceleration.max_within(new.transform.reach) * (SLEEP_TIME * units.second) < units.speed(SLEEP_SPEED)
        && new.mass.gravity_scale == old.mass.gravity_scale
        && new.material.root_friction >= old.material.root_friction
        && new.mass.inverse_inertia.numbers() == old.mass.inverse_inertia.numbers()
        && new.mass.integrated == old.mass.integrated
}

fn has_lost_loads<D: Dynamics>(old: &RigidBody<D>, new: &RigidBody<D>) -> bool {
    let loads = |body: &RigidBody<D>| [body.mass.force_acceleration.length(), body.mass.torque.length()];
    let ([force, torque], [new_force, new_torque]) = (loads(old), loads(new));
    new_force <= force && new_torque <= torque && (new_force < force || new_torque < torque)
}

fn options_of<D: Dynamics>(body: &Body<D>) -> Options {
    let &Body { friction, rolling_resistance, hook, one_way, .. } = body;
    Options { friction, rolling_resistance, damping: [body.linear_damping, body.angular_damping], hook, one_way }
}

fn role_of<D: Dynamics>(body: &Body<D>) -> Role {
    if body.inverse_mass != 0.0 || body.inverse_inertia != D::ZERO_INERTIA {
        Role::Awake
    } else if body.state.velocity != D::Vector::ZERO || body.state.spin != D::Angular::default() {
        Role::Kinematic
    } else {
        Role::Static
    }
}

/// Two round shapes have no area between them, so only those that have a kernel for each other are polygons.
fn polygon_of<D: Dynamics>(body: &Body<D>) -> Option<PolygonW> {
    let is_round = matches!(body.shape, Shape::Ball { .. } | Shape::Capsule { .. });
    D::polygon(&Convex::of(&body.shape)?, &body.place).filter(|_| !is_round || class_of(body) != ShapeClass::Convex)
}

fn class_of<D: Dynamics>(body: &Body<D>) -> ShapeClass {
    match body.shape {
        Shape::Ball { .. } if body.place.position == D::Vector::ZERO => ShapeClass::Ball,
        Shape::Box { .. } if body.place == Pose::IDENTITY => ShapeClass::Box,
        Shape::Capsule { .. } if body.place == Pose::IDENTITY => ShapeClass::Capsule,
        Shape::Mesh(_) | Shape::Compound(_) => ShapeClass::Composite,
        _ => ShapeClass::Convex,
    }
}

/// Whether it can rock on a curved surface. A ball or a capsule about its centre of mass can only roll.
fn can_rock<D: Dynamics>(body: &Body<D>) -> bool {
    let is_round = matches!(body.shape, Shape::Ball { .. } | Shape::Capsule { .. });
    is_curved(&body.shape) && !(is_round && body.place.position == D::Vector::ZERO)
}

fn is_curved<D: Dynamics>(shape: &Shape<D>) -> bool {
    match shape {
        Shape::Ball { .. } | Shape::Capsule { .. } | Shape::Cylinder { .. } | Shape::Cone { .. } => true,
        Shape::Compound(compound) => compound.children().any(|(child, _)| is_curved(&child)),
        Shape::Box { .. } | Shape::Hull(_) | Shape::Plane | Shape::Mesh(_) => false,
    }
}

/// Sets a proxy's bounds, and gives the body's extents.
fn measure<D: Dynamics>(body: &Body<D>, proxy: &mut Proxy<D>) -> Extents<D> {
    let (core, radius) = match body.shape {
        Shape::Ball { radius } => (Shape::Ball { radius: 0.0 }, radius),
        Shape::Capsule { radius, half_height } => (Shape::Box { half: D::Vector::unit(UP) * half_height }, radius),
        Shape::Plane => (Shape::Ball { radius: 0.0 }, MAX_MAGNITUDE),
        shape => (shape, 0.0),
    };
    let (aabb, ball) = (core.aabb(&body.place), body.shape.inner_ball());
    proxy.bounds = RoundedBox { centre: aabb.centre().into(), half: aabb.half_extents().into(), radius };
    proxy.fat_margin = FAT_MARGIN * ball.radius;

    let corner = aabb.centre().abs() + aabb.half_extents();
    let reach = min(body.place.position.length() + body.shape.bounding_radius(), corner.length() + radius);
    let thinnest = match body.shape {
        Shape::Compound(compound) => {
            compound.children().map(|(child, _)| child.inner_ball().radius).fold(ball.radius, min)
        }
        _ => ball.radius,
    };
    let nearest_surface = ball.radius - body.place.transform_point(ball.centre).length();
    let half = (corner + D::Vector::splat(radius)).into();
    Extents {
        half,
        reach,
        thickness: max(thinnest, MIN_THICKNESS * reach),
        max_swing: max(reach - nearest_surface, 0.0),
    }
}

/// The body's numbers, but for those that [`RigidBody::predict`] fills in.
fn rigid_of<D: Dynamics>(body: &Body<D>, extents: Extents<D>, old: &RigidBody<D>) -> RigidBody<D> {
    let angular = D::angular_state(body.state.orientation, body.state.spin);
    let (position, inverse_inertia) = (body.state.position.into(), D::inertia_w(body.inverse_inertia));
    let same_inertia = inverse_inertia.numbers() == old.mass.inverse_inertia.numbers();
    RigidBody {
        transform: Transform {
            primitive: PrimitiveW { position, rotation: angular.rotation, half: extents.half },
            reach: extents.reach,
            thickness: extents.thickness,
            ..Record::zero()
        },
        material: Material {
            inverse_mass: InverseMass { linear: body.inverse_mass, angular: Record::zero() },
            root_friction: sqrt(body.friction),
            restitution: body.restitution,
        },
        acceleration: Record::zero(),
        motion: Motion {
            velocity: Velocity::new(body.state.velocity.into(), angular.spin),
            last_position: position,
            angle: angular.angle,
            sleep_time: 0.0,
            excursion: Record::zero(),
        },
        mass: MassProperties {
            force_acceleration: (body.force * body.inverse_mass).into(),
            torque: D::angular_w(body.torque),
            inverse_inertia,
            inertia: if same_inertia { old.mass.inertia } else { D::gyroscopic_inertia(body.inverse_inertia) },
            integrated: if body.engine_moves { 0.0 } else { 1.0 },
            max_swing: extents.max_swing,
            gravity_scale: if body.inverse_mass > 0.0 { body.gravity_scale } else { 0.0 },
        },
    }
}
