//! The shapes that own memory.

use core::mem::offset_of;

use super::{Compound, Hull, Mesh, Shape};
use crate::lock::Mutex;
use crate::math::{D2, D3, Dimension};

/// The serial of the newest geometry. It is behind a lock because some 32-bit targets have no 64-bit atomics.
static LAST_SERIAL: Mutex<u64> = Mutex::new(0);

/// What a [`Geometry`] holds.
#[derive(Debug)]
pub enum GeometryData<D: Dimension> {
    /// A convex polyhedron or polygon.
    Hull(Hull<D>),
    /// A surface of triangles or segments.
    Mesh(Mesh<D>),
    /// Convex shapes that move as one.
    Compound(Compound<D>),
}

/// Immutable data that any number of shapes and threads may share.
#[derive(Debug)]
pub struct Geometry<D: Dimension> {
    serial: u64,
    data: GeometryData<D>,
}

// C sees no auto traits, so nothing else would notice if these were lost.
const _: () = {
    const fn is_shared_by_threads<T: Send + Sync>() {}
    is_shared_by_threads::<Geometry<D2>>();
    is_shared_by_threads::<Geometry<D3>>();
};

impl<D: Dimension> Geometry<D> {
    /// Where its serial is, in bytes. That is never zero, and never that of other geometry, even one that had the same
    /// address. Compare it for equality only.
    pub const SERIAL_OFFSET: usize = offset_of!(Self, serial);

    /// Gives `data` the next serial.
    pub fn new(data: GeometryData<D>) -> Self {
        let mut last = LAST_SERIAL.lock();
        *last += 1;
        Self { serial: *last, data }
    }

    /// The shape that this is the data of.
    #[inline(always)]
    pub fn shape(&self) -> Shape<'_, D> {
        match &self.data {
            GeometryData::Hull(hull) => Shape::Hull(hull),
            GeometryData::Mesh(mesh) => Shape::Mesh(mesh),
            GeometryData::Compound(compound) => Shape::Compound(compound),
        }
    }
}
