//! X as the dense join takes it: cells side by side in *stripes*, one for each byte of a block.
//!
//! A stripe is a stack of *layers*, each a block with up to eight more parts of every cell. Parts are dealt so that a
//! layer's all hold the same few diagonals, and it meets only the parts of Y that leave those free.

use super::parts::Key;
use super::tags::Tag;
use crate::simd::bits::{LANES, Lanes};

/// The number of cells in a block.
pub(super) const BLOCK_CELLS: usize = LANES / 8;

/// The number of cells in a stripe. Two blocks share the cost of picking and decoding each probe.
pub(super) const STRIPE: usize = 2 * BLOCK_CELLS;

/// The layers of one stripe. A spill comes first, since it cannot share tallies with the others.
pub(super) type Stripe = Vec<Layer>;

/// Up to eight parts from each cell of a stripe.
pub(super) struct Layer {
    /// Diagonals that all its parts hold.
    pub shared: Tag,
    /// The same as a key.
    pub diagonals: Key,
    /// The planes of the stripe's two sides, where they have any parts.
    pub blocks: [Option<Box<[Lanes]>>; 2],
    /// In a *spill*, which stands in for several nearly empty layers, the cell that each byte belongs to.
    pub owners: Box<[u8]>,
}

impl Layer {
    #[inline(always)]
    pub fn is_spill(&self) -> bool {
        !self.owners.is_empty()
    }
}
