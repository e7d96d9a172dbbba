//! What every plan of the colour split says of its units.

use crate::plan::Plan;
use crate::problem::Problem;
use crate::split::model::RowSet;

/// A plan whose pieces are row sets.
pub(crate) trait RowSetPlan: Plan {
    fn problem(&self) -> &Problem;

    /// At least one row set, all of one size, with those of each odd half together. On a free board they are leaders.
    fn row_sets(&self, unit: usize) -> Vec<RowSet>;

    /// What a unit is like, at far less cost than its row sets.
    fn outline(&self, unit: usize) -> Outline;
}

/// The rectangle of halves in which a unit's row sets lie.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Outline {
    /// The size of their odd halves.
    pub size: usize,
    pub odd_halves: usize,
    pub families: usize,
}

/// The witness among a unit's row sets.
pub(crate) fn picked(sets: &[RowSet], pick: u64) -> RowSet {
    sets[(pick % sets.len() as u64) as usize]
}
