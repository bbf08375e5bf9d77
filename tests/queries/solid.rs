//! The oracle: a convex shape on a body, in double precision. It shares no code with the library.
//!
//! A 2D solid lies in z = 0. Every number is one that a float holds, so both sides work from the same input.

use std::ptr;
use std::rc::Rc;

use glam::{DQuat, DVec2, DVec3, Vec3Swizzles};
use kolari::ffi::*;

/// The bounded kinds of each dimension.
pub fn kinds(axes: usize) -> &'static [i32] {
    &[KL_SPHERE, KL_BOX, KL_CAPSULE, KL_HULL, KL_CYLINDER, KL_CONE][..2 * axes]
}

/// A vector as the library takes it. 2D functions read the first two numbers.
pub fn floats(vector: DVec3) -> [f32; 3] {
    vector.as_vec3().into()
}

/// A vector of two or three floats from the library.
pub fn vector(floats: &[f32]) -> DVec3 {
    DVec3::from_array([0, 1, 2].map(|k| floats.get(k).copied().unwrap_or(0.0).into()))
}

/// The nearest vector that floats can hold.
pub fn rounded(vector: DVec3) -> DVec3 {
    vector.as_vec3().as_dvec3()
}

/// A hull that the library made.
#[derive(Debug)]
pub struct Handle {
    pub axes: usize,
    pub geometry: *mut (),
}

impl Handle {
    /// The hull of the points, or the error code.
    pub fn hull(axes: usize, points: &[DVec3]) -> Result<Self, i32> {
        let numbers: Vec<f32> = points.iter().flat_map(|&point| floats(point).into_iter().take(axes)).collect();
        let mut geometry = ptr::null_mut::<()>();
        let status = match axes {
            2 => unsafe { klHullCreate2D((&raw mut geometry).cast(), numbers.as_ptr(), points.len() as i32) },
            _ => unsafe { klHullCreate3D((&raw mut geometry).cast(), numbers.as_ptr(), points.len() as i32) },
        };
        assert_eq!(status < 0, geometry.is_null());
        if status < 0 { Err(status) } else { Ok(Self { axes, geometry }) }
    }
}

impl Drop for Handle {
    fn drop(&mut self) {
        match self.axes {
            2 => unsafe { klGeometryDestroy2D(self.geometry.cast()) },
            _ => unsafe { klGeometryDestroy3D(self.geometry.cast()) },
        }
    }
}

/// A small cloud, with the planes of its hull found by trying every pair or triple.
#[derive(Debug)]
pub struct Cloud {
    pub points: Vec<DVec3>,
    planes: Vec<(DVec3, f64)>,
    handle: Handle,
}

impl Cloud {
    fn new(axes: usize, points: Vec<DVec3>) -> Self {
        let mut planes = Vec::new();
        for (i, &a) in points.iter().enumerate() {
            for (j, &b) in points[..i].iter().enumerate() {
                let thirds = if axes == 2 { &[a + DVec3::Z] } else { &points[..j] };
                for normal in thirds.iter().filter_map(|&c| (b - a).cross(c - a).try_normalize()) {
                    let bounds = |n: &DVec3| points.iter().all(|&p| n.dot(p - a) <= 1e-12 * (p - a).length());
                    planes.extend([normal, -normal].into_iter().filter(bounds).map(|n| (n, n.dot(a))));
                }
            }
        }
        Self { handle: Handle::hull(axes, &points).expect("the cloud has volume"), points, planes }
    }
}

/// A turn as the library takes it: a quaternion, or in 2D an angle and three zeros.
fn turn_to_floats(axes: usize, turn: DQuat) -> [f32; 4] {
    let numbers =
        if axes == 2 { [2.0 * turn.z.atan2(turn.w), 0.0, 0.0, 0.0] } else { [turn.w, turn.x, turn.y, turn.z] };
    numbers.map(|x| x as f32)
}

fn turn_from_floats(axes: usize, floats: [f32; 4]) -> DQuat {
    let [w, x, y, z] = floats.map(f64::from);
    if axes == 2 { DQuat::from_rotation_z(w) } else { DQuat::from_xyzw(x, y, z, w).normalize() }
}

/// A convex shape on a body.
#[derive(Clone, Debug)]
pub struct Solid {
    pub axes: usize,
    pub kind: i32,
    pub size: DVec3,
    pub cloud: Option<Rc<Cloud>>,
    /// The body's position.
    pub position: DVec3,
    /// The body's turn.
    pub turn: DQuat,
    /// The body's turn as the library takes it: a quaternion, or in 2D an angle first.
    pub orientation: [f32; 4],
    offset: DVec3,
    rotation: Option<[f32; 4]>,
}

impl Solid {
    /// A shape of any kind but a hull, unturned at the origin.
    pub fn new(axes: usize, kind: i32, size: &[f32]) -> Self {
        let (position, offset, turn) = (DVec3::ZERO, DVec3::ZERO, DQuat::IDENTITY);
        let orientation = turn_to_floats(axes, turn);
        Self { axes, kind, size: vector(size), cloud: None, position, turn, orientation, offset, rotation: None }
    }

