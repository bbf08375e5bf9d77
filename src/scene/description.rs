//! What the scene is told, and what it tells.

use crate::collision::Manifold;
use crate::dynamics::Units;
use crate::math::{Dimension, Pose, max, min, sqrt};
use crate::shape::Shape;

/// The index of a body that is not there.
pub const NO_BODY: u32 = u32::MAX;

/// What holds for the whole scene.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Settings<D: Dimension> {
    /// The acceleration of every body that has mass.
    pub gravity: D::Vector,
    /// Those of every number in the scene.
    pub units: Units,
    /// Slower impacts do not bounce.
    pub bounce_threshold: f32,
    /// The parts into which a step is cut: at least 1.
    pub substeps: u32,
    /// The passes over the contacts in each stage of a substep: at least 1.
    pub iterations: u32,
    /// The rate at which movable bodies lose velocity. It is not negative.
    pub linear_damping: f32,
    /// That for angular velocity.
    pub angular_damping: f32,
    /// Whether bodies at rest may sleep.
    pub sleep: bool,
    /// The frequency of the contacts' springs, or zero if they are rigid.
    pub contact_hertz: f32,
    /// How a pair gets its friction.
    pub friction_mix: Mix,
    /// How it gets its restitution.
    pub restitution_mix: Mix,
    /// Whether calls come with a [`ContactHook`].
    pub has_hook: bool,
}

/// How a pair's coefficient follows from those of its bodies.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mix {
    /// The geometric mean.
    Geometric,
    /// The arithmetic mean.
    Average,
    /// The lesser.
    Min,
    /// The greater.
    Max,
    /// The product.
    Product,
}

impl Mix {
    /// The coefficient of a pair.
    pub fn of(self, a: f32, b: f32) -> f32 {
        match self {
            Self::Geometric => sqrt(a) * sqrt(b),
            Self::Average => 0.5 * (a + b),
            Self::Min => min(a, b),
            Self::Max => max(a, b),
            Self::Product => a * b,
        }
    }
}

/// The part of a body that a step changes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct State<D: Dimension> {
    /// Of the centre of mass.
    pub position: D::Vector,
    /// Its turn.
    pub orientation: D::Orientation,
    /// Of the centre of mass.
    pub velocity: D::Vector,
    /// In world axes.
    pub spin: D::Angular,
}

/// What a call has made of a body.
#[derive(Clone, Copy, Debug)]
pub struct Outcome<D: Dimension> {
    /// Its new state.
    pub state: State<D>,
    /// What its orientation means.
    pub rotation: D::Rotation,
    /// What its last step added to its position, before the sum was rounded.
    pub displacement: D::Vector,
    /// Whether its last step turned it.
    pub has_turned: bool,
}

/// A body whose numbers have all been checked.
#[derive(Clone, Copy, Debug)]
pub struct Body<'a, D: Dimension> {
    /// Its pose and velocity.
    pub state: State<D>,
    /// With this and the inverse inertia zero, it is immovable.
    pub inverse_mass: f32,
    /// In its own axes.
    pub inverse_inertia: D::Inertia,
    /// Its shape.
    pub shape: Shape<'a, D>,
    /// The shape's place in the body's frame.
    pub place: Pose<D>,
    /// The centre of mass, in the frame that the engine has for the body. Everything else here is measured from it.
    pub centre_of_mass: D::Vector,
    /// A steady force on the centre of mass, in world axes.
    pub force: D::Vector,
    /// A steady torque, in world axes.
    pub torque: D::Angular,
    /// See [`Settings::friction_mix`].
    pub friction: f32,
    /// See [`Settings::restitution_mix`].
    pub restitution: f32,
    /// Added to the scene's. It is not negative.
    pub linear_damping: f32,
    /// That for angular velocity.
    pub angular_damping: f32,
    /// Multiplies the scene's gravity.
    pub gravity_scale: f32,
    /// The torque against rolling is at most this times the normal force. A pair takes the greater.
    pub rolling_resistance: f32,
    /// A pair is skipped when either's category has a bit of the other's `ignore`.
    pub category: u32,
    /// See `category`.
    pub ignore: u32,
    /// `ignore` is a mask instead: a pair needs each one's category to have a bit of the other's. It is so for all or none.
    pub masked: bool,
    /// Its contacts are reported, and push nothing.
    pub sensor: bool,
    /// The engine writes its pose.
    pub engine_moves: bool,
    /// The contact hook is called for its contacts.
    pub hook: bool,
    /// It stops only what comes down on it from its own +y side.
    pub one_way: bool,
    /// Immovable sensors see it even if it is immovable.
    pub sensed: bool,
}

/// A shape, and its place in its body's frame.
#[derive(Clone, Copy, Debug)]
pub struct LocalShape<'a, D: Dimension> {
    /// The shape.
    pub shape: Shape<'a, D>,
    offset: D::Vector,
    /// `None` if it lies along the body's axes, as most do.
    rotation: Option<D::Rotation>,
}

impl<'a, D: Dimension> LocalShape<'a, D> {
    /// A shape at a place.
    pub fn new(shape: Shape<'a, D>, place: Pose<D>) -> Self {
        let rotation = Some(place.rotation).filter(|&rotation| rotation != Pose::<D>::IDENTITY.rotation);
        Self { shape, offset: place.position, rotation }
    }

    /// Its position in its body's frame.
    pub fn offset(&self) -> D::Vector {
        self.offset
    }

    /// Its pose, given its body's.
    #[inline(always)]
    pub fn placed(&self, body: Pose<D>) -> Pose<D> {
        let rotation = self.rotation.map_or(body.rotation, |own| body.rotation * own);
        Pose { position: body.transform_point(self.offset), rotation }
    }
}

/// Lends the bodies' shapes for one call. The scene keeps no reference to geometry.
pub trait Shapes<D: Dimension>: Sync {
    /// The shape of the valid body in a slot, unless the engine has changed that body without saying so.
    fn get(&self, slot: u32) -> Option<&LocalShape<'_, D>>;
}

/// A contact between two bodies.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Contact<D: Dimension> {
    /// Their indices.
    pub bodies: [u32; 2],
    /// In world coordinates.
    pub manifold: Manifold<D>,
    /// The impulse on the first body along the normal, at each point.
    pub impulses: [f32; 4],
    /// The impulse on the first body across the normal.
    pub friction: D::Vector,
    /// Whether either body is a sensor.
    pub sensor: bool,
}

/// What the engine may decide about a contact.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rule<D: Dimension> {
    /// Whether it is solved.
    pub enabled: bool,
    /// It is not negative.
    pub friction: f32,
    /// From 0 to 1.
    pub restitution: f32,
    /// That of the second body's surface, besides the body's own.
    pub surface_velocity: D::Vector,
}

/// Gives the rule of a contact, from the contact, its bodies' ids, and the rule that it would have had.
pub type ContactHook<'a, D> = &'a dyn Fn(&Contact<D>, [u32; 2], Rule<D>) -> Rule<D>;

/// Two bodies have begun to touch, or have ceased to.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Event {
    /// Whether they have begun.
    pub began: bool,
    /// Whether either is a sensor.
    pub sensor: bool,
    /// Their indices, or [`NO_BODY`] for one that has been removed.
    pub bodies: [u32; 2],
    /// Their ids.
    pub ids: [u32; 2],
}
