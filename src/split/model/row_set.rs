//! Row sets.

use super::halves::{Parity, bits};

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
        let half = |mask: u32| bits((mask & 0x5555_5555).into()).map(|row| 1 << (row / 2)).sum();
        Self { odd: half(mask >> 1), even: half(mask) }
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
