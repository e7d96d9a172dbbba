//! AVX2, which has neither a popcount nor a compress, and looks both up in tables.

use std::arch::x86_64::*;

use bytemuck::{Zeroable, cast, cast_ref};

use super::bits::{Bits, CROWDED, LANES, Lanes, MAX_SCANNED, NIBBLE_POPCOUNTS, QUEUED, WORDS};
use super::shorts::{BITS, Entries, ShortVector, Shorts};
use super::token::Avx2;
use super::vector::{Lanewise, Orders, lanewise};
use super::words::{WordVector, Words};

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
    /// All ones for each entry that a mask selects, and 0 for the others.
    #[inline(always)]
    fn selection(self, mask: u16) -> __m256i {
        // SAFETY: the token proves AVX2.
        unsafe { _mm256_cmpeq_epi16(_mm256_and_si256(self.splat_short(mask).0, cast(BITS)), cast(BITS)) }
    }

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
        unsafe { _mm256_add_epi8(sum, ShortLanes(strip).byte_popcounts()) }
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

/// Sixteen lanes. Each half is packed by a byte shuffle from a table, and stored by itself.
#[derive(Clone, Copy)]
pub(crate) struct ShortLanes(__m256i);

/// For each set of 8 shorts, the bytes of its members.
static SHORT_ORDERS: Orders<16> = Orders::new(2, 1);

impl Shorts for Avx2 {
    type ShortVector = ShortLanes;
    type Sums = __m256i;

    #[inline(always)]
    fn increment(self, entries: &mut Entries, mask: u16) {
        let ones = (self.splat_short(mask) & ShortLanes(cast(BITS))).least(self.splat_short(1));
        // SAFETY: the token exists, so the CPU has AVX2.
        *entries = cast(unsafe { _mm256_adds_epu16(cast(*entries), ones.0) });
    }

    #[inline(always)]
    fn add_selected(self, sums: __m256i, entries: [&Entries; 2], masks: &[u16; 2]) -> __m256i {
        // SAFETY: the token exists, so the CPU has AVX2.
        unsafe {
            let first = _mm256_madd_epi16(cast(*entries[0]), self.selection(masks[0]));
            let second = _mm256_madd_epi16(cast(*entries[1]), self.selection(masks[1]));
            _mm256_sub_epi32(sums, _mm256_add_epi32(first, second))
        }
    }
}

lanewise!(ShortLanes of u16 by Avx2, |a, b|
    splat => _mm256_set1_epi16(a.cast_signed());
    BitAnd::bitand => _mm256_and_si256(a, b),
    BitOr::bitor => _mm256_or_si256(a, b),
    BitXor::bitxor => _mm256_xor_si256(a, b),
    Mul::mul => _mm256_mullo_epi16(a, b);
    without => _mm256_andnot_si256(b, a),
    minus => _mm256_sub_epi16(a, b),
    least => _mm256_min_epu16(a, b),
);

impl ShortLanes {
    /// The number of set bits in each byte.
    #[inline(always)]
    fn byte_popcounts(self) -> __m256i {
        let counts = cast([NIBBLE_POPCOUNTS; 2]);
        // SAFETY: a vector exists, so the CPU has AVX2.
        unsafe {
            let nibble = _mm256_set1_epi8(15);
            let low = _mm256_shuffle_epi8(counts, _mm256_and_si256(self.0, nibble));
            let high = _mm256_shuffle_epi8(counts, _mm256_and_si256(_mm256_srli_epi16::<4>(self.0), nibble));
            _mm256_add_epi8(low, high)
        }
    }
}

impl ShortVector for ShortLanes {
    /// The shuffle, and the number of lanes that the lower half keeps.
    type Choice = (__m256i, usize);

    #[inline(always)]
    fn shifted_right(self, bits: u16) -> Self {
        // SAFETY: a vector exists, so the CPU has AVX2.
        Self(unsafe { _mm256_srl_epi16(self.0, _mm_cvtsi32_si128(bits.into())) })
    }

    #[inline(always)]
    fn look_up(self, entries: &Entries) -> Self {
        let [low, high]: [__m128i; 2] = cast(*entries);
        // SAFETY: a vector exists, so the CPU has AVX2.
        Self(unsafe {
            // A shuffle reaches eight entries, and gives 0 for a byte whose top bit is set.
            let bytes = _mm256_mullo_epi16(self.0, _mm256_set1_epi16(0x0202));
            let in_low = _mm256_add_epi16(bytes, _mm256_set1_epi16(0x7170));
            let in_high = _mm256_xor_si256(in_low, _mm256_set1_epi8(i8::MIN));
            _mm256_or_si256(
                _mm256_shuffle_epi8(_mm256_broadcastsi128_si256(low), in_low),
                _mm256_shuffle_epi8(_mm256_broadcastsi128_si256(high), in_high),
            )
        })
    }

