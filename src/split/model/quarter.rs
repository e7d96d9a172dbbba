//! Quarters of the board, and the numbering of their diagonals.

use super::halves::{Parity, own_half};
use crate::problem::{Problem, low_bits};

/// The most rows in a part: the moment bound allows no colour more than 24 queens on any board.
pub(crate) const MAX_ROWS: usize = 12;

/// A set of diagonals of one colour, as numbered by [`Quarter::diagonals`].
pub(crate) type Key = u64;

/// The squares of one colour in some rows of one parity. All of them lie in columns of one parity.
#[derive(Clone, Debug)]
pub(crate) struct Quarter {
    n: usize,
    colour: Parity,
    columns: Parity,
    pub rows: Vec<usize>,
}

impl Quarter {
    /// The quarter on which one half of a row set puts its queens of one colour.
    pub fn new(n: usize, colour: Parity, rows: Parity, half: u32) -> Self {
        let mine = own_half(n, colour, rows, half);
        Self { n, colour, columns: colour.plus(rows), rows: rows.members(mine).collect() }
    }

    /// The number of its columns.
    pub fn width(&self) -> usize {
        self.columns.width(self.n)
    }

    /// The numbers of the two diagonals through a square, which is named by its row and its place in that row.
    #[inline(always)]
    pub fn diagonals(&self, row: usize, place: usize) -> [usize; 2] {
        let column = 2 * place + self.columns as usize;
        [(row + column) / 2, self.rising() + (row + self.n - 1 - column) / 2]
    }

    /// The set of a row's places that lie on none of these diagonals.
    #[inline(always)]
    pub fn places_off(&self, row: usize, diagonals: Key) -> u64 {
        // From one place to the next, the rising diagonal's number goes up by one and the falling one's down.
        let [rising, falling] = self.diagonals(row, 0);
        !(diagonals >> rising | diagonals.reverse_bits() >> (63 - falling)) & u64::from(low_bits(self.width()))
    }

    /// A number past every diagonal's, below 64. No key holds it.
    pub fn spare_diagonal(&self) -> usize {
        // The colour that lacks the two far corners has one falling diagonal less.
        self.rising() + self.n.saturating_sub((self.n + 1 + self.colour as usize) % 2)
    }

    /// The columns of the parts with this label, which is a half of the even squares' column set.
    pub fn columns_of(&self, label: u32) -> u32 {
        own_half(self.n, self.colour, self.columns, label)
    }

    /// Whether the board leaves each of its rows a square.
    pub fn has_room(&self, problem: &Problem) -> bool {
        self.rows.iter().all(|&row| problem.allowed()[row] & 0x5555_5555 << self.columns as usize != 0)
    }

    /// The diagonals of a queen in the row at this depth, if the problem allows it there.
    pub fn queen(&self, problem: &Problem, depth: usize, place: usize) -> Option<Key> {
        let row = self.rows[depth];
        let [rising, falling] = self.diagonals(row, place);
        (problem.allowed()[row] >> (2 * place + self.columns as usize) & 1 == 1).then_some(1 << rising | 1 << falling)
    }

    fn rising(&self) -> usize {
        self.n.saturating_sub(self.colour as usize)
    }
}
