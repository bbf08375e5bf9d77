//! Shapes, and the geometry behind hulls, meshes and compounds.

use std::{array, ptr};

use kolari::ffi::*;

use super::input::shown;
use super::output::{Output, assert_finite, status};
use super::*;

/// A shape that needs no geometry.
pub fn plain(input: &mut Input) -> KlShape {
    let kinds = [KL_BOX, KL_SPHERE, KL_CAPSULE, KL_BOX, KL_PLANE, KL_SPHERE, KL_CYLINDER, KL_CONE];
    let kind = input.pick(&kinds[..if AXES == 2 { 6 } else { 8 }]);
    mounted(input, kind, ptr::null())
}

pub fn any(input: &mut Input, built: &[Geometry]) -> KlShape {
    match built.get(input.below(2 * built.len() + 1)) {
        Some(geometry) => geometry.shape(input),
        None => plain(input),
    }
}

fn mounted(input: &mut Input, kind: i32, geometry: *const KlGeometry) -> KlShape {
    let (kind, size, reserved) = (input.integer(kind), input.sizes(), input.errs().into());
    let shape = KlShape { kind, size, reserved, geometry, ..Default::default() };
    if input.one_in(3) { KlShape { offset: input.vector(), rotation: turn(input), ..shape } } else { shape }
}

pub struct Geometry {
    kind: i32,
    pub pointer: *mut KlGeometry,
}

impl Geometry {
    /// Up to three, of which the later may be made of the earlier.
    pub fn several(input: &mut Input) -> Vec<Self> {
        let mut built = Vec::new();
        for _ in 0..=input.below(3) {
            built.extend(Self::new(input, &built));
        }
        built
    }

    /// `None` when the library refuses it.
    pub fn new(input: &mut Input, built: &[Self]) -> Option<Self> {
        let (kind, mut out) = (input.pick(&[KL_HULL, KL_MESH, KL_COMPOUND]), Output::new(1));
        let code = match kind {
            KL_HULL => hull(input, out.pointer()),
            KL_MESH => mesh(input, out.pointer()),
            _ => compound(input, built, out.pointer()),
        };
        let geometry = Self { kind, pointer: shown("built", out.unless_failed(code))? };
        geometry.read_back(input);
        Some(geometry)
    }

    pub fn shape(&self, input: &mut Input) -> KlShape {
        let kind = if input.errs() { input.pick(&[KL_HULL, KL_MESH, KL_COMPOUND]) } else { self.kind };
        mounted(input, kind, self.pointer)
    }

    fn read_back(&self, input: &mut Input) {
        let (mut points, mut list) = (Output::<[f32; AXES]>::new(input.below(32)), Output::new(input.below(256)));
        let count = unsafe { klHullPoints(self.pointer, points.pointer().cast(), points.capacity()) };
        let length = unsafe { klHullFaces(self.pointer, list.pointer(), list.capacity()) };
        assert_eq!(status(count) > AXES as i32, self.kind == KL_HULL);
        assert_finite(points.written(count).as_flattened());
        assert!(list.written(length).iter().all(|number| (0..=count).contains(number)));
    }
}

impl Drop for Geometry {
    fn drop(&mut self) {
        unsafe { klGeometryDestroy(self.pointer) }
    }
}

/// A cloud, a ball or a prism, which may be squashed and far from its origin.
fn points(input: &mut Input) -> Vec<[f32; AXES]> {
    let (count, style, unit) = (input.pick(&[4, 5, 6, 8, 8, 12, 20, 48, 3, 0]), input.below(4), input.unit);
    let squash = input.pick(&[1.0, 1.0, 1.0, 1.0, 1.0, 1e-2, 1e-5, 1e-7]);
    let centre = if input.one_in(8) { input.numbers(1e4 * unit) } else { [0.0; AXES] };
    let point = |index: usize| {
        let mut point: [f32; AXES] = if style < 2 { input.vector() } else { input.numbers(1.0) };
        if style >= 2 {
            let round = if style == 2 { AXES } else { 2 };
            let length = point[..round].iter().map(|x| x * x).sum::<f32>().sqrt();
            point = array::from_fn(|k| unit * if k < round { point[k] / (length + 1e-9) } else { (index % 2) as f32 });
        }
        point[1] *= squash;
        array::from_fn(|k| point[k] + centre[k])
    };
    shown("points", (0..count).map(point).collect())
}

