//! The symmetry of a free board: the images of a row set, their leader, and ranks. Released plans depend on all of it.

use std::cmp::Ordering;

use super::halves::{Parity, reverse};
use super::row_set::RowSet;
use crate::problem::low_bits;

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
