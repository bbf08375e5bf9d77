//! Level 3: the engine's bodies go in through a layout, and only their motion comes out.

mod body;
mod character;
mod contact;
mod handle;
mod hook;
mod impulse;
mod joint;
mod layout;
mod pairs;
mod query;
mod settings;
mod sized;
mod snapshot;
mod stages;
mod step;
mod workers;

pub use body::*;
pub use character::*;
pub use contact::*;
pub use handle::*;
pub use hook::*;
pub use impulse::*;
pub use joint::*;
pub use layout::*;
pub use pairs::*;
pub use query::*;
pub use settings::*;
pub use snapshot::*;
pub use stages::*;
pub use step::*;
pub use workers::*;
