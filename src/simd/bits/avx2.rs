//! AVX2, which has neither a popcount nor a compress, and looks both up in tables.

use std::arch::x86_64::*;

use bytemuck::{Zeroable, cast, cast_ref};

use super::{Bits, CROWDED, LANES, Lanes, MAX_SCANNED, NIBBLE_POPCOUNTS, QUEUED, WORDS};
use crate::simd::token::Avx2;

/// For each set of eight words, the others in order.
static OTHERS: [[u8; 8]; 256] = {
    let (mut others, mut at) = ([[0; 8]; 256], 0);
    while at < 256 * 8 {
        let (set, word) = (at / 8, at % 8);
        others[set][(!set & ((1usize << word) - 1)).count_ones() as usize] = word as u8;
        at += 1;
    }
    others
};

/// For each set of eight words, the number of the others.
static LEFT: [u8; 256] = {
    let (mut left, mut set) = ([0; 256], 0);
    while set < 256 {
        left[set] = (set as u8).count_zeros() as u8;
        set += 1;
    }
    left
};

/// Words of 32 lanes that are not zero. A store may overshoot by a vector.
#[derive(Zeroable)]
#[repr(C, align(64))]
pub(crate) struct Queue {
    blocks: [Lanes; MAX_SCANNED],
    positions: [u16; QUEUED + 32],
    /// The words, and the position of the first lane of each.
    long_words: [[u32; 2 * WORDS + 16]; 2],
    /// Which words are zero, in each strip of each block.
    zeros: [[u8; 2]; MAX_SCANNED],
    /// The position of the first lane of each strip.
    firsts: [[i32; 2]; MAX_SCANNED],
    len: usize,
}

impl Avx2 {
    /// The set of those words of 32 lanes that are zero.
    #[inline(always)]
    fn zeros(self, words: __m256i) -> u8 {
        // SAFETY: the token proves AVX2.
        unsafe { _mm256_movemask_ps(_mm256_castsi256_ps(_mm256_cmpeq_epi32(words, _mm256_setzero_si256()))) as u8 }
    }

    /// The set of those bytes that differ from `byte`.
    #[inline(always)]
    fn unequal(self, bytes: &[u8; 64], byte: u8) -> u64 {
        let mut equal = [0; 2];
        for (equal, half) in equal.iter_mut().zip(cast::<_, [__m256i; 2]>(*bytes)) {
            // SAFETY: the token proves AVX2.
            *equal = unsafe { _mm256_movemask_epi8(_mm256_cmpeq_epi8(half, _mm256_set1_epi8(byte.cast_signed()))) };
        }
        !cast::<_, u64>(equal)
    }

    /// The permutation that moves the other words to the front, and their number.
    #[inline(always)]
    fn packing(self, zeros: u8) -> (__m256i, usize) {
        let order = i64::from_le_bytes(OTHERS[usize::from(zeros)]);
        // SAFETY: the token proves AVX2.
        (unsafe { _mm256_cvtepu8_epi32(_mm_cvtsi64_si128(order)) }, LEFT[usize::from(zeros)].into())
    }

    #[inline(always)]
    fn add_byte_popcounts(self, sum: __m256i, strip: __m256i) -> __m256i {
        // SAFETY: the token proves AVX2.
        unsafe {
            let (popcounts, nibble) = (cast([NIBBLE_POPCOUNTS; 2]), _mm256_set1_epi8(15));
            let low = _mm256_shuffle_epi8(popcounts, _mm256_and_si256(strip, nibble));
            let high = _mm256_shuffle_epi8(popcounts, _mm256_and_si256(_mm256_srli_epi16(strip, 4), nibble));
            _mm256_add_epi8(sum, _mm256_add_epi8(low, high))
        }
    }
}

impl Bits for Avx2 {
    type Strip = __m256i;
    type Queue = Queue;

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
    fn are_crowded(self, tallies: &[[__m256i; 2]]) -> bool {
        // SAFETY: the token proves AVX2.
        unsafe {
            let mut any = _mm256_setzero_si256();
            for &[_, carries] in tallies {
                any = _mm256_or_si256(any, carries);
            }
            _mm256_testz_si256(any, _mm256_set1_epi8(CROWDED.cast_signed())) == 0
        }
    }

    #[inline(always)]
    fn tally_bytes(self, [odd, carries]: [__m256i; 2]) -> [__m256i; 2] {
        [carries, self.add_byte_popcounts(carries, odd)]
    }

