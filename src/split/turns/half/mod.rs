//! The half turn. It keeps a square's colour, so the colour split holds for the upper half of the board.
//!
//! May import: `split::turns::plain_board`, `split::model`, `plan`, `timing`, `cancel`, `simd`, `problem`, `hash`,
//! `error`, `types`.

mod cell;
mod counter;
mod plan;
mod reference;
mod search;
mod strikes;
mod work;

pub(crate) use plan::{HalfTurnPlan, SPLIT_HALF_TURN_1};
