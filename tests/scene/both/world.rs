//! A scene with its bodies. Tests speak in metres and in 3D vectors, whatever the unit and the dimension.

use std::ffi::{CStr, c_void};
use std::ops::{Index, IndexMut};
use std::{array, ptr, slice};

use super::*;
use crate::random::Random;

pub const G: f64 = 10.0;
pub const FRICTION: f64 = 0.5;
pub const DT: f32 = 1.0 / 60.0;
pub const X: DVec3 = DVec3::X;
pub const Y: DVec3 = DVec3::Y;

/// Asserts that a number is within a tolerance of another.
macro_rules! near {
    ($found:expr, $expected:expr, $tolerance:expr) => {{
        let (found, expected) = (f64::from($found), f64::from($expected));
        assert!((found - expected).abs() <= $tolerance, "{} is {found}, not {expected}", stringify!($found));
    }};
}
pub(crate) use near;

pub fn wide(vector: [f32; AXES]) -> DVec3 {
    DVec3::from_array(array::from_fn(|k| vector.get(k).map_or(0.0, |&x| x.into())))
}

pub fn narrow(vector: DVec3) -> [f32; AXES] {
    array::from_fn(|k| vector[k] as f32)
}

/// The bytes of structs that have no padding. Unlike floats, they compare NaNs and the signs of zeros.
pub fn bytes<T>(items: &[T]) -> &[u8] {
    unsafe { slice::from_raw_parts(items.as_ptr().cast(), size_of_val(items)) }
}

/// Calls a function that fills a buffer, once for the count and once for the items.
pub fn listed<T: Clone + Default>(call: impl Fn(*mut T, i32) -> i32) -> Vec<T> {
    let count = call(ptr::null_mut(), 0);
    let mut items = vec![T::default(); usize::try_from(count).unwrap()];
    assert_eq!(call(items.as_mut_ptr(), count), count);
    items
}

pub fn shape(kind: i32, size: DVec3) -> KlShape {
    KlShape { kind, size: narrow(size), ..KlShape::default() }
}

pub fn body(shape: &KlShape, density: f32) -> KlBody {
    let mut body = KlBody::default();
    assert_eq!(unsafe { klBodyInit(&mut body, shape, density) }, 0);
    body
}

pub struct World {
    pub scene: *mut KlScene,
    pub settings: KlSettings,
    pub bodies: Vec<KlBody>,
    pub random: Random,
    /// That of the bodies that are added next.
    pub friction: f64,
    pub restitution: f64,
}

impl World {
    /// Empty, with no gravity.
    pub fn weightless() -> Self {
        let (mut scene, mut settings) = (ptr::null_mut(), KlSettings::default());
        assert_eq!(unsafe { klDefaultSettings(&mut settings, size_of::<KlSettings>()) }, 0);
        settings.gravity = [0.0; AXES];
        assert_eq!(unsafe { klSceneCreate(&mut scene, &settings) }, 0);
        Self { scene, settings, bodies: Vec::new(), random: Random::new(AXES), friction: FRICTION, restitution: 0.0 }
    }

    /// Empty, with gravity, in a unit of length of which `units_per_meter` make a metre.
    pub fn falling(units_per_meter: f32) -> Self {
        Self::weightless().with(|settings| {
            settings.unitsPerMeter = units_per_meter;
            settings.gravity[1] = -G as f32 * units_per_meter;
        })
    }

    /// With gravity, and body 0 for the ground.
    pub fn on_ground() -> Self {
        Self::falling(1.0).grounded()
    }

    /// Adds a slab whose top is at y = 0.
    pub fn grounded(mut self) -> Self {
        self.wall(DVec3::new(50.0, 1.0, 50.0), -Y);
        self
    }

    pub fn awake(self) -> Self {
        self.with(|settings| settings.flags |= KL_NO_SLEEP)
    }

    /// Every impact bounces, and no friction wastes it.
    pub fn bouncy(mut self, restitution: f64) -> Self {
        (self.friction, self.restitution) = (0.0, restitution);
        self.with(|settings| settings.bounceThreshold = 0.0)
    }

    pub fn with(mut self, change: impl FnOnce(&mut KlSettings)) -> Self {
        change(&mut self.settings);
        assert_eq!(unsafe { klSceneConfigure(self.scene, &self.settings) }, 0);
        self
    }

    fn unit(&self) -> f64 {
        self.settings.unitsPerMeter.into()
    }

