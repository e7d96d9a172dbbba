//! AVX-512: a block in one register, popcounts of bytes, and compress.

use std::arch::x86_64::*;

use bytemuck::cast;

use super::{Bits, LANES, Lanes, MOST_SCANNED, Queue};
use crate::simd::Avx512;

impl Avx512 {
    /// Queues those of 32 words of 16 lanes that are in `set`, and returns the new tail.
    ///
    /// # Safety
    ///
    /// `tail` is at most `MOST_SCANNED * LANES`.
    #[inline(always)]
    unsafe fn queue_short_words(
        self,
        set: __mmask32,
        [words, positions]: [__m512i; 2],
        queue: &mut Queue,
        tail: usize,
    ) -> usize {
        // SAFETY: the token proves AVX-512, and both arrays reach 32 places past the largest `tail`.
        unsafe {
            let to = queue.words.as_mut_ptr().cast::<u16>().add(tail);
            _mm512_storeu_si512(to.cast(), _mm512_maskz_compress_epi16(set, words));
            let to = queue.positions.as_mut_ptr().add(tail);
            _mm512_storeu_si512(to.cast(), _mm512_maskz_compress_epi16(set, positions));
        }
        tail + set.count_ones() as usize
    }
}

impl Bits for Avx512 {
    type Strip = __m512i;

    #[inline(always)]
    fn meet(self, a: __m512i, b: __m512i) -> __m512i {
        // SAFETY: the token proves AVX-512.
        unsafe { _mm512_and_si512(a, b) }
    }

    #[inline(always)]
    fn tally(self, tally: [__m512i; 2], a: __m512i, b: __m512i) -> [__m512i; 2] {
        // SAFETY: the token proves AVX-512.
        unsafe { [_mm512_add_epi8(tally[0], _mm512_popcnt_epi8(a)), _mm512_add_epi8(tally[1], _mm512_popcnt_epi8(b))] }
    }

    /// The queue holds words of 16 lanes, 32 of which give up their lowest bits at a time. Each word's position turns
    /// into that of the bit it gave up, so the queue ends as the list of set lanes.
    #[inline(always)]
    fn for_each_lane(
        self,
        blocks: usize,
        queue: &mut Queue,
        block: impl Fn(usize) -> Lanes,
        mut visit: impl FnMut(usize),
    ) {
        assert!(blocks <= MOST_SCANNED);
        let (mut head, mut tail) = (0, 0);
        // SAFETY: the token proves AVX-512. Every queued word stands for a set lane of its own, so `head` and `tail`
        // stay within `MOST_SCANNED * LANES`, and both arrays reach 32 places past that.
        unsafe {
            let mut positions: __m512i = cast(std::array::from_fn::<u16, 32, _>(|word| 16 * word as u16));
            for i in 0..blocks {
                let words: __m512i = cast(block(i));
                tail = self.queue_short_words(_mm512_test_epi16_mask(words, words), [words, positions], queue, tail);
                positions = _mm512_add_epi16(positions, _mm512_set1_epi16(LANES as i16));
            }
            while head < tail {
                let taken = (tail - head).min(32);
                let live = _bzhi_u32(!0, taken as u32);
                let words = _mm512_loadu_si512(queue.words.as_ptr().cast::<u16>().add(head).cast());
                let positions = _mm512_loadu_si512(queue.positions.as_ptr().add(head).cast());
                let less = _mm512_sub_epi16(words, _mm512_set1_epi16(1));
                let lanes = _mm512_add_epi16(positions, _mm512_popcnt_epi16(_mm512_andnot_si512(words, less)));
                _mm512_storeu_si512(queue.positions.as_mut_ptr().add(head).cast(), lanes);
                let more = _mm512_mask_test_epi16_mask(live, words, less);
                tail = self.queue_short_words(more, [_mm512_and_si512(words, less), positions], queue, tail);
                head += taken;
            }
        }
        for &position in &queue.positions[..tail] {
            visit(position.into());
        }
    }
}
