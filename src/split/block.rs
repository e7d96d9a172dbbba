//! X as the sparse join takes it: blocks of any parts, each of which names its own row of the matrix.

use bytemuck::{Zeroable, cast_slice, cast_slice_mut};

use super::parts::{Key, Quarter};
use super::planes::{VACANT, planes};
use crate::simd::Simd;
use crate::simd::bits::{LANES, Lanes};

/// The cache lines that a block's rows fill.
const ROW_LINES: usize = LANES * size_of::<u16>() / size_of::<Lanes>();

/// Up to 512 parts of X.
pub(super) struct Block {
    /// The diagonals that all its parts hold.
    pub shared: Key,
    /// For each lane its row of the matrix, and then the planes.
    pub lines: Box<[Lanes]>,
}

impl Block {
    /// The parts with these numbers, out of many with a key and a row each.
    pub fn new<S: Simd>(simd: S, quarter: &Quarter, (keys, rows): (&[Key], &[u16]), parts: &[u32]) -> Self {
        simd.vectorize(
            #[inline(always)]
            || {
                let (mut lines, mut block, mut shared) = ([Lanes::zeroed(); ROW_LINES], [VACANT; LANES], !0);
                for (lane, (row, &part)) in cast_slice_mut(&mut lines).iter_mut().zip(parts).enumerate() {
                    *row = rows[part as usize];
                    block[lane] = keys[part as usize];
                    shared &= keys[part as usize];
                }
                Self { shared, lines: [&lines, &planes(simd, &block)[..=quarter.spare_diagonal()]].concat().into() }
            },
        )
    }

    #[inline(always)]
    pub fn rows(&self) -> &[u16; LANES] {
        &cast_slice(&self.lines).as_chunks().0[0]
    }

    #[inline(always)]
    pub fn planes(&self) -> &[Lanes] {
        &self.lines[ROW_LINES..]
    }
}
