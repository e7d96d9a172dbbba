//! Row sets, their halves, and the symmetry that weighs them.

use std::cmp::Ordering;

use crate::board::low_bits;

/// Whether a row or a column is even or odd; and so for a square, by the sum of the two.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Parity {
    Even = 0,
    Odd = 1,
}

impl Parity {
    pub fn other(self) -> Self {
        self.plus(Self::Odd)
    }

    pub fn plus(self, other: Self) -> Self {
        if self == other { Self::Even } else { Self::Odd }
    }

    /// How many of a board's `n` rows, or columns, have this parity.
    pub fn width(self, n: usize) -> usize {
        (n + 1 - self as usize) / 2
    }

    /// The rows or columns in a half of this parity.
    pub fn lines(self, half: u32) -> impl Iterator<Item = usize> {
        bits(half.into()).map(move |i| 2 * i + self as usize)
    }
}

/// The places of a mask's set bits, from the lowest.
pub(super) fn bits(mut mask: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let place = (mask != 0).then(|| mask.trailing_zeros() as usize);
        mask &= mask.wrapping_sub(1);
        place
    })
}

/// Every mask of `size` bits out of `width`, in rising order.
pub(super) fn subsets(width: usize, size: usize) -> impl Iterator<Item = u32> {
    // Gosper's step: the lowest run of ones gives its top bit to the next place, and the rest go to the bottom.
    let next = |&mask: &u64| {
        let carried = mask + (mask & mask.wrapping_neg());
        (mask != 0).then(|| carried | (mask ^ carried) >> 2 >> mask.trailing_zeros())
    };
    std::iter::successors(Some((1 << size) - 1), next)
        .take_while(move |mask| mask >> width == 0)
        .map(|mask| mask as u32)
}

/// The lowest `width` bits, backwards.
pub(super) fn reverse(mask: u32, width: usize) -> u32 {
    (u64::from(mask.reverse_bits()) << width >> 32) as u32
}

/// The rows whose queens stand on even squares. The columns of those queens make a set of the same form.
///
/// It is kept as two halves: bit `i` of `even` is row `2i`, and bit `i` of `odd` is row `2i + 1`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct RowSet {
    pub odd: u32,
    pub even: u32,
}

impl RowSet {
    pub fn from_mask(mask: u32) -> Self {
        let half = |mask: u32| bits((mask & 0x5555_5555).into()).map(|row| 1 << (row / 2)).sum();
        Self { odd: half(mask >> 1), even: half(mask) }
    }

    /// Bit `r` is row `r`.
    pub fn mask(self) -> u32 {
        Parity::Even.lines(self.even).chain(Parity::Odd.lines(self.odd)).map(|row| 1 << row).sum()
    }

    /// Whether the even squares use as many rows of each parity as they must use columns.
    pub fn is_feasible(self, n: usize) -> bool {
        self.even.count_ones() == self.odd.count_ones() + n as u32 % 2
    }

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
pub(super) fn leads(n: usize, odd: u32) -> bool {
    let is_least = odd == half_rank(n, Parity::Odd, odd);
    match (4 * odd.count_ones() as usize).cmp(&n) {
        _ if n % 2 == 1 => is_least,
        Ordering::Less => false,
        Ordering::Equal => is_least,
        Ordering::Greater => true,
    }
}

/// What one half says about the first number of a set's rank, which is the smaller of the two halves' answers.
pub(super) fn half_rank(n: usize, parity: Parity, half: u32) -> u32 {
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
