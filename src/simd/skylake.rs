//! The first AVX-512: a block in one register and compress of 32-bit words, but no popcount.

use std::arch::x86_64::*;
use std::array::from_fn;

use bytemuck::{Zeroable, cast};

use super::bits::{Bits, CROWDED, EntryList, LANES, Lanes, MAX_SCANNED, NIBBLE_POPCOUNTS, QUEUED, WORDS};
use super::shorts::{Entries, Shorts};
use super::token::{Avx2, Skylake};
use super::vector::{Lanewise, lanewise};
use super::words::{WordVector, Words};

/// The truth table of three bits' sum.
const SUM: i32 = 0x96;

/// That of their carry, from two of them and the sum, so that the sum may overwrite the third.
const CARRY: i32 = 0xd4;

/// Words of 32 lanes that are not zero. A store may overshoot by a vector.
#[derive(Zeroable)]
#[repr(C, align(64))]
pub(crate) struct Queue {
    blocks: [Lanes; MAX_SCANNED],
    positions: [u16; QUEUED + 32],
    /// The words, and the position of the first lane of each.
    long_words: [[u32; 2 * WORDS + 16]; 2],
    columns: [u8; MAX_SCANNED],
    len: usize,
}

impl Skylake {
    #[inline(always)]
    fn add_byte_popcounts(self, sum: __m512i, strip: __m512i) -> __m512i {
        // SAFETY: the token proves AVX-512.
        unsafe {
            let (popcounts, nibble) = (cast([NIBBLE_POPCOUNTS; 4]), _mm512_set1_epi8(15));
            let low = _mm512_shuffle_epi8(popcounts, _mm512_and_si512(strip, nibble));
            let high = _mm512_shuffle_epi8(popcounts, _mm512_and_si512(_mm512_srli_epi16::<4>(strip), nibble));
            _mm512_add_epi8(sum, _mm512_add_epi8(low, high))
        }
    }

    /// Queues those of 16 words that are not zero, each with the position of its first lane, and returns the new tail.
    ///
    /// # Safety
    ///
    /// `tail` is at most the number of words in a scan.
    #[inline(always)]
    unsafe fn queue_words(self, [words, firsts]: [__m512i; 2], queue: &mut Queue, tail: usize) -> usize {
        debug_assert!(tail <= 2 * WORDS);
        // SAFETY: the token proves AVX-512, and both lists have room for a vector past the largest `tail`.
        unsafe {
            let set = _mm512_test_epi32_mask(words, words);
            for (list, vector) in queue.long_words.iter_mut().zip([words, firsts]) {
                _mm512_storeu_si512(
                    list.as_mut_ptr().add(tail).cast(),
                    _mm512_mask_compress_epi32(vector, set, vector),
                );
            }
            tail + set.count_ones() as usize
        }
    }
}

impl Bits for Skylake {
    type Strip = __m512i;
    type Queue = Queue;

    #[inline(always)]
    fn meet(self, a: __m512i, b: __m512i) -> __m512i {
        // SAFETY: the token proves AVX-512.
        unsafe { _mm512_and_si512(a, b) }
    }

    /// A carry-save adder, as in AVX2, but of two instructions.
    #[inline(always)]
    fn tally(self, [odd, carries]: [__m512i; 2], a: __m512i, b: __m512i) -> [__m512i; 2] {
        // SAFETY: the token proves AVX-512.
        unsafe {
            let odd = _mm512_ternarylogic_epi64::<SUM>(odd, a, b);
            [odd, self.add_byte_popcounts(carries, _mm512_ternarylogic_epi64::<CARRY>(a, b, odd))]
        }
    }

    #[inline(always)]
    fn are_crowded(self, tallies: &[[__m512i; 2]]) -> bool {
        // SAFETY: the token proves AVX-512.
        unsafe {
            let mut any = _mm512_setzero_si512();
            for &[_, carries] in tallies {
                any = _mm512_or_si512(any, carries);
            }
            _mm512_test_epi8_mask(any, _mm512_set1_epi8(CROWDED.cast_signed())) != 0
        }
    }

    #[inline(always)]
    fn tally_bytes(self, [odd, carries]: [__m512i; 2]) -> [__m512i; 2] {
        [carries, self.add_byte_popcounts(carries, odd)]
    }

    #[inline(always)]
    fn bit_columns(self, bytes: Lanes) -> [u64; 8] {
        let mut columns = [0; 8];
        for (bit, column) in columns.iter_mut().enumerate() {
            // SAFETY: the token proves AVX-512.
            *column = unsafe { _mm512_test_epi8_mask(cast(bytes), _mm512_set1_epi8(1 << bit)) };
        }
        columns
    }

    #[inline(always)]
    fn scan<T>(self, items: &[T], queue: &mut Queue, mut block: impl FnMut(usize, &T) -> (Lanes, u8)) {
        assert!(items.len() <= MAX_SCANNED);
        // In one loop, the long chain from a block's first load to its last store would stall the scheduler.
        for (i, item) in items.iter().enumerate() {
            (queue.blocks[i], queue.columns[i]) = block(i, item);
        }
        let (steps, mut tail) = (cast(from_fn::<u32, 16, _>(|word| 32 * word as u32)), 0);
        for i in 0..items.len() {
            // SAFETY: the token proves AVX-512. Each of at most `MAX_SCANNED` blocks adds at most 16 to `tail`.
            unsafe {
                let firsts = _mm512_or_si512(steps, _mm512_set1_epi32(i32::from(queue.columns[i]) * LANES as i32));
                tail = self.queue_words([cast(queue.blocks[i]), firsts], queue, tail);
            }
        }
        queue.len = tail;
    }

