//! Plain Rust, in a shape that compilers turn into 128-bit vector code.

use std::array::from_fn;

use super::word_queue::WordQueue;
use super::{Bits, Lanes, any_crowded};
use crate::simd::token::Portable;

type Strip = [u64; 2];

impl Bits for Portable {
    type Strip = Strip;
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
    fn meet(self, a: Strip, b: Strip) -> Strip {
        from_fn(|i| a[i] & b[i])
    }

    /// A carry-save adder halves the popcounts: one strip holds each lane's odd bit, the other counts the carries.
    #[inline(always)]
    fn tally(self, [odd, carries]: [Strip; 2], a: Strip, b: Strip) -> [Strip; 2] {
        let one: Strip = from_fn(|i| a[i] ^ b[i]);
        [from_fn(|i| odd[i] ^ one[i]), from_fn(|i| carries[i] + byte_popcounts(a[i] & b[i] | one[i] & odd[i]))]
    }

    #[inline(always)]
    fn are_crowded(self, tallies: &[[Strip; 2]]) -> bool {
        any_crowded(tallies.iter().flat_map(|&[_, carries]| carries))
    }

    #[inline(always)]
    fn tally_bytes(self, [odd, carries]: [Strip; 2]) -> [Strip; 2] {
        [carries, from_fn(|i| carries[i] + byte_popcounts(odd[i]))]
    }
}

#[inline(always)]
fn byte_popcounts(word: u64) -> u64 {
    let pairs = word - (word >> 1 & 0x5555_5555_5555_5555);
    let nibbles = (pairs & 0x3333_3333_3333_3333) + (pairs >> 2 & 0x3333_3333_3333_3333);
    (nibbles + (nibbles >> 4)) & 0x0f0f_0f0f_0f0f_0f0f
}
