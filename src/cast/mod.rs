//! Rays and sweeps: when something that moves first meets a shape.

mod hit;
mod ray;
mod round;

pub use hit::Hit;
pub use ray::{Ray, ray};
