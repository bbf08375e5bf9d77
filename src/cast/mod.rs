//! Rays and sweeps: when something that moves first meets a shape.

mod approach;
mod composite_ray;
mod composite_sweep;
mod hit;
mod motion;
mod portal;
mod ray;
mod round;
mod straight;
mod sweep;
mod triangle;

pub use hit::Hit;
pub use motion::Motion;
pub use ray::{Ray, ray, ray_from_outside, ray_here};
pub use sweep::{sweep, sweep_convex};
