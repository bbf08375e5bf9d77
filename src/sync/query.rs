//! The engine's bodies as a scene query sees them.

use super::abi::{Abi, KL_ONE_WAY, KL_SENSOR, KL_STARTED_INSIDE, KlIgnore};
use super::array::Array;
use super::member::{BodyStruct, Member};
use super::shape::placed_shape;
use crate::error::{Error, Result, require};
use crate::math::Rotation;
use crate::scene::Colliders;
use crate::shape::{PlacedShape, UP};
use crate::simd::prefetch_all;

/// The bodies as they are now, less those that a query ignores.
pub struct Filtered<'a, D> {
    array: Array<'a, D>,
    ignore: KlIgnore,
}

impl<'a, D: Abi> Filtered<'a, D> {
    pub fn new(array: Array<'a, D>, ignore: KlIgnore) -> Result<Self> {
        require(ignore.flags & !(KL_SENSOR | KL_STARTED_INSIDE) == 0 && ignore.reserved == [0; 4], Error::Reserved)?;
        Ok(Self { array, ignore })
    }
}

impl<D: Abi> Colliders<D> for Filtered<'_, D> {
    fn count(&self) -> usize {
        self.array.len()
    }

    #[inline(never)]
    fn get(&self, index: u32) -> Option<PlacedShape<'_, D>> {
        let (index, ignore) = (index as usize, &self.ignore);
        let is_there = index < self.array.len() && self.array.address(index).cast_const() != ignore.body;
        let body = is_there.then(|| self.array.read_collider(index))?;
        let is_wanted = body.get::<u32>(Member::Category) & ignore.category
            | body.get::<u32>(Member::Flags) & ignore.flags & KL_SENSOR
            == 0;
        // SAFETY: The engine keeps its bodies' geometry for the length of the call.
        is_wanted.then(|| {
            unsafe { placed_shape(body.shape(), body.get(Member::Position), body.get(Member::Orientation)) }.ok()
        })?
    }

    fn prefetch(&self, index: u32) {
        if (index as usize) < self.array.len() {
            prefetch_all(self.array.address(index as usize).cast::<D::Body>());
        }
    }

    fn ignores_inside(&self) -> bool {
        self.ignore.flags & KL_STARTED_INSIDE != 0
    }

    fn one_way_axis(&self, index: u32) -> Option<D::Vector> {
        let body = self.array.read_collider(index as usize);
        let is_one_way = body.get::<u32>(Member::Flags) & KL_ONE_WAY != 0;
        is_one_way.then(|| D::rotation(body.get(Member::Orientation)).ok().map(|rotation| rotation.axis(UP)))?
    }
}
