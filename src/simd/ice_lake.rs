//! AVX-512 with its byte and bit extensions: a block in one register, popcounts of bytes, and compress of short words.

use std::arch::x86_64::*;

use bytemuck::{Zeroable, cast};

use super::bits::{Bits, COLUMNS, CROWDED, EntryList, LANES, Lanes, MAX_SCANNED, QUEUED};
use super::shorts::{Entries, ShortVector, Shorts};
use super::token::{IceLake, Skylake};
use super::vector::{Lanewise, lanewise};
use super::words::Words;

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
        Skylake::from(self).bit_columns(bytes)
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
        entries: &'c mut EntryList,
    ) -> &'c [u32] {
        Skylake::from(self).entries(matrix, rows, positions, entries)
    }
}

impl Words for IceLake {
    type WordVector = <Skylake as Words>::WordVector;
}

/// Thirty-two lanes, chosen in mask registers.
#[derive(Clone, Copy)]
pub(crate) struct ShortLanes(__m512i);

impl Shorts for IceLake {
    type ShortVector = ShortLanes;
    type Sums = __m512i;

    /// A mask register is no faster here: the stores set the pace.
    #[inline(always)]
    fn increment(self, entries: &mut Entries, mask: u16) {
        Skylake::from(self).increment(entries, mask);
    }

    /// Both in one register, which takes 40% less time than one at a time on Zen 5.
    #[inline(always)]
    fn add_selected(self, sums: __m512i, entries: [&Entries; 2], masks: &[u16; 2]) -> __m512i {
        // SAFETY: the token exists, so the CPU has AVX-512.
        unsafe {
            let both = _mm512_inserti64x4::<1>(_mm512_castsi256_si512(cast(*entries[0])), cast(*entries[1]));
            _mm512_add_epi32(sums, _mm512_madd_epi16(_mm512_maskz_mov_epi16(cast(*masks), both), _mm512_set1_epi16(1)))
        }
    }
}

lanewise!(ShortLanes of u16 by IceLake, |a, b|
    splat => _mm512_set1_epi16(a.cast_signed());
    BitAnd::bitand => _mm512_and_si512(a, b),
    BitOr::bitor => _mm512_or_si512(a, b),
    BitXor::bitxor => _mm512_xor_si512(a, b),
    Mul::mul => _mm512_mullo_epi16(a, b);
    without => _mm512_andnot_si512(b, a),
    minus => _mm512_sub_epi16(a, b),
    least => _mm512_min_epu16(a, b),
);

impl ShortVector for ShortLanes {
    /// A permutation: one compress and a permute for each word cost less than a compress for each word. It moves bytes,
    /// which saves 2% of a cell's time on Sapphire Rapids.
    type Choice = __m512i;

    #[inline(always)]
    fn shifted_right(self, bits: u16) -> Self {
        // SAFETY: a vector exists, so the CPU has AVX-512.
        Self(unsafe { _mm512_srl_epi16(self.0, _mm_cvtsi32_si128(bits.into())) })
    }

    #[inline(always)]
    fn look_up(self, entries: &Entries) -> Self {
        // SAFETY: a vector exists, so the CPU has AVX-512.
        Self(unsafe { _mm512_permutexvar_epi16(self.0, _mm512_zextsi256_si512(cast(*entries))) })
    }

    #[inline(always)]
    fn sparser_first(self, other: Self) -> [Self; 2] {
        // SAFETY: a vector exists, so the CPU has AVX-512 with BITALG.
        unsafe {
            let is_denser = _mm512_cmpgt_epu16_mask(_mm512_popcnt_epi16(self.0), _mm512_popcnt_epi16(other.0));
            let first = _mm512_mask_blend_epi16(is_denser, self.0, other.0);
            [Self(first), Self(_mm512_mask_blend_epi16(is_denser, other.0, self.0))]
        }
    }

    #[inline(always)]
    fn choose(self) -> (__m512i, usize) {
        let places = cast(std::array::from_fn::<u8, 64, _>(|byte| byte as u8));
        // SAFETY: a vector exists, so the CPU has AVX-512 with VBMI2.
        unsafe {
            let lanes = _mm512_test_epi16_mask(self.0, self.0);
            // Merging, since the zeroing form waits for its destination on Zen 4 and 5.
            (_mm512_mask_compress_epi16(places, lanes, places), lanes.count_ones() as usize)
        }
    }

    #[inline(always)]
    fn pack(self, order: __m512i, to: &mut [u16]) {
        // SAFETY: a vector exists, so the CPU has AVX-512 with VBMI.
        Self(unsafe { _mm512_permutexvar_epi8(order, self.0) }).store(to);
    }
}
