//! Parts: the placements on given rows of a quarter lattice, made label by label.

use super::row_set::{Parity, bits, subsets};
use crate::Board;
use crate::board::low_bits;

/// The most pairs of rows in a part: the moment bound allows no colour more than 24 queens on any board.
pub(super) const MOST_PAIRS: usize = 6;

/// A set of diagonals of one colour, as numbered by [`Quarter::diagonals`].
pub(super) type Key = u64;

/// A part's queens, as the joins look them up: one byte for each pair of rows. The top two bytes are spare.
pub(super) type Pairs = u64;

/// Queens on a quarter lattice that do not attack each other.
#[derive(Clone, Copy, Default)]
pub(super) struct Part {
    pub key: Key,
    pub pairs: Pairs,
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

    /// A number past every diagonal's, below 64. No key holds it.
    pub fn spare_diagonal(&self) -> usize {
        // The colour that lacks the two far corners has one falling diagonal less.
        self.rising() + self.n.saturating_sub((self.n + 1 + self.colour as usize) % 2)
    }

    /// The number of tables that a probe of one of its parts reads.
    pub fn pairs(&self) -> usize {
        self.rows.len().div_ceil(2).max(1)
    }

    /// Whether the board leaves each of its rows a square.
    pub fn has_room(&self, board: &Board) -> bool {
        self.rows.iter().all(|&row| board.allowed()[row] & 0x5555_5555 << self.columns as usize != 0)
    }

    fn rising(&self) -> usize {
        self.n.saturating_sub(self.colour as usize)
    }

    fn queen(&self, depth: usize, place: usize) -> Part {
        let [rising, falling] = self.diagonals(self.rows[depth], place);
        let index = if depth.is_multiple_of(2) { place } else { place * self.width() };
        Part { key: 1 << rising | 1 << falling, pairs: (index as Pairs) << (depth / 2 * 8) }
    }
}

/// The lines of one parity that a colour's queens use, given that half of the even squares' set.
pub(super) fn own_lines(n: usize, colour: Parity, lines: Parity, half: u32) -> u32 {
    match colour {
        Parity::Even => half,
        Parity::Odd => half ^ low_bits(lines.width(n)),
    }
}

/// Makes a quarter's parts for any label, so that no list has to be held whole.
///
/// A search for each label would spend its time on dead ends and mispredicted branches. This pairs the stored
/// placements of the upper and the lower rows, with no branch on the outcome.
pub(super) struct Source {
    pub quarter: Quarter,
    halves: Halves,
}

impl Source {
    pub fn new(board: &Board, quarter: Quarter) -> Self {
        Self { halves: Halves::new(board, &quarter, 0, quarter.rows.len()), quarter }
    }

    /// The parts with this label, which is a half of the even squares' column set. `scratch` is kept between calls.
    pub fn cell<'a>(&self, label: u32, scratch: &'a mut Vec<Part>) -> &'a [Part] {
        let Quarter { n, colour, columns, .. } = self.quarter;
        self.halves.join(own_lines(n, colour, columns, label), scratch)
    }

    /// The memory that it holds.
    pub fn bytes(&self) -> usize {
        [&self.halves.upper, &self.halves.lower].iter().map(|list| size_of_val(&*list.parts)).sum()
    }
}

/// The placements on the upper and on the lower half of some rows.
struct Halves {
    upper: List,
    lower: List,
    /// Each way to pick the upper half's columns from the whole's.
    picks: Vec<u32>,
}

impl Halves {
    fn new(board: &Board, quarter: &Quarter, first: usize, rows: usize) -> Self {
        let upper = rows / 2;
        Self {
            upper: List::new(board, quarter, first, upper),
            lower: List::new(board, quarter, first + upper, rows - upper),
            picks: subsets(rows, upper).collect(),
        }
    }

    fn join<'a>(&self, columns: u32, scratch: &'a mut Vec<Part>) -> &'a [Part] {
        let shares = Shares::of(columns);
        let mut len = 0;
        for &pick in &self.picks {
            let share = shares.get(pick);
            let (upper, lower) = (self.upper.cell(share), self.lower.cell(columns ^ share));
            let room = len + upper.len() * lower.len();
            if scratch.len() < room {
                scratch.resize(room, Part::default());
            }
            let out = &mut scratch[..room];
            for a in upper {
                for b in lower {
                    out[len] = Part { key: a.key | b.key, pairs: a.pairs + b.pairs };
                    len += usize::from(a.key & b.key == 0);
                }
            }
        }
        &scratch[..len]
    }
}

/// The subsets of some columns, by which of them they pick: one table for each four.
struct Shares([[u16; 16]; MOST_PAIRS / 2]);

impl Shares {
    fn of(columns: u32) -> Self {
        let mut tables = [[0; 16]; MOST_PAIRS / 2];
        for (i, place) in bits(columns.into()).enumerate() {
            for (pick, share) in tables[i / 4].iter_mut().enumerate() {
                *share |= (pick as u16 >> (i % 4) & 1) << place;
            }
        }
        Self(tables)
    }

    fn get(&self, pick: u32) -> u32 {
        self.0.iter().enumerate().map(|(i, table)| u32::from(table[pick as usize >> (4 * i) & 15])).sum()
    }
}

/// Every placement on some consecutive rows of a quarter, grouped by the columns that it uses.
struct List {
    parts: Vec<Part>,
    /// Where the parts on each set of columns start and end.
    cells: Vec<[u32; 2]>,
}

impl List {
    fn new(board: &Board, quarter: &Quarter, first: usize, rows: usize) -> Self {
        let mut list = Self { parts: Vec::new(), cells: vec![[0; 2]; 1 << quarter.width()] };
        match rows {
            0 => list.add(0, &[Part::default()]),
            1 => {
                let allowed = board.allowed()[quarter.rows[first]] >> quarter.columns as usize;
                for place in (0..quarter.width()).filter(|place| allowed >> (2 * place) & 1 == 1) {
                    list.add(1 << place, &[quarter.queen(first, place)]);
                }
            }
            _ => {
                let (halves, mut scratch) = (Halves::new(board, quarter, first, rows), Vec::new());
                for columns in subsets(quarter.width(), rows) {
                    list.add(columns, halves.join(columns, &mut scratch));
                }
            }
        }
        list
    }

    fn add(&mut self, columns: u32, parts: &[Part]) {
        let start = self.parts.len() as u32;
        self.parts.extend_from_slice(parts);
        self.cells[columns as usize] = [start, self.parts.len() as u32];
    }

    fn cell(&self, columns: u32) -> &[Part] {
        let [start, end] = self.cells[columns as usize];
        &self.parts[start as usize..end as usize]
    }
}

/// Something of each part, grouped into numbered cells.
#[derive(Default)]
pub(super) struct Cells {
    items: Vec<u64>,
    ends: Vec<usize>,
}

impl Cells {
    pub fn clear(&mut self) {
        self.items.clear();
        self.ends.clear();
    }

    pub fn push(&mut self, items: impl Iterator<Item = u64>) {
        self.items.extend(items);
        self.ends.push(self.items.len());
    }

    pub fn get(&self, cell: usize) -> &[u64] {
        &self.items[cell.checked_sub(1).map_or(0, |before| self.ends[before])..self.ends[cell]]
    }

    /// The number of parts in all cells.
    pub fn parts(&self) -> usize {
        self.items.len()
    }
}
