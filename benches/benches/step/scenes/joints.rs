//! Bodies that are joined, and all awake.

use std::f32::consts::{FRAC_PI_4, TAU};

use glam::{Quat, UVec3, Vec3};
use kolari_benches::joint::{Cone, JointKind};
use kolari_benches::world::{Body, Convex, Motion, Shape};

use super::builder::Builder;
use super::cells;
use crate::quality::Measure;
use crate::trial::Trial;

const FREE_HINGE: JointKind = JointKind::Hinge { limits: None, friction: 0.0 };

/// A square net of balls 0.5 apart, each joined to its neighbours. It hangs from its top row, and starts with a wave.
pub fn net(dimensions: usize, side: u32) -> Trial {
    let (mut builder, room) = (Builder::new(dimensions), Vec3::splat(side as f32));
    let ball = builder.shape(Shape::Convex(Convex::Sphere { radius: 0.2 }));
    let (kind, push) = match dimensions {
        2 => (FREE_HINGE, Vec3::X),
        _ => (JointKind::Ball { limits: None, friction: 0.0 }, Vec3::Z),
    };
    for (body, cell) in cells(UVec3::new(side, side, 1)).enumerate() {
        let position = room / 4.0 + 0.5 * cell.as_vec3();
        if cell.y == side - 1 {
            builder.add_static(ball, position);
        } else {
            builder.add_dynamic(ball, position, Quat::IDENTITY);
            let phase = TAU * (cell.x + cell.y) as f32 / side as f32;
            builder.world.bodies[body].motion.velocity = 2.0 * phase.sin() * push;
            if cell.x > 0 {
                builder.join(kind, [body - 1, body], position - 0.25 * Vec3::X);
            }
        }
        if cell.y > 0 {
            builder.join(kind, [body - side as usize, body], position - 0.25 * Vec3::Y);
        }
    }
    Trial::new(builder.world, room, Measure::Height)
}

/// An upright capsule that hangs from its parent, or stands on it. The ragdoll faces along z.
struct Bone {
    parent: usize,
    x: f32,
    /// The heights of the end that is joined to the parent, and of the other.
    ends: [f32; 2],
    radius: f32,
    /// Those of a hinge. If they are the same either way it is a ball joint, in 3D.
    limits: [f32; 2],
}

/// The pelvis, the chest and the head, then each arm and each leg. The pelvis has no parent.
const BONES: [Bone; 11] = [
    Bone { parent: 0, x: 0.0, ends: [-0.05, 0.25], radius: 0.13, limits: [0.0, 0.0] },
    Bone { parent: 0, x: 0.0, ends: [0.2, 0.6], radius: 0.14, limits: [-0.4, 0.4] },
    Bone { parent: 1, x: 0.0, ends: [0.6, 0.88], radius: 0.11, limits: [-0.7, 0.7] },
    Bone { parent: 1, x: -0.24, ends: [0.55, 0.22], radius: 0.055, limits: [-1.3, 1.3] },
    Bone { parent: 3, x: -0.24, ends: [0.22, -0.12], radius: 0.05, limits: [-2.0, 0.05] },
    Bone { parent: 1, x: 0.24, ends: [0.55, 0.22], radius: 0.055, limits: [-1.3, 1.3] },
    Bone { parent: 5, x: 0.24, ends: [0.22, -0.12], radius: 0.05, limits: [-0.05, 2.0] },
    Bone { parent: 0, x: -0.1, ends: [0.0, -0.45], radius: 0.075, limits: [-0.9, 0.9] },
    Bone { parent: 7, x: -0.1, ends: [-0.45, -0.9], radius: 0.06, limits: [-0.05, 2.0] },
    Bone { parent: 0, x: 0.1, ends: [0.0, -0.45], radius: 0.075, limits: [-0.9, 0.9] },
    Bone { parent: 9, x: 0.1, ends: [-0.45, -0.9], radius: 0.06, limits: [-2.0, 0.05] },
];

/// Ragdolls that fall from a grid onto one another, in a closed room.
pub fn ragdolls(dimensions: usize, grid: UVec3) -> Trial {
    const CELL: f32 = 2.2;
    let (mut builder, room) = (Builder::new(dimensions), CELL * grid.as_vec3());
    builder.add_walls(room);
    let capsules = BONES.each_ref().map(|&Bone { ends: [from, to], radius, .. }| {
        builder.shape(Shape::Convex(Convex::Capsule { radius, half_height: (to - from).abs() / 2.0 - radius }))
    });
    for cell in cells(grid) {
        let (pelvis, origin) = (builder.world.bodies.len(), CELL * (cell.as_vec3() + 0.5) + 0.1 * builder.signed());
        let (velocity, spin) = (builder.signed(), 2.0 * builder.signed().with_y(0.0));
        for (bone, capsule) in BONES.iter().zip(capsules) {
            let (body, centre) = (builder.world.bodies.len(), (bone.ends[0] + bone.ends[1]) / 2.0);
            builder.add_dynamic(capsule, origin + Vec3::new(bone.x, centre, 0.0), Quat::IDENTITY);
            builder.world.bodies[body].motion.velocity = velocity + centre * spin;
            if body > pelvis {
                let anchor = origin + Vec3::new(bone.x, bone.ends[0], 0.0);
                builder.join(bone_joint(dimensions, bone), [pelvis + bone.parent, body], anchor);
            }
        }
    }
    Trial::new(builder.world, room, Measure::Height)
}

