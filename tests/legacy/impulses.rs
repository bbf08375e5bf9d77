//! The impulse routines against the laws of motion.

use glam::{DMat3, DQuat, DVec3};
use kolari::ffi::*;

use crate::random::{Random, rounds};

#[derive(Clone, Copy, Debug, PartialEq)]
enum Body {
    Flat(KlLegacyBody2D),
    Solid(KlLegacyBody3D),
}

/// A body in double precision, in world axes.
struct Exact {
    position: DVec3,
    velocity: DVec3,
    spin: DVec3,
    mass: f64,
    inertia: DMat3,
}

fn narrow(vector: DVec3) -> [f32; 3] {
    vector.as_vec3().to_array()
}

fn widen(floats: &[f32]) -> DVec3 {
    DVec3::from_array([0, 1, 2].map(|k| floats.get(k).map_or(0.0, |&x| x.into())))
}

impl Body {
    /// A `mobility` of zero makes it immovable.
    fn new(random: &mut Random, mobility: f64) -> Self {
        let (position, velocity, spin) =
            (narrow(random.point(2.0)), narrow(random.point(2.0)), narrow(random.spin(2.0)));
        let [mass, a, b, c] = [0; 4].map(|_| mobility * random.between(0.2, 2.0));
        let (turn, principal) = (random.turn(), DMat3::from_quat(random.turn()));
        if random.axes == 2 {
            return Self::Flat(KlLegacyBody2D {
                position: [position[0], position[1]],
                velocity: [velocity[0], velocity[1]],
                orientation: turn.to_scaled_axis().z as f32,
                angularVelocity: spin[2],
                inverseMass: mass as f32,
                inverseMomentOfInertia: a as f32,
            });
        }
        let inertia = principal * DMat3::from_diagonal(DVec3::new(a, b, c)) * principal.transpose();
        Self::Solid(KlLegacyBody3D {
            position,
            velocity,
            orientation: [turn.w, turn.x, turn.y, turn.z].map(|x| x as f32),
            angularVelocity: spin,
            inverseMass: mass as f32,
            inverseMomentOfInertia: inertia.as_mat3().to_cols_array(),
        })
    }

    fn exact(&self) -> Exact {
        match self {
            Self::Flat(body) => Exact {
                position: widen(&body.position),
                velocity: widen(&body.velocity),
                spin: DVec3::Z * f64::from(body.angularVelocity),
                mass: 1.0 / f64::from(body.inverseMass),
                inertia: DMat3::IDENTITY / f64::from(body.inverseMomentOfInertia),
            },
            Self::Solid(body) => {
                let [w, x, y, z] = body.orientation.map(f64::from);
                let axes = DMat3::from_quat(DQuat::from_xyzw(x, y, z, w).normalize());
                let own = DMat3::from_cols_array(&body.inverseMomentOfInertia.map(f64::from)).inverse();
                Exact {
                    position: widen(&body.position),
                    velocity: widen(&body.velocity),
                    spin: widen(&body.angularVelocity),
                    mass: 1.0 / f64::from(body.inverseMass),
                    inertia: axes * own * axes.transpose(),
                }
            }
        }
    }

    fn velocity_at(&self, point: [f32; 3]) -> [f32; 3] {
        let mut result = [0.0; 3];
        match self {
            Self::Flat(body) => unsafe { pointVelocity2D(result.as_mut_ptr(), point.as_ptr(), body) },
            Self::Solid(body) => unsafe { pointVelocity3D(result.as_mut_ptr(), point.as_ptr(), body) },
        }
        result
    }

    fn apply(&mut self, impulse: [f32; 3], point: [f32; 3]) {
        match self {
            Self::Flat(body) => unsafe { applyImpulseToBody2D(body, impulse.as_ptr(), point.as_ptr()) },
            Self::Solid(body) => unsafe { applyImpulseToBody3D(body, impulse.as_ptr(), point.as_ptr()) },
        }
    }
}

