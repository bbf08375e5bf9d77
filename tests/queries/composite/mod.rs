//! Meshes and compounds in every query.

mod compounds;
mod depths;
mod levels;
mod meshes;
mod seams;
mod walking;
mod winding;

use std::ptr;
use std::rc::Rc;

use glam::{DQuat, DVec3};
use kolari::ffi::*;

use self::levels::Corners;
use crate::solid::{Handle, Solid, floats, vector};

/// A shape of any kind on a body.
#[derive(Clone, Debug)]
struct Thing {
    /// For a mesh or compound, only its kind and place.
    solid: Solid,
    handle: Option<Rc<Handle>>,
}

#[derive(Clone, Debug, PartialEq)]
struct Point {
    first: DVec3,
    second: DVec3,
    depth: f64,
    id: u32,
}

#[derive(Clone, Debug, PartialEq)]
struct Contact {
    normal: DVec3,
    points: Vec<Point>,
    child: [i32; 2],
    triangle: [i32; 2],
}

impl Contact {
    fn depth(&self) -> f64 {
        self.points.iter().map(|point| point.depth).fold(f64::MIN, f64::max)
    }
}

#[derive(Clone, Copy, Debug)]
struct Gap {
    distance: f64,
    normal: DVec3,
    first: DVec3,
    child: [i32; 2],
    triangle: [i32; 2],
}

#[derive(Clone, Copy, Debug)]
struct Strike {
    t: f64,
    normal: DVec3,
    inside: bool,
    child: i32,
    triangle: i32,
}

/// Reads a C struct of either dimension, whose members have the same names.
macro_rules! read {
    (manifold $m:expr) => {{
        let points = $m.points[..$m.count as usize].iter();
        let points =
            points.map(|p| Point { first: vector(&p.p1), second: vector(&p.p2), depth: p.depth.into(), id: p.id });
        Contact { normal: vector(&$m.normal), points: points.collect(), child: $m.child, triangle: $m.triangle }
    }};
    (gap $g:expr) => {
        Gap {
            distance: $g.distance.into(),
            normal: vector(&$g.normal),
            first: vector(&$g.p1),
            child: $g.child,
            triangle: $g.triangle,
        }
    };
    (hit $h:expr) => {
        Strike {
            t: $h.t.into(),
            normal: vector(&$h.normal),
            inside: $h.startedInside == 1,
            child: $h.child,
            triangle: $h.triangle,
        }
    };
}

impl From<&Solid> for Thing {
    fn from(solid: &Solid) -> Self {
        Self { solid: solid.clone(), handle: None }
    }
}

impl Thing {
    fn create(axes: usize, kind: i32, create: impl FnOnce(*mut *mut ()) -> i32) -> Result<Self, i32> {
        let mut geometry = ptr::null_mut();
        let status = create(&raw mut geometry);
        assert_eq!(status < 0, geometry.is_null());
        let thing = Self { solid: Solid::new(axes, kind, &[]), handle: Some(Rc::new(Handle { axes, geometry })) };
        if status < 0 { Err(status) } else { Ok(thing) }
    }

    fn indexed(axes: usize, points: &[f32], indices: &[i32]) -> Result<Self, i32> {
        let [count, triangles] = [points.len(), indices.len()].map(|length| (length / axes) as i32);
        Self::create(axes, KL_MESH, |out| match axes {
            2 => unsafe { klMeshCreate2D(out.cast(), points.as_ptr(), count, indices.as_ptr(), triangles) },
            _ => unsafe { klMeshCreate3D(out.cast(), points.as_ptr(), count, indices.as_ptr(), triangles) },
        })
    }

    /// No vertex is shared.
    fn mesh(axes: usize, triangles: &[Corners]) -> Self {
        Self::mesh_with(axes, triangles, 0).unwrap()
    }

