//! A table of the routines, so that one test can call them all, and the article's answers to each.
//!
//! The files in vectors/ hold what the C of Markus Ilmola's article computed. Their columns are the inputs in order,
//! and then the results, whose names start with `out_`.

use std::ffi::c_int;
use std::fs;

use kolari::ffi::*;

use self::Role::*;

/// What fills an output before a call, and the spare floats after every buffer.
pub const UNWRITTEN: f32 = -7777.0;
const SPARE: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    /// Passed by value.
    Number,
    Radius,
    /// Passed by pointer.
    Vector,
    Extents,
    Quaternion,
    Body,
    MovedBody,
    Out(usize),
    Count,
}

impl Role {
    pub fn is_output(self) -> bool {
        matches!(self, Out(_) | Count)
    }

    pub fn is_pointer(self) -> bool {
        !matches!(self, Number | Radius)
    }
}

pub struct Routine {
    pub name: &'static str,
    pub roles: &'static [Role],
    pub function: fn(&[*mut f32]) -> Option<c_int>,
}

trait Argument {
    unsafe fn at(place: *mut f32) -> Self;
}

impl Argument for f32 {
    unsafe fn at(place: *mut f32) -> Self {
        unsafe { *place }
    }
}

impl<T> Argument for *const T {
    unsafe fn at(place: *mut f32) -> Self {
        place.cast()
    }
}

impl<T> Argument for *mut T {
    unsafe fn at(place: *mut f32) -> Self {
        place.cast()
    }
}

fn verdict(returned: &dyn std::any::Any) -> Option<c_int> {
    returned.downcast_ref().copied()
}

macro_rules! routines {
    ($($($name:ident)|+: $roles:tt;)*) => { &[$($(routines!(@one $name $roles),)+)*] };
    (@one $name:ident ($($role:expr),*)) => {
        Routine {
            name: stringify!($name),
            roles: &[$($role),*],
            function: |places| {
                let mut places = places.iter();
                let mut next = |_: Role| *places.next().unwrap();
                verdict(&unsafe { $name($(Argument::at(next($role))),*) })
            },
        }
    };
}

pub const ROUTINES: &[Routine] = routines! {
    circleCircleIntersection | circleCircleIntersectionDeep: (Vector, Radius, Vector, Radius, Out(2), Out(2), Out(2));
    sphereSphereIntersection | sphereSphereIntersectionDeep: (Vector, Radius, Vector, Radius, Out(3), Out(3), Out(3));
    circleRectIntersection | circleRectIntersectionDeep:
        (Vector, Radius, Vector, Extents, Number, Out(2), Out(2), Out(2));
    sphereBoxIntersection | sphereBoxIntersectionDeep:
        (Vector, Radius, Vector, Extents, Quaternion, Out(3), Out(3), Out(3));
    rectRectIntersection | rectRectIntersectionDeep:
        (Vector, Extents, Number, Vector, Extents, Number, Out(4), Out(4), Out(2), Count);
    boxBoxIntersection | boxBoxIntersectionDeep:
        (Vector, Extents, Quaternion, Vector, Extents, Quaternion, Out(24), Out(24), Out(3), Count);
    computeImpulse2D: (Out(2), Number, Vector, Vector, Vector, Vector, Body, Body);
    computeImpulse3D: (Out(3), Number, Vector, Vector, Vector, Vector, Body, Body);
    applyImpulseToBody2D | applyImpulseToBody3D: (MovedBody, Vector, Vector);
    pointVelocity2D: (Out(2), Vector, Body);
    pointVelocity3D: (Out(3), Vector, Body);
    extractXAxisFromAngle | extractYAxisFromAngle: (Out(2), Number);
    extractXAxisFromQuaternion | extractYAxisFromQuaternion | extractZAxisFromQuaternion: (Out(3), Quaternion);
    isPointInFrontOfLine | isPointInFrontOfPlane: (Vector, Vector, Vector);
    closestPointOnLineSegment2D: (Out(2), Vector, Vector, Vector);
    closestPointOnLineSegment3D: (Out(3), Vector, Vector, Vector);
    closestPointOnQuad: (Out(3), Vector, Vector, Vector, Vector, Vector);
    closestPointsOnLines: (Vector, Vector, Vector, Vector, Out(3), Out(3));
    clipLineSegmentToRect: (Vector, Vector, Vector, Vector, Vector, Extents, Out(4));
    clipLineSegmentToBox: (Vector, Vector, Vector, Vector, Vector, Vector, Extents, Out(6));
    clipQuadToBox: (Vector, Vector, Vector, Vector, Vector, Vector, Vector, Vector, Extents, Out(24), Count);
};

