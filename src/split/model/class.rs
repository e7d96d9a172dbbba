//! Classes: the row sets with the same number of queens on even squares.

use super::halves::{Parity, own_half};
use super::moment::Moments;
use super::row_set::RowSet;
use crate::problem::Problem;

/// The row sets of one size on one board.
#[derive(Clone, Copy)]
pub(crate) struct Class<'a> {
    pub problem: &'a Problem,
    /// Whether the board is free, so that solutions stand for their images.
    pub symmetric: bool,
    /// The size of a row set's odd half.
    size: usize,
}

impl<'a> Class<'a> {
    pub fn new(problem: &'a Problem, size: usize) -> Self {
        Self { problem, symmetric: problem.has_all_symmetries(), size }
    }

    pub fn n(self) -> usize {
        self.problem.size()
    }

    /// The size of a half with this parity.
    pub fn half_size(self, parity: Parity) -> usize {
        self.size + parity.width(self.n()) - self.n() / 2
    }

    /// Whether a row set is of this class.
    pub fn holds(self, set: RowSet) -> bool {
        set.odd.count_ones() as usize == self.size && set.is_feasible(self.n())
    }

    /// The number of queens of a colour.
    pub fn queens(self, colour: Parity) -> usize {
        let even = 2 * self.size + self.n() % 2;
        if colour == Parity::Even { even } else { self.n() - even }
    }

    /// The colour with more queens; the even one if they tie.
    pub fn heavy(self) -> Parity {
        if self.queens(Parity::Even) >= self.queens(Parity::Odd) { Parity::Even } else { Parity::Odd }
    }

    /// How many more queens the heavy colour has than the light.
    pub fn excess(self) -> usize {
        2 * self.queens(self.heavy()) - self.n()
    }

    /// Whether any row set of the class passes the moment bound.
    pub fn is_possible(self) -> bool {
        let widest = Moments::widest(self.n(), self.queens(self.heavy()));
        widest.spread() >= widest.shortfall()
    }

    /// The moments of the heavy colour's members of one half of a row set or a column set.
    pub fn moments(self, parity: Parity, half: u32) -> Moments {
        Moments::of(parity.members(own_half(self.n(), self.heavy(), parity, half)))
    }
}