    fn mesh_with(axes: usize, triangles: &[Corners], flags: i32) -> Result<Self, i32> {
        let corners = triangles.iter().flat_map(|corners| &corners[..axes]);
        let points: Vec<_> = corners.flat_map(|&corner| floats(corner).into_iter().take(axes)).collect();
        let (count, faces) = ((points.len() / axes) as i32, triangles.len() as i32);
        let indices: Vec<_> = (0..count).collect();
        let (points, indices) = (points.as_ptr(), indices.as_ptr());
        Self::create(axes, KL_MESH, |out| match axes {
            2 => unsafe { klMeshCreateWithFlags2D(out.cast(), points, count, indices, faces, flags) },
            _ => unsafe { klMeshCreateWithFlags3D(out.cast(), points, count, indices, faces, flags) },
        })
    }

    fn compound(axes: usize, children: &[Thing]) -> Result<Self, i32> {
        let (flat, solid): (Vec<_>, Vec<_>) = children.iter().map(|child| (child.shape2(), child.shape3())).unzip();
        Self::create(axes, KL_COMPOUND, |out| match axes {
            2 => unsafe { klCompoundCreate2D(out.cast(), flat.as_ptr(), flat.len() as i32) },
            _ => unsafe { klCompoundCreate3D(out.cast(), solid.as_ptr(), solid.len() as i32) },
        })
    }

    fn posed(&self, position: DVec3, turn: DQuat) -> Self {
        Self { solid: self.solid.at(position).turned(turn), ..self.clone() }
    }

    fn shape2(&self) -> KlShape2D {
        let shape = self.solid.shape2();
        KlShape2D { geometry: self.handle.as_ref().map_or(shape.geometry, |own| own.geometry.cast()), ..shape }
    }

    fn shape3(&self) -> KlShape3D {
        let shape = self.solid.shape3();
        KlShape3D { geometry: self.handle.as_ref().map_or(shape.geometry, |own| own.geometry.cast()), ..shape }
    }

    fn place(&self) -> ([f32; 3], [f32; 4]) {
        (floats(self.solid.position), self.solid.orientation)
    }

    fn try_collide(&self, other: &Self, margin: f32) -> Result<Vec<Contact>, i32> {
        let ((p1, q1), (p2, q2)) = (self.place(), other.place());
        let (p1, p2) = (p1.as_ptr(), p2.as_ptr());
        let count = |status: i32| usize::try_from(status).map_err(|_| status);
        if self.solid.axes == 2 {
            let (s1, s2, mut out) = (self.shape2(), other.shape2(), [KlManifold2D::default(); 99]);
            let status = unsafe { klCollide2D(&s1, p1, q1[0], &s2, p2, q2[0], margin, out.as_mut_ptr(), 99) };
            Ok(out[..count(status)?].iter().map(|found| read!(manifold found)).collect())
        } else {
            let (s1, s2, mut out) = (self.shape3(), other.shape3(), [KlManifold3D::default(); 99]);
            let status =
                unsafe { klCollide3D(&s1, p1, q1.as_ptr(), &s2, p2, q2.as_ptr(), margin, out.as_mut_ptr(), 99) };
            Ok(out[..count(status)?].iter().map(|found| read!(manifold found)).collect())
        }
    }

    fn collide(&self, other: &Self, margin: f32) -> Vec<Contact> {
        self.try_collide(other, margin).unwrap()
    }

    fn gap(&self, other: &Self) -> Gap {
        let ((p1, q1), (p2, q2)) = (self.place(), other.place());
        let (p1, p2, (mut flat, mut gap)) = (p1.as_ptr(), p2.as_ptr(), Default::default());
        if self.solid.axes == 2 {
            assert!(unsafe { klDistance2D(&self.shape2(), p1, q1[0], &other.shape2(), p2, q2[0], &mut flat) } >= 0);
            return read!(gap flat);
        }
        let (q1, q2) = (q1.as_ptr(), q2.as_ptr());
        assert!(unsafe { klDistance3D(&self.shape3(), p1, q1, &other.shape3(), p2, q2, &mut gap) } >= 0);
        read!(gap gap)
    }

