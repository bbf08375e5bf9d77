//! The one table of a body's members. `KlBody2D`, `KlBody3D` and `KlLayout` all know a member by the same name.

use core::mem::offset_of;
use core::ops::Range;

use bytemuck::Pod;

use super::abi::{KlBody2D, KlBody3D, KlLayout, KlShape2D, KlShape3D, Words};

/// That of a new body, and of every body when the layout has none: between wood on wood and rubber on stone.
const DEFAULT_FRICTION: f32 = 0.5;

/// A member of a body other than its shape.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Member {
    /// The word at which it starts in a `KlBody2D` and a `KlBody3D`, and the word at which it ends.
    in_body: [[usize; 2]; 2],
}

const fn words_of<B, T>(offset: usize, _: fn(&B) -> &T) -> [usize; 2] {
    [offset / 4, (offset + size_of::<T>()) / 4]
}

macro_rules! members {
    ($($constant:ident = $name:ident,)*) => {
        $(pub const $constant: Member = Member {
            in_body: [
                words_of(offset_of!(KlBody2D, $name), |body: &KlBody2D| &body.$name),
                words_of(offset_of!(KlBody3D, $name), |body: &KlBody3D| &body.$name),
            ],
        };)*

        /// Every member. Those that the library writes come first, the velocities before the pose.
        pub const MEMBERS: &[Member] = &[$($constant),*];

        impl KlLayout {
            /// The offset of each of [`MEMBERS`] in the engine's struct.
            pub(crate) fn offsets_mut(&mut self) -> [&mut i32; MEMBERS.len()] {
                [$(&mut self.$name),*]
            }
        }
    };
}

members! {
    VELOCITY = velocity,
    ANGULAR_VELOCITY = angularVelocity,
    POSITION = position,
    ORIENTATION = orientation,
    INVERSE_INERTIA = inverseMomentOfInertia,
    INVERSE_MASS = inverseMass,
    ID = id,
    FORCE = force,
    TORQUE = torque,
    FRICTION = friction,
    RESTITUTION = restitution,
    CATEGORY = category,
    IGNORE = ignore,
    FLAGS = flags,
    LINEAR_DAMPING = linearDamping,
    ANGULAR_DAMPING = angularDamping,
    GRAVITY_SCALE = gravityScale,
    ROLLING_RESISTANCE = rollingResistance,
}

/// `KlBody2D` or `KlBody3D`.
pub trait BodyStruct: Words + Default {
    type Shape;

    /// The number of axes.
    const AXES: usize;
    /// How many bytes at its start hold its pose and all of its shape but the geometry.
    const POSE_AND_SHAPE: usize;

    fn shape(&self) -> &Self::Shape;

    fn shape_mut(&mut self) -> &mut Self::Shape;

    fn reserved(&self) -> &[u32];

    /// The words of a member.
    #[inline(always)]
    fn span(member: Member) -> Range<usize> {
        let [start, end] = member.in_body[Self::AXES - 2];
        start..end
    }

    /// A member's value. `T` must be of its size.
    #[inline(always)]
    fn get<T: Pod>(&self, member: Member) -> T {
        *bytemuck::from_bytes(bytemuck::must_cast_slice(&self.words()[Self::span(member)]))
    }

    /// Changes a member. `T` must be of its size.
    #[inline(always)]
    fn set<T: Pod>(&mut self, member: Member, value: T) {
        self.words_mut()[Self::span(member)].copy_from_slice(bytemuck::must_cast_slice(&[value]));
    }

    /// A static body at the origin.
    #[inline(always)]
    fn massless(shape: Self::Shape) -> Self {
        let mut body = Self::default();
        *body.shape_mut() = shape;
        body.set(FRICTION, DEFAULT_FRICTION);
        if Self::AXES == 3 {
            body.set(ORIENTATION, [1f32, 0.0, 0.0, 0.0]);
        }
        body
    }
}

macro_rules! body_struct {
    ($body:ty, $shape:ty, $axes:literal) => {
        impl BodyStruct for $body {
            type Shape = $shape;

            const AXES: usize = $axes;
            const POSE_AND_SHAPE: usize = offset_of!($body, shape.geometry);

            #[inline(always)]
            fn shape(&self) -> &$shape {
                &self.shape
            }

            #[inline(always)]
            fn shape_mut(&mut self) -> &mut $shape {
                &mut self.shape
            }

            #[inline(always)]
            fn reserved(&self) -> &[u32] {
                &self.reserved
            }
        }
    };
}
body_struct!(KlBody2D, KlShape2D, 2);
body_struct!(KlBody3D, KlShape3D, 3);
