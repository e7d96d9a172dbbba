//! The colour split, which multiplies the placements on the two colours of the board and never visits a solution.
//!
//! `docs/method.md` explains it, and has a glossary of the words used here.
//!
//! May import: `plan`, `timing`, `cancel`, `simd`, `problem`, `hash`, `error`, `types`.

mod cpu;
mod frontier;
mod gpu;
mod model;
mod partial;
mod plan;
mod reference;
#[cfg(test)]
mod tests;
mod turns;
mod work;

pub(crate) use cpu::semi::expected_seconds as semi_seconds;
pub(crate) use cpu::{expected_seconds, seconds_by_halves};
pub(crate) use gpu::{devices, suits_devices};
pub(crate) use partial::Listed;
pub(crate) use plan::{Bands, Halves, Rectangles, RowSetPlan, SPLIT_1, SPLIT_2, SPLIT_SEMI_1, SPLIT_TRANSPOSED_1};
pub(crate) use turns::{HalfTurnPlan, QuarterTurnPlan, SPLIT_HALF_TURN_1, SPLIT_QUARTER_TURN_1};
