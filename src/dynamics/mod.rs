//! How bodies respond to their contacts: one impulse at a time, or all together in a solver.

mod body;
mod dimension;
mod gyroscopic;
mod impulse;
mod integrator;
mod manifold;
mod solver;
mod units;

pub use body::{InverseMass, MassProperties, Material, Motion, RigidBody, Transform, Velocity};
pub use dimension::{AngularState, Dynamics};
pub use impulse::{InverseMass2, InverseMass3, restitution_impulse};
pub use integrator::Integrate;
pub use manifold::{ContactGeometry, PersistentManifold, Proximity, Surface, WarmStart};
pub use solver::{Edge, Problem, Solver, SolverIndex, SolverSettings, TimeStep};
pub use units::Units;
