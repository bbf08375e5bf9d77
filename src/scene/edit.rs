//! Taking in what the engine has done to its bodies.

use super::broad::Filter;
use super::description::{Body, NOBODY};
use super::forecast::{Outline, Proxy};
use super::roster::{Form, Role, Tag};
use super::{MAX_BODIES, Scene};
use crate::collision::wide::PrimitiveW;
use crate::dynamics::{Dynamics, InverseMass, MassProperties, Material, Motion, RigidBody, Transform, Velocity};
use crate::error::{Error, Result, require};
use crate::math::{Aabb, MAX_MAGNITUDE, Pose, Vector, max, min};
use crate::shape::{Shape, UP};
use crate::simd::Record;

/// A body that is moved by more than this share of its reach has jumped. Less is a nudge, and its contacts still hold.
const JUMP: f32 = 0.25;

impl<D: Dynamics> Scene<D> {
    /// Follows a new count or order of bodies. `origins` has each one's old index, or [`NOBODY`] if it is new.
    #[inline(never)]
    pub fn renumber(&mut self, origins: &[u32]) -> Result<()> {
        require(origins.len() <= MAX_BODIES, Error::Limit)?;
        let Self { shuffle, roster, pairs, .. } = self;
        shuffle.plan(roster.tags.len(), origins)?;
        for (tag, _) in roster.tags.iter().zip(shuffle.destinations.iter()).filter(|(_, to)| **to == NOBODY) {
            pairs.graph.alarm.call(tag)?;
        }
        pairs.shuffle(shuffle, &roster.tags)?;
        shuffle.apply(&mut roster.tags, Tag::default())?;
        shuffle.apply(&mut roster.rigids, RigidBody::zero())?;
        shuffle.apply(&mut roster.proxies, Proxy::default())?;
        roster.movers.clear();
        roster.changed = true;
        self.broad.shuffle(shuffle)
    }

    /// Takes a body that is new or has changed, or `None` for one that is invalid.
    #[inline(never)]
    pub fn put(&mut self, index: usize, id: u32, body: Option<&Body<D>>, reshaped: bool) {
        let (old_tag, old) = (self.roster.tags[index], self.roster.rigids[index]);
        let alarm = &mut self.pairs.graph.alarm;
        alarm.general |= alarm.call(&old_tag).is_err();
        (self.roster.changed, self.edited, self.unplaced) = (true, true, true);
        let envelope = &mut self.roster.proxies[index];
        let Some(body) = body else {
            self.roster.tags[index] = Tag { id, edited: true, ..Tag::default() };
            envelope.fix(Aabb::empty());
            return self.broad.place(index as u32, Aabb::empty());
        };

        let (role, renewed) = (role_of(body), reshaped || old_tag.role == Role::Absent);
        let reach = if renewed { measure(body, envelope) } else { old.transform.reach };
        let rigid = rigid_of(body, reach, &old);
        let moved = (body.state.position - old.transform.solid.position.into()).length();
        let jumped = renewed
            || body.sensor != old_tag.sensor
            || body.inverse_mass != old.material.inverse_mass.linear
            || !body.engine_moves && moved > JUMP * reach;
        self.lives = self.lives.wrapping_add(jumped.into());
        self.jumped |= jumped;
        self.roster.rigids[index] = rigid;
        self.roster.tags[index] = Tag {
            id,
            life: if jumped { self.lives } else { old_tag.life },
            island: 0,
            role,
            form: form_of(body),
            sensor: body.sensor,
            edited: true,
            jumped: jumped | old_tag.jumped,
        };
        let filter = Filter { category: body.category, ignore: body.ignore, movable: role == Role::Awake };
        self.broad.set_filter(index as u32, filter);
        if role == Role::Static {
            let bounds = body.shape.aabb(&(self.roster.pose(index as u32) * body.place));
            self.roster.proxies[index].fix(bounds);
            self.broad.place(index as u32, bounds);
        }
    }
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

fn form_of<D: Dynamics>(body: &Body<D>) -> Form {
    match body.shape {
        Shape::Ball { .. } if body.place.position == D::Vector::ZERO => Form::Ball,
        Shape::Box { .. } if body.place == Pose::IDENTITY => Form::Box,
        _ => Form::Other,
    }
}

/// Sets an envelope's outline and core, and gives the body's reach.
fn measure<D: Dynamics>(body: &Body<D>, envelope: &mut Proxy<D>) -> f32 {
    let (inside, rounding) = match body.shape {
        Shape::Ball { radius } => (Shape::Ball { radius: 0.0 }, radius),
        Shape::Capsule { radius, half_height } => (Shape::Box { half: D::Vector::unit(UP) * half_height }, radius),
        Shape::Plane => (Shape::Ball { radius: 0.0 }, MAX_MAGNITUDE),
        shape => (shape, 0.0),
    };
    let (bounds, ball) = (inside.aabb(&body.place), body.shape.inner_ball());
    let corner = bounds.centre().abs() + bounds.half_extents();
    let reach = min(body.place.position.length() + body.shape.bounding_radius(), corner.length() + rounding);
    let core = body.place.transform_point(ball.centre);
    envelope.core = core.into();
    envelope.outline = Outline {
        centre: bounds.centre().into(),
        half: bounds.half_extents().into(),
        rounding,
        thickness: ball.radius,
        most_swing: max(reach - (ball.radius - core.length()), 0.0),
    };
    reach
}

/// The body's numbers, but for those that a forecast fills in.
fn rigid_of<D: Dynamics>(body: &Body<D>, reach: f32, old: &RigidBody<D>) -> RigidBody<D> {
    let turning = D::angular_state(body.state.orientation, body.state.spin);
    let half = match body.shape {
        Shape::Ball { radius } => D::Vector::splat(radius),
        Shape::Box { half } => half,
        _ => D::Vector::ZERO,
    };
    let (position, inverse_inertia) = (body.state.position.into(), D::inertia_w(body.inverse_inertia));
    let same_inertia = inverse_inertia.numbers() == old.mass.inverse_inertia.numbers();
    RigidBody {
        transform: Transform {
            solid: PrimitiveW { position, rotation: turning.rotation, half: half.into() },
            reach,
            ..Record::zero()
        },
        material: Material {
            inverse_mass: InverseMass { linear: body.inverse_mass, angular: Record::zero() },
            root_friction: body.friction.sqrt(),
            restitution: body.restitution,
        },
        acceleration: Record::zero(),
        motion: Motion {
            velocity: Velocity::new(body.state.velocity.into(), turning.spin),
            before: position,
            turn: Record::zero(),
            angle: turning.angle,
            sleep_time: 0.0,
        },
        mass: MassProperties {
            thrust: (body.force * body.inverse_mass).into(),
            torque: D::angular_w(body.torque),
            inverse_inertia,
            inertia: if same_inertia { old.mass.inertia } else { D::gyroscopic_inertia(body.inverse_inertia) },
            carried: if body.engine_moves { 0.0 } else { 1.0 },
        },
    }
}
