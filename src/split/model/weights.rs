//! What labels and row sets weigh.

use super::class::Class;
use super::halves::{Parity, reverse};
use super::row_set::RowSet;
use super::symmetry::half_rank;

/// One half of a column set.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Label {
    pub half: u32,
    pub mirror: u32,
    /// A row set whose rank starts above this gives the label no weight.
    pub rank: u32,
    /// 2 if it stands for its mirror image too.
    pub copies: u8,
    /// The widest spread of the heavy colour's columns, with any other half.
    pub reach: i32,
}

impl Class<'_> {
    /// The label with this half, unless its mirror image stands for it.
    pub fn label(self, parity: Parity, half: u32, reach: i32) -> Option<Label> {
        let n = self.n();
        // On an odd board, mirroring the columns changes neither a solution's row set nor its weight.
        let mirror = reverse(half, parity.width(n));
        let mirrored = self.symmetric && n % 2 == 1 && parity == Parity::Even;
        (!mirrored || half <= mirror).then(|| Label {
            half,
            mirror,
            rank: if self.symmetric { half_rank(n, parity, half) } else { u32::MAX },
            copies: if mirrored && half != mirror { 2 } else { 1 },
            reach,
        })
    }

    /// A row set's rank. On a constrained board, where every column set counts once, it is below any label's.
    pub fn rank(self, set: RowSet) -> (u32, u32) {
        if self.symmetric { set.rank(self.n()) } else { (0, 0) }
    }

    /// How many row sets this one stands for.
    pub fn orbit(self, set: RowSet) -> u32 {
        if self.symmetric { set.orbit(self.n()) } else { 1 }
    }
}
