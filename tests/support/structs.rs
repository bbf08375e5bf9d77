//! Made-up engines' structs in every form that a layout can describe, for the tests, the fuzz targets and a benchmark.
//!
//! The conversions are in double precision, and share nothing with the library's. In 2D, bodies lie in space at z = 0.

#![allow(clippy::disallowed_methods)] // They need not have the same bits everywhere.

use std::ffi::c_void;
use std::mem::offset_of;
use std::{array, ptr, slice};

use glam::{DMat3, DQuat, DVec3};
use kolari::ffi::*;

/// What fills the bytes that are no member's. As a float or a double it is NaN.
const PADDING: u8 = 0xff;
const INTEGERS: [&str; 4] = ["id", "category", "ignore", "flags"];
const MOTION: [&str; 4] = ["position", "orientation", "velocity", "angularVelocity"];

/// A member that is numbers: its name, its place in a layout, and its words in a `KlBody`.
pub struct Member {
    pub name: &'static str,
    pub place: fn(&mut KlLayout) -> &mut i32,
    first_word: usize,
    words: usize,
}

/// `KlBody2D` or `KlBody3D`.
pub trait Body: Copy + Default {
    const AXES: usize;
    const MEMBERS: &[Member];
    type Shape;

    /// Its shape, moved within its frame.
    fn moved_shape(&self, by: DVec3) -> Self::Shape;
}

macro_rules! body {
    ($Body:ident, $Shape:ident, $axes:literal) => {
        body!($Body, $Shape, $axes: position orientation velocity angularVelocity inverseMass inverseMomentOfInertia force
            torque friction restitution linearDamping angularDamping gravityScale rollingResistance id category ignore flags);
    };
    ($Body:ident, $Shape:ident, $axes:literal: $($name:ident)*) => {
        impl Body for $Body {
            const AXES: usize = $axes;
            const MEMBERS: &[Member] = &[$(Member {
                name: stringify!($name),
                place: |layout| &mut layout.$name,
                first_word: offset_of!($Body, $name) / 4,
                words: words_of(|body: &$Body| &body.$name),
            }),*];
            type Shape = $Shape;

            fn moved_shape(&self, by: DVec3) -> $Shape {
                $Shape { offset: array::from_fn(|k| self.shape.offset[k] + by[k] as f32), ..self.shape }
            }
        }
    };
}
body!(KlBody2D, KlShape2D, 2);
body!(KlBody3D, KlShape3D, 3);

const fn words_of<B, T>(_: fn(&B) -> &T) -> usize {
    size_of::<T>() / 4
}

/// What sets one engine's struct apart from another's.
#[derive(Clone, Copy, Debug, Default)]
pub struct Form {
    pub options: u32,
    /// The centre of mass of every body, if the struct has the member.
    pub centre: Option<DVec3>,
    /// Whether the rows of its matrices have four numbers.
    pub has_padded_rows: bool,
    /// The bytes before its first member. An odd count puts the members at every alignment.
    pub header: usize,
}

/// An array of structs that have every member.
#[derive(Clone)]
pub struct Structs<B> {
    pub layout: KlLayout,
    form: Form,
    /// Where a struct keeps its shape. With `KL_SHAPE_POINTER`, the layout's member points there.
    shape: usize,
    pub memory: Vec<u8>,
    pointers: Vec<*const u8>,
    /// The bodies as they were last set, which give the members that the library does not write.
    bodies: Vec<B>,
}

impl<B: Body> Structs<B> {
    pub fn new(form: Form, bodies: &[B]) -> Self {
        let layout = KlLayout { structSize: size_of::<KlLayout>(), options: form.options, ..Default::default() };
        let mut structs = Self { layout, form, shape: 0, memory: Vec::new(), pointers: Vec::new(), bodies: Vec::new() };
        let real = structs.real_size();
        structs.layout.rowStride = if form.has_padded_rows { 4 * real as i32 } else { 0 };
        let mut end = form.header;
        let mut next = |size: usize| {
            end += size;
            (end - size) as i32
        };
        for member in B::MEMBERS {
            let size = structs.offsets(member).last().unwrap() + structs.number_size(member);
            *(member.place)(&mut structs.layout) = next(size);
        }
        structs.layout.centerOfMass = form.centre.map_or(-1, |_| next(B::AXES * real));
        structs.shape = next(size_of::<B::Shape>()) as usize;
        structs.layout.shape =
            if structs.has(KL_SHAPE_POINTER) { next(size_of::<usize>()) } else { structs.shape as i32 };
        structs.layout.stride = (end - form.header).next_multiple_of(8) + form.header;
        structs.update(bodies);
        structs
    }

