//! One lane. The frontier still beats recursion with it, since packing needs no branch.

use super::{WordVector, Words};
use crate::simd::token::Portable;

impl Words for Portable {
    type WordVector = u32;

    #[inline(always)]
    fn splat_word(self, word: u32) -> u32 {
        word
    }

    #[inline(always)]
    fn load_words(self, words: &[u32]) -> u32 {
        words[0]
    }
}

impl WordVector for u32 {
    const LANES: usize = 1;

    type Choice = ();

    #[inline(always)]
    fn without(self, other: Self) -> Self {
        self & !other
    }

    #[inline(always)]
    fn minus(self, other: Self) -> Self {
        self.wrapping_sub(other)
    }

    #[inline(always)]
    fn least(self, other: Self) -> Self {
        self.min(other)
    }

    #[inline(always)]
    fn bit_position(self) -> Self {
        self.trailing_zeros()
    }

    #[inline(always)]
    fn choose(self, veto: Self) -> ((), usize) {
        ((), usize::from((self != 0) & (veto == 0)))
    }

    #[inline(always)]
    fn pack(self, (): (), to: &mut [u32]) {
        to[0] = self;
    }
}
