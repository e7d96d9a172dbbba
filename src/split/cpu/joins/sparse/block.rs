//! X as the sparse join takes it: blocks of any parts, each of which names its own row of the matrix.

use bytemuck::{Zeroable, cast_slice, cast_slice_mut};

use crate::simd::Simd;
use crate::simd::bits::{LANES, Lanes};
use crate::split::cpu::joins::planes::{VACANT, planes};
use crate::split::model::{Key, Quarter};

/// The vectors that a block's rows fill.
const ROW_VECTORS: usize = LANES * size_of::<u16>() / size_of::<Lanes>();

/// Up to 512 parts of X.
pub(crate) struct Block {
    /// The diagonals that all its parts hold.
    pub shared: Key,
    /// For each lane its row of the matrix, and then the planes.
    pub vectors: Box<[Lanes]>,
}

impl Block {
    /// The parts with these numbers, out of many with a key and a row each.
    pub fn new<S: Simd>(simd: S, quarter: &Quarter, (keys, rows): (&[Key], &[u16]), parts: &[u32]) -> Self {
        simd.vectorize(
            #[inline(always)]
            || {
                let (mut vectors, mut block, mut shared) = ([Lanes::zeroed(); ROW_VECTORS], [VACANT; LANES], !0);
                for (lane, (row, &part)) in cast_slice_mut(&mut vectors).iter_mut().zip(parts).enumerate() {
                    *row = rows[part as usize];
                    block[lane] = keys[part as usize];
                    shared &= keys[part as usize];
                }
                Self { shared, vectors: [&vectors, &planes(simd, &block)[..=quarter.spare_diagonal()]].concat().into() }
            },
        )
    }

    #[inline(always)]
    pub fn rows(&self) -> &[u16; LANES] {
        &cast_slice(&self.vectors).as_chunks().0[0]
    }

    #[inline(always)]
    pub fn planes(&self) -> &[Lanes] {
        &self.vectors[ROW_VECTORS..]
    }
}
