//! The symmetry of semi-queens, as weights. The plan `split-semi-1` depends on all of it.
//!
//! The half turn and the transposition give a solution four images. Their row sets' odd halves are its four *ranks*, and
//! each is known from one half of the solution's own row set or column set. A solution counts only if its own odd half
//! is the least of the four, and then stands for its images, in equal shares with those that tie.

use super::halves::{Parity, reverse};
use crate::problem::Problem;

/// The weights of semi-queens' solutions on one board.
#[derive(Clone, Copy)]
pub(crate) struct SemiWeights {
    n: usize,
    symmetric: bool,
}

impl SemiWeights {
    pub fn new(problem: &Problem) -> Self {
        Self { n: problem.size(), symmetric: problem.is_unconstrained() }
    }

    /// How many of the ranks that a half of a row set or a column set gives are equal to `own`, the row set's odd half.
    /// If one is less, there is no weight.
    pub fn ties(self, own: u32, parity: Parity, half: u32) -> Option<u32> {
        let (is_odd, turned) = (parity == Parity::Odd, reverse(half, parity.width(self.n)));
        let ranks = [is_odd.then_some(half), (is_odd == (self.n % 2 == 1)).then_some(turned)];
        let mut ranks = ranks.into_iter().flatten().filter(|_| self.symmetric);
        ranks.try_fold(0, |ties, rank| (rank >= own).then_some(ties + u32::from(rank == own)))
    }

    /// The weight of a solution whose four halves have so many ties in all.
    pub fn weight(self, ties: u32) -> u32 {
        if self.symmetric { 12 / ties } else { 1 }
    }

    /// What the sum of all weights is over the number of solutions.
    pub fn divisor(self) -> u32 {
        if self.symmetric { 3 } else { 1 }
    }

    /// Orders even halves so that those which have weight with a given odd half are the last.
    pub fn even_order(self, half: u32) -> u32 {
        reverse(half, Parity::Even.width(self.n))
    }
}
