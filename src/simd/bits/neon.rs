//! NEON, which counts the bits of each byte in one instruction.

use std::arch::aarch64::*;

use super::word_queue::WordQueue;
use super::{Bits, Lanes};
use crate::simd::token::Neon;

impl Bits for Neon {
    type Strip = uint8x16_t;
    type Queue = WordQueue;

    #[inline(always)]
    fn scan<T>(self, items: &[T], queue: &mut WordQueue, block: impl FnMut(usize, &T) -> (Lanes, u8)) {
        queue.scan(items, block);
    }

    #[inline(always)]
    fn positions(self, queue: &mut WordQueue) -> &[u16] {
        queue.positions()
    }

    #[inline(always)]
    fn meet(self, a: uint8x16_t, b: uint8x16_t) -> uint8x16_t {
        // SAFETY: the token proves NEON.
        unsafe { vandq_u8(a, b) }
    }

    #[inline(always)]
    fn tally(self, tally: [uint8x16_t; 2], a: uint8x16_t, b: uint8x16_t) -> [uint8x16_t; 2] {
        // SAFETY: the token proves NEON.
        unsafe { [vaddq_u8(tally[0], vcntq_u8(a)), vaddq_u8(tally[1], vcntq_u8(b))] }
    }
}
