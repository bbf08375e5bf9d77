//! Where the library's memory comes from, and what happens when there is none.

mod heap;

mod geometry;
mod scenes;
