//! The search of one prefix, an orbit of queens at a time.

use super::prefix::{Prefix, columns};
use crate::cancel::Cancel;
use crate::error::Result;
use crate::problem::{Turn, low_bits};
use crate::types::MAX_SYMMETRIC_SIZE;

/// The rows, columns and diagonals that some queens hold.
#[derive(Clone, Copy, Default)]
struct Attacks {
    rows: u64,
    columns: u64,
    /// By row plus column.
    rising: u128,
    /// By column minus row, counted from `-MAX_SYMMETRIC_SIZE`.
    falling: u128,
}

impl Attacks {
    fn of(row: usize, column: usize) -> Self {
        Self {
            rows: 1 << row,
            columns: 1 << column,
            rising: 1 << (row + column),
            falling: 1 << (MAX_SYMMETRIC_SIZE + column - row),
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
    fn attacks(self, row: usize) -> u64 {
        if self.rows >> row & 1 == 1 {
            return u64::MAX;
        }
        self.columns | (self.rising >> row) as u64 | (self.falling >> (MAX_SYMMETRIC_SIZE - row)) as u64
    }
}

/// Counts the symmetric solutions of one size.
pub(super) struct OrbitSearch {
    size: usize,
    /// The attacks of each square's orbit, row by row.
    orbits: Vec<Attacks>,
    /// For each row, the columns whose orbit does not attack itself. There are none if orbits cannot fill the board.
    sound: [u64; MAX_SYMMETRIC_SIZE],
}

impl OrbitSearch {
    pub fn new(size: usize, turn: Turn) -> Self {
        let mut search = Self { size, orbits: vec![Attacks::default(); size * size], sound: [0; _] };
        for (row, column) in (0..size).flat_map(|row| (0..size).map(move |column| (row, column))) {
            let orbit = turn.orbit(size, row, column).try_fold(Attacks::default(), |held, (row, column)| {
                (held.attacks(row) >> column & 1 == 0).then(|| held.with(Attacks::of(row, column)))
            });
            if let Some(held) = orbit.filter(|_| turn.can_fill(size)) {
                search.orbits[row * size + column] = held;
                search.sound[row] |= 1 << column;
            }
        }
        search
    }

    /// What the table takes.
    pub fn bytes(size: usize) -> usize {
        size * size * size_of::<Attacks>()
    }

    /// The symmetric solutions that begin with a prefix.
    pub fn count(&self, prefix: &Prefix, cancel: &Cancel) -> Result<u128> {
        let open = Vec::from_iter(prefix.open().iter().zip(self.sound).map(|(open, sound)| open & sound));
        // Every orbit has a queen in the upper half, or the middle row.
        let upper_rows = u64::from(low_bits(self.size.div_ceil(2)));
        let count = if prefix.is_live() {
            let queen = |row: usize| self.orbit(row, prefix.open()[row].trailing_zeros() as u8);
            let placed = (0..prefix.depth()).fold(0, |rows, row| rows | queen(row).rows);
            self.extend(&open, upper_rows & !placed, Attacks::default(), cancel)
        } else {
            0
        };
        cancel.check().map(|()| count)
    }

    fn orbit(&self, row: usize, column: u8) -> Attacks {
        self.orbits[row * self.size + usize::from(column)]
    }

    /// Fills `rows` from the middle of the board outward, where a queen closes the most squares.
    fn extend(&self, open: &[u64], rows: u64, held: Attacks, cancel: &Cancel) -> u128 {
        let Some(row) = rows.checked_ilog2().map(|row| row as usize) else { return 1 };
        if cancel.is_cancelled() {
            return 0;
        }
        let orbits = columns(open[row] & !held.attacks(row)).map(|column| self.orbit(row, column));
        orbits.map(|orbit| self.extend(open, rows & !orbit.rows, held.with(orbit), cancel)).sum()
    }
}
