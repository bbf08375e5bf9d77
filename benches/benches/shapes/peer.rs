//! parry's side of the race: from the same positions and orientations to the same points in the world.

use std::hint::black_box;

use kolari::ffi::{KL_BOX, KL_CAPSULE, KL_CYLINDER, KL_HULL, KL_PLANE, KL_SPHERE};

use crate::scene::{Body, MARGIN, Pair, Solid};

pub trait Peer {
    fn new(solids: &[Solid]) -> Self;
    /// How many points there are. Nothing is kept from the last call but the manifold's memory.
    fn collide(&mut self, pair: &Pair) -> usize;
    /// The distance, and a coordinate of the normal.
    fn distance(&self, pair: &Pair) -> (f32, f32);
}

/// parry's two crates have the same names but share no trait.
macro_rules! peer {
    ($name:ident, $parry:ident, $shape:ident, $pose:ident) => {
        pub struct $name {
            shapes: Vec<$parry::shape::SharedShape>,
            is_ball: Vec<bool>,
            manifold: $parry::query::ContactManifold<(), ()>,
        }

        impl Peer for $name {
            fn new(solids: &[Solid]) -> Self {
                let is_ball = solids.iter().map(|solid| solid.kind == KL_SPHERE).collect();
                Self { shapes: solids.iter().map($shape).collect(), is_ball, manifold: Default::default() }
            }

            #[inline(always)]
            fn collide(&mut self, [a, b]: &Pair) -> usize {
                use $parry::query::{DefaultQueryDispatcher, PersistentQueryDispatcher};
                let (first, second) = ($pose(a, self.is_ball[a.solid]), $pose(b, self.is_ball[b.solid]));
                let (one, other, manifold) = (&*self.shapes[a.solid], &*self.shapes[b.solid], &mut self.manifold);
                manifold.clear();
                manifold.local_n1 = $parry::math::Vector::ZERO;
                DefaultQueryDispatcher
                    .contact_manifold_convex_convex(&first.inv_mul(&second), one, other, None, None, MARGIN, manifold)
                    .expect("parry supports the pair");
                black_box(first.rotation * manifold.local_n1);
                for point in &manifold.points {
                    black_box((first * point.local_p1, second * point.local_p2, point.dist));
                }
                manifold.points.len()
            }

            /// A plane goes first, because parry's distances are wrong when it comes second.
            #[inline(always)]
            fn distance(&self, [b, a]: &Pair) -> (f32, f32) {
                let (first, second) = ($pose(a, self.is_ball[a.solid]), $pose(b, self.is_ball[b.solid]));
                let (one, other) = (&*self.shapes[a.solid], &*self.shapes[b.solid]);
                let contact = black_box($parry::query::contact(&first, one, &second, other, 10.0));
                contact.expect("parry supports the pair").map_or((f32::NAN, 0.0), |found| (found.dist, found.normal1.x))
            }
        }
    };
}

peer!(Parry3D, parry3d, shape_3d, pose_3d);
peer!(Parry2D, parry2d, shape_2d, pose_2d);

fn shape_3d(solid: &Solid) -> parry3d::shape::SharedShape {
    use parry3d::{math::Vector, shape::SharedShape};
    let [x, y, z] = solid.size.to_array();
    let points: Vec<_> = solid.points.iter().map(|point| Vector::from(point.to_array())).collect();
    match solid.kind {
        KL_SPHERE => SharedShape::ball(x),
        KL_CAPSULE => SharedShape::capsule_y(y, x),
        KL_BOX => SharedShape::cuboid(x, y, z),
        KL_HULL => SharedShape::convex_hull(&points).expect("the points have volume"),
        KL_PLANE => SharedShape::halfspace(Vector::Y),
        KL_CYLINDER => SharedShape::cylinder(y, x),
        _ => SharedShape::cone(y, x),
    }
}

fn shape_2d(solid: &Solid) -> parry2d::shape::SharedShape {
    use parry2d::{math::Vector, shape::SharedShape};
    let [x, y, _] = solid.size.to_array();
    let points: Vec<_> = solid.points.iter().map(|point| Vector::new(point.x, point.y)).collect();
    match solid.kind {
        KL_SPHERE => SharedShape::ball(x),
        KL_CAPSULE => SharedShape::capsule_y(y, x),
        KL_BOX => SharedShape::cuboid(x, y),
        KL_HULL => SharedShape::convex_hull(&points).expect("the points have area"),
        _ => SharedShape::halfspace(Vector::Y),
    }
}

/// parry takes the quaternion on trust, where kolari checks and normalises it.
#[inline(always)]
fn pose_3d(body: &Body, _is_ball: bool) -> parry3d::math::Pose {
    let [w, x, y, z] = body.orientation;
    parry3d::math::Pose::from_parts(body.position.into(), parry3d::math::Rotation::from_xyzw(x, y, z, w))
}

/// Like kolari, parry is spared the sine and cosine of a circle's angle.
#[inline(always)]
fn pose_2d(body: &Body, is_ball: bool) -> parry2d::math::Pose {
    use parry2d::math::{Pose, Vector};
    let position = Vector::new(body.position[0], body.position[1]);
    if is_ball { Pose::from_translation(position) } else { Pose::new(position, body.orientation[0]) }
}