    /// Returns the new body's index.
    pub fn add_shape(&mut self, shape: &KlShape, density: f32, position: DVec3) -> usize {
        let (friction, restitution) = (self.friction as f32, self.restitution as f32);
        let position = narrow(position * self.unit());
        self.bodies.push(KlBody { position, friction, restitution, ..body(shape, density) });
        self.bodies.len() - 1
    }

    pub fn add(&mut self, kind: i32, size: DVec3, density: f32, position: DVec3) -> usize {
        self.add_shape(&shape(kind, size * self.unit()), density, position)
    }

    pub fn ball(&mut self, radius: f64, position: DVec3) -> usize {
        self.add(KL_SPHERE, X * radius, 1.0, position)
    }

    pub fn block(&mut self, half: DVec3, position: DVec3) -> usize {
        self.add(KL_BOX, half, 1.0, position)
    }

    /// A metre wide, and of mass 1 when the unit is the metre.
    pub fn cube(&mut self, position: DVec3) -> usize {
        self.block(DVec3::splat(0.5), position)
    }

    pub fn wall(&mut self, half: DVec3, position: DVec3) -> usize {
        self.add(KL_BOX, half, 0.0, position)
    }

    /// Adds touching cubes from a height up, each off centre by up to 2% of its side. Returns the top one.
    pub fn column(&mut self, count: u32, side: f64, bottom: f64) -> usize {
        for level in 0..count {
            let place = self.random.point(0.02 * side).with_y(bottom + side * (f64::from(level) + 0.5));
            self.block(DVec3::splat(0.5 * side), place);
        }
        self.bodies.len() - 1
    }

    /// Gives a body a random rotation, and a random spin of up to `spin`.
    pub fn tumble(&mut self, index: usize, spin: f64) {
        let (rotation, spin) = (self.random.turn(), self.random.spin(spin));
        set_rotation(&mut self[index], rotation);
        set_spin(&mut self[index], spin);
    }

    /// Adds balls, boxes and capsules, turned and moving at random, each in its own cell of a closed room. Returns the
    /// room's half width. Its walls come last.
    pub fn fill_room(&mut self, across: usize, speed: f64) -> f64 {
        let half = 0.9 * across as f64;
        for cell in 0..across.pow(AXES as u32) {
            let place = wide(array::from_fn(|k| (cell / across.pow(k as u32) % across) as f32 + 0.5));
            let size = DVec3::splat(0.35) + self.random.point(0.07);
            let body = self.add([KL_BOX, KL_SPHERE, KL_CAPSULE][cell % 3], size, 1.0, place * 1.8 - half);
            let (velocity, rotation) = (self.random.point(speed), self.random.turn());
            self.launch(body, velocity);
            set_rotation(&mut self[body], rotation);
        }
        for axis in &DVec3::AXES[..AXES] {
            self.wall(DVec3::splat(half + 2.0) - axis * (half + 1.0), axis * (half + 1.0));
            self.wall(DVec3::splat(half + 2.0) - axis * (half + 1.0), -axis * (half + 1.0));
        }
        half
    }

    /// Gives each body an id, in the opposite order to the indices.
    pub fn number(&mut self) {
        self.bodies.iter_mut().rev().zip(100..).for_each(|(body, id)| body.id = id);
    }

    pub fn at(&self, index: usize) -> DVec3 {
        wide(self[index].position) / self.unit()
    }

    pub fn velocity(&self, index: usize) -> DVec3 {
        wide(self[index].velocity) / self.unit()
    }

    pub fn put(&mut self, index: usize, position: DVec3) {
        self[index].position = narrow(position * self.unit());
    }

    pub fn launch(&mut self, index: usize, velocity: DVec3) {
        self[index].velocity = narrow(velocity * self.unit());
    }

    /// The arguments that every stage starts with.
    pub fn parts(&mut self) -> (*mut KlScene, *mut c_void, i32) {
        (self.scene, self.bodies.as_mut_ptr().cast(), self.bodies.len() as i32)
    }

    pub fn try_step(&mut self) -> i32 {
        let (scene, bodies, count) = self.parts();
        unsafe { klStep(scene, bodies, count, DT) }
    }

    #[track_caller]
    pub fn step(&mut self) {
        assert_eq!(self.try_step(), 0, "{:?}", self.bad_bodies());
    }

    #[track_caller]
    pub fn step_by(&mut self, dt: f32) {
        let (scene, bodies, count) = self.parts();
        assert_eq!(unsafe { klStep(scene, bodies, count, dt) }, 0);
    }

