//! How bodies answer their contacts: one impulse at a time, or all together in a solver.

mod dimension;
mod impulse;
mod integrator;
mod rigid;
mod solver;
mod touching;
mod tumble;

pub use dimension::Dynamic;
pub use impulse::{Response2, Response3, bounce};
pub use integrator::Integrate;
pub use rigid::{Build, Mobility, Progress, Rigid, Stance, Substance, Twist};
pub use solver::{Effort, Link, Problem, Seat, Solver};
pub use touching::{Load, Touching};
