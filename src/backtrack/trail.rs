//! The record of its queens that a node carries when solutions are listed.

use crate::simd::words::{WordVector, Words};

const COLUMN_BITS: usize = 5;
const LEVELS_PER_WORD: usize = 32 / COLUMN_BITS;

/// The column of each level's queen, the first level in the highest bits: trails sort as their solutions do.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Trail(u64);

impl Trail {
    /// The words that a trail takes in a node.
    pub(super) const WORDS: usize = 2;

    /// The most levels that a trail records.
    pub(super) const LEVELS: usize = Self::WORDS * LEVELS_PER_WORD;

    pub(super) fn new([high, low]: [u32; Self::WORDS]) -> Self {
        Self(u64::from(high) << (LEVELS_PER_WORD * COLUMN_BITS) | u64::from(low))
    }

    /// The column of each level, from the first.
    pub(super) fn columns(self) -> impl Iterator<Item = usize> {
        (0..Self::LEVELS).rev().map(move |place| (self.0 >> (place * COLUMN_BITS)) as usize % (1 << COLUMN_BITS))
    }
}

/// The words of a trail, or of one in each lane, with a level's queen added. A count has no words, and pays nothing.
#[inline(always)]
pub(super) fn extended<S: Words, const WORDS: usize>(
    simd: S,
    mut words: [S::WordVector; WORDS],
    level: usize,
    queen: S::WordVector,
) -> [S::WordVector; WORDS] {
    let shift = (LEVELS_PER_WORD - 1 - level % LEVELS_PER_WORD) * COLUMN_BITS;
    for (index, word) in words.iter_mut().enumerate() {
        if index == level / LEVELS_PER_WORD {
            *word = *word | queen.bit_position() << simd.splat_word(shift as u32);
        }
    }
    words
}
