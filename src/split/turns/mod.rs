//! The solutions that a turn leaves unchanged, counted on the board as that turn folds it.
//!
//! `docs/plan-turns.md` has the mathematics, and specifies the two plans.
//!
//! May import: `split::frontier`, `split::model`, `plan`, `timing`, `cancel`, `simd`, `problem`, `hash`,
//! `error`, `types`.

mod fold;
mod half;
mod half_worker;
mod quarter;
mod reference;
#[cfg(test)]
mod tests;

pub(crate) use fold::{HalfTurnPlan, SPLIT_HALF_TURN_1};
pub(crate) use quarter::{QuarterTurnPlan, SPLIT_QUARTER_TURN_1};
