//! The part of a shape that it would rest on, and where that lies over a triangle.

use arrayvec::ArrayVec;

use super::probe::Probe;
use crate::collision::{Convex, NarrowPhase};
use crate::math::{Dimension, Vector};
use crate::shape::{Shape, Triangle};

/// The most corners that [`Narrowphase::face`] gives, and room for each border of a triangle to add to them.
const MOST_CORNERS: usize = 40;

/// A capsule stands on its end when its axis has this cosine with the normal. Below it, the line from its lowest point
/// along its side is within a hundredth of the radius of its surface.
const STANDING: f32 = 0.14;

/// A point of the shape, named for as long as the same features make it.
#[derive(Clone, Copy)]
pub struct Corner<D: Dimension> {
    pub at: D::Vector,
    pub id: u32,
}

/// A point, a line or a convex polygon.
pub struct Sole<D: Dimension> {
    pub corners: ArrayVec<Corner<D>, MOST_CORNERS>,
}

/// One name from two, by Knuth's multiplicative hash.
#[inline(always)]
pub fn mix(a: u32, b: u32) -> u32 {
    (a.rotate_left(13) ^ b).wrapping_add(1).wrapping_mul(0x9e37_79b1)
}

impl<D: NarrowPhase> Sole<D> {
    /// What the shape turns toward a surface that has this unit normal.
    #[inline(always)]
    pub fn new(probe: &Probe<D>, convex: &Convex<D>, normal: D::Vector) -> Self {
        let mut corners = ArrayVec::new();
        let mut add = |at, id| corners.push(Corner { at, id });
        match *probe.shape {
            Shape::Ball { radius } => add(normal * -radius, 0),
            Shape::Capsule { radius, half_height } => {
                let axis = probe.axis;
                let (lean, low) = (axis.dot(normal), u32::from(axis.dot(normal) < 0.0));
                let top = axis * half_height.copysign(lean);
                add(-top - normal * radius, low);
                if lean.abs() < STANDING {
                    let side = normal - axis * lean;
                    add(top - side * (radius / side.length()), 1 - low);
                }
            }
            _ => D::face(convex, probe.pose.rotation, -normal, &mut add),
        }
        Self { corners }
    }

    /// Visits the corners of the part that is in the shadow of `triangle` along `normal`, by the method of Sutherland
    /// and Hodgman. `name` tells the new corners from those of other triangles.
    pub fn clip(&self, triangle: &Triangle<D>, name: u32, normal: D::Vector, visit: impl FnMut(&Corner<D>)) {
        let mut stores = [const { ArrayVec::<_, MOST_CORNERS>::new_const() }; 2];
        let [mut kept, mut spare] = stores.each_mut();
        for k in 0..D::AXES {
            let outline = if k == 0 { &self.corners[..] } else { &kept[..] };
            let Some(mut from) = outline.last() else { return };
            let outward = triangle.outward(k, normal);
            let beyond = |corner: &Corner<D>| (corner.at - triangle.corners[k]).dot(outward);
            spare.clear();
            for (place, to) in outline.iter().enumerate() {
                let (before, after) = (beyond(from), beyond(to));
                // A line has one edge, not two. Only rounding can overfill the store, with corners that add nothing.
                if (before > 0.0) != (after > 0.0) && (place > 0 || outline.len() > 2) {
                    let at = from.at + (to.at - from.at) * (before / (before - after));
                    let _ = spare.try_push(Corner { at, id: mix(mix(name, k as u32), from.id.wrapping_add(to.id)) });
                }
                if after <= 0.0 {
                    let _ = spare.try_push(*to);
                }
                from = to;
            }
            (kept, spare) = (spare, kept);
        }
        kept.iter().for_each(visit);
    }
}
