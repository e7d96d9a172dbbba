//! The board as a half turn folds it, and the plan `split-half-turn-1`: equal shares of its scattered cells.
//!
//! A half turn pairs the rows, and the columns. Each pair is a *line*, numbered from 0 at the centre of the board, and a
//! symmetric solution gives each row line a column line of its own.
//!
//! `docs/plan-turns.md` specifies the plan. Journals depend on everything here, so none of it may ever change.

use std::ops::Range;

use crate::plan::Plan;
use crate::problem::low_bits;

/// The most lines in a band. A row line has that many squares of a colour there, at most.
pub(super) const BAND: usize = 16;

/// Symmetries are told by the fixed lines, but each cuts the searches smaller. At N = 32, two were quickest.
const MIN_FIXED: usize = 2;

/// A board folded by the half turn. Its column lines make two *bands*: the loose ones, and outside them those that a
/// cell fixes.
#[derive(Clone, Copy, Debug)]
pub(super) struct Fold {
    pub size: usize,
}

impl Fold {
    pub fn lines(self) -> usize {
        self.size / 2
    }

    pub fn loose(self) -> Range<usize> {
        0..self.lines().saturating_sub(MIN_FIXED).min(BAND)
    }

    pub fn fixed(self) -> Range<usize> {
        self.loose().end..self.lines()
    }

    /// The bits of a cell's number.
    pub fn cell_bits(self) -> usize {
        self.lines() + self.fixed().len()
    }

    /// The cell whose number has the rows in its low bits, and the columns above them.
    pub fn cell(self, number: u64) -> FoldCell {
        let columns = (number >> self.lines()) as u32 & low_bits(self.fixed().len());
        FoldCell { rows: number as u32 & low_bits(self.lines()), columns }
    }

    /// The same cell as the queens on odd squares see it.
    pub fn complement(self, cell: FoldCell) -> FoldCell {
        FoldCell { rows: cell.rows ^ low_bits(self.lines()), columns: cell.columns ^ low_bits(self.fixed().len()) }
    }

    /// How many times each solution of a cell counts.
    pub fn worth(self, cell: FoldCell) -> u128 {
        let all = low_bits(self.fixed().len());
        let (rows, columns) = (cell.rows >> self.fixed().start & all, cell.columns);
        // Transposing exchanges the two. On an even board a mirror exchanges the colours.
        let flip = if self.size.is_multiple_of(2) { all } else { 0 };
        let images = [(rows, columns), (columns, rows), (rows ^ flip, columns ^ flip), (columns ^ flip, rows ^ flip)];
        if images.iter().any(|&image| image < images[0]) || !self.is_balanced(cell) {
            return 0;
        }
        (images.len() / images.iter().filter(|&&image| image == images[0]).count()) as u128
    }

    /// On an odd board an even square joins lines of one parity. So the queens on odd squares have as many even row lines
    /// as odd ones.
    fn is_balanced(self, cell: FoldCell) -> bool {
        let rows = self.complement(cell).rows;
        self.size.is_multiple_of(2) || 2 * (rows & 0x5555_5555).count_ones() == rows.count_ones()
    }
}

/// The row lines of one colour's queens, and their column lines within the fixed band.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct FoldCell {
    pub rows: u32,
    pub columns: u32,
}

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
    pub(super) fn cell(&self, unit: usize, number: u64) -> FoldCell {
        self.fold.cell((unit as u64 * self.unit_len() + number % self.unit_len()).wrapping_mul(SCATTER))
    }

    /// A unit's cells that have any worth, going round from number `first`.
    pub(super) fn cells(&self, unit: usize, first: u64) -> impl Iterator<Item = FoldCell> {
        let numbers = (0..self.unit_len()).map(move |step| first.wrapping_add(step));
        numbers.map(move |number| self.cell(unit, number)).filter(|&cell| self.fold.worth(cell) > 0)
    }

    /// The piece of a unit that `pick` selects, unless it has none.
    pub(super) fn witness(&self, unit: usize, pick: u64) -> Option<FoldCell> {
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

    fn identity(&self, unit: usize) -> Vec<u64> {
        let last = self.cell(unit, self.unit_len() - 1);
        vec![last.rows.into(), last.columns.into()]
    }
}
