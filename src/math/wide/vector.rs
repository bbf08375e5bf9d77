//! A vector in each lane.

use core::ops::{Add, Mul, Neg, Sub};

use glam::{Vec2, Vec3};

use crate::simd::{Lanes, Record, record};

/// A record that can be added and scaled: a vector, or a spin in either dimension.
pub trait Linear<F: Lanes>:
    Record<Number = F> + Add<Output = Self> + Sub<Output = Self> + Neg<Output = Self> + Mul<F, Output = Self>
{
    /// The dot product.
    #[inline(always)]
    fn dot(self, other: Self) -> F {
        let (a, b) = (self.numbers(), other.numbers());
        let mut sum = a[0] * b[0];
        for k in 1..a.len() {
            sum = sum + a[k] * b[k];
        }
        sum
    }

    /// The length.
    #[inline(always)]
    fn length(self) -> F {
        if let [only] = self.numbers() { only.abs() } else { self.dot(self).sqrt() }
    }

    /// The result of `change` on each component.
    #[inline(always)]
    fn map(mut self, change: impl Fn(F) -> F) -> Self {
        for number in self.numbers_mut() {
            *number = change(*number);
        }
        self
    }

    /// The result of `join` on each pair of components.
    #[inline(always)]
    fn zip(mut self, other: Self, join: impl Fn(F, F) -> F) -> Self {
        for k in 0..other.numbers().len() {
            self.numbers_mut()[k] = join(self.numbers()[k], other.numbers()[k]);
        }
        self
    }
}

impl<F: Lanes> Linear<F> for F {}

/// Declares a vector with these components, which converts to and from glam's when it has one lane.
macro_rules! vector {
    ($(#[$about:meta])* $name:ident, $single:ident, $($axis:ident)*) => {
        record! {
            $(#[$about])*
            pub struct $name<F> {
                $(#[doc = concat!("The component along ", stringify!($axis), ".")] pub $axis: F,)*
            }
        }

        impl<F: Lanes> Linear<F> for $name<F> {}

        impl<F: Lanes> Add for $name<F> {
            type Output = Self;

            #[inline(always)]
            fn add(self, other: Self) -> Self {
                Self { $($axis: self.$axis + other.$axis,)* }
            }
        }

        impl<F: Lanes> Sub for $name<F> {
            type Output = Self;

            #[inline(always)]
            fn sub(self, other: Self) -> Self {
                Self { $($axis: self.$axis - other.$axis,)* }
            }
        }

        impl<F: Lanes> Neg for $name<F> {
            type Output = Self;

            #[inline(always)]
            fn neg(self) -> Self {
                Self { $($axis: -self.$axis,)* }
            }
        }

        impl<F: Lanes> Mul<F> for $name<F> {
            type Output = Self;

            #[inline(always)]
            fn mul(self, scale: F) -> Self {
                Self { $($axis: self.$axis * scale,)* }
            }
        }

        impl<F: Lanes> From<$single> for $name<F> {
            #[inline(always)]
            fn from(vector: $single) -> Self {
                Self { $($axis: F::splat(vector.$axis),)* }
            }
        }

        impl From<$name> for $single {
            #[inline(always)]
            fn from(vector: $name) -> Self {
                Self::new($(vector.$axis),*)
            }
        }
    };
}

vector!(
    /// A vector of the plane in each lane.
    Vec2W, Vec2, x y
);
vector!(
    /// A vector of space in each lane.
    Vec3W, Vec3, x y z
);

impl<F: Lanes> Vec2W<F> {
    /// The vector turned a quarter anticlockwise.
    #[inline(always)]
    pub fn perp(self) -> Self {
        Self { x: -self.y, y: self.x }
    }

    /// The cross product.
    #[inline(always)]
    pub fn cross(self, other: Self) -> F {
        self.x * other.y - self.y * other.x
    }
}

impl<F: Lanes> Vec3W<F> {
    /// The cross product.
    #[inline(always)]
    pub fn cross(self, other: Self) -> Self {
        Self {
            x: self.y * other.z - self.z * other.y,
            y: self.z * other.x - self.x * other.z,
            z: self.x * other.y - self.y * other.x,
        }
    }

    /// Two unit vectors square to this unit vector and to each other, after Duff and others, "Building an Orthonormal
    /// Basis, Revisited" (2017).
    #[inline(always)]
    pub fn tangents(self) -> [Self; 2] {
        let Self { x, y, z } = self;
        let sign = F::select(z.simd_lt(F::zero()), F::splat(-1.0), F::splat(1.0));
        let a = F::splat(-1.0) / (sign + z);
        let b = x * y * a;
        [Self { x: sign * x * x * a + 1.0, y: sign * b, z: -sign * x }, Self { x: b, y: sign + y * y * a, z: -y }]
    }
}
