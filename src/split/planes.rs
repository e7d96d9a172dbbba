//! Parts as bit lanes, so that one part can be tested against all of them at once.

use bytemuck::cast_slice_mut;

use super::parts::Key;
use crate::simd::bits::{LANES, Lanes};

/// The keys of one block, on their way to becoming planes.
pub(super) struct Keys([Lanes; 64]);

impl Keys {
    /// A lane with no part holds every diagonal, the spare one too, and so matches nothing.
    #[inline(always)]
    pub fn vacant() -> Self {
        Self([Lanes([!0; LANES / 64]); 64])
    }

    /// The first lanes hold these keys, and the others are vacant.
    #[inline(always)]
    pub fn of(keys: impl Iterator<Item = Key>) -> Self {
        let mut block = Self::vacant();
        for (lane, key) in keys.enumerate() {
            block.set(lane, key);
        }
        block
    }

    #[inline(always)]
    pub fn set(&mut self, lane: usize, key: Key) {
        self.0[lane % 64].0[lane / 64] = key;
    }

    /// For each diagonal, its *plane*: the lanes that leave it free.
    #[inline(always)]
    pub fn planes(&mut self) -> &[Lanes; 64] {
        self.exchange::<32>();
        self.exchange::<16>();
        self.exchange::<8>();
        self.exchange::<4>();
        self.exchange::<2>();
        self.exchange::<1>();
        for plane in &mut self.0 {
            plane.0 = plane.0.map(|word| !word);
        }
        &self.0
    }

    /// One step in transposing eight 64 by 64 matrices of bits: swaps the squares of this side that lie off the diagonal.
    #[inline(always)]
    fn exchange<const SIDE: usize>(&mut self) {
        let low = u64::MAX / ((1 << SIDE) + 1);
        for rows in self.0.chunks_exact_mut(2 * SIDE) {
            let (upper, lower) = rows.split_at_mut(SIDE);
            for (a, b) in cast_slice_mut::<_, u64>(upper).iter_mut().zip(cast_slice_mut::<_, u64>(lower)) {
                let change = (*a >> SIDE ^ *b) & low;
                *a ^= change << SIDE;
                *b ^= change;
            }
        }
    }
}
