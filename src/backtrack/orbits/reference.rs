//! The plain search that audits check the orbit search with. It has a list of queens, and no masks.

use crate::cancel::Cancel;
use crate::error::Result;
use crate::problem::Turn;

/// The solutions that `turn` leaves unchanged, and whose top rows have queens in the columns of `prefix`.
pub(super) fn solutions(size: usize, turn: Turn, prefix: &[u8], cancel: &Cancel) -> Result<u128> {
    Search { size, turn, prefix, cancel }.extend(&[], 0)
}

struct Search<'a> {
    size: usize,
    turn: Turn,
    prefix: &'a [u8],
    cancel: &'a Cancel,
}

impl Search<'_> {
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
