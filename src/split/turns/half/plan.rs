//! The plan `split-half-turn-1`, whose units are equal shares of the cells in a scattered order.
//!
//! `docs/plan-turns.md` specifies it. Journals depend on every constant here, so none may ever change.

use super::cell::{Cell, Fold};
use crate::plan::Plan;

pub(crate) const SPLIT_HALF_TURN_1: &str = "split-half-turn-1";

/// A board of up to this many lines is one unit, and each further line doubles the units.
const SMALL_LINES: usize = 6;

/// There are at most 2 to this power of units.
const MAX_UNIT_BITS: usize = 18;

/// It is odd, so multiplying by it only permutes the cells. Each unit gets cells of all kinds, and about equal work.
const SCATTER: u64 = 0x9e37_79b9_7f4a_7c15;

pub(crate) struct HalfTurnPlan {
    pub(super) fold: Fold,
}

impl HalfTurnPlan {
    pub fn new(size: usize) -> Self {
        Self { fold: Fold { size } }
    }

    /// The cells of each unit, those of no worth included.
    pub(super) fn unit_len(&self) -> u64 {
        (1 << self.fold.cell_bits()) / self.units() as u64
    }

    /// A unit's cell with this number, which goes round.
    pub(super) fn cell(&self, unit: usize, number: u64) -> Cell {
        self.fold.cell((unit as u64 * self.unit_len() + number % self.unit_len()).wrapping_mul(SCATTER))
    }

    /// A unit's cells that have any worth, going round from number `first`.
    pub(super) fn cells(&self, unit: usize, first: u64) -> impl Iterator<Item = Cell> {
        let numbers = (0..self.unit_len()).map(move |step| first.wrapping_add(step));
        numbers.map(move |number| self.cell(unit, number)).filter(|&cell| self.fold.worth(cell) > 0)
    }

    /// The piece of a unit that `pick` selects, unless it has none.
    pub(super) fn witness(&self, unit: usize, pick: u64) -> Option<Cell> {
        self.cells(unit, pick).next()
    }
}

impl Plan for HalfTurnPlan {
    fn name(&self) -> &'static str {
        SPLIT_HALF_TURN_1
    }

    fn units(&self) -> usize {
        1 << self.fold.lines().saturating_sub(SMALL_LINES).min(MAX_UNIT_BITS)
    }

    fn weight(&self, _unit: usize) -> u64 {
        1
    }

    fn identity(&self, unit: usize) -> Vec<u64> {
        let last = self.cell(unit, self.unit_len() - 1);
        vec![last.rows.into(), last.columns.into()]
    }
}
