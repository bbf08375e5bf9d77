//! Making and editing bodies.

use kolari::ffi::*;

use super::input::shown;
use super::output::status;
use super::*;

pub fn new(input: &mut Input, built: &[Geometry]) -> KlBody {
    let (shape, mut body) = (shapes::any(input, built), KlBody::default());
    let density = if input.one_in(5) { 0.0 } else { input.magnitude(1.0) };
    if status(unsafe { klBodyInit(&mut body, &shape, density) }) < 0 {
        // Too small or too great to weigh, or immovable, or wrong.
        assert_eq!(unsafe { klBodyInit(&mut body, &KlShape { kind: KL_BOX, ..Default::default() }, 0.0) }, 0);
        (body.shape, body.inverseMass) = (shape, f32::from(!matches!(shape.kind, KL_PLANE | KL_MESH)));
    }
    (body.position, body.orientation) = (input.vector(), turn(input));
    (0..input.below(3)).for_each(|_| edit(input, built, &mut body));
    shown("body", body)
}

pub fn edit(input: &mut Input, built: &[Geometry], body: &mut KlBody) {
    let pace = input.pick(&[1.0, 1.0, 10.0, 1000.0]);
    match input.below(16) {
        0 | 1 => body.velocity = input.numbers(pace * input.unit),
        2 => body.angularVelocity = spin(input, pace),
        3 => body.position = input.vector(),
        4 => body.orientation = turn(input),
        5 => body.shape = shapes::any(input, built),
        6 => body.inverseMass = input.magnitude(pace),
        7 => body.inverseMomentOfInertia = inverse_inertia(input, pace),
        8 => (body.inverseMass, body.inverseMomentOfInertia) = Default::default(),
        9 => (body.force, body.torque) = (input.numbers(pace * input.unit), spin(input, pace)),
        10 => (body.friction, body.restitution) = (input.magnitude(1.0), input.magnitude(0.5)),
        11 => (body.category, body.ignore) = (input.below(4) as u32, input.below(4) as u32),
        12 => (body.flags, body.reserved[0]) = (flags(input), input.errs().into()),
        13 => (body.linearDamping, body.angularDamping) = (input.magnitude(pace), input.magnitude(pace)),
        14 => {
            (body.gravityScale, body.rollingResistance) = (input.number(1.0), input.magnitude(0.1 * input.unit));
            body.flags |= KL_SCALE_GRAVITY;
        }
        _ => body.id = input.pick(&[0, 0, 1, 2, 200, u32::MAX]),
    }
}

/// Each flag is set now and then, and rarely one that is unknown.
fn flags(input: &mut Input) -> u32 {
    let known = [KL_SENSOR, KL_ENGINE_MOVES, KL_SCALE_GRAVITY, KL_HOOK, KL_ONE_WAY, KL_SENSED];
    let unknown = u32::from(input.errs()) << 31;
    known.into_iter().filter(|_| input.one_in(3)).fold(unknown, |flags, flag| flags | flag)
}
