//! Parts: the placements on given rows of a quarter lattice.

use super::row_set::Parity;
use crate::Board;
use crate::board::low_bits;

/// The most rows in a part: the moment bound allows no colour more than 24 queens on any board.
pub(super) const MOST_ROWS: usize = 12;

/// A set of diagonals of one colour, as numbered by [`Quarter::diagonals`].
pub(super) type Key = u64;

/// The place of each of a part's queens in its row, in four bits. The top two bytes are spare.
pub(super) type Places = u64;

/// Queens on a quarter lattice that do not attack each other.
#[derive(Clone, Copy, Default)]
pub(super) struct Part {
    pub key: Key,
    pub places: Places,
}

/// The squares of one colour in some rows of one parity. All of them lie in columns of one parity.
#[derive(Clone, Debug)]
pub(super) struct Quarter {
    n: usize,
    colour: Parity,
    columns: Parity,
    pub rows: Vec<usize>,
}

impl Quarter {
    /// The quarter on which one half of a row set puts its queens of one colour.
    pub fn new(n: usize, colour: Parity, rows: Parity, half: u32) -> Self {
        let mine = own_lines(n, colour, rows, half);
        Self { n, colour, columns: colour.plus(rows), rows: rows.lines(mine).collect() }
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
        own_lines(self.n, self.colour, self.columns, label)
    }

    /// Whether the board leaves each of its rows a square.
    pub fn has_room(&self, board: &Board) -> bool {
        self.rows.iter().all(|&row| board.allowed()[row] & 0x5555_5555 << self.columns as usize != 0)
    }

    /// A single queen in the row at this depth, if the board allows it.
    pub fn queen(&self, board: &Board, depth: usize, place: usize) -> Option<Part> {
        let row = self.rows[depth];
        let [rising, falling] = self.diagonals(row, place);
        let part = Part { key: 1 << rising | 1 << falling, places: (place as Places) << (4 * depth) };
        (board.allowed()[row] >> (2 * place + self.columns as usize) & 1 == 1).then_some(part)
    }

    fn rising(&self) -> usize {
        self.n.saturating_sub(self.colour as usize)
    }
}

/// The lines of one parity that a colour's queens use, given that half of the even squares' set.
pub(super) fn own_lines(n: usize, colour: Parity, lines: Parity, half: u32) -> u32 {
    match colour {
        Parity::Even => half,
        Parity::Odd => half ^ low_bits(lines.width(n)),
    }
}
