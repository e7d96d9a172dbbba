//! Row sets.

use super::halves::Parity;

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
