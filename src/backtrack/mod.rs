//! The backtracker: a row-by-row search, run as a vector frontier.
//!
//! Everything that narrows a search (constraints, symmetry, the prefix of a unit) is a region: a mask of open squares
//! for each row. The kernel counts or lists the solutions of any region, and `steering` cuts a constrained one
//! into parts that suit it.
//!
//! May import: `plan`, `timing`, `cancel`, `simd`, `problem`, `hash`, `error`, `types`.

mod cost;
mod frontier;
mod levels;
mod lister;
mod listing;
mod model;
mod orbits;
mod plan;
mod reference;
mod steering;
#[cfg(test)]
mod tests;
#[cfg(test)]
mod variant_tests;
mod worker;

pub(crate) use cost::{expected_seconds, tightest_first_seconds};
pub(crate) use lister::{Lister, Walk};
pub(crate) use listing::unchanged_by;
pub use listing::{Solutions, boards, solutions, symmetric_solutions, unique_solutions, unique_solutions_of};
pub(crate) use orbits::{HALF_TURN_1, OrbitPlan, QUARTER_TURN_1};
pub(crate) use plan::{BACKTRACK_1, PrefixPlan, TIGHTEST_1, plan_name};
