//! How bodies answer their contacts.

mod impulse;

pub use impulse::{Response2, Response3, bounce};
