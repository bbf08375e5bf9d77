//! A room runs for long, with bodies coming and going. `KOLARI_ROUNDS=200` makes it a million steps.

use std::{array, ptr};

use glam::{DMat3, DQuat, DVec3, Mat3, Vec3};
use kolari::ffi::*;

use crate::heap::Heap;
use crate::random::{Random, rounds};

const DT: f32 = 1.0 / 60.0;
/// A body comes after this many steps, and then the oldest leaves a full room.
const STEPS_A_VISIT: u64 = 100;
const MAX_VISITORS: usize = 8;
const HALF_WIDTH: f32 = 1.5;
const DROP_HEIGHT: f32 = 4.0;
/// A wedge or a hard landing sinks in, and is lifted out again within this many steps.
const REBOUND_STEPS: usize = 15;
/// The rounding in a sum of some 100 J.
const ROUNDING: f64 = 1e-3;
/// The most that they give back. It lifts all the bodies, which weigh 1 kg each, by 5 cm. A newcomer brings some 40 J.
const STORED_ENERGY: f64 = 0.5 * MAX_VISITORS as f64;

/// Twice the energy of turning.
fn flat_spin(body: &KlBody2D) -> f64 {
    f64::from(body.angularVelocity * body.angularVelocity / body.inverseMomentOfInertia)
}

fn solid_spin(body: &KlBody3D) -> f64 {
    let [w, x, y, z] = body.orientation.map(f64::from);
    let spin: DVec3 = DQuat::from_xyzw(x, y, z, w).normalize().inverse() * Vec3::from(body.angularVelocity).as_dvec3();
    let inertia: DMat3 = Mat3::from_cols_array(&body.inverseMomentOfInertia).as_dmat3().inverse();
    spin.dot(inertia * spin)
}

macro_rules! soak {
    ($test:ident: $axes:literal, $kinds:expr, $spin:ident, $body:ty, $shape:ident, $init:ident, $default:ident,
     $create:ident, $destroy:ident, $step:ident, $contacts:ident) => {
        #[test]
        fn $test() {
            let (heap, mut random) = (Heap::install(), Random::new($axes));
            let (mut scene, mut settings) = (ptr::null_mut(), Default::default());
            assert_eq!(unsafe { $default(&mut settings, size_of_val(&settings)) }, 0);
            assert_eq!(unsafe { $create(&mut scene, &settings) }, 0);
            let body = |kind, size, density| {
                let mut body = <$body>::default();
                assert_eq!(unsafe { $init(&mut body, &$shape { kind, size, ..Default::default() }, density) }, 0);
                body
            };
            let energy = |body: &$body| {
                let speed_squared: f32 = body.velocity.iter().map(|speed| speed * speed).sum();
                let per_mass = 0.5 * speed_squared - settings.gravity[1] * body.position[1];
                f64::from(per_mass / body.inverseMass) + 0.5 * $spin(body)
            };
            let energy_in_overlaps = || {
                let mut contacts = [Default::default(); 64];
                let count = unsafe { $contacts(scene, contacts.as_mut_ptr(), 64) } as usize;
                let points = contacts[..count].iter().flat_map(|at| at.manifold.points.iter().zip(at.impulses));
                points.map(|(point, impulse)| f64::from(0.5 * impulse / DT * point.depth.max(0.0))).sum::<f64>()
            };

            let mut bodies = vec![body(KL_PLANE, [0.0; $axes], 0.0)];
            for (axis, side) in [(0, -1.0), (0, 1.0), (2, -1.0), (2, 1.0)].into_iter().take(2 * ($axes - 1)) {
                let mut wall = body(KL_BOX, array::from_fn(|k| if k == axis { 1.0 } else { 20.0 }), 0.0);
                wall.position[axis] = side * (HALF_WIDTH + 1.0);
                bodies.push(wall);
            }
            let fixed = bodies.len();
            bodies.iter_mut().zip(1..).for_each(|(body, id)| body.id = id);

            let (visits, mut rise, mut early_bytes) = (rounds(50).end, 0.0_f64, 0);
            // What each of the last steps ended with, overlaps included, over the energy of the bodies now.
            let (mut spare, mut gain) = ([0.0; REBOUND_STEPS], 0.0_f64);
            for visit in 0..visits {
                if bodies.len() == fixed + MAX_VISITORS {
                    bodies.remove(fixed);
                }
                let mut between = |low, high| random.between(low, high) as f32;
                let (kind, size) = ($kinds[visit as usize % $kinds.len()], array::from_fn(|_| between(0.25, 0.45)));
                let mut visitor = body(kind, size, body(kind, size, 1.0).inverseMass);
                let top = bodies[fixed..].iter().map(|body| body.position[1] + 2.0).max_by(f32::total_cmp);
                visitor.position[1] = top.filter(|&top| top > DROP_HEIGHT).unwrap_or(DROP_HEIGHT);
                visitor.velocity = array::from_fn(|_| between(-2.0, 2.0));
                (visitor.friction, visitor.restitution) = (between(0.0, 1.0), between(0.0, 0.6));
                visitor.id = 100 + visit as u32;
                bodies.push(visitor);

                let total = |bodies: &[$body]| bodies[fixed..].iter().map(energy).sum::<f64>();
                let mut least = total(&bodies);
                for _ in 0..STEPS_A_VISIT {
                    let before = total(&bodies);
                    assert_eq!(unsafe { $step(scene, bodies.as_mut_ptr().cast(), bodies.len() as i32, DT) }, 0);
                    let now = total(&bodies);
                    (rise, least) = (rise.max(now - least), least.min(now));
                    spare = spare.map(|spare| spare + before - now);
                    gain = gain.max(-spare.into_iter().fold(f64::MIN, f64::max));
                    spare.rotate_left(1);
                    spare[REBOUND_STEPS - 1] = energy_in_overlaps();
                }
                let is_inside = |body: &$body| {
                    body.position[1] > 0.0 && body.position.iter().step_by(2).all(|x| x.abs() < HALF_WIDTH)
                };
                assert!(bodies[fixed..].iter().all(is_inside), "a body left the room in visit {visit}");
                if visit == visits / 2 {
                    early_bytes = heap.accounts.bytes_in_use.get();
                }
            }
            let (steps, bytes) = (visits * STEPS_A_VISIT, heap.accounts.bytes_in_use.get());
            println!("{}D, {steps} steps: {early_bytes} bytes halfway and {bytes} at the end", $axes);
            println!("Between arrivals, the energy rose at most {rise:.3} J above a low, and {gain:.4} J over a peak");
            unsafe { $destroy(scene) };
            assert!(gain < ROUNDING && rise < STORED_ENERGY);
            // A buffer may still double when a pile has more contacts than any before it.
            assert!(bytes <= early_bytes + early_bytes / 4);
        }
    };
}

soak!(flat_room_gains_neither_memory_nor_energy: 2, [KL_BOX, KL_SPHERE, KL_CAPSULE], flat_spin, KlBody2D, KlShape2D,
    klBodyInit2D, klDefaultSettings2D, klSceneCreate2D, klSceneDestroy2D, klStep2D, klSceneContacts2D);
soak!(solid_room_gains_neither_memory_nor_energy: 3, [KL_BOX, KL_SPHERE, KL_CAPSULE, KL_CYLINDER, KL_CONE], solid_spin,
    KlBody3D, KlShape3D, klBodyInit3D, klDefaultSettings3D, klSceneCreate3D, klSceneDestroy3D, klStep3D, klSceneContacts3D);
