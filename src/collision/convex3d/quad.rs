//! A face of a box, hull or mesh that has at most four corners, and so fits in one register.

use glam::DVec3;

use super::point::direction_and_length;
use crate::collision::Convex;
use crate::math::{D3, Vec3};
use crate::shape::Triangle;

/// A triangle or quadrilateral, in its shape's frame.
pub struct QuadFace {
    /// Anticlockwise about the normal. A triangle repeats its first.
    pub corners: [Vec3; 4],
    /// The index of each corner's vertex.
    pub vertices: [u32; 4],
    /// 3 or 4.
    pub count: usize,
    /// Of unit length, or zero if there is no area.
    pub normal: Vec3,
}

impl QuadFace {
    /// The supporting face along the unit vector `toward`, if it is of this kind. `top` is the id of the support point.
    #[inline(always)]
    pub fn new(shape: &Convex<D3>, top: u32, toward: Vec3) -> Option<Self> {
        match *shape {
            Convex::Hull(hull) => {
                // An id from a cached simplex may be another shape's.
                let face = hull.support_face((top as usize).min(hull.vertices().len() - 1), toward);
                let (corners, normal) = (hull.corners(face), hull.faces()[face].normal);
                let count = Some(corners.len()).filter(|count| (3..=4).contains(count))?;
                let vertices = [corners[0], corners[1], corners[2], corners[3 * (count - 3)]];
                let at = |k: usize| hull.vertices()[vertices[k] as usize];
                Some(Self { corners: [at(0), at(1), at(2), at(3)], vertices, count, normal })
            }
            Convex::Box { half } => Some(Self::of_box(half, toward)),
            Convex::Triangle(corners) => Some(Self::of_triangle(corners)),
            _ => None,
        }
    }

    /// The face of a box whose normal is nearest to `toward`.
    #[inline(always)]
    pub fn of_box(half: Vec3, toward: Vec3) -> Self {
        const AXES: [Vec3; 5] = [Vec3::X, Vec3::Y, Vec3::Z, Vec3::X, Vec3::Y];
        let (lean, toward) = (toward.abs().to_array(), toward.to_array());
        let k = usize::from(lean[1] > lean[0]);
        let k = if lean[2] > lean[k] { 2 } else { k };
        let (sign, positive) = (1f32.copysign(toward[k]), u32::from(toward[k] > 0.0));
        let (centre, along, across) = (AXES[k] * half * sign, AXES[k + 1] * half, AXES[k + 2] * half * sign);
        // A vertex's index has a bit for each axis on whose positive side it is.
        let (i, j) = ([2, 4, 1][k], [4, 1, 2][k]);
        let start = i | (positive * (7 ^ i));
        Self {
            corners: [
                centre + along + across,
                centre - along + across,
                centre - along - across,
                centre + along - across,
            ],
            vertices: [start, start ^ i, start ^ i ^ j, start ^ j],
            count: 4,
            normal: if along == Vec3::ZERO || across == Vec3::ZERO { Vec3::ZERO } else { AXES[k] * sign },
        }
    }

    /// The front of a triangle.
    #[inline(always)]
    pub fn of_triangle(&[a, b, c]: &[Vec3; 3]) -> Self {
        let normal = direction_and_length(Triangle::<D3> { corners: [a, b, c] }.area_vector(), DVec3::ZERO).0.as_vec3();
        Self { corners: [a, b, c, a], vertices: [0, 1, 2, 0], count: 3, normal }
    }
}