    /// Takes these bodies. The struct of one that is as [`Self::read`] last gave it keeps its bytes.
    pub fn update(&mut self, bodies: &[B]) {
        self.memory.resize(bodies.len() * self.layout.stride, PADDING);
        for (index, body) in bodies.iter().enumerate() {
            if self.bodies.get(index).is_none_or(|known| bytes_of(known) != bytes_of(body)) {
                self.encode(index, body);
            }
        }
        self.bodies = bodies.to_vec();
    }

    /// The argument for a call.
    pub fn argument(&mut self) -> *mut c_void {
        self.argument_with(|pointer| pointer)
    }

    /// The same, with each pointer to a body or a shape passed through `spoil`.
    pub fn argument_with(&mut self, mut spoil: impl FnMut(*const u8) -> *const u8) -> *mut c_void {
        let (start, stride) = (self.memory.as_mut_ptr(), self.layout.stride);
        let bodies = (0..self.bodies.len()).map(|index| start.wrapping_add(index * stride));
        for body in bodies.clone().filter(|_| self.has(KL_SHAPE_POINTER)) {
            let shape = spoil(body.wrapping_add(self.shape));
            // SAFETY: The struct has room for a pointer there.
            unsafe { body.add(self.layout.shape as usize).cast::<*const u8>().write_unaligned(shape) };
        }
        if !self.has(KL_BODY_POINTERS) {
            return start.cast();
        }
        self.pointers = bodies.map(|body| spoil(body)).collect();
        self.pointers.as_mut_ptr().cast()
    }

    /// The body at an index, with the motion that its struct now has.
    pub fn read(&mut self, index: usize) -> B {
        let (mut body, centre) = (self.bodies[index], self.form.centre.unwrap_or_default());
        let [position, orientation, velocity, spin] = MOTION.map(|name| self.numbers(index, name));
        let rotation = match (self.has(KL_MATRIX), &orientation[..]) {
            (true, &[cos, sin]) => DQuat::from_rotation_z(sin.atan2(cos)),
            (true, _) if self.has(KL_TRANSPOSED) => DQuat::from_mat3(&DMat3::from_cols_slice(&orientation).transpose()),
            (true, _) => DQuat::from_mat3(&DMat3::from_cols_slice(&orientation)),
            (false, &[x, y, z, w]) if self.has(KL_XYZW) => rotation_of(&[w, x, y, z]),
            (false, _) => rotation_of(&orientation),
        };
        let (mut velocity, mut spin) = (vector(&velocity), angular(&spin));
        if self.has(KL_MOMENTA) {
            velocity *= get(&body, "inverseMass")[0];
            spin = rotation * (inverse_inertia(&body) * (rotation.inverse() * spin));
        }
        let DQuat { x, y, z, w } = rotation;
        set(&mut body, "position", &(vector(&position) + rotation * centre).to_array());
        set(&mut body, "orientation", &if B::AXES == 2 { [2.0 * z.atan2(w); 4] } else { [w, x, y, z] });
        set(&mut body, "velocity", &velocity.to_array());
        set(&mut body, "angularVelocity", &angular_numbers::<B>(spin));
        self.bodies[index] = body;
        body
    }

    /// The numbers of a real member, in the struct's own order and terms.
    pub fn numbers(&self, index: usize, name: &str) -> Vec<f64> {
        let number = |start: usize| match &self.memory[start..][..self.real_size()] {
            &[a, b, c, d] => f32::from_ne_bytes([a, b, c, d]).into(),
            bytes => f64::from_ne_bytes(bytes.try_into().unwrap()),
        };
        self.starts(index, member::<B>(name)).into_iter().map(number).collect()
    }