    #[inline(always)]
    fn bit_columns(self, bytes: Lanes) -> [u64; 8] {
        let (mut strips, mut columns) = (cast::<_, [__m256i; 2]>(bytes), [[0; 2]; 8]);
        for column in columns.iter_mut().rev() {
            for (half, strip) in column.iter_mut().zip(&mut strips) {
                // SAFETY: the token proves AVX2.
                (*half, *strip) = unsafe { (_mm256_movemask_epi8(*strip), _mm256_add_epi8(*strip, *strip)) };
            }
        }
        cast(columns)
    }

    #[inline(always)]
    fn scan<T>(self, items: &[T], queue: &mut Queue, mut block: impl FnMut(usize, &T) -> (Lanes, u8)) {
        assert!(items.len() <= MAX_SCANNED);
        // In one loop, the long chain from a block's first load to its last store would stall the scheduler.
        for (i, item) in items.iter().enumerate() {
            let (lanes, column) = block(i, item);
            let [low, high] = cast(lanes);
            queue.blocks[i] = lanes;
            queue.firsts[i] = cast(u64::from(column) * cast::<_, u64>([LANES as u32; 2]) + cast::<_, u64>([0, 256u32]));
            queue.zeros[i] = [self.zeros(low), self.zeros(high)];
        }
        let ([words, firsts], mut len) = (queue.long_words.each_mut().map(|list| list.as_mut_ptr()), 0);
        // Where matches are rare, most strips are empty. Those of 32 blocks are picked out at a time.
        let strips: &[__m256i; 2 * MAX_SCANNED] = cast_ref(&queue.blocks);
        for (start, zeros) in (0..2 * items.len()).step_by(64).zip(queue.zeros.as_flattened().as_chunks().0) {
            let mut live = self.unequal(zeros, 0xff) & u64::MAX >> (start + 64).saturating_sub(2 * items.len());
            while live != 0 {
                let (strip, at) = (live.trailing_zeros() as usize, start + live.trailing_zeros() as usize);
                live &= live - 1;
                let (order, count) = self.packing(zeros[strip]);
                debug_assert!(len <= 2 * WORDS);
                // SAFETY: the token proves AVX2. Both lists have room for every word of every block, and a vector more.
                unsafe {
                    let first = _mm256_set1_epi32(queue.firsts.as_flattened()[at]);
                    _mm256_storeu_si256(words.add(len).cast(), _mm256_permutevar8x32_epi32(strips[at], order));
                    _mm256_storeu_si256(firsts.add(len).cast(), _mm256_or_si256(first, _mm256_slli_epi32::<5>(order)));
                }
                len += count;
            }
        }
        queue.len = len;
    }

    /// Eight words give up their lowest bits at a time.
    #[inline(always)]
    fn positions(self, queue: &mut Queue) -> &[u16] {
        let [words, firsts] = queue.long_words.each_mut().map(|list| list.as_mut_ptr());
        let (mut len, mut done) = (std::mem::take(&mut queue.len), 0);
        while len > 0 {
            debug_assert!(len <= 2 * WORDS && done + len <= QUEUED);
            let mut kept = 0;
            // SAFETY: the token proves AVX2. The lists only shrink, `done + len` is at most the number of set lanes,
            // and all three arrays have room for a vector more.
            unsafe {
                _mm256_storeu_si256(words.add(len).cast(), _mm256_setzero_si256());
                for head in (0..len).step_by(8) {
                    let word = _mm256_loadu_si256(words.add(head).cast());
                    let first = _mm256_loadu_si256(firsts.add(head).cast());
                    let rest = _mm256_and_si256(word, _mm256_sub_epi32(word, _mm256_set1_epi32(1)));
                    // As a float, bit `k` has the exponent `127 + k`.
                    let lowest = _mm256_castps_si256(_mm256_cvtepi32_ps(_mm256_xor_si256(word, rest)));
                    let exponent = _mm256_add_epi32(_mm256_srli_epi32::<23>(lowest), _mm256_set1_epi32(1));
                    let wide = _mm256_or_si256(first, _mm256_and_si256(exponent, _mm256_set1_epi32(31)));
                    let short = _mm_packus_epi32(_mm256_castsi256_si128(wide), _mm256_extracti128_si256::<1>(wide));
                    _mm_storeu_si128(queue.positions.as_mut_ptr().add(done + head).cast(), short);
                    let (order, count) = self.packing(self.zeros(rest));
                    debug_assert!(kept <= head);
                    _mm256_storeu_si256(words.add(kept).cast(), _mm256_permutevar8x32_epi32(rest, order));
                    _mm256_storeu_si256(firsts.add(kept).cast(), _mm256_permutevar8x32_epi32(first, order));
                    kept += count;
                }
            }
            (done, len) = (done + len, kept);
        }
        &queue.positions[..done]
    }
}
