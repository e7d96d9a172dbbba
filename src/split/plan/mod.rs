//! The released plans: pure, frozen, and free of tuning.
//!
//! May import: `split::model`, `plan`, `problem`, `error`, `types`.

mod split_1;
mod split_2;
mod split_semi_1;
mod units;

pub(crate) use split_1::{Bands, SPLIT_1, SPLIT_TRANSPOSED_1};
pub(crate) use split_2::{Halves, SPLIT_2};
pub(crate) use split_semi_1::{Rectangles, SPLIT_SEMI_1};
pub(crate) use units::{Outline, RowSetPlan, picked};