    /// Changes the first of those numbers.
    pub fn set_numbers(&mut self, index: usize, name: &str, numbers: &[f64]) {
        for (start, &number) in self.starts(index, member::<B>(name)).into_iter().zip(numbers) {
            self.set_real(start, number);
        }
    }

    /// The numbers of a struct that the library may write.
    pub fn motion(&self, index: usize) -> Vec<f64> {
        MOTION.iter().flat_map(|name| self.numbers(index, name)).collect()
    }

    /// Changes them.
    pub fn set_motion(&mut self, index: usize, numbers: &[f64]) {
        let starts = Vec::from_iter(MOTION.iter().flat_map(|name| self.starts(index, member::<B>(name))));
        starts.into_iter().zip(numbers).for_each(|(start, &number)| self.set_real(start, number));
    }

    /// All the memory, with those numbers zeroed.
    pub fn all_but_motion(&self) -> Vec<u8> {
        let mut memory = self.memory.clone();
        for index in 0..self.bodies.len() {
            for start in MOTION.iter().flat_map(|name| self.starts(index, member::<B>(name))) {
                memory[start..][..self.real_size()].fill(0);
            }
        }
        memory
    }

    fn encode(&mut self, index: usize, body: &B) {
        let (start, centre) = (index * self.layout.stride, self.form.centre.unwrap_or_default());
        for member in B::MEMBERS {
            if INTEGERS.contains(&member.name) {
                let start = self.starts(index, member)[0];
                self.memory[start..][..4].copy_from_slice(&bytes_of(body)[4 * member.first_word..][..4]);
            } else {
                self.set_numbers(index, member.name, &self.converted(body, member.name));
            }
        }
        if let Ok(offset) = usize::try_from(self.layout.centerOfMass) {
            (0..B::AXES).for_each(|axis| self.set_real(start + offset + axis * self.real_size(), centre[axis]));
        }
        self.memory[start + self.shape..][..size_of::<B::Shape>()].copy_from_slice(bytes_of(&body.moved_shape(centre)));
    }

    /// A real member of a body, in the struct's order and terms.
    fn converted(&self, body: &B, name: &str) -> Vec<f64> {
        let (given, rotation) = (get(body, name), rotation_of(&get(body, "orientation")));
        let mass = || reciprocal(get(body, "inverseMass")[0]);
        match name {
            "position" => {
                self.form.centre.map_or(vector(&given), |centre| vector(&given) - rotation * centre).to_array().into()
            }
            "orientation" if self.has(KL_TRANSPOSED) => DMat3::from_quat(rotation).transpose().to_cols_array().into(),
            "orientation" if self.has(KL_MATRIX) => DMat3::from_quat(rotation).to_cols_array().into(),
            "orientation" if self.has(KL_XYZW) => [&given[1..], &given[..1]].concat(),
            "velocity" if self.has(KL_MOMENTA) => (vector(&given) * mass()).to_array().into(),
            "angularVelocity" if self.has(KL_MOMENTA) => {
                angular_numbers::<B>(rotation * (inertia(body) * (rotation.inverse() * angular(&given))))
            }
            "inverseMass" if self.has(KL_MASS) => vec![mass()],
            "inverseMomentOfInertia" => {
                let matrix = if self.has(KL_MASS) { inertia(body) } else { inverse_inertia(body) };
                if self.has(KL_DIAGONAL_INERTIA) {
                    matrix.diagonal().to_array().into()
                } else {
                    matrix.to_cols_array().into()
                }
            }
            "gravityScale" if word(body, "flags") & KL_SCALE_GRAVITY == 0 => vec![1.0],
            _ => given,
        }
    }

    fn has(&self, option: u32) -> bool {
        self.form.options & option != 0
    }

    fn real_size(&self) -> usize {
        if self.has(KL_DOUBLES) { 8 } else { 4 }
    }

    fn number_size(&self, member: &Member) -> usize {
        if INTEGERS.contains(&member.name) { 4 } else { self.real_size() }
    }