    /// 16 words give up their lowest bits at a time.
    #[inline(always)]
    fn positions(self, queue: &mut Queue) -> &[u16] {
        let (mut len, mut done) = (std::mem::take(&mut queue.len), 0);
        while len > 0 {
            debug_assert!(len <= 2 * WORDS && done + len <= QUEUED);
            let mut kept = 0;
            // SAFETY: the token proves AVX-512. The lists only shrink, `done + len` is at most the number of set lanes,
            // and all three arrays have room for a vector more.
            unsafe {
                for head in (0..len).step_by(16) {
                    let live = _bzhi_u32(!0, (len - head).min(16) as u32) as u16;
                    let words = _mm512_loadu_si512(queue.long_words[0].as_ptr().add(head).cast());
                    let firsts = _mm512_loadu_si512(queue.long_words[1].as_ptr().add(head).cast());
                    let rest = _mm512_maskz_and_epi32(live, words, _mm512_sub_epi32(words, _mm512_set1_epi32(1)));
                    let lanes =
                        _mm512_xor_si512(_mm512_lzcnt_epi32(_mm512_xor_si512(words, rest)), _mm512_set1_epi32(31));
                    let positions = _mm512_cvtepi32_epi16(_mm512_or_si512(firsts, lanes));
                    _mm256_storeu_si256(queue.positions.as_mut_ptr().add(done + head).cast(), positions);
                    kept = self.queue_words([rest, firsts], queue, kept);
                }
            }
            (done, len) = (done + len, kept);
        }
        &queue.positions[..done]
    }

    /// The rows fit in 16 registers, where permutes look them up faster than loads could.
    #[inline(always)]
    fn entries<'c, T>(self, _: &[T], rows: &[u16; LANES], positions: &[u16], entries: &'c mut EntryList) -> &'c [u32] {
        let rows = cast::<_, [[__m512i; 2]; 8]>(*rows);
        for (positions, entries) in positions.chunks(32).zip(entries.as_chunks_mut::<32>().0) {
            // SAFETY: the token proves AVX-512, and the load is masked to the positions that there are.
            unsafe {
                let positions =
                    _mm512_maskz_loadu_epi16(_bzhi_u32(!0, positions.len() as u32), positions.as_ptr().cast());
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
                for (half, entries) in entries.as_chunks_mut::<16>().0.iter_mut().enumerate() {
                    // Each row over its position, less the lane.
                    let order = cast(from_fn::<u16, 32, _>(|i| (16 * half + i / 2 + i % 2 * 32) as u16));
                    *entries = cast(_mm512_srli_epi32::<9>(_mm512_permutex2var_epi16(positions, order, found[0])));
                }
            }
        }
        &entries[..positions.len()]
    }
}

/// It cannot compress shorts, so it takes AVX2's vectors. They gain from its 32 registers and from three-input logic.
impl Shorts for Skylake {
    type ShortVector = <Avx2 as Shorts>::ShortVector;
    type Sums = <Avx2 as Shorts>::Sums;

    #[inline(always)]
    fn increment(self, entries: &mut Entries, mask: u16) {
        Avx2::from(self).increment(entries, mask);
    }

    #[inline(always)]
    fn add_selected(self, sums: Self::Sums, entries: [&Entries; 2], masks: &[u16; 2]) -> Self::Sums {
        Avx2::from(self).add_selected(sums, entries, masks)
    }
}

/// Sixteen lanes, chosen in mask registers. The compiler fuses the logic into three-input instructions.
#[derive(Clone, Copy)]
pub(crate) struct WordLanes(__m512i);

impl Words for Skylake {
    type WordVector = WordLanes;
}

lanewise!(WordLanes of u32 by Skylake, |a, b|
    splat => _mm512_set1_epi32(a.cast_signed());
    BitAnd::bitand => _mm512_and_si512(a, b),
    BitOr::bitor => _mm512_or_si512(a, b),
    BitXor::bitxor => _mm512_xor_si512(a, b),
    Shl::shl => _mm512_sllv_epi32(a, b),
    Shr::shr => _mm512_srlv_epi32(a, b);
    without => _mm512_andnot_si512(b, a),
    minus => _mm512_sub_epi32(a, b),
    least => _mm512_min_epu32(a, b),
);

impl WordVector for WordLanes {
    /// A permutation: one compress and a permute for each word cost less than a compress for each word.
    type Choice = __m512i;

    #[inline(always)]
    fn bit_position(self) -> Self {
        // SAFETY: a vector exists, so the CPU has AVX-512.
        Self(unsafe { _mm512_sub_epi32(_mm512_set1_epi32(31), _mm512_lzcnt_epi32(self.0)) })
    }

    #[inline(always)]
    fn choose(self, veto: Self) -> (__m512i, usize) {
        // SAFETY: a vector exists, so the CPU has AVX-512.
        unsafe {
            let lanes = _mm512_mask_testn_epi32_mask(_mm512_test_epi32_mask(self.0, self.0), veto.0, veto.0);
            let places = _mm512_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
            // Merging, since the zeroing form waits for its destination on Zen 4 and 5.
            (_mm512_mask_compress_epi32(places, lanes, places), lanes.count_ones() as usize)
        }
    }

    #[inline(always)]
    fn pack(self, order: __m512i, to: &mut [u32]) {
        // SAFETY: a vector exists, so the CPU has AVX-512.
        Self(unsafe { _mm512_permutexvar_epi32(order, self.0) }).store(to);
    }
}
