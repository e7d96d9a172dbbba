//! Reads squares and boards as people write them.
//!
//! May import: `problem`, `error`, `terms`.

mod grid;
mod read;
mod square;
mod text;