/// Bounces the bodies as the article does, and returns the impulse.
fn bounce(bodies: &mut [Body; 2], e: f32, point: [f32; 3], normal: [f32; 3]) -> [f32; 3] {
    let (mut impulse, velocities) = ([0.0; 3], bodies.map(|body| body.velocity_at(point)));
    let [v1, v2, p, n] = [&velocities[0], &velocities[1], &point, &normal].map(|vector| vector.as_ptr());
    match &*bodies {
        [Body::Flat(b1), Body::Flat(b2)] => unsafe { computeImpulse2D(impulse.as_mut_ptr(), e, v1, v2, p, n, b1, b2) },
        [Body::Solid(b1), Body::Solid(b2)] => unsafe {
            computeImpulse3D(impulse.as_mut_ptr(), e, v1, v2, p, n, b1, b2)
        },
        _ => panic!("the bodies are of different dimensions"),
    }
    bodies[0].apply(impulse, point);
    bodies[1].apply(impulse.map(|x| -x), point);
    impulse
}

fn parting_speed(bodies: &[Body; 2], point: [f32; 3], normal: [f32; 3]) -> f64 {
    let at = |body: Exact| body.velocity + body.spin.cross(widen(&point) - body.position);
    (at(bodies[0].exact()) - at(bodies[1].exact())).dot(widen(&normal))
}

/// Momentum, angular momentum about the origin, and energy.
fn totals(bodies: &[Body; 2]) -> (DVec3, DVec3, f64) {
    bodies.iter().map(Body::exact).fold((DVec3::ZERO, DVec3::ZERO, 0.0), |(linear, angular, energy), body| {
        let (momentum, own) = (body.velocity * body.mass, body.inertia * body.spin);
        let kinetic = 0.5 * (momentum.dot(body.velocity) + own.dot(body.spin));
        (linear + momentum, angular + own + body.position.cross(momentum), energy + kinetic)
    })
}

#[test]
fn bounce_keeps_momentum_and_parts_the_bodies_by_the_restitution() {
    for mut random in Random::both() {
        for _ in rounds(2000) {
            let mut bodies = [0; 2].map(|_| Body::new(&mut random, 1.0));
            let (point, normal) = (narrow(random.point(2.0)), narrow(random.direction()));
            let restitution = [0.0, 0.3, 1.0][random.source.usize(..3)];
            let (before, speed) = (totals(&bodies), parting_speed(&bodies, point, normal));
            bounce(&mut bodies, restitution, point, normal);
            let after = totals(&bodies);
            assert!(
                (parting_speed(&bodies, point, normal) + f64::from(restitution) * speed).abs() < 1e-4,
                "{bodies:?}"
            );
            assert!(after.0.distance(before.0) + after.1.distance(before.1) < 1e-4, "{bodies:?}");
            let gain = after.2 / before.2 - 1.0;
            assert!(gain < 1e-5 && (restitution < 1.0 || gain > -1e-5), "{gain} {bodies:?}");
        }
    }
}

#[test]
fn immovable_body_reflects_the_other_and_stays_as_it_was() {
    for mut random in Random::both() {
        for _ in rounds(200) {
            let mut bodies = [1.0, 0.0].map(|mobility| Body::new(&mut random, mobility));
            let (point, normal) = (narrow(random.point(2.0)), narrow(random.direction()));
            let (wall, speed) = (bodies[1], parting_speed(&bodies, point, normal));
            bounce(&mut bodies, 1.0, point, normal);
            assert!((parting_speed(&bodies, point, normal) + speed).abs() < 1e-4);
            assert_eq!(bodies[1], wall);
        }
    }
}

#[test]
fn two_immovable_bodies_take_no_impulse() {
    for mut random in Random::both() {
        let mut bodies = [0; 2].map(|_| Body::new(&mut random, 0.0));
        assert_eq!(bounce(&mut bodies, 1.0, [1.0; 3], [1.0, 0.0, 0.0]), [0.0; 3]);
    }
}

#[test]
fn impulse_may_be_the_bodys_own_velocity() {
    for mut random in Random::both() {
        let mut aliased = Body::new(&mut random, 1.0);
        let (mut apart, point) = (aliased, narrow(random.point(2.0)));
        apart.apply(narrow(apart.exact().velocity), point);
        match &mut aliased {
            Body::Flat(body) => {
                let body = &raw mut *body;
                unsafe { applyImpulseToBody2D(body, (&raw const (*body).velocity).cast(), point.as_ptr()) }
            }
            Body::Solid(body) => {
                let body = &raw mut *body;
                unsafe { applyImpulseToBody3D(body, (&raw const (*body).velocity).cast(), point.as_ptr()) }
            }
        }
        assert_eq!(aliased, apart);
    }
}
