//! The searches of one region: the vector frontier, and the scalar search for symmetric solutions.
//!
//! May import: `backtrack::model`, `cancel`, `simd`, `problem`, `error`, `terms`.

mod cases;
mod frontier;
mod levels;
mod orbit_search;
mod placement;

pub(crate) use frontier::Frontier;
pub(crate) use orbit_search::OrbitSearch;
pub(crate) use placement::Placement;
