//! The plain search for the solutions that a turn leaves unchanged, which is the check on the folded ones.
//!
//! Queens go down in orbits of two or four. Rows have 64 bits here, unlike those of the vector kernel.
//!
//! May import: `backtrack::reference`, `plan`, `timing`, `cancel`, `simd`, `problem`, `hash`, `error`, `types`.

mod plan;
mod search;

pub(crate) use plan::{HALF_TURN_1, OrbitPlan, QUARTER_TURN_1};
