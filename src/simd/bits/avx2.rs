//! AVX2, which has neither a popcount nor a compress, and looks both up in tables.

use std::arch::x86_64::*;

use bytemuck::cast;

use super::{Bits, Lanes, Queue, RING};
use crate::simd::Avx2;

/// For each set of four words, the 32-bit halves to move to the front and the positions of those words.
static PACKINGS: ([[u32; 8]; 16], [u64; 16]) = {
    let (mut halves, mut positions) = ([[0; 8]; 16], [0; 16]);
    let mut at = 0;
    while at < 16 * 4 {
        let (set, word) = (at / 4, at % 4);
        if set >> word & 1 == 1 {
            let place = (set & ((1usize << word) - 1)).count_ones() as usize;
            halves[set][2 * place] = 2 * word as u32;
            halves[set][2 * place + 1] = 2 * word as u32 + 1;
            positions[set] |= (64 * word as u64) << (16 * place);
        }
        at += 1;
    }
    (halves, positions)
};

impl Avx2 {
    #[inline(always)]
    fn add_byte_popcounts(self, sum: __m256i, strip: __m256i) -> __m256i {
        // SAFETY: the token proves AVX2.
        unsafe {
            let popcounts = _mm256_broadcastsi128_si256(_mm_setr_epi8(0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4));
            let nibble = _mm256_set1_epi8(15);
            let low = _mm256_shuffle_epi8(popcounts, _mm256_and_si256(strip, nibble));
            let high = _mm256_shuffle_epi8(popcounts, _mm256_and_si256(_mm256_srli_epi16(strip, 4), nibble));
            _mm256_add_epi8(sum, _mm256_add_epi8(low, high))
        }
    }
}

impl Bits for Avx2 {
    type Strip = __m256i;

    #[inline(always)]
    fn meet(self, a: __m256i, b: __m256i) -> __m256i {
        // SAFETY: the token proves AVX2.
        unsafe { _mm256_and_si256(a, b) }
    }

    /// A carry-save adder halves the popcounts: one strip holds each lane's odd bit, the other counts the carries.
    #[inline(always)]
    fn tally(self, [odd, carries]: [__m256i; 2], a: __m256i, b: __m256i) -> [__m256i; 2] {
        // SAFETY: the token proves AVX2.
        unsafe {
            let one = _mm256_xor_si256(a, b);
            let carry = _mm256_or_si256(_mm256_and_si256(a, b), _mm256_and_si256(one, odd));
            [_mm256_xor_si256(odd, one), self.add_byte_popcounts(carries, carry)]
        }
    }

    #[inline(always)]
    fn tally_bytes(self, [odd, carries]: [__m256i; 2]) -> [__m256i; 2] {
        [carries, self.add_byte_popcounts(carries, odd)]
    }

    #[inline(always)]
    fn queue_words(self, block: Lanes, position: usize, queue: &mut Queue, mut tail: usize) -> usize {
        for (i, strip) in cast::<_, [__m256i; 2]>(block).into_iter().enumerate() {
            let first = (position + 256 * i) as u64 * 0x0001_0001_0001_0001;
            // SAFETY: the token proves AVX2. Both arrays reach more than four places past the end of the ring.
            unsafe {
                let zero = _mm256_cmpeq_epi64(strip, _mm256_setzero_si256());
                let set = (_mm256_movemask_pd(_mm256_castsi256_pd(zero)) ^ 15) as usize;
                let packed = _mm256_permutevar8x32_epi32(strip, cast(PACKINGS.0[set]));
                _mm256_storeu_si256(queue.words.as_mut_ptr().add(tail % RING).cast(), packed);
                queue.positions.as_mut_ptr().add(tail % RING).cast::<u64>().write_unaligned(first + PACKINGS.1[set]);
                tail += set.count_ones() as usize;
            }
        }
        tail
    }
}
