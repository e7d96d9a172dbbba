//! X as the dense join takes it: buckets side by side in *stripes*, one for each byte of a block.
//!
//! A stripe is a stack of *layers*, each a block with up to eight more parts of every bucket. Parts are chosen so that a
//! layer's all hold the same few diagonals, and it meets only the parts of Y that leave those free.

use super::short_key::ShortKey;
use crate::simd::bits::{LANES, Lanes};
use crate::split::cpu::joins::matrix::STRIPE;
use crate::split::model::Key;

/// The number of buckets in a block.
pub(crate) const BLOCK_BUCKETS: usize = LANES / 8;

const _: () = assert!(STRIPE == 2 * BLOCK_BUCKETS);

/// The layers of one stripe. A spill comes first, since it cannot share tallies with the others.
pub(crate) type Stripe = Vec<Layer>;

/// Up to eight parts from each bucket of a stripe.
pub(crate) struct Layer {
    /// Diagonals that all its parts hold.
    pub shared: ShortKey,
    /// The same as a key.
    pub diagonals: Key,
    /// The planes of the stripe's two sides, where they have any parts.
    pub blocks: [Option<Box<[Lanes]>>; 2],
    /// In a *spill*, which stands in for several nearly empty layers, the bucket that each byte belongs to.
    pub owners: Box<[u8]>,
}

impl Layer {
    #[inline(always)]
    pub fn is_spill(&self) -> bool {
        !self.owners.is_empty()
    }
}
