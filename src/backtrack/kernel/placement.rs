//! The record of its queens that a node carries when solutions are listed.

use crate::simd::words::WordVector;
use crate::simd::words::Words;

const COLUMN_BITS: usize = 5;
const LEVELS_PER_WORD: usize = 32 / COLUMN_BITS;

/// The column of each level's queen, the first level in the highest bits: placements sort as their solutions do.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Placement(u128);

impl Placement {
    /// The words that a placement takes in a node.
    pub const WORDS: usize = 3;

    /// The most levels that a placement records.
    pub const LEVELS: usize = Self::WORDS * LEVELS_PER_WORD;

    pub fn new(words: [u32; Self::WORDS]) -> Self {
        Self(words.iter().fold(0, |placement, &word| placement << (LEVELS_PER_WORD * COLUMN_BITS) | u128::from(word)))
    }

    /// The column of each level, from the first, and then zeros without end.
    pub fn columns(self) -> impl Iterator<Item = usize> {
        let first = self.0 << (128 - Self::LEVELS * COLUMN_BITS);
        let rests = std::iter::successors(Some(first), |rest| Some(rest << COLUMN_BITS));
        rests.map(|rest| (rest >> (128 - COLUMN_BITS)) as usize)
    }
}

/// The words of a placement, or of one in each lane, with a level's queen added. A count has no words, and pays nothing.
#[inline(always)]
pub(crate) fn with_queen_at<S: Words, const WORDS: usize>(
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
