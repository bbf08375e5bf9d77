//! How bodies respond to their contacts and joints: one impulse at a time, or all together in a solver.

mod body;
mod dimension;
mod disjoint_sets;
mod gyroscopic;
mod impulse;
mod integrator;
pub mod joint;
mod manifold;
mod solver;
mod swing_twist;
mod units;

pub use body::{InverseMass, MassProperties, Material, Motion, RigidBody, Transform, Velocity};
pub use dimension::{AngularState, Dynamics};
pub use disjoint_sets::DisjointSets;
pub use impulse::{InverseMass2, InverseMass3, restitution_impulse};
pub use integrator::Integrate;
pub use manifold::{ContactGeometry, PersistentManifold, Proximity, Surface, WarmStart};
pub use solver::{BODIES_GRAIN, Edge, JointEdge, JointSolver, Problem, Solver, SolverIndex, SolverSettings, TimeStep};
pub use units::Units;
