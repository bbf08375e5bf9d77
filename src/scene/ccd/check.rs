//! Checks a path for going into an immovable body, by conservative advancement (Mirtich, 1996).
//!
//! Each step is as long as keeps the body's depth under its thickness. So nothing is passed between two samples, and a
//! body that slides along a floor takes a few.

use super::Environment;
use super::path::Path;
use crate::collision::distance;
use crate::dynamics::Dynamics;
use crate::math::{clamp, max, min};
use crate::scene::description::LocalShape;

/// A body may sink by this share of its thickness, which the next step undoes.
const MAX_DEPTH: f32 = 0.25;
/// One that starts deeper may sink further by this share.
const EXTRA_DEPTH: f32 = 0.1;
/// Between two samples it may get no deeper than this share, and moves by at least the second.
const SAMPLE_DEPTH: [f32; 2] = [0.95, 0.25];
/// A path that needs more samples than this is stepped again, which costs little more.
const MAX_SAMPLES: usize = 8;

/// For how long a body can keep to a path that starts at `time`, or `None` if it is clear for all of `duration`.
pub fn safe_time<D: Dynamics>(
    scene: &Environment<D>,
    slot: u32,
    path: &Path<D>,
    obstacles: impl Iterator<Item = u32>,
    [time, duration]: [f32; 2],
) -> Option<f32> {
    let body =
        MovingShape { shape: scene.shapes.get(slot)?, path, thickness: scene.bodies.rigid(slot).transform.thickness };
    let against = |other| body.safe_time(scene.shapes.get(other)?, &scene.path(other).after(time), duration);
    obstacles.filter_map(against).reduce(min)
}

struct MovingShape<'a, D: Dynamics> {
    shape: &'a LocalShape<'a, D>,
    path: &'a Path<D>,
    thickness: f32,
}

impl<D: Dynamics> MovingShape<'_, D> {
    fn safe_time(&self, obstacle: &LocalShape<D>, obstacle_path: &Path<D>, duration: f32) -> Option<f32> {
        let Self { shape, path, thickness } = *self;
        let (speed, origin) = (path.closing_speed(obstacle_path, duration), path.position);
        let mut time = path.earliest_contact(obstacle_path, obstacle, duration)?;
        let (mut last, mut max_depth) = ((time, 0.0), MAX_DEPTH * thickness);
        for _ in 0..MAX_SAMPLES {
            let poses = [shape.placed(path.at(time, origin)), obstacle.placed(obstacle_path.at(time, origin))];
            let gap = distance(&shape.shape, &poses[0], &obstacle.shape, &poses[1])?.distance;
            if time == 0.0 {
                max_depth = max(max_depth, EXTRA_DEPTH * thickness - gap);
            } else if -gap > max_depth {
                // Go on to where it touches, or where it is halfway from the last sample to being too deep.
                let target = min(0.5 * (last.1 - max_depth), 0.0);
                return Some(last.0 + (time - last.0) * clamp((last.1 - target) / (last.1 - gap), 0.0, 1.0));
            }
            if speed * (duration - time) <= gap + max_depth {
                return None;
            }
            last = (time, gap);
            time = min(time + max(gap + SAMPLE_DEPTH[0] * thickness, SAMPLE_DEPTH[1] * thickness) / speed, duration);
        }
        Some(last.0)
    }
}
