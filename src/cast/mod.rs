//! Ray casts and shape casts: the time of impact of something that moves.

mod clearance;
mod hit;
mod linear;
mod motion;
mod pair;
mod portal;
mod ray;
mod ray_cast;
mod ray_mesh;
mod ray_polytope;
mod ray_quadric;
mod sweep;
mod sweep_mesh;
mod swept_aabb;
mod time_of_impact;

pub use hit::Hit;
pub use motion::Motion;
pub use ray::Ray;
pub use ray_cast::{ray, ray_all, ray_inlined};
pub use sweep::{sweep, sweep_time};
