//! Rays and sweeps: when something that moves first meets a shape.

mod composite_ray;
mod hit;
mod ray;
mod round;
mod triangle;

pub use hit::Hit;
pub use ray::{Ray, ray};
