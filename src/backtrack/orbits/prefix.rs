//! The queens of the top rows, with their turned images.

use crate::problem::Turn;
use crate::types::MAX_SYMMETRIC_SIZE;

/// The squares that a prefix leaves open. A queen is the only open square of its row.
#[derive(Clone)]
pub(super) struct Prefix {
    turn: Turn,
    size: usize,
    depth: usize,
    open: [u64; MAX_SYMMETRIC_SIZE],
}

impl Prefix {
    pub fn empty(size: usize, turn: Turn) -> Self {
        let low_bits = |count: usize| !u64::MAX.unbounded_shl(count as u32);
        let mut open = [low_bits(size); _];
        if size >= 2 {
            // Their mirror images are symmetric too, and a middle column belongs to the queen in the centre.
            open[0] = low_bits(size / 2);
        }
        Self { turn, size, depth: 0, open }
    }

    /// What each solution counts for.
    pub fn worth(&self) -> u128 {
        if self.size >= 2 { 2 } else { 1 }
    }

    pub fn depth(&self) -> usize {
        self.depth
    }

    pub fn open(&self) -> &[u64] {
        &self.open[..self.size]
    }

    pub fn is_live(&self) -> bool {
        !self.open().contains(&0)
    }

    /// The rows that have two or more open squares.
    pub fn undecided(&self) -> usize {
        self.open().iter().filter(|row| row.count_ones() > 1).count()
    }

    /// The open columns of the next row, if there is one.
    pub fn choices(&self) -> impl Iterator<Item = u8> + use<> {
        columns(self.open().get(self.depth).copied().unwrap_or(0))
    }

    /// Puts a queen in the next row.
    pub fn extend(&mut self, column: u8) {
        for (row, column) in self.turn.orbit(self.size, self.depth, column.into()) {
            let queen = 1u64 << column;
            for (other, open) in self.open[..self.size].iter_mut().enumerate() {
                let gap = row.abs_diff(other);
                *open &= if gap == 0 { queen } else { !(queen | queen << gap | queen >> gap) };
            }
        }
        self.depth += 1;
    }

    /// The live prefixes with queens in the next two rows.
    pub fn grandchildren(&self) -> Vec<Self> {
        let children = |parent: Self| {
            parent.choices().filter_map(move |column| {
                let mut child = parent.clone();
                child.extend(column);
                child.is_live().then_some(child)
            })
        };
        children(self.clone()).flat_map(children).collect()
    }

    /// Extends it by the square that `pick` selects, unless there is none. Gives the column, and the number of choices.
    pub fn extend_by(&mut self, pick: u64) -> Option<(u8, u64)> {
        let choices = self.choices().count() as u64;
        let column = self.choices().nth(pick.checked_rem(choices)? as usize)?;
        self.extend(column);
        Some((column, choices))
    }
}

/// The columns of a row's mask, from the left.
pub(super) fn columns(row: u64) -> impl Iterator<Item = u8> {
    let rests = std::iter::successors(Some(row), |rest| Some(rest & rest.wrapping_sub(1)));
    rests.take_while(|&rest| rest != 0).map(|rest| rest.trailing_zeros() as u8)
}
