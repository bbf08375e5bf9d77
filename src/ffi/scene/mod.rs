//! Level 3: the engine's bodies go in through a layout, and only their motion comes out.

mod array;
mod body;
mod check;
mod columns;
mod contact;
mod group;
mod handle;
mod ids;
mod layout;
mod mirror;
mod pairs;
mod query;
mod records;
mod search;
mod settings;
mod sized;
mod stages;
mod step;

pub use body::*;
pub use contact::*;
pub use handle::*;
pub use layout::*;
pub use pairs::*;
pub use query::*;
pub use settings::*;
pub use stages::*;
pub use step::*;
