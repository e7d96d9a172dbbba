//! What is counted: a size, a piece, the allowed squares and a symmetry. Also the boards that state a problem, and its
//! solutions.
//!
//! May import: `hash`, `error`, `types`.

mod board;
mod definition;
mod notation;
mod solution;
#[cfg(test)]
mod tests;

pub use board::{Board, Conflict};
pub use definition::Turn;
pub(crate) use definition::{Problem, low_bits};
pub use notation::Signs;
pub use solution::Solution;
