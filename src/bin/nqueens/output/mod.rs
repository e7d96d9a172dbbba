//! How anything is written: the `console` has the two streams, `text` has wording and tables, `quote` makes any text
//! safe, and `svg` draws.
//!
//! May import: nothing.

pub mod console;
pub mod quote;
pub mod svg;
pub mod text;
