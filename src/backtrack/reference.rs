//! The plain search that audits check the kernel with. It has no masks, no look-ahead and no cases.

use super::model::Sector;
use crate::cancel::Cancel;
use crate::error::Result;
use crate::problem::Turn;
use crate::terms::MAX_SIZE;

/// The worth of a sector's solutions that start with `prefix`, and that `turn` leaves unchanged if there is one.
pub(crate) fn value(sector: &Sector, turn: Option<Turn>, prefix: &[u8], cancel: &Cancel) -> Result<u128> {
    Search { sector, turn, prefix, cancel }.extend(&Queens::NONE, 0)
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

    fn attack(&self, row: usize, column: usize) -> bool {
        self.of_row[row].is_some()
            || self.columns[column]
            || self.sums[row + column]
            || self.differences[MAX_SIZE + row - column]
    }

    fn add(&mut self, row: usize, column: usize) {
        self.of_row[row] = Some(column as u8);
        self.columns[column] = true;
        self.sums[row + column] = true;
        self.differences[MAX_SIZE + row - column] = true;
    }
}

struct Search<'a> {
    sector: &'a Sector,
    turn: Option<Turn>,
    prefix: &'a [u8],
    cancel: &'a Cancel,
}

impl Search<'_> {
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

    /// Adds a queen and its turned images, if all may stand.
    fn with_queen(&self, queens: &Queens, row: usize, column: usize) -> Option<Queens> {
        let mut queens = self.may_stand(queens, row, column).then(|| queens.clone())?;
        queens.add(row, column);
        let size = self.sector.region.size();
        for (row, column) in self.turn.iter().flat_map(|turn| turn.orbit(size, row, column).skip(1)) {
            self.may_stand(&queens, row, column).then(|| queens.add(row, column))?;
        }
        Some(queens)
    }

    fn may_stand(&self, queens: &Queens, row: usize, column: usize) -> bool {
        !queens.attack(row, column)
            && self.sector.region.rows()[row] >> column & 1 == 1
            && self.prefix.get(row).is_none_or(|&wanted| usize::from(wanted) == column)
    }
}
