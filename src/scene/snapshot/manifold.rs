//! A manifold in a snapshot: where it was found, its forces, and what it did in the last step.

use crate::collision::NO_PART;
use crate::collision::wide::{NO_SEPARATION, PointW};
use crate::dynamics::{Dynamics, PersistentManifold};
use crate::error::Result;
use crate::math::Linear;
use crate::simd::Record;
use crate::snapshot::{MAX_LENGTH, Reader, Writer, expect, flag};

/// The number of points is in these bits.
const COUNT: u32 = 7;
/// The last step left it out.
const DISABLED: u32 = 8;
/// A one-way body holds the other here.
const LANDED: u32 = 16;
/// It names children or triangles.
const PARTS: u32 = 32;
/// It has a torque against rolling.
const ROLLING: u32 = 64;

/// No component of a rotation is greater.
pub const MAX_UNIT: f32 = 2.0;
/// The square of a normal's length is nearer to 1 than this, which is far more than any rounding.
const NORMAL_TOLERANCE: f32 = 0.01;

/// Reads a vector of unit length.
#[inline(always)]
pub fn read_normal<D: Dynamics>(input: &mut Reader) -> Result<D::VectorW<f32>> {
    let normal: D::VectorW<f32> = input.take()?;
    expect((normal.dot(normal) - 1.0).abs() < NORMAL_TOLERANCE).map(|()| normal)
}

#[inline(always)]
pub fn write_manifold<D: Dynamics>(out: &mut Writer, manifold: &PersistentManifold<D>, disabled: bool) {
    let PersistentManifold { geometry, warm_start, report, rolling_torque, .. } = manifold;
    let (patch, count, parts) =
        (manifold.patch(), manifold.count().min(D::MAX_POINTS), manifold.children_and_triangles());
    let (has_parts, rolls) = (parts != [[NO_PART; 2]; 2], rolling_torque.numbers().iter().any(|&torque| torque != 0.0));
    let flags = flag(disabled, DISABLED) | flag(manifold.has_landed(), LANDED) | flag(has_parts, PARTS);
    out.put(&(count as u32 | flags | flag(rolls, ROLLING)));
    out.put(&geometry.rotations);
    out.put(&[patch.normal, patch.offset]);
    out.put(&[warm_start.friction, warm_start.sustained_friction, report.friction]);
    out.put(&warm_start.twist);
    for k in 0..count {
        out.put(&patch.points[k]);
        // The solver has not set the separations of one that it left out, and nothing reads them.
        out.put(&[if disabled { 0.0 } else { report.separations[k] }, geometry.manifold.ids[k]]);
        out.put(&[warm_start.normal[k], warm_start.sustained[k], report.impulses[k]]);
    }
    if has_parts {
        out.put(&parts);
    }
    if rolls {
        out.put(rolling_torque);
    }
}

/// Fills in a manifold that is all zero, and says whether it was disabled.
#[inline(never)]
pub fn read_manifold<D: Dynamics>(input: &mut Reader, manifold: &mut PersistentManifold<D>) -> Result<bool> {
    let flags = input.flags(COUNT | DISABLED | LANDED | PARTS | ROLLING)?;
    let (PersistentManifold { geometry, warm_start, report, .. }, count) = (&mut *manifold, (flags & COUNT) as usize);
    expect((1..=D::MAX_POINTS).contains(&count))?;
    let found = &mut geometry.manifold;
    (found.count, geometry.rotations) = (count as f32, input.within(MAX_UNIT)?);
    (found.patch.normal, found.patch.offset) = (read_normal::<D>(input)?, input.within(MAX_LENGTH)?);
    [warm_start.friction, warm_start.sustained_friction, report.friction] = input.finite()?;
    warm_start.twist = input.finite()?;
    for k in 0..D::MAX_POINTS {
        found.patch.points[k] = PointW { separation: NO_SEPARATION, ..Record::zero() };
        if k < count {
            found.patch.points[k] = input.within(MAX_LENGTH)?;
            [report.separations[k], found.ids[k]] = input.within(MAX_LENGTH)?;
            [warm_start.normal[k], warm_start.sustained[k], report.impulses[k]] = input.finite()?;
        }
    }
    if flags & PARTS != 0 {
        manifold.set_children_and_triangles(input.take()?);
    }
    if flags & ROLLING != 0 {
        manifold.rolling_torque = input.finite()?;
    }
    manifold.set_landed(flags & LANDED != 0);
    Ok(flags & DISABLED != 0)
}
