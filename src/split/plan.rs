//! The plan `split-1`, as `docs/plan-split.md` specifies it. Stored journals depend on every detail of this file.

use std::cmp::Reverse;
use std::ops::Range;

use super::labels::Class;
use super::parts::Quarter;
use super::row_set::{Parity, RowSet, half_rank, leads, subsets};
use super::worker::Units;
use crate::Board;

/// The halves of one class, in the plan's order. Its row sets are the pairs of them that the plan evaluates.
struct Grid {
    size: usize,
    odd: Vec<u32>,
    even: Vec<u32>,
}

/// A rectangle of a grid.
struct Unit {
    weight: u64,
    size: u8,
    odd: Range<u16>,
    even: Range<u16>,
}

/// Every row set of a board, in rectangles.
pub(super) struct Rectangles {
    board: Board,
    /// By the size of the odd half.
    grids: Vec<Grid>,
    units: Vec<Unit>,
}

impl Rectangles {
    pub fn new(board: &Board) -> Self {
        let grids: Vec<_> = (0..=board.size() / 2).map(|size| Grid::new(board, size)).collect();
        let mut units: Vec<_> = grids.iter().flat_map(|grid| grid.units(board)).collect();
        units.sort_unstable_by_key(|unit| (Reverse(unit.weight), unit.size, unit.odd.start, unit.even.start));
        Self { board: board.clone(), grids, units }
    }
}

impl Units for Rectangles {
    const NAME: &str = "split-1";

    fn board(&self) -> &Board {
        &self.board
    }

    fn len(&self) -> usize {
        self.units.len()
    }

    fn weight(&self, unit: usize) -> u64 {
        self.units[unit].weight
    }

    fn identity(&self, unit: usize) -> Vec<u64> {
        let Unit { size, odd, even, .. } = &self.units[unit];
        [(*size).into(), odd.start, odd.end, even.start, even.end].map(u64::from).to_vec()
    }

    fn row_sets(&self, unit: usize) -> Vec<RowSet> {
        let unit = &self.units[unit];
        let span = |range: &Range<u16>| usize::from(range.start)..range.end.into();
        self.grids[usize::from(unit.size)].row_sets(&self.board, span(&unit.odd), span(&unit.even)).collect()
    }
}

impl Grid {
    fn new(board: &Board, size: usize) -> Self {
        let (n, class) = (board.size(), Class::new(board, size));
        let halves = |parity: Parity| {
            let mut halves: Vec<_> = subsets(parity.width(n), class.half_size(parity)).collect();
            if !class.is_possible() {
                halves.clear();
            } else if class.symmetric {
                halves.retain(|&half| parity == Parity::Even || leads(n, half));
                halves.sort_by_key(|&half| half_rank(n, parity, half));
            } else {
                let fits = |colour, half| Quarter::new(n, colour, parity, half).has_room(board);
                halves.retain(|&half| fits(Parity::Even, half) && fits(Parity::Odd, half));
            }
            halves
        };
        Self { size, odd: halves(Parity::Odd), even: halves(Parity::Even) }
    }

    fn row_sets(&self, board: &Board, odd: Range<usize>, even: Range<usize>) -> impl Iterator<Item = RowSet> {
        let (n, symmetric) = (board.size(), board.is_free());
        let pairs = self.odd[odd]
            .iter()
            .flat_map(move |&odd| self.even[even.clone()].iter().map(move |&even| RowSet { odd, even }));
        pairs.filter(move |set| !symmetric || set.is_leader(n))
    }

    fn units(&self, board: &Board) -> Vec<Unit> {
        let (n, class) = (board.size(), Class::new(board, self.size));
        let (height, width) = shape(class);
        let mut units = Vec::new();
        for odd in cut(0..self.odd.len(), height) {
            let rank = if class.symmetric { half_rank(n, Parity::Odd, self.odd[odd.start]) } else { 0 };
            let first = self.even.partition_point(|&half| half_rank(n, Parity::Even, half) < rank);
            for even in cut(first..self.even.len(), width) {
                if self.row_sets(board, odd.clone(), even.clone()).next().is_some() {
                    let weight = (odd.len() * even.len()) as u64;
                    let short = |range: &Range<usize>| range.start as u16..range.end as u16;
                    units.push(Unit { weight, size: self.size as u8, odd: short(&odd), even: short(&even) });
                }
            }
        }
        units
    }
}

/// The most odd halves and the most even halves in a unit.
pub(super) fn shape(class: Class) -> (usize, usize) {
    let _ = class;
    (16, 256)
}

/// Cuts a range into the fewest runs of at most `most`, as evenly as possible.
pub(super) fn cut(range: Range<usize>, most: usize) -> impl Iterator<Item = Range<usize>> {
    let runs = range.len().div_ceil(most);
    let edge = move |run: usize| range.start + run * range.len() / runs;
    (0..runs).map(move |run| edge(run)..edge(run + 1))
}
