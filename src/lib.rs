//! Exact counts of the ways to place N queens on an N by N board so that none attacks another.

mod backtrack;
mod board;
mod error;
#[cfg(test)]
mod oracle;
mod plan;
mod run;
mod simd;
mod split;

pub use board::{Board, MAX_SIZE};
pub use error::Error;
pub use plan::Cancel;
pub use simd::Kernel;
