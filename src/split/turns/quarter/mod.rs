//! The quarter turn. It folds rows and columns onto the same lines, so a solution is a way to pair those off.
//!
//! May import: `split::turns::plain_board`, `split::model`, `plan`, `timing`, `cancel`, `simd`, `problem`, `hash`,
//! `error`, `types`.

mod pairing;
mod plan;
mod reference;
mod work;

pub(crate) use plan::{QuarterTurnPlan, SPLIT_QUARTER_TURN_1};
