//! The nearest point that is in front of a few planes, by Seidel's incremental method ("Small-Dimensional Linear
//! Programming and Convex Hulls Made Easy", 1991). It is exact, so a character that presses into a corner stays still.
//!
//! It works in space and in double precision. In 2D, z is zero.

use arrayvec::ArrayVec;
use glam::DVec3;

use super::probe::MAX_CONTACTS;

/// A point may be behind a plane by this share of the lengths in the problem: the error in a normal.
const TOLERANCE: f64 = 1e-5;

/// Planes are parallel when the square of their sine is less than this.
const PARALLEL: f64 = 1e-14;

/// How much less a level move minds a change of height than one of course. On a slope it then keeps its level speed.
const HEIGHT_SCALE: f64 = 64.0;

/// The points x that have `normal · x >= least`.
#[derive(Clone, Copy)]
struct HalfSpace {
    normal: DVec3,
    least: f64,
}

/// The displacements or velocities that some planes allow.
pub struct Constraints {
    half_spaces: ArrayVec<HalfSpace, { 2 * MAX_CONTACTS }>,
    /// Up, for a level move. Otherwise zero.
    up: DVec3,
    min_cosine: f64,
}

impl Constraints {
    /// With a unit `up`, they are those of a level move. That rises and dips freely along planes whose cosine with up is
    /// at least `min_cosine`, and takes any steeper one for an upright wall as well.
    #[inline(always)]
    pub fn new(up: DVec3, min_cosine: f32) -> Self {
        Self { half_spaces: ArrayVec::new(), up, min_cosine: min_cosine.into() }
    }

    /// Asks that the dot product with a unit normal be at least `least`.
    #[inline(never)]
    pub fn add(&mut self, normal: DVec3, least: f32) {
        let (cosine, least) = (normal.dot(self.up), least.into());
        if cosine != 0.0 && cosine.abs() < self.min_cosine {
            self.half_spaces.push(HalfSpace { normal: normal - self.up * cosine, least });
        }
        self.half_spaces.push(HalfSpace { normal: self.stretched(normal), least });
    }

    /// The allowed vector that is nearest to `target`, if there is any. The target of a level move must be level.
    #[inline(never)]
    pub fn project(&self, target: DVec3) -> Option<DVec3> {
        let planes = &self.half_spaces[..];
        let slack = TOLERANCE * planes.iter().fold(target.length(), |sum, plane| sum + plane.least.abs());
        let shortfall = |plane: &HalfSpace, point: DVec3| plane.least - plane.normal.dot(point);
        // Moves a point onto a plane along a direction.
        let onto = |plane: &HalfSpace, point: DVec3, along: DVec3| {
            let rate = plane.normal.dot(along);
            let is_parallel = rate * rate <= PARALLEL * plane.normal.length_squared() * along.length_squared();
            (!is_parallel).then(|| point + along * (shortfall(plane, point) / rate))
        };
        let mut point = target;
        for (i, first) in planes.iter().enumerate() {
            if shortfall(first, point) <= slack {
                continue;
            }
            let on_plane = onto(first, target, first.normal)?;
            point = on_plane;
            for (j, second) in planes[..i].iter().enumerate() {
                if shortfall(second, point) <= slack {
                    continue;
                }
                let crease = first.normal.cross(second.normal);
                point = onto(second, on_plane, crease.cross(first.normal))?;
                for third in &planes[..j] {
                    if shortfall(third, point) > slack {
                        point = onto(third, point, crease)?;
                    }
                }
                if planes[..j].iter().any(|third| shortfall(third, point) > slack) {
                    return None;
                }
            }
        }
        Some(self.stretched(point))
    }

    /// Takes a normal to the space in which the problem is solved, where heights are smaller, and a point back from it.
    #[inline(always)]
    fn stretched(&self, vector: DVec3) -> DVec3 {
        vector + self.up * (vector.dot(self.up) * (HEIGHT_SCALE - 1.0))
    }
}