    /// Takes a step by the three stages.
    pub fn stages_by(&mut self, dt: f32) {
        let (scene, bodies, count) = self.parts();
        let mut contacts = listed(|out, capacity| unsafe { klFindContacts(scene, bodies, count, 0.1, out, capacity) });
        let (list, length) = (contacts.as_mut_ptr(), contacts.len() as i32);
        assert_eq!(unsafe { klResolveContacts(scene, bodies, count, list, length, dt) }, 0);
        assert_eq!(unsafe { klIntegrate(scene, bodies, count, dt) }, 0);
    }

    /// Runs until every movable body sleeps, and says whether that took no longer than `seconds`.
    pub fn sleeps_within(&mut self, seconds: f64) -> bool {
        (0..(seconds / f64::from(DT)) as usize).any(|_| {
            self.step();
            (0..self.bodies.len()).all(|index| self.is_asleep(index) || self[index].inverseMass == 0.0)
        })
    }

    /// Runs, and looks after each step.
    pub fn watch(&mut self, seconds: f64, mut look: impl FnMut(&mut Self)) {
        for _ in 0..(seconds / f64::from(DT)).round() as usize {
            self.step();
            look(self);
        }
    }

    pub fn run(&mut self, seconds: f64) {
        self.watch(seconds, |_| {});
    }

    /// Runs, and returns the furthest that any body gets from where it is now.
    pub fn wander(&mut self, seconds: f64) -> f64 {
        let start: Vec<_> = (0..self.bodies.len()).map(|index| self.at(index)).collect();
        let mut furthest: f64 = 0.0;
        self.watch(seconds, |world| {
            start
                .iter()
                .enumerate()
                .for_each(|(index, start)| furthest = furthest.max(world.at(index).distance(*start)));
        });
        furthest
    }

    pub fn is_asleep(&self, index: usize) -> bool {
        let answer = unsafe { klIsAsleep(self.scene, index as i32) };
        assert!(answer >= 0);
        answer == 1
    }

    pub fn bad_bodies(&self) -> Vec<KlBadBody> {
        listed(|out, capacity| unsafe { klBadBodies(self.scene, out, capacity) })
    }

    pub fn bad_member(&self, index: i32) -> &'static str {
        unsafe { CStr::from_ptr(klBadMember(self.scene, index)) }.to_str().unwrap()
    }

    pub fn contacts(&self) -> Vec<KlContact> {
        listed(|out, capacity| unsafe { klSceneContacts(self.scene, out, capacity) })
    }

    pub fn events(&self) -> Vec<KlEvent> {
        listed(|out, capacity| unsafe { klSceneEvents(self.scene, out, capacity) })
    }

    /// The momentum, the angular momentum about the origin, and the kinetic energy, in the scene's own units.
    pub fn totals(&self) -> (DVec3, DVec3, f64) {
        let (mut linear, mut angular, mut energy) = (DVec3::ZERO, DVec3::ZERO, 0.0);
        for body in self.bodies.iter().filter(|body| body.inverseMass > 0.0) {
            let (momentum, rotation) = (wide(body.velocity) / f64::from(body.inverseMass), rotation(body));
            let own = rotation * (inverse_inertia(body).inverse() * (rotation.inverse() * spin(body)));
            linear += momentum;
            angular += own + wide(body.position).cross(momentum);
            energy += 0.5 * (momentum.dot(wide(body.velocity)) + own.dot(spin(body)));
        }
        (linear, angular, energy)
    }

    /// The kinetic and the potential energy.
    pub fn total_energy(&self) -> f64 {
        let height =
            |body: &KlBody| -wide(body.position).dot(wide(self.settings.gravity)) / f64::from(body.inverseMass);
        self.energy() + self.bodies.iter().filter(|body| body.inverseMass > 0.0).map(height).sum::<f64>()
    }

    pub fn energy(&self) -> f64 {
        self.totals().2
    }
}

impl Index<usize> for World {
    type Output = KlBody;

    fn index(&self, index: usize) -> &KlBody {
        &self.bodies[index]
    }
}

impl IndexMut<usize> for World {
    fn index_mut(&mut self, index: usize) -> &mut KlBody {
        &mut self.bodies[index]
    }
}

impl Drop for World {
    fn drop(&mut self) {
        unsafe { klSceneDestroy(self.scene) }
    }
}
