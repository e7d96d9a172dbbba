//! AVX-512 with its byte and bit extensions: a block in one register, popcounts of bytes, and compress of short words.

use std::arch::x86_64::*;

use bytemuck::{Zeroable, cast};

use super::{Bits, COLUMNS, CROWDED, Entries, LANES, Lanes, MAX_SCANNED, QUEUED};
use crate::simd::token::IceLake;

/// For each column, the position of the first lane of each word of 16.
static FIRSTS: [[u16; 32]; COLUMNS] = {
    let (mut firsts, mut word) = ([[0; _]; _], 0);
    while word < 32 * COLUMNS {
        firsts[word / 32][word % 32] = 16 * word as u16;
        word += 1;
    }
    firsts
};

/// Words of 16 lanes that are not zero, each with the position of its first. A store may overshoot by a vector.
#[derive(Zeroable)]
#[repr(C, align(64))]
pub(crate) struct Queue {
    words: [u16; QUEUED + 32],
    positions: [u16; QUEUED + 32],
    len: usize,
}

impl IceLake {
    /// Queues those of 32 words of 16 lanes that are in `set`, and returns the new tail.
    ///
    /// # Safety
    ///
    /// `tail` is at most `QUEUED`.
    #[inline(always)]
    unsafe fn queue_short_words(
        self,
        set: __mmask32,
        [words, positions]: [__m512i; 2],
        queue: &mut Queue,
        tail: usize,
    ) -> usize {
        debug_assert!(tail <= QUEUED);
        // SAFETY: the token proves AVX-512, and both arrays reach 32 places past the largest `tail`.
        unsafe {
            // Merging, since the zeroing form waits for its destination on Zen 4 and 5.
            let to = queue.words.as_mut_ptr().add(tail);
            _mm512_storeu_si512(to.cast(), _mm512_mask_compress_epi16(words, set, words));
            let to = queue.positions.as_mut_ptr().add(tail);
            _mm512_storeu_si512(to.cast(), _mm512_mask_compress_epi16(positions, set, positions));
        }
        tail + set.count_ones() as usize
    }
}

impl Bits for IceLake {
    type Strip = __m512i;
    type Queue = Queue;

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

    #[inline(always)]
    fn are_crowded(self, tallies: &[[__m512i; 2]]) -> bool {
        // SAFETY: the token proves AVX-512.
        unsafe {
            let mut any = _mm512_setzero_si512();
            for &strip in tallies.as_flattened() {
                any = _mm512_or_si512(any, strip);
            }
            _mm512_test_epi8_mask(any, _mm512_set1_epi8(CROWDED.cast_signed())) != 0
        }
    }

    #[inline(always)]
    fn bit_columns(self, bytes: Lanes) -> [u64; 8] {
        self.as_skylake().bit_columns(bytes)
    }

    #[inline(always)]
    fn scan<T>(self, items: &[T], queue: &mut Queue, mut block: impl FnMut(usize, &T) -> (Lanes, u8)) {
        assert!(items.len() <= MAX_SCANNED);
        let mut tail = 0;
        for (i, item) in items.iter().enumerate() {
            let (lanes, column) = block(i, item);
            let (words, positions) = (cast(lanes), cast(FIRSTS[usize::from(column) % COLUMNS]));
            // SAFETY: the token proves AVX-512. Each of at most `MAX_SCANNED` blocks adds at most 32 to `tail`.
            unsafe {
                tail = self.queue_short_words(_mm512_test_epi16_mask(words, words), [words, positions], queue, tail);
            }
        }
        queue.len = tail;
    }

    /// 32 words give up their lowest bits at a time, and go to the back if they have more. Each word's position turns
    /// into that of the bit it gave up, so the queue ends as the list of set lanes.
    #[inline(always)]
    fn positions(self, queue: &mut Queue) -> &[u16] {
        let (mut head, mut tail) = (0, std::mem::take(&mut queue.len));
        // SAFETY: the token proves AVX-512. Every queued word stands for a set lane of its own, so `head` and `tail`
        // stay within `QUEUED`. Both arrays reach 32 places past that.
        unsafe {
            while head < tail {
                debug_assert!(head <= QUEUED);
                let taken = (tail - head).min(32);
                let live = _bzhi_u32(!0, taken as u32);
                let words = _mm512_loadu_si512(queue.words.as_ptr().add(head).cast());
                let positions = _mm512_loadu_si512(queue.positions.as_ptr().add(head).cast());
                let less = _mm512_sub_epi16(words, _mm512_set1_epi16(1));
                let lanes = _mm512_add_epi16(positions, _mm512_popcnt_epi16(_mm512_andnot_si512(words, less)));
                _mm512_storeu_si512(queue.positions.as_mut_ptr().add(head).cast(), lanes);
                let more = _mm512_mask_test_epi16_mask(live, words, less);
                tail = self.queue_short_words(more, [_mm512_and_si512(words, less), positions], queue, tail);
                head += taken;
            }
        }
        &queue.positions[..tail]
    }

    #[inline(always)]
    fn entries<'c, T>(
        self,
        matrix: &[T],
        rows: &[u16; LANES],
        positions: &[u16],
        entries: &'c mut Entries,
    ) -> &'c [u32] {
        self.as_skylake().entries(matrix, rows, positions, entries)
    }
}
