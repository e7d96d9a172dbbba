//! Sixteen lanes. Each half is packed by a byte shuffle from a table, and stored by itself.

use std::arch::x86_64::*;

use bytemuck::cast;

use super::{BITS, Entries, ORDERS, ShortVector, Shorts};
use crate::simd::operators::operators;
use crate::simd::token::Avx2;

#[derive(Clone, Copy)]
pub(crate) struct Vector(__m256i);

impl Avx2 {
    /// All ones for each entry that a mask selects, and 0 for the others.
    #[inline(always)]
    fn selection(self, mask: u16) -> __m256i {
        // SAFETY: the token exists, so the CPU has AVX2.
        unsafe { _mm256_cmpeq_epi16(_mm256_and_si256(self.splat_short(mask).0, cast(BITS)), cast(BITS)) }
    }
}

impl Shorts for Avx2 {
    type ShortVector = Vector;
    type Sums = __m256i;

    #[inline(always)]
    fn splat_short(self, short: u16) -> Vector {
        // SAFETY: the token exists, so the CPU has AVX2.
        Vector(unsafe { _mm256_set1_epi16(short.cast_signed()) })
    }

    #[inline(always)]
    fn load_shorts(self, shorts: &[u16]) -> Vector {
        // SAFETY: the token exists, so the CPU has AVX2, and the slice is as wide as the load.
        Vector(unsafe { _mm256_loadu_si256(shorts[..Vector::LANES].as_ptr().cast()) })
    }

    #[inline(always)]
    fn increment(self, entries: &mut Entries, mask: u16) {
        let ones = (self.splat_short(mask) & Vector(cast(BITS))).least(self.splat_short(1));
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

operators!(Vector, |a, b|
    BitAnd::bitand => _mm256_and_si256(a, b),
    BitOr::bitor => _mm256_or_si256(a, b),
    BitXor::bitxor => _mm256_xor_si256(a, b),
    Mul::mul => _mm256_mullo_epi16(a, b),
);

impl Vector {
    /// The number of set bits in each byte.
    #[inline(always)]
    fn byte_popcounts(self) -> __m256i {
        let counts = cast([[0u8, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4]; 2]);
        // SAFETY: a vector exists, so the CPU has AVX2.
        unsafe {
            let nibble = _mm256_set1_epi8(15);
            let low = _mm256_shuffle_epi8(counts, _mm256_and_si256(self.0, nibble));
            let high = _mm256_shuffle_epi8(counts, _mm256_and_si256(_mm256_srli_epi16::<4>(self.0), nibble));
            _mm256_add_epi8(low, high)
        }
    }
}

impl ShortVector for Vector {
    const LANES: usize = 16;

    /// The shuffle, and the number of lanes that the lower half keeps.
    type Choice = (__m256i, usize);

    #[inline(always)]
    fn without(self, other: Self) -> Self {
        // SAFETY: a vector exists, so the CPU has AVX2.
        Self(unsafe { _mm256_andnot_si256(other.0, self.0) })
    }

    #[inline(always)]
    fn negated(self) -> Self {
        // SAFETY: a vector exists, so the CPU has AVX2.
        Self(unsafe { _mm256_sub_epi16(_mm256_setzero_si256(), self.0) })
    }

    #[inline(always)]
    fn least(self, other: Self) -> Self {
        // SAFETY: a vector exists, so the CPU has AVX2.
        Self(unsafe { _mm256_min_epu16(self.0, other.0) })
    }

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
        debug_assert!(high_offset < size_of_val(&ORDERS) && high_offset.is_multiple_of(size_of::<u128>()));
        // SAFETY: a vector exists, so the CPU has AVX2, and each half of the load is one entry of the table.
        let order = unsafe {
            _mm256_loadu2_m128i(ORDERS.as_ptr().byte_add(high_offset).cast(), (&raw const ORDERS[low]).cast())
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

    #[inline(always)]
    fn store(self, to: &mut [u16]) {
        // SAFETY: a vector exists, so the CPU has AVX2, and the slice is as wide as the store.
        unsafe { _mm256_storeu_si256(to[..Self::LANES].as_mut_ptr().cast(), self.0) }
    }
}