    /// The hull of a few dozen points at most.
    pub fn hull(axes: usize, points: impl IntoIterator<Item = DVec3>) -> Self {
        let cloud = Cloud::new(axes, points.into_iter().map(rounded).collect());
        Self { cloud: Some(Rc::new(cloud)), ..Self::new(axes, KL_HULL, &[]) }
    }

    /// With the body at `position`.
    pub fn at(&self, position: impl Into<DVec3>) -> Self {
        Self { position: rounded(position.into()), ..self.clone() }
    }

    /// With the body turned by `turn` from the world's axes. In 2D it must be about z.
    pub fn turned(&self, turn: DQuat) -> Self {
        let orientation = turn_to_floats(self.axes, turn);
        Self { orientation, turn: turn_from_floats(self.axes, orientation), ..self.clone() }
    }

    /// With the shape at this place on its body.
    pub fn mounted(&self, offset: DVec3, rotation: DQuat) -> Self {
        Self { offset: rounded(offset), rotation: Some(turn_to_floats(self.axes, rotation)), ..self.clone() }
    }

    /// With every length multiplied. A power of two changes nothing else.
    pub fn scaled(&self, scale: f64) -> Self {
        let times = |vector: DVec3| rounded(vector * scale);
        let cloud =
            |cloud: &Rc<Cloud>| Rc::new(Cloud::new(self.axes, cloud.points.iter().copied().map(times).collect()));
        let (size, position, offset) = (times(self.size), times(self.position), times(self.offset));
        Self { size, position, offset, cloud: self.cloud.as_ref().map(cloud), ..self.clone() }
    }

    /// The shape's origin in the world.
    pub fn origin(&self) -> DVec3 {
        self.position + self.turn * self.offset
    }

    /// The shape's turn in the world.
    pub fn frame(&self) -> DQuat {
        self.rotation.map_or(self.turn, |rotation| self.turn * turn_from_floats(self.axes, rotation))
    }

    /// The greatest dot product of a point of the solid with a unit vector. A plane counts as a disc of radius 100.
    pub fn height_along(&self, direction: DVec3) -> f64 {
        let local = self.frame().inverse() * direction;
        let (across, [radius, half_height, _]) = (local.xz().length(), self.size.to_array());
        let own = match (self.kind, &self.cloud) {
            (_, Some(cloud)) => cloud.points.iter().map(|point| point.dot(local)).fold(f64::MIN, f64::max),
            (KL_SPHERE, _) => radius,
            (KL_BOX, _) => self.size.dot(local.abs()),
            (KL_CAPSULE, _) => radius + half_height * local.y.abs(),
            (KL_CYLINDER, _) => radius * across + half_height * local.y.abs(),
            (KL_CONE, _) => f64::max(half_height * local.y, radius * across - half_height * local.y),
            _ => 100.0 * (across + f64::max(-local.y, 0.0)),
        };
        self.origin().dot(direction) + own
    }

    /// The gap from `other` to this solid along a unit vector. No direction gives more than the signed distance.
    pub fn gap_along(&self, other: &Self, normal: DVec3) -> f64 {
        -self.height_along(-normal) - other.height_along(normal)
    }

    /// A convex function: the signed distance of a point from the surface, or somewhat less outside an edge.
    pub fn level(&self, point: DVec3) -> f64 {
        let local = self.frame().inverse() * (point - self.origin());
        let (across, [radius, half_height, _]) = (local.xz().length(), self.size.to_array());
        let beyond = local.y.abs() - half_height;
        match (self.kind, &self.cloud) {
            (_, Some(cloud)) => cloud.planes.iter().map(|(n, offset)| n.dot(local) - offset).fold(f64::MIN, f64::max),
            (KL_SPHERE, _) => local.length() - radius,
            (KL_BOX, _) => (0..self.axes).map(|k| local[k].abs() - self.size[k]).fold(f64::MIN, f64::max),
            (KL_CAPSULE, _) => across.hypot(beyond.max(0.0)) - radius,
            (KL_CYLINDER, _) => beyond.max(across - radius),
            (KL_CONE, _) => {
                let side = DVec2::new(2.0 * half_height, radius).normalize();
                beyond.max(side.dot(DVec2::new(across, local.y - half_height)))
            }
            _ => local.y,
        }
    }

    fn geometry<T>(&self) -> *const T {
        self.cloud.as_ref().map_or(ptr::null(), |cloud| cloud.handle.geometry.cast())
    }

    /// The shape for a 3D function. It borrows the solid's hull.
    pub fn shape3(&self) -> KlShape3D {
        let (size, offset, rotation) = (floats(self.size), floats(self.offset), self.rotation.unwrap_or_default());
        KlShape3D { kind: self.kind, size, offset, rotation, reserved: 0, geometry: self.geometry() }
    }

    /// The shape for a 2D function. It borrows the solid's hull.
    pub fn shape2(&self) -> KlShape2D {
        let KlShape3D { kind, size: [width, height, _], offset: [x, y, _], rotation, .. } = self.shape3();
        let (size, offset, rotation) = ([width, height], [x, y], rotation[0]);
        KlShape2D { kind, size, offset, rotation, geometry: self.geometry(), ..Default::default() }
    }
}
