//! Rows and columns alike, and the one with the fewest squares left.

use super::region::{Region, bits};

/// A row or a column. Each solution has one queen on it, so its open squares cut a region into parts.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Line {
    is_column: bool,
    index: usize,
    open: u32,
}

impl Line {
    pub fn row(region: &Region, row: usize) -> Self {
        Self { is_column: false, index: row, open: region.rows()[row] }
    }

    /// The line without a queen that has the fewest open squares, given a region and its transpose. Ties go to the
    /// middle of the board, where a queen closes the most squares.
    pub fn tightest(region: &Region, transposed: &Region) -> Option<Self> {
        let rows = bits(region.unplaced()).map(|row| Self::row(region, row));
        let columns =
            bits(transposed.unplaced()).map(|column| Self { is_column: true, ..Self::row(transposed, column) });
        rows.chain(columns).min_by_key(|line| (line.choices(), (2 * line.index + 1).abs_diff(region.size())))
    }

    /// The number of open squares.
    pub fn choices(self) -> usize {
        self.open.count_ones() as usize
    }

    /// The row and column of each open square, from the left or from the top.
    pub fn squares(self) -> impl Iterator<Item = (usize, usize)> {
        bits(self.open).map(move |along| if self.is_column { (along, self.index) } else { (self.index, along) })
    }
}
