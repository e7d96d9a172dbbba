//! AVX-512 with its byte and bit extensions: a block in one register, popcounts of bytes, and compress of short words.

use std::arch::x86_64::*;
use std::array::from_fn;

use bytemuck::{Pod, cast};

use super::{Bits, COLUMNS, LANES, Lanes, Queue, sum_cells_singly};
use crate::simd::{Avx512, IceLake};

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
    fn bit_columns(self, bytes: Lanes) -> [u64; 8] {
        self.as_skylake().bit_columns(bytes)
    }

    /// The queue holds words of 16 lanes, each with the position of its first.
    #[inline(always)]
    fn scan<T>(self, items: &[T], queue: &mut Queue, block: impl Fn(usize, &T) -> (Lanes, u8)) {
        queue.take_blocks(items, block);
        let (steps, mut tail) = (cast(from_fn::<u16, 32, _>(|word| 16 * word as u16)), 0);
        for i in 0..items.len() {
            let (words, first) = (cast(queue.blocks[i]), u16::from(queue.columns[i]) * LANES as u16);
            // SAFETY: the token proves AVX-512. Each of at most `MOST_SCANNED` blocks adds at most 32 to `tail`.
            unsafe {
                let positions = _mm512_add_epi16(steps, _mm512_set1_epi16(first.cast_signed()));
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

    /// The rows fit in 16 registers, where permutes look them up faster than loads could.
    #[inline(always)]
    fn sum_cells<C: Pod + Into<u32>>(self, matrix: &[[C; COLUMNS]], rows: &[u16; LANES], positions: &[u16]) -> u64 {
        if size_of::<C>() != size_of::<u16>() {
            // Widened counts are too rare to need a gather of their own.
            return sum_cells_singly(matrix, rows, positions);
        }
        assert!(usize::from(rows.iter().fold(0, |most, &row| row.max(most))) < matrix.len());
        let rows = cast::<_, [[__m512i; 2]; 8]>(*rows);
        // SAFETY: the token proves AVX-512. The load and the gathers are masked to the positions that there are. Each
        // names a row of `matrix`, as just checked, and the gather reads the aligned four bytes that hold its cell.
        unsafe {
            let mut sum = _mm512_setzero_si512();
            for done in (0..positions.len()).step_by(32) {
                let live = _bzhi_u32(!0, (positions.len() - done).min(32) as u32);
                let positions = _mm512_maskz_loadu_epi16(live, positions.as_ptr().add(done).cast());
                let mut found = [positions; 8];
                for (found, [low, high]) in found.iter_mut().zip(rows) {
                    *found = _mm512_permutex2var_epi16(low, positions, high);
                }
                for (bit, left) in [(256, 4), (128, 2), (64, 1)] {
                    let is_upper = _mm512_test_epi16_mask(positions, _mm512_set1_epi16(bit));
                    for i in 0..left {
                        found[i] = _mm512_mask_blend_epi16(is_upper, found[i], found[i + left]);
                    }
                }
                for half in 0..2 {
                    // Each row over its position, less the lane.
                    let order = cast(from_fn::<u16, 32, _>(|i| (16 * half + i / 2 + i % 2 * 32) as u16));
                    let cells = _mm512_srli_epi32::<9>(_mm512_permutex2var_epi16(positions, order, found[0]));
                    let words = _mm512_srli_epi32::<1>(cells);
                    let (zero, live) = (_mm512_setzero_si512(), (live >> (16 * half)) as u16);
                    let both = _mm512_mask_i32gather_epi32::<4>(zero, live, words, matrix.as_ptr().cast());
                    let is_odd = _mm512_test_epi32_mask(cells, _mm512_set1_epi32(1));
                    let low = _mm512_mask_srli_epi32::<16>(both, is_odd, both);
                    let counts = _mm512_and_si512(low, _mm512_set1_epi32(0xffff));
                    let pairs =
                        _mm512_add_epi64(_mm512_maskz_mov_epi32(0x5555, counts), _mm512_srli_epi64::<32>(counts));
                    sum = _mm512_add_epi64(sum, pairs);
                }
            }
            _mm512_reduce_add_epi64(sum).cast_unsigned()
        }
    }
}
