//! The released plans: pure, frozen, and free of tuning; and what each says of its units.
//!
//! May import: `split::model`, `plan`, `problem`, `error`, `types`.

mod split_1;
mod split_2;
mod split_semi_1;

pub(crate) use split_1::{Bands, SPLIT_1, SPLIT_TRANSPOSED_1};
pub(crate) use split_2::{Halves, SPLIT_2};
pub(crate) use split_semi_1::{Rectangles, SPLIT_SEMI_1};

use crate::plan::Plan;
use crate::problem::Problem;
use crate::split::model::{Class, RowSet, Slice, UnitSets};

/// A plan whose pieces are row sets.
pub(crate) trait RowSetPlan: Plan {
    fn problem(&self) -> &Problem;

    /// At least one row set, all of one size, with those of each odd half together. On a free board they are leaders.
    fn row_sets(&self, unit: usize) -> Vec<RowSet>;

    /// The odd halves of the columns for which a unit has its row sets.
    fn slice(&self, _unit: usize) -> Slice {
        Slice::WHOLE
    }

    /// What a unit is like, at far less cost than its row sets.
    fn outline(&self, unit: usize) -> Outline;

    /// All that a unit holds, with the witness that `pick` selects.
    fn sets(&self, unit: usize, pick: u64) -> UnitSets<'_> {
        let (class, sets) = (Class::new(self.problem(), self.outline(unit).size), self.row_sets(unit));
        UnitSets { class, witness: sets[(pick % sets.len() as u64) as usize], sets, slice: self.slice(unit) }
    }
}

/// The rectangle of halves in which a unit's row sets lie.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Outline {
    /// The size of their odd halves.
    pub size: usize,
    pub odd_halves: usize,
    pub families: usize,
    /// If it has every leader with one odd half.
    pub half: Option<HalfCost>,
}

/// What a plan knows of such a unit.
#[derive(Clone, Copy, Debug)]
pub(crate) struct HalfCost {
    /// The number of its odd halves of the columns.
    pub columns: usize,
    /// Roughly how long one core takes.
    pub seconds: f64,
}
