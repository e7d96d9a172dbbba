//! The folded board, and its cells.
//!
//! A half turn pairs the rows, and the columns. Each pair is a *line*, numbered from 0 at the centre of the board, and a
//! symmetric solution gives each row line a column line of its own. The plan depends on everything here, so none of it
//! may ever change.

use std::ops::Range;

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
    pub fn cell(self, number: u64) -> Cell {
        let columns = (number >> self.lines()) as u32 & low_bits(self.fixed().len());
        Cell { rows: number as u32 & low_bits(self.lines()), columns }
    }

    /// The same cell as the queens on odd squares see it.
    pub fn complement(self, cell: Cell) -> Cell {
        Cell { rows: cell.rows ^ low_bits(self.lines()), columns: cell.columns ^ low_bits(self.fixed().len()) }
    }

    /// How many times each solution of a cell counts.
    pub fn worth(self, cell: Cell) -> u128 {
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
    fn is_balanced(self, cell: Cell) -> bool {
        let rows = self.complement(cell).rows;
        self.size.is_multiple_of(2) || 2 * (rows & 0x5555_5555).count_ones() == rows.count_ones()
    }
}

/// The row lines of one colour's queens, and their column lines within the fixed band.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Cell {
    pub rows: u32,
    pub columns: u32,
}
