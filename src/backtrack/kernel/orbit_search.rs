//! The search for the solutions that a turn of the board leaves unchanged.
//!
//! Queens go down in orbits of two or four, so the tree is half or a quarter as deep as the whole count's. That makes
//! a scalar search cheap beside any count of the same board.

use crate::backtrack::model::{Region, bits};
use crate::cancel::Cancel;
use crate::error::Result;
use crate::problem::{Turn, low_bits};
use crate::terms::MAX_SIZE;

/// The rows, columns and diagonals that some queens hold.
#[derive(Clone, Copy, Default)]
struct Attacks {
    rows: u32,
    columns: u32,
    /// By row plus column.
    rising: u64,
    /// By column minus row, counted from `-MAX_SIZE`.
    falling: u64,
}

impl Attacks {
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
pub(crate) struct OrbitSearch {
    size: usize,
    /// The attacks of each square's orbit.
    orbits: Box<[[Attacks; MAX_SIZE]; MAX_SIZE]>,
    /// For each row, the columns whose orbit does not attack itself.
    sound: [u32; MAX_SIZE],
}

impl OrbitSearch {
    /// What the table takes.
    pub const BYTES: usize = MAX_SIZE * MAX_SIZE * size_of::<Attacks>();

    pub fn new(size: usize, turn: Turn) -> Self {
        let mut search = Self { size, orbits: Box::new([[Attacks::default(); _]; _]), sound: [0; _] };
        for (row, column) in (0..size).flat_map(|row| (0..size).map(move |column| (row, column))) {
            let orbit = turn.orbit(size, row, column).try_fold(Attacks::default(), |held, (row, column)| {
                (held.attacks(row) >> column & 1 == 0).then(|| held.with(Attacks::of(row, column)))
            });
            if let Some(held) = orbit {
                search.orbits[row][column] = held;
                search.sound[row] |= 1 << column;
            }
        }
        search
    }

    /// The symmetric solutions of a region that the turn leaves unchanged.
    pub fn count(&self, region: &Region, cancel: &Cancel) -> Result<u128> {
        let open = std::array::from_fn(|row| region.rows().get(row).map_or(0, |open| open & self.sound[row]));
        // Every orbit has a queen in the upper half, or the middle row.
        let rows = region.unplaced() & low_bits(self.size.div_ceil(2));
        let count = if region.is_live() { self.extend(&open, rows, Attacks::default(), cancel) } else { 0 };
        cancel.check().map(|()| count)
    }

    /// Fills `rows` from the middle of the board outward, where a queen closes the most squares.
    fn extend(&self, open: &[u32; MAX_SIZE], rows: u32, held: Attacks, cancel: &Cancel) -> u128 {
        let Some(row) = rows.checked_ilog2().map(|row| row as usize) else { return 1 };
        if cancel.is_cancelled() {
            return 0;
        }
        let orbits = bits(open[row] & !held.attacks(row)).map(|column| self.orbits[row][column]);
        orbits.map(|orbit| self.extend(open, rows & !orbit.rows, held.with(orbit), cancel)).sum()
    }
}