    /// How far into a member each of its numbers lies.
    fn offsets(&self, member: &Member) -> Vec<usize> {
        let count = match member.name {
            "orientation" if self.has(KL_MATRIX) => [2, 9][B::AXES - 2],
            "inverseMomentOfInertia" if self.has(KL_DIAGONAL_INERTIA) => member.words.isqrt(),
            _ => member.words,
        };
        let padding = usize::from(count == 9 && self.form.has_padded_rows);
        (0..count).map(|k| (k + k / 3 * padding) * self.number_size(member)).collect()
    }

    /// Where each of them lies in the memory.
    fn starts(&self, index: usize, member: &Member) -> Vec<usize> {
        let start = index * self.layout.stride + *(member.place)(&mut { self.layout }) as usize;
        self.offsets(member).into_iter().map(|offset| start + offset).collect()
    }

    fn set_real(&mut self, start: usize, number: f64) {
        let (double, float) = (number.to_ne_bytes(), (number as f32).to_ne_bytes());
        let bytes = if self.has(KL_DOUBLES) { &double[..] } else { &float };
        self.memory[start..][..bytes.len()].copy_from_slice(bytes);
    }
}

fn bytes_of<T>(value: &T) -> &[u8] {
    // SAFETY: The C structs have no padding.
    unsafe { slice::from_raw_parts(ptr::from_ref(value).cast(), size_of::<T>()) }
}

fn member<B: Body>(name: &str) -> &'static Member {
    B::MEMBERS.iter().find(|member| member.name == name).unwrap()
}

fn word<B: Body>(body: &B, name: &str) -> u32 {
    u32::from_ne_bytes(bytes_of(body).as_chunks().0[member::<B>(name).first_word])
}

fn get<B: Body>(body: &B, name: &str) -> Vec<f64> {
    let &Member { first_word, words, .. } = member::<B>(name);
    bytes_of(body).as_chunks().0[first_word..][..words].iter().map(|&word| f32::from_ne_bytes(word).into()).collect()
}

fn set<B: Body>(body: &mut B, name: &str, numbers: &[f64]) {
    let &Member { first_word, words, .. } = member::<B>(name);
    for (k, &number) in numbers[..words].iter().enumerate() {
        // SAFETY: The member is that many floats.
        unsafe { ptr::from_mut(body).cast::<f32>().add(first_word + k).write(number as f32) }
    }
}

fn vector(numbers: &[f64]) -> DVec3 {
    DVec3::from_array(array::from_fn(|k| numbers.get(k).copied().unwrap_or(0.0)))
}

fn angular(numbers: &[f64]) -> DVec3 {
    if let &[about_z] = numbers { DVec3::new(0.0, 0.0, about_z) } else { vector(numbers) }
}

fn angular_numbers<B: Body>(angular: DVec3) -> Vec<f64> {
    if B::AXES == 2 { vec![angular.z] } else { angular.to_array().into() }
}

/// That of an angle, or of w, x, y, z.
fn rotation_of(numbers: &[f64]) -> DQuat {
    match *numbers {
        [w, x, y, z] => DQuat::from_xyzw(x, y, z, w).normalize(),
        _ => DQuat::from_rotation_z(numbers[0]),
    }
}

fn reciprocal(number: f64) -> f64 {
    if number == 0.0 { 0.0 } else { 1.0 / number }
}

fn inverse_inertia<B: Body>(body: &B) -> DMat3 {
    match get(body, "inverseMomentOfInertia")[..] {
        [about_z] => DMat3::from_diagonal(DVec3::splat(about_z)),
        ref numbers => DMat3::from_cols_slice(numbers),
    }
}

/// Zero about a locked axis, whose row and column must be zero.
fn inertia<B: Body>(body: &B) -> DMat3 {
    let inverse = inverse_inertia(body);
    let locks = DMat3::from_diagonal(inverse.diagonal().map(|entry| f64::from(entry == 0.0)));
    let inertia = (inverse + locks).inverse();
    DMat3::from_cols_array_2d(&array::from_fn(|i| {
        array::from_fn(|j| if locks.col(i)[i] + locks.col(j)[j] > 0.0 { 0.0 } else { inertia.col(i)[j] })
    }))
}
