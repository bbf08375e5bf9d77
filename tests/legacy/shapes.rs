//! Balls and boxes as the routines take them, with their exact geometry in double precision.

use glam::{DQuat, DVec3, Vec3};
use kolari::ffi::*;

/// A box, or with two `axes` a rectangle in the plane z = 0. Its numbers are those of floats.
#[derive(Clone, Copy, Debug)]
pub struct Block {
    pub axes: usize,
    pub centre: Vec3,
    pub half: Vec3,
    pub quaternion: [f32; 4],
    pub angle: f32,
}

/// What a test found.
#[derive(Clone, Debug, PartialEq)]
pub struct Contact {
    pub normal: DVec3,
    /// On the first shape and on the second.
    pub points: Vec<[DVec3; 2]>,
}

impl Contact {
    fn new(axes: usize, count: usize, [i1, i2, normal]: [[f32; 24]; 3]) -> Self {
        let vector =
            |floats: &[f32]| DVec3::from_array([0, 1, 2].map(|k| if k < axes { floats[k].into() } else { 0.0 }));
        let points = (0..count).map(|k| [vector(&i1[k * axes..]), vector(&i2[k * axes..])]).collect();
        Self { normal: vector(&normal), points }
    }

    pub fn depths(&self) -> Vec<f64> {
        self.points.iter().map(|[first, second]| (*second - *first).dot(self.normal)).collect()
    }

    pub fn deepest(&self) -> f64 {
        self.depths().into_iter().fold(f64::MIN, f64::max)
    }
}

/// Which of a test's twins to call.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Twin {
    Plain,
    Deep,
}

impl Block {
    pub fn new(axes: usize, centre: DVec3, half: DVec3, turn: DQuat) -> Self {
        let flat = |vector: DVec3| vector.with_z(if axes == 2 { 0.0 } else { vector.z }).as_vec3();
        let quaternion = [turn.w, turn.x, turn.y, turn.z].map(|x| x as f32);
        Self { axes, centre: flat(centre), half: flat(half), quaternion, angle: 2.0 * turn.z.atan2(turn.w) as f32 }
    }

    pub fn turn(&self) -> DQuat {
        let [w, x, y, z] = self.quaternion.map(f64::from);
        if self.axes == 2 {
            DQuat::from_rotation_z(self.angle.into())
        } else {
            DQuat::from_xyzw(x, y, z, w).normalize()
        }
    }

    pub fn directions(&self) -> Vec<DVec3> {
        DVec3::AXES[..self.axes].iter().map(|&axis| self.turn() * axis).collect()
    }

    pub fn corners(&self) -> Vec<DVec3> {
        let (turn, half) = (self.turn(), self.half.as_dvec3());
        let signs = |bits: usize| DVec3::from_array([0, 1, 2].map(|k| if bits >> k & 1 == 0 { -1.0 } else { 1.0 }));
        (0..1 << self.axes).map(|bits| self.centre.as_dvec3() + turn * (half * signs(bits))).collect()
    }

    /// From the surface. It is negative inside.
    pub fn distance(&self, point: DVec3) -> f64 {
        let beyond = (self.turn().inverse() * (point - self.centre.as_dvec3())).abs() - self.half.as_dvec3();
        let greatest = beyond.to_array()[..self.axes].iter().copied().fold(f64::MIN, f64::max);
        if greatest > 0.0 { beyond.max(DVec3::ZERO).length() } else { greatest }
    }

    pub fn scaled(self, scale: f32) -> Self {
        Self { centre: self.centre * scale, half: self.half * scale, ..self }
    }

    pub fn moved(self, step: DVec3) -> Self {
        Self { centre: (self.centre.as_dvec3() + step).as_vec3(), ..self }
    }

    /// The box test, with this box first.
    pub fn test(&self, other: &Self, twin: Twin) -> Option<Contact> {
        let [p1, r1, p2, r2] = [&self.centre, &self.half, &other.centre, &other.half].map(|v| v.as_ref().as_ptr());
        let (mut results, mut count) = ([[f32::NAN; 24]; 3], -1);
        let [i1, i2, normal] = results.each_mut().map(|result| result.as_mut_ptr());
        let hit = if self.axes == 2 {
            let test = if twin == Twin::Deep { rectRectIntersectionDeep } else { rectRectIntersection };
            unsafe { test(p1, r1, self.angle, p2, r2, other.angle, i1, i2, normal, &mut count) }
        } else {
            let test = if twin == Twin::Deep { boxBoxIntersectionDeep } else { boxBoxIntersection };
            unsafe {
                test(p1, r1, self.quaternion.as_ptr(), p2, r2, other.quaternion.as_ptr(), i1, i2, normal, &mut count)
            }
        };
        assert!(hit == i32::from(count > 0) && (0..=[2, 8][self.axes - 2]).contains(&count), "{self:?} {other:?}");
        (hit == 1).then(|| Contact::new(self.axes, count as usize, results))
    }
}

/// A sphere, or with two `axes` a circle.
#[derive(Clone, Copy, Debug)]
pub struct Ball {
    pub axes: usize,
    pub centre: Vec3,
    pub radius: f32,
}

impl Ball {
    /// From the surface. It is negative inside.
    pub fn distance(&self, point: DVec3) -> f64 {
        point.distance(self.centre.as_dvec3()) - f64::from(self.radius)
    }

    pub fn test_ball(&self, other: &Self, twin: Twin) -> Option<Contact> {
        let test = match (self.axes, twin) {
            (2, Twin::Plain) => circleCircleIntersection,
            (2, Twin::Deep) => circleCircleIntersectionDeep,
            (_, Twin::Plain) => sphereSphereIntersection,
            (_, Twin::Deep) => sphereSphereIntersectionDeep,
        };
        let p2 = other.centre.as_ref().as_ptr();
        self.contact(|p1, [i1, i2, normal]| unsafe { test(p1, self.radius, p2, other.radius, i1, i2, normal) })
    }

    pub fn test_block(&self, block: &Block, twin: Twin) -> Option<Contact> {
        let (p2, r2) = (block.centre.as_ref().as_ptr(), block.half.as_ref().as_ptr());
        self.contact(|p1, [i1, i2, normal]| {
            if self.axes == 2 {
                let test = if twin == Twin::Deep { circleRectIntersectionDeep } else { circleRectIntersection };
                unsafe { test(p1, self.radius, p2, r2, block.angle, i1, i2, normal) }
            } else {
                let test = if twin == Twin::Deep { sphereBoxIntersectionDeep } else { sphereBoxIntersection };
                unsafe { test(p1, self.radius, p2, r2, block.quaternion.as_ptr(), i1, i2, normal) }
            }
        })
    }

    fn contact(&self, test: impl FnOnce(*const f32, [*mut f32; 3]) -> i32) -> Option<Contact> {
        let mut results = [[f32::NAN; 24]; 3];
        let hit = test(self.centre.as_ref().as_ptr(), results.each_mut().map(|result| result.as_mut_ptr()));
        (hit == 1).then(|| Contact::new(self.axes, 1, results))
    }
}