fn hull(input: &mut Input, out: *mut *mut KlGeometry) -> i32 {
    let points = points(input);
    if input.one_in(3) {
        // The points serve as normals.
        let planes: Vec<_> = points.iter().flat_map(|normal| [&normal[..], &[input.size()]].concat()).collect();
        return unsafe {
            klHullFromPlanes(out, input.or_null(shown("planes", &planes).as_ptr()), input.count(points.len()))
        };
    }
    unsafe { klHullCreate(out, input.or_null(points.as_ptr()).cast(), input.count(points.len())) }
}

fn mesh(input: &mut Input, out: *mut *mut KlGeometry) -> i32 {
    let (points, faces) = if input.one_in(2) { soup(input) } else { terrain(input) };
    let (count, face_count) = (input.count(points.len()), input.count(shown("faces", &faces).len()));
    let (points, faces) = (points.as_ptr().cast(), input.or_null(faces.as_ptr()).cast());
    if input.one_in(2) {
        return unsafe { klMeshCreate(out, points, count, faces, face_count) };
    }
    let flags = input.pick(&[0, KL_MESH_CLOCKWISE, KL_MESH_TWO_SIDED, KL_MESH_CLOCKWISE | KL_MESH_TWO_SIDED]);
    unsafe { klMeshCreateWithFlags(out, points, count, faces, face_count, shown("flags", input.integer(flags))) }
}

type Mesh = (Vec<[f32; AXES]>, Vec<[i32; AXES]>);

fn soup(input: &mut Input) -> Mesh {
    let (points, count) = (points(input), input.below(24));
    let mut index = |_| {
        let usual = input.below(points.len().max(1));
        input.integer(usual as i32)
    };
    let faces = (0..count).map(|_| array::from_fn(&mut index)).collect();
    (points, faces)
}

/// Ground that faces up, flat or rough, whose faces share their edges.
fn terrain(input: &mut Input) -> Mesh {
    let (side, roughness) = (2 + input.below(5) as i32, input.unit * input.pick(&[0.0, 1e-6, 0.1, 1.0]));
    let (mut points, mut faces) = (Vec::new(), Vec::new());
    for here in 0..side.pow(AXES as u32 - 1) {
        let [x, z] = [here % side, here / side].map(|k| (k as f32 / (side - 1) as f32 - 0.5) * 4.0 * input.unit);
        let point = [x, input.number(roughness), z];
        points.push(array::from_fn(|k| point[k]));
        if here % side > 0 && (AXES == 2 || here >= side) {
            let cell = [[here, here - 1 - side * (AXES as i32 - 2), here - 1], [here, here - side, here - side - 1]];
            faces.extend(cell[..AXES - 1].iter().map(|face| array::from_fn(|k| face[k])));
        }
    }
    (shown("points", points), faces)
}

fn compound(input: &mut Input, built: &[Geometry], out: *mut *mut KlGeometry) -> i32 {
    let count = input.pick(&[1, 2, 2, 3, 5, 12, 0]);
    let child = |_| match any(input, built) {
        shape if matches!(shape.kind, KL_PLANE | KL_MESH | KL_COMPOUND) && !input.errs() => {
            KlShape { kind: KL_BOX, ..shape }
        }
        shape => shape,
    };
    let children: Vec<_> = shown("children", (0..count).map(child).collect());
    unsafe { klCompoundCreate(out, input.or_null(children.as_ptr()), input.count(count)) }
}
