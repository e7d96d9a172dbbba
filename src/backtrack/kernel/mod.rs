//! The search of one region: the vector frontier.
//!
//! May import: `backtrack::model`, `cancel`, `simd`, `problem`, `error`, `types`.

mod cases;
mod frontier;
mod levels;
mod placement;

pub(crate) use frontier::Frontier;
pub(crate) use placement::Placement;
