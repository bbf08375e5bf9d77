//! What each kind of box contact gives first: a normal and its deepest point.

use crate::collision::wide::PointW;
use crate::math::{D3, Vec3W};
use crate::simd::record;

record! {
    /// A contact of one point.
    pub struct PointContact<F> {
        pub normal: Vec3W<F>,
        pub point: PointW<D3, F>,
        pub id: F,
    }
}