fn bone_joint(dimensions: usize, &Bone { radius, limits: [lower, upper], .. }: &Bone) -> JointKind {
    // About a tenth of the torque that holds the bone out level.
    let friction = 0.2 * radius.powi(dimensions as i32 - 1);
    if dimensions == 3 && lower == -upper {
        JointKind::Ball { limits: Some(Cone { swing: upper, twist: 0.3 }), friction }
    } else {
        JointKind::Hinge { limits: Some([lower, upper]), friction }
    }
}

/// Hinged planks that hang between two posts, with a crate dropped on every fifth.
pub fn bridge(dimensions: usize, planks: usize) -> Trial {
    const PLANK: f32 = 0.5;
    // The planks start on an arc that turns through this angle.
    const ARC: f32 = 0.6;
    let (mut builder, room) = (Builder::new(dimensions), Vec3::splat(PLANK * planks as f32 + 20.0));
    let [post, plank, load] =
        [Vec3::splat(0.05), Vec3::new(PLANK / 2.0, 0.08, 1.5), Vec3::splat(0.4)].map(|half| builder.cuboid(half));
    let (mut end, mut previous) = ((room / 2.0).with_x(10.0), 0);
    builder.add_static(post, end);
    for index in 0..planks {
        let turn = Quat::from_rotation_z(ARC * ((index as f32 + 0.5) / planks as f32 - 0.5));
        let (body, along) = (builder.world.bodies.len(), turn * Vec3::X * PLANK);
        builder.add_dynamic(plank, end + along / 2.0, turn);
        builder.join(FREE_HINGE, [previous, body], end);
        if index % 5 == 2 {
            let height = builder.between(1.0, 4.0);
            builder.add_dynamic(load, end + height * Vec3::Y, Quat::IDENTITY);
        }
        (end, previous) = (end + along, body);
    }
    builder.add_static(post, end);
    builder.join(FREE_HINGE, [previous, builder.world.bodies.len() - 1], end);
    Trial::new(builder.world, room, Measure::Height)
}

/// Cars with sprung wheels, whose rear ones drive them along x at 5 m/s over a bump every 7 m.
pub fn cars(dimensions: usize, grid: UVec3) -> Trial {
    const CELL: Vec3 = Vec3::new(7.0, 5.0, 5.0);
    const WHEEL_RADIUS: f32 = 0.35;
    let (mut builder, room) = (Builder::new(dimensions), CELL * (grid.as_vec3() + 5.0 * Vec3::X));
    builder.add_walls(room);
    let (chassis, bump) = (builder.cuboid(Vec3::new(1.4, 0.2, 0.6)), builder.cuboid(Vec3::new(0.2, 0.2, room.z / 2.0)));
    let wheel = builder.shape(Shape::Convex(Convex::Sphere { radius: WHEEL_RADIUS }));
    for index in 1..grid.x + 5 {
        let position = builder.flatten(Vec3::new(CELL.x * index as f32, -0.2, room.z / 2.0));
        let motion = Motion::at(position, Quat::from_rotation_z(FRAC_PI_4));
        builder.world.bodies.push(Body { shape: bump, is_static: true, motion });
    }
    let sides: &[f32] = if builder.is_flat() { &[0.0] } else { &[-0.9, 0.9] };
    for cell in cells(grid) {
        let (body, mut centre) = (builder.world.bodies.len(), (CELL * (cell.as_vec3() + 0.5)).with_y(0.7));
        centre.x += builder.between(-1.0, 1.0);
        builder.add_dynamic(chassis, centre, Quat::IDENTITY);
        for (x, torque) in [(-1.0, 3.0 / sides.len() as f32), (1.0, 0.0)] {
            let speed = -5.0 / WHEEL_RADIUS;
            let kind = JointKind::Wheel { hertz: 4.0, damping_ratio: 0.7, travel: 0.2, speed, torque };
            for &z in sides {
                let hub = (centre + Vec3::new(x, 0.0, z)).with_y(WHEEL_RADIUS);
                builder.add_dynamic(wheel, hub, Quat::IDENTITY);
                builder.join(kind, [body, builder.world.bodies.len() - 1], hub);
            }
        }
    }
    Trial::new(builder.world, room, Measure::Drift)
}
