//! Row sets and their halves: the even or the odd members of a set of rows or columns, as a mask.

use std::ops::Range;

use crate::problem::low_bits;

/// The rows whose queens stand on even squares. The columns of those queens make a set of the same form.
///
/// It is kept as two halves: bit `i` of `even` is row `2i`, and bit `i` of `odd` is row `2i + 1`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct RowSet {
    pub odd: u32,
    pub even: u32,
}

impl RowSet {
    pub fn from_mask(mask: u32) -> Self {
        Self { odd: Parity::Odd.half_of(mask), even: Parity::Even.half_of(mask) }
    }

    /// Bit `r` is row `r`.
    pub fn mask(self) -> u32 {
        Parity::Even.members(self.even).chain(Parity::Odd.members(self.odd)).map(|row| 1 << row).sum()
    }

    /// Whether the even squares use as many rows of each parity as they must use columns.
    pub fn is_feasible(self, n: usize) -> bool {
        self.even.count_ones() == self.odd.count_ones() + n as u32 % 2
    }
}

/// Whether a row or a column is even or odd; and so for a square, by the sum of the two.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Parity {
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

    /// The half of this parity in a mask of rows or columns.
    pub fn half_of(self, mask: u32) -> u32 {
        let steps = [(1, 0x3333_3333), (2, 0x0f0f_0f0f), (4, 0x00ff_00ff), (8, 0x0000_ffff)];
        steps.into_iter().fold(mask >> self as u32 & 0x5555_5555, |half, (shift, kept)| (half | half >> shift) & kept)
    }

    /// The rows or columns in a half of this parity.
    pub fn members(self, half: u32) -> impl Iterator<Item = usize> {
        bits(half.into()).map(move |i| 2 * i + self as usize)
    }
}

/// The places of a mask's set bits, from the lowest.
pub(crate) fn bits(mut mask: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let place = (mask != 0).then(|| mask.trailing_zeros() as usize);
        mask &= mask.wrapping_sub(1);
        place
    })
}

/// Every mask of `size` bits out of `width`, in rising order.
pub(crate) fn subsets(width: usize, size: usize) -> impl Iterator<Item = u32> {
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
pub(crate) fn reverse(mask: u32, width: usize) -> u32 {
    (u64::from(mask.reverse_bits()) << width >> 32) as u32
}

/// The rows or columns of one parity that a colour's queens use, given that half of the even squares' set.
pub(crate) fn own_half(n: usize, colour: Parity, parity: Parity, half: u32) -> u32 {
    match colour {
        Parity::Even => half,
        Parity::Odd => half ^ low_bits(parity.width(n)),
    }
}

/// Cuts a range into the fewest runs of at most `most`, as evenly as possible. Released plans depend on it.
pub(crate) fn cut(range: Range<usize>, most: usize) -> impl Iterator<Item = Range<usize>> {
    let runs = range.len().div_ceil(most);
    let edge = move |run: usize| range.start + run * range.len() / runs;
    (0..runs).map(move |run| edge(run)..edge(run + 1))
}
