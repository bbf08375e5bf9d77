//! Level 3: the engine's bodies go in through a layout, and only their motion comes out.

mod array;
mod body;
mod handle;
mod layout;
mod pairs;
mod queue;
mod records;
mod settings;
mod sized;

pub use body::*;
pub use handle::*;
pub use layout::*;
pub use pairs::*;
pub use settings::*;