    fn ray(&self, origin: DVec3, direction: DVec3, limit: f32) -> Option<Strike> {
        let ((p, q), [o, d]) = (self.place(), [origin, direction].map(floats));
        let (p, o, d, (mut flat, mut hit)) = (p.as_ptr(), o.as_ptr(), d.as_ptr(), Default::default());
        let status = match self.solid.axes {
            2 => unsafe { klRayCast2D(&self.shape2(), p, q[0], o, d, limit, &mut flat) },
            _ => unsafe { klRayCast3D(&self.shape3(), p, q.as_ptr(), o, d, limit, &mut hit) },
        };
        self.strike(status, flat, hit)
    }

    /// Up to t = 1. Each motion is a velocity and a spin.
    fn sweep(&self, motion: [DVec3; 2], other: &Self, other_motion: [DVec3; 2]) -> Option<Strike> {
        let (((p1, q1), (p2, q2)), [v1, w1], [v2, w2]) =
            ((self.place(), other.place()), motion.map(floats), other_motion.map(floats));
        let ([p1, v1, p2, v2], (mut flat, mut hit)) = ([&p1, &v1, &p2, &v2].map(|v| v.as_ptr()), Default::default());
        let status = if self.solid.axes == 2 {
            unsafe {
                klSweep2D(&self.shape2(), p1, q1[0], v1, w1[2], &other.shape2(), p2, q2[0], v2, w2[2], 1.0, &mut flat)
            }
        } else {
            let (q1, w1, q2, w2) = (q1.as_ptr(), w1.as_ptr(), q2.as_ptr(), w2.as_ptr());
            unsafe { klSweep3D(&self.shape3(), p1, q1, v1, w1, &other.shape3(), p2, q2, v2, w2, 1.0, &mut hit) }
        };
        self.strike(status, flat, hit)
    }

    fn slide(&self, velocity: DVec3, other: &Self) -> Option<Strike> {
        self.sweep([velocity, DVec3::ZERO], other, [DVec3::ZERO; 2])
    }

    fn strike(&self, status: i32, flat: KlHit2D, hit: KlHit3D) -> Option<Strike> {
        assert!(status == 0 || status == 1, "status {status}");
        (status == 1).then(|| if self.solid.axes == 2 { read!(hit flat) } else { read!(hit hit) })
    }

    /// The mass at unit density, the centre, and the columns of the inertia.
    fn mass(&self) -> Result<(f64, DVec3, [DVec3; 3]), i32> {
        let (mut flat, mut solid) = (KlMass2D::default(), KlMass3D::default());
        match self.solid.axes {
            2 => match unsafe { klMass2D(&self.shape2(), 1.0, &mut flat) } {
                0 => Ok((
                    flat.mass.into(),
                    vector(&flat.center),
                    [0.0, 0.0, flat.inertia].map(|z| vector(&[0.0, 0.0, z])),
                )),
                error => Err(error),
            },
            _ => match unsafe { klMass3D(&self.shape3(), 1.0, &mut solid) } {
                0 => Ok((solid.mass.into(), vector(&solid.center), [0, 3, 6].map(|k| vector(&solid.inertia[k..])))),
                error => Err(error),
            },
        }
    }

    fn bounds(&self) -> [DVec3; 2] {
        let ((p, q), mut corners) = (self.place(), [[0.0; 3]; 2]);
        let [lower, upper] = corners.each_mut().map(|corner| corner.as_mut_ptr());
        let status = match self.solid.axes {
            2 => unsafe { klBounds2D(&self.shape2(), p.as_ptr(), q[0], lower, upper) },
            _ => unsafe { klBounds3D(&self.shape3(), p.as_ptr(), q.as_ptr(), lower, upper) },
        };
        assert_eq!(status, 0);
        corners.map(|corner| vector(&corner))
    }
}
