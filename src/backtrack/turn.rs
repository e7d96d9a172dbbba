//! The solutions that a turn of the board leaves unchanged.
//!
//! Queens go down in orbits of two or four, so the tree is half or a quarter as deep as the whole count's. That makes
//! a scalar search cheap beside any count of the same board.

use super::region::{Region, bits};
use crate::board::{MAX_SIZE, low_bits};
use crate::error::Result;
use crate::plan::Cancel;

/// A turn of the board about its centre.
///
/// ```
/// use nqueens::{Options, Turn};
///
/// assert_eq!(Options::new().symmetric(8, Turn::Half)?.value(), 4);
/// # Ok::<(), nqueens::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Turn {
    /// By 180 degrees. The solutions that it leaves unchanged include those of a quarter turn.
    Half,
    /// By 90 degrees.
    Quarter,
}

impl Turn {
    /// The rows and columns that the turn takes a square through, itself first.
    pub(super) fn orbit(self, size: usize, row: usize, column: usize) -> impl Iterator<Item = (usize, usize)> {
        let turned = move |(row, column): (usize, usize)| match self {
            Self::Half => (size - 1 - row, size - 1 - column),
            Self::Quarter => (column, size - 1 - row),
        };
        let start = (row, column);
        std::iter::successors(Some(start), move |&square| Some(turned(square)).filter(|&next| next != start))
    }
}

/// The lines that some queens hold.
#[derive(Clone, Copy, Default)]
struct Lines {
    rows: u32,
    columns: u32,
    /// By row plus column.
    rising: u64,
    /// By column minus row, counted from `-MAX_SIZE`.
    falling: u64,
}

impl Lines {
    fn of(row: usize, column: usize) -> Self {
        Self {
            rows: 1 << row,
            columns: 1 << column,
            rising: 1 << (row + column),
            falling: 1 << (MAX_SIZE + column - row),
        }
    }

    fn with(self, other: Self) -> Self {
        Self {
            rows: self.rows | other.rows,
            columns: self.columns | other.columns,
            rising: self.rising | other.rising,
            falling: self.falling | other.falling,
        }
    }

    /// The columns of a row that the queens attack.
    fn attacks(self, row: usize) -> u32 {
        if self.rows >> row & 1 == 1 {
            return u32::MAX;
        }
        self.columns | (self.rising >> row) as u32 | (self.falling >> (MAX_SIZE - row)) as u32
    }
}

/// Counts the symmetric solutions of regions of one size.
pub(super) struct OrbitSearch {
    size: usize,
    /// The lines of each square's orbit.
    orbits: Box<[[Lines; MAX_SIZE]; MAX_SIZE]>,
    /// For each row, the columns whose orbit does not attack itself.
    sound: [u32; MAX_SIZE],
}

impl OrbitSearch {
    /// What the table takes.
    pub(super) const BYTES: usize = MAX_SIZE * MAX_SIZE * size_of::<Lines>();

    pub(super) fn new(size: usize, turn: Turn) -> Self {
        let mut search = Self { size, orbits: Box::new([[Lines::default(); _]; _]), sound: [0; _] };
        for (row, column) in (0..size).flat_map(|row| (0..size).map(move |column| (row, column))) {
            let orbit = turn.orbit(size, row, column).try_fold(Lines::default(), |lines, (row, column)| {
                (lines.attacks(row) >> column & 1 == 0).then(|| lines.with(Lines::of(row, column)))
            });
            if let Some(lines) = orbit {
                search.orbits[row][column] = lines;
                search.sound[row] |= 1 << column;
            }
        }
        search
    }

    /// The symmetric solutions of a region that the turn leaves unchanged.
    pub(super) fn count(&self, region: &Region, cancel: &Cancel) -> Result<u128> {
        let open = std::array::from_fn(|row| region.rows().get(row).map_or(0, |open| open & self.sound[row]));
        // Every orbit has a queen in the upper half, or the middle row.
        let rows = region.unplaced() & low_bits(self.size.div_ceil(2));
        let count = if region.is_live() { self.extend(&open, rows, Lines::default(), cancel) } else { 0 };
        cancel.check().map(|()| count)
    }

    /// Fills `rows` from the middle of the board outward, where a queen closes the most squares.
    fn extend(&self, open: &[u32; MAX_SIZE], rows: u32, held: Lines, cancel: &Cancel) -> u128 {
        let Some(row) = rows.checked_ilog2().map(|row| row as usize) else { return 1 };
        if cancel.is_cancelled() {
            return 0;
        }
        let orbits = bits(open[row] & !held.attacks(row)).map(|column| self.orbits[row][column]);
        orbits.map(|orbit| self.extend(open, rows & !orbit.rows, held.with(orbit), cancel)).sum()
    }
}
