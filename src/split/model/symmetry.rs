//! The symmetry of a free board: the images of a row set, their leader, and ranks. Released plans depend on all of it.

use std::cmp::Ordering;

use super::halves::{Parity, RowSet, reverse};
use crate::problem::{Problem, low_bits};

impl RowSet {
    /// The row sets of a solution's mirror images, from this one on. Some may be equal.
    pub fn images(self, n: usize) -> [Self; 4] {
        let width = n / 2;
        if n % 2 == 1 {
            let upturned = Self { odd: reverse(self.odd, width), even: reverse(self.even, width + 1) };
            return [self, upturned, self, upturned];
        }
        let upturned = Self { odd: reverse(self.even, width), even: reverse(self.odd, width) };
        let complement = |set: Self| Self { odd: set.odd ^ low_bits(width), even: set.even ^ low_bits(width) };
        [self, upturned, complement(self), complement(upturned)]
    }

    /// The number of distinct images.
    pub fn orbit(self, n: usize) -> u32 {
        4 / self.images(n).iter().filter(|&&image| image == self).count() as u32
    }

    /// Whether this is the one image that the engine evaluates: the one whose odd half alone gives the first number of
    /// its rank. That lets a list on the odd rows be filtered once for every even half that it meets.
    pub fn is_leader(self, n: usize) -> bool {
        if n % 2 == 1 {
            return self <= self.images(n)[1];
        }
        let rank = half_rank(n, Parity::Odd, self.odd);
        rank <= half_rank(n, Parity::Even, self.even) && leads(n, self.odd)
    }

    /// The pair that orders row sets against column sets. All images share it.
    pub fn rank(self, n: usize) -> (u32, u32) {
        if n % 2 == 1 {
            let least = self.min(self.images(n)[1]);
            return (least.odd, least.even);
        }
        let (u, v) = (half_rank(n, Parity::Odd, self.odd), half_rank(n, Parity::Even, self.even));
        (u.min(v), u.max(v))
    }
}

/// Whether some leader has this odd half.
pub(crate) fn leads(n: usize, odd: u32) -> bool {
    let is_least = odd == half_rank(n, Parity::Odd, odd);
    match (4 * odd.count_ones() as usize).cmp(&n) {
        _ if n % 2 == 1 => is_least,
        Ordering::Less => false,
        Ordering::Equal => is_least,
        Ordering::Greater => true,
    }
}

/// What one half says about the first number of a set's rank, which is the smaller of the two halves' answers.
pub(crate) fn half_rank(n: usize, parity: Parity, half: u32) -> u32 {
    let width = n / 2;
    let least = |half: u32| half.min(half ^ low_bits(width));
    match (n % 2, parity) {
        (0, Parity::Odd) => least(half),
        (0, Parity::Even) => least(reverse(half, width)),
        (_, Parity::Odd) => half.min(reverse(half, width)),
        (_, Parity::Even) => u32::MAX,
    }
}

/// The weights of semi-queens' solutions on one board.
///
/// The half turn and the transposition give a solution four images. Their row sets' odd halves are its four *ranks*, and
/// each is known from one half of the solution's own row set or column set. A solution counts only if its own odd half
/// is the least of the four, and then stands for its images, in equal shares with those that tie.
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_feasible_orbit_has_one_leader() {
        for n in 0..=13 {
            for set in (0..1 << n).map(RowSet::from_mask).filter(|set| set.is_feasible(n)) {
                let mut images = set.images(n).to_vec();
                images.sort();
                images.dedup();
                assert_eq!(images.len() as u32, set.orbit(n));
                assert_eq!(images.iter().filter(|image| image.is_leader(n)).count(), 1, "{n} {set:?}");
            }
        }
    }
}
