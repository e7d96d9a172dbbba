//! Parts, and lists of them.

use std::ops::Range;

use crate::simd::words::MAX_LANES;
use crate::split::model::Key;

/// The place of each of a part's queens in its row, in four bits. The top two bytes are spare.
pub(crate) type Places = u64;

/// Queens on a quarter lattice that do not attack each other.
#[derive(Clone, Copy, Default)]
pub(crate) struct Part {
    pub key: Key,
    pub places: Places,
}

/// Parts in words: the two halves of the key, then those of the places. Each array has a vector's worth of slack.
#[derive(Default)]
pub(crate) struct Parts {
    pub(super) words: [Vec<u32>; 4],
    pub(super) len: usize,
}

impl Parts {
    pub fn len(&self) -> usize {
        self.len
    }

    /// `parts` may reach into the slack.
    #[inline(always)]
    pub fn keys(&self, parts: Range<usize>) -> impl ExactSizeIterator<Item = Key> {
        self.joined(0, parts)
    }

    #[inline(always)]
    pub fn places(&self, parts: Range<usize>) -> impl ExactSizeIterator<Item = Places> {
        self.joined(2, parts)
    }

    pub fn all_keys(&self) -> impl ExactSizeIterator<Item = Key> {
        self.keys(0..self.len)
    }

    #[inline(always)]
    fn joined(&self, first: usize, parts: Range<usize>) -> impl ExactSizeIterator<Item = u64> {
        let (low, high) = (&self.words[first][parts.clone()], &self.words[first + 1][parts]);
        low.iter().zip(high).map(|(&low, &high)| u64::from(low) | u64::from(high) << 32)
    }

    #[inline(always)]
    pub(super) fn reserve(&mut self, more: usize) {
        let room = self.len + more + MAX_LANES;
        if self.words[0].len() < room {
            self.words.iter_mut().for_each(|words| words.resize(room + room / 4, 0));
        }
    }

    pub(super) fn push(&mut self, Part { key, places }: Part) {
        self.reserve(1);
        for (words, word) in self.words.iter_mut().zip([key, key >> 32, places, places >> 32]) {
            words[self.len] = word as u32;
        }
        self.len += 1;
    }
}
