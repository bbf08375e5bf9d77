//! The one table of a body's members. `KlBody2D`, `KlBody3D` and `KlLayout` all know a member by the same name.

use core::ffi::CStr;
use core::mem::offset_of;
use core::ops::Range;

use bytemuck::Pod;

use super::abi::{KlBody2D, KlBody3D, KlLayout, KlShape2D, KlShape3D, Words};
use crate::math::Dimension;
use crate::scene::State;

/// That of a new body, and of every body when the layout has none: between wood on wood and rubber on stone.
const DEFAULT_FRICTION: f32 = 0.5;

const fn words_of<B, T>(offset: usize, _: fn(&B) -> &T) -> Range<usize> {
    offset / 4..(offset + size_of::<T>()) / 4
}

const fn c_name(terminated: &str) -> &CStr {
    let Ok(name) = CStr::from_bytes_with_nul(terminated.as_bytes()) else { panic!("a name ends in its only zero") };
    name
}

macro_rules! members {
    ($($member:ident = $name:ident,)*) => {
        /// A member of a body.
        #[derive(Clone, Copy, Debug, PartialEq)]
        pub enum Member {
            $($member,)*
            /// Only an engine's own struct has one.
            CenterOfMass,
            Shape,
            Reserved,
        }

        /// The members that are numbers in both a `KlBody` and a layout. Those that the library writes come first, the
        /// velocities before the pose.
        pub const MEMBERS: &[Member] = &[$(Member::$member),*];

        impl Member {
            /// Its name in C.
            pub fn name(self) -> &'static CStr {
                match self {
                    $(Self::$member => const { c_name(concat!(stringify!($name), "\0")) },)*
                    Self::CenterOfMass => c"centerOfMass",
                    Self::Shape => c"shape",
                    Self::Reserved => c"reserved",
                }
            }

            /// Its words in a `KlBody2D` and in a `KlBody3D`, if it is one of [`MEMBERS`].
            #[inline(always)]
            fn spans(self) -> [Range<usize>; 2] {
                match self {
                    $(Self::$member => [
                        words_of(offset_of!(KlBody2D, $name), |body: &KlBody2D| &body.$name),
                        words_of(offset_of!(KlBody3D, $name), |body: &KlBody3D| &body.$name),
                    ],)*
                    _ => [0..0, 0..0],
                }
            }
        }

        impl KlLayout {
            /// Each member that is numbers, in the order of [`Member`], and its offset in the engine's struct.
            pub(crate) fn offsets_mut(&mut self) -> [(Member, &mut i32); MEMBERS.len() + 1] {
                [$((Member::$member, &mut self.$name),)* (Member::CenterOfMass, &mut self.centerOfMass)]
            }
        }
    };
}

members! {
    Velocity = velocity,
    AngularVelocity = angularVelocity,
    Position = position,
    Orientation = orientation,
    InverseInertia = inverseMomentOfInertia,
    InverseMass = inverseMass,
    Id = id,
    Force = force,
    Torque = torque,
    Friction = friction,
    Restitution = restitution,
    Category = category,
    Ignore = ignore,
    Flags = flags,
    LinearDamping = linearDamping,
    AngularDamping = angularDamping,
    GravityScale = gravityScale,
    RollingResistance = rollingResistance,
}

impl Member {
    /// Whether its numbers are floats or doubles, and not integers.
    #[inline(always)]
    pub fn is_real(self) -> bool {
        !matches!(self, Self::Id | Self::Category | Self::Ignore | Self::Flags)
    }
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
        let [in_2d, in_3d] = member.spans();
        if Self::AXES == 2 { in_2d } else { in_3d }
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

    /// Its pose and velocities, unchecked.
    #[inline(always)]
    fn state<D: Dimension>(&self) -> State<D> {
        State {
            position: self.get(Member::Position),
            orientation: self.get(Member::Orientation),
            velocity: self.get(Member::Velocity),
            spin: self.get(Member::AngularVelocity),
        }
    }

    /// Changes its velocities, and its pose if that is wanted.
    #[inline(always)]
    fn set_state<D: Dimension>(&mut self, state: &State<D>, with_pose: bool) {
        self.set(Member::Velocity, state.velocity);
        self.set(Member::AngularVelocity, state.spin);
        if with_pose {
            self.set(Member::Position, state.position);
            self.set(Member::Orientation, state.orientation);
        }
    }

    /// A static body at the origin.
    #[inline(always)]
    fn massless(shape: Self::Shape) -> Self {
        let mut body = Self::default();
        *body.shape_mut() = shape;
        body.set(Member::Friction, DEFAULT_FRICTION);
        if Self::AXES == 3 {
            body.set(Member::Orientation, [1f32, 0.0, 0.0, 0.0]);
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
