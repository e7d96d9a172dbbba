//! The plain searches that audits check the frontier and the orbit search with. They have no masks, no look-ahead and
//! no cases.

use super::model::{Region, Sector};
use crate::cancel::Cancel;
use crate::error::Result;
use crate::problem::Turn;
use crate::types::MAX_SIZE;

/// The worth of a sector's solutions with queens on the squares of `prefix`.
pub(crate) fn value(sector: &Sector, prefix: &[(usize, usize)], cancel: &Cancel) -> Result<u128> {
    let search = PlainSearch { sector, cancel };
    let queens = prefix.iter().try_fold(Queens::NONE, |queens, &(row, column)| search.with_queen(&queens, row, column));
    queens.filter(|queens| search.has_room(queens)).map_or(Ok(0), |queens| search.extend(&queens, 0))
}

#[derive(Clone)]
struct Queens {
    of_row: [Option<u8>; MAX_SIZE],
    columns: [bool; MAX_SIZE],
    sums: [bool; 2 * MAX_SIZE],
    differences: [bool; 2 * MAX_SIZE],
}

impl Queens {
    const NONE: Self = Self { of_row: [None; _], columns: [false; _], sums: [false; _], differences: [false; _] };

    fn attack(&self, board: &Region, row: usize, column: usize) -> bool {
        let (sum, difference) = diagonals(board, row, column);
        let is_a_leap_away = |other: usize| {
            self.of_row[other].is_some_and(|queen| other.abs_diff(row) * column.abs_diff(queen.into()) == 2)
        };
        self.of_row[row].is_some()
            || self.columns[column]
            || self.sums[sum]
            || (board.variant().is_mirror_symmetric() && self.differences[difference])
            || (board.variant().leaps() && (row.saturating_sub(2)..board.size().min(row + 3)).any(is_a_leap_away))
    }

    fn add(&mut self, board: &Region, row: usize, column: usize) {
        let (sum, difference) = diagonals(board, row, column);
        self.of_row[row] = Some(column as u8);
        self.columns[column] = true;
        self.sums[sum] = true;
        self.differences[difference] = true;
    }
}

/// The numbers of a square's two diagonals.
fn diagonals(board: &Region, row: usize, column: usize) -> (usize, usize) {
    let (sum, difference) = (row + column, board.size() + row - column);
    if board.variant().wraps() { (sum % board.size(), difference % board.size()) } else { (sum, difference) }
}

struct PlainSearch<'a> {
    sector: &'a Sector,
    cancel: &'a Cancel,
}

impl PlainSearch<'_> {
    fn extend(&self, queens: &Queens, row: usize) -> Result<u128> {
        let size = self.sector.region.size();
        if row == size {
            let ties = self.sector.ties.iter().filter(|&&(row, column)| queens.of_row[row] == Some(column as u8));
            return Ok(self.sector.worth / (1 + ties.count() as u128));
        }
        if queens.of_row[row].is_some() {
            return self.extend(queens, row + 1);
        }
        self.cancel.check()?;
        let placements = (0..size).filter_map(|column| self.with_queen(queens, row, column));
        placements.map(|queens| self.extend(&queens, row + 1)).sum()
    }

    /// Whether each row and each column has a queen, or a square for one. A witness that fails this may be very short.
    fn has_room(&self, queens: &Queens) -> bool {
        let lines = 0..self.sector.region.size();
        lines.clone().all(|line| {
            (queens.of_row[line].is_some() || lines.clone().any(|column| self.may_stand(queens, line, column)))
                && (queens.columns[line] || lines.clone().any(|row| self.may_stand(queens, row, line)))
        })
    }

    /// Adds a queen, if she may stand.
    fn with_queen(&self, queens: &Queens, row: usize, column: usize) -> Option<Queens> {
        let mut queens = self.may_stand(queens, row, column).then(|| queens.clone())?;
        queens.add(&self.sector.region, row, column);
        Some(queens)
    }

    fn may_stand(&self, queens: &Queens, row: usize, column: usize) -> bool {
        !queens.attack(&self.sector.region, row, column) && self.sector.region.rows()[row] >> column & 1 == 1
    }
}

/// The solutions that `turn` leaves unchanged, and whose top rows have queens in the columns of `prefix`.
pub(super) fn symmetric_solutions(size: usize, turn: Turn, prefix: &[u8], cancel: &Cancel) -> Result<u128> {
    PlainOrbitSearch { size, turn, prefix, cancel }.extend(&[], 0)
}

struct PlainOrbitSearch<'a> {
    size: usize,
    turn: Turn,
    prefix: &'a [u8],
    cancel: &'a Cancel,
}

impl PlainOrbitSearch<'_> {
    fn extend(&self, queens: &[(usize, usize)], row: usize) -> Result<u128> {
        if row == self.size {
            return Ok(1);
        }
        self.cancel.check()?;
        // A witness may end at a row with no square, and leave most of the board empty.
        if row == self.prefix.len() && (row..self.size).any(|row| self.placements(queens, row).next().is_none()) {
            return Ok(0);
        }
        self.placements(queens, row).map(|queens| self.extend(&queens, row + 1)).sum()
    }

    /// Each way to have a queen in a row, with her turned images.
    fn placements(&self, queens: &[(usize, usize)], row: usize) -> impl Iterator<Item = Vec<(usize, usize)>> {
        let given = self.prefix.get(row).map(|&column| usize::from(column));
        (0..self.size).filter(move |&column| given.is_none_or(|given| column == given)).filter_map(move |column| {
            let mut queens = queens.to_vec();
            if !queens.contains(&(row, column)) {
                for (row, column) in self.turn.orbit(self.size, row, column) {
                    let is_safe =
                        |&(r, c): &(usize, usize)| r != row && c != column && r.abs_diff(row) != c.abs_diff(column);
                    queens.iter().all(is_safe).then(|| queens.push((row, column)))?;
                }
            }
            Some(queens)
        })
    }
}