    #[inline(always)]
    fn sparser_first(self, other: Self) -> [Self; 2] {
        // SAFETY: a vector exists, so the CPU has AVX2.
        let is_denser = Self(unsafe {
            let excess = _mm256_sub_epi8(other.byte_popcounts(), self.byte_popcounts());
            _mm256_srai_epi16::<15>(_mm256_maddubs_epi16(_mm256_set1_epi8(1), excess))
        });
        let change = (self ^ other) & is_denser;
        [self ^ change, other ^ change]
    }

    #[inline(always)]
    fn choose(self) -> (Self::Choice, usize) {
        // SAFETY: a vector exists, so the CPU has AVX2.
        let lanes = unsafe {
            // Packing saturates, so only a zero short gives a zero byte. Adding 127 sets the top bit of the others.
            let bytes = _mm256_packs_epi16(self.0, _mm256_setzero_si256());
            _mm256_movemask_epi8(_mm256_adds_epu8(bytes, _mm256_set1_epi8(i8::MAX))).cast_unsigned() as usize
        };
        // The halves' lanes are in the first and the third byte, and the other two are zero. So one shift gives the
        // offset of the upper half's entry.
        let (low, high_offset) = (lanes % 256, lanes >> 12);
        debug_assert!(high_offset < size_of_val(&SHORT_ORDERS) && high_offset.is_multiple_of(size_of::<u128>()));
        // SAFETY: a vector exists, so the CPU has AVX2, and each half of the load is one entry of the table.
        let order = unsafe {
            _mm256_loadu2_m128i(
                SHORT_ORDERS.0.as_ptr().byte_add(high_offset).cast(),
                SHORT_ORDERS.0[low].as_ptr().cast(),
            )
        };
        ((order, low.count_ones() as usize), lanes.count_ones() as usize)
    }

    #[inline(always)]
    fn pack(self, (order, low): Self::Choice, to: &mut [u16]) {
        let (to, low) = (to[..Self::LANES].as_mut_ptr(), low.min(8));
        // SAFETY: a vector exists, so the CPU has AVX2. Each store has 8 lanes, and starts at most 8 into the slice.
        unsafe {
            let packed = _mm256_shuffle_epi8(self.0, order);
            _mm_storeu_si128(to.cast(), _mm256_castsi256_si128(packed));
            _mm_storeu_si128(to.add(low).cast(), _mm256_extracti128_si256::<1>(packed));
        }
    }
}

/// Eight lanes, packed by a permutation from a table.
#[derive(Clone, Copy)]
pub(crate) struct WordLanes(__m256i);

/// For each set of 8 words, its members.
static WORD_ORDERS: Orders<32> = Orders::new(1, 4);

impl Words for Avx2 {
    type WordVector = WordLanes;
}

lanewise!(WordLanes of u32 by Avx2, |a, b|
    splat => _mm256_set1_epi32(a.cast_signed());
    BitAnd::bitand => _mm256_and_si256(a, b),
    BitOr::bitor => _mm256_or_si256(a, b),
    BitXor::bitxor => _mm256_xor_si256(a, b),
    Shl::shl => _mm256_sllv_epi32(a, b),
    Shr::shr => _mm256_srlv_epi32(a, b);
    without => _mm256_andnot_si256(b, a),
    minus => _mm256_sub_epi32(a, b),
    least => _mm256_min_epu32(a, b),
);

impl WordVector for WordLanes {
    type Choice = __m256i;

    /// Reads the exponent of the lane as a float. The mask drops the sign that bit 31 gives it.
    #[inline(always)]
    fn bit_position(self) -> Self {
        // SAFETY: a vector exists, so the CPU has AVX2.
        Self(unsafe {
            let biased = _mm256_srli_epi32::<23>(_mm256_castps_si256(_mm256_cvtepi32_ps(self.0)));
            _mm256_and_si256(_mm256_sub_epi32(biased, _mm256_set1_epi32(127)), _mm256_set1_epi32(31))
        })
    }

    #[inline(always)]
    fn choose(self, veto: Self) -> (__m256i, usize) {
        // SAFETY: a vector exists, so the CPU has AVX2, and a table entry is as wide as the load.
        unsafe {
            let zero = _mm256_setzero_si256();
            let chosen = _mm256_andnot_si256(_mm256_cmpeq_epi32(self.0, zero), _mm256_cmpeq_epi32(veto.0, zero));
            let lanes = _mm256_movemask_ps(_mm256_castsi256_ps(chosen)) as usize;
            (_mm256_loadu_si256(WORD_ORDERS.0[lanes & 255].as_ptr().cast()), lanes.count_ones() as usize)
        }
    }

    #[inline(always)]
    fn pack(self, order: __m256i, to: &mut [u32]) {
        // SAFETY: a vector exists, so the CPU has AVX2.
        Self(unsafe { _mm256_permutevar8x32_epi32(self.0, order) }).store(to);
    }
}