/// One call's inputs, and the article's results: what it returned, if anything, and then each output.
#[derive(Clone, Debug)]
pub struct Row {
    pub inputs: Vec<Vec<f32>>,
    pub returned: Option<c_int>,
    pub outputs: Vec<Vec<f32>>,
}

/// What a call returned, and its outputs or the body that it moved. A count is given as a float.
#[derive(Clone, Debug, PartialEq)]
pub struct Answer {
    pub returned: Option<c_int>,
    pub outputs: Vec<Vec<f32>>,
}

impl Routine {
    pub fn input_roles(&self) -> impl Iterator<Item = Role> {
        self.roles.iter().copied().filter(|role| !role.is_output())
    }

    pub fn output_roles(&self) -> impl Iterator<Item = Role> {
        self.roles.iter().copied().filter(|&role| role.is_output() || role == MovedBody)
    }

    pub fn rows(&self) -> Vec<Row> {
        // The article prints this routine only for the plane, which is part of space.
        let lifted = self.name == "closestPointOnLineSegment3D";
        let file = if lifted { "closestPointOnLineSegment2D" } else { self.name.trim_end_matches("Deep") };
        let text =
            fs::read_to_string(format!("{}/tests/legacy/vectors/{file}.csv", env!("CARGO_MANIFEST_DIR"))).unwrap();
        let cell =
            |cell: &str| cell.split_whitespace().map(|x| x.parse().unwrap()).chain(lifted.then_some(0.5)).collect();
        let row = |line: &str| {
            let mut inputs: Vec<Vec<f32>> = line.split(',').map(cell).collect();
            let mut outputs = inputs.split_off(self.input_roles().count());
            let returned = text.contains("out_returns").then(|| outputs.remove(0)[0] as c_int);
            Row { inputs, returned, outputs }
        };
        text.lines().skip(1).map(row).collect()
    }

    pub fn call(&self, inputs: &[Vec<f32>]) -> Answer {
        self.call_with(inputs, |_| {})
    }

    /// Lets `redirect` change the pointers. Checks that nothing but the outputs' own floats is written.
    pub fn call_with(&self, inputs: &[Vec<f32>], redirect: impl FnOnce(&mut [*mut f32])) -> Answer {
        let mut inputs = inputs.iter();
        let contents = |role: &Role| match *role {
            Out(floats) => vec![UNWRITTEN; floats],
            Count => vec![UNWRITTEN],
            _ => inputs.next().unwrap().clone(),
        };
        let before: Vec<_> = self.roles.iter().map(contents).map(|b| [b, vec![UNWRITTEN; SPARE]].concat()).collect();
        let mut buffers = before.clone();
        let mut places: Vec<_> = buffers.iter_mut().map(|buffer| buffer.as_mut_ptr()).collect();
        redirect(&mut places);
        let returned = (self.function)(&places);

        let bits = |floats: &[f32]| floats.iter().map(|x| x.to_bits()).collect::<Vec<_>>();
        let mut outputs = Vec::new();
        for ((&role, mut buffer), before) in self.roles.iter().zip(buffers).zip(before) {
            let writable = if role.is_output() || role == MovedBody { buffer.len() - SPARE } else { 0 };
            assert_eq!(bits(&buffer[writable..]), bits(&before[writable..]), "{} wrote astray", self.name);
            if role == Count && buffer[0] != UNWRITTEN {
                buffer[0] = buffer[0].to_bits() as f32;
            }
            buffer.truncate(writable);
            outputs.extend((writable > 0).then_some(buffer));
        }
        Answer { returned, outputs }
    }
}
