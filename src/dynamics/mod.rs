//! How bodies answer their contacts: one impulse at a time, or all together in a solver.

mod dimension;
mod impulse;
mod integrator;
mod rigid;
mod solver;
mod touching;
mod tumble;

pub use dimension::Dynamics;
pub use impulse::{InverseMass2, InverseMass3, restitution_impulse};
pub use integrator::Integrate;
pub use rigid::{InverseMass, MassProperties, Material, Motion, RigidBody, Transform, Velocity};
pub use solver::{Effort, Link, Problem, Solver, SolverIndex};
pub use touching::{Load, PersistentManifold};
