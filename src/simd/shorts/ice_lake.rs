//! Thirty-two lanes, chosen in mask registers.

use std::arch::x86_64::*;

use bytemuck::cast;

use super::{Entries, ShortVector, Shorts};
use crate::simd::operators::operators;
use crate::simd::token::IceLake;

#[derive(Clone, Copy)]
pub(crate) struct Vector(__m512i);

impl Shorts for IceLake {
    type ShortVector = Vector;
    type Sums = __m512i;

    #[inline(always)]
    fn splat_short(self, short: u16) -> Vector {
        // SAFETY: the token exists, so the CPU has AVX-512.
        Vector(unsafe { _mm512_set1_epi16(short.cast_signed()) })
    }

    #[inline(always)]
    fn load_shorts(self, shorts: &[u16]) -> Vector {
        // SAFETY: the token exists, so the CPU has AVX-512, and the slice is as wide as the load.
        Vector(unsafe { _mm512_loadu_si512(shorts[..Vector::LANES].as_ptr().cast()) })
    }

    /// A mask register is no faster here: the stores set the pace.
    #[inline(always)]
    fn increment(self, entries: &mut Entries, mask: u16) {
        self.as_skylake().increment(entries, mask);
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

operators!(Vector, |a, b|
    BitAnd::bitand => _mm512_and_si512(a, b),
    BitOr::bitor => _mm512_or_si512(a, b),
    BitXor::bitxor => _mm512_xor_si512(a, b),
    Mul::mul => _mm512_mullo_epi16(a, b),
);

impl ShortVector for Vector {
    const LANES: usize = 32;

    /// A permutation: one compress and a permute for each word cost less than a compress for each word. It moves bytes,
    /// which saves 2% of a cell's time on Sapphire Rapids.
    type Choice = __m512i;

    #[inline(always)]
    fn without(self, other: Self) -> Self {
        // SAFETY: a vector exists, so the CPU has AVX-512.
        Self(unsafe { _mm512_andnot_si512(other.0, self.0) })
    }

    #[inline(always)]
    fn negated(self) -> Self {
        // SAFETY: a vector exists, so the CPU has AVX-512.
        Self(unsafe { _mm512_sub_epi16(_mm512_setzero_si512(), self.0) })
    }

    #[inline(always)]
    fn least(self, other: Self) -> Self {
        // SAFETY: a vector exists, so the CPU has AVX-512.
        Self(unsafe { _mm512_min_epu16(self.0, other.0) })
    }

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

    #[inline(always)]
    fn store(self, to: &mut [u16]) {
        // SAFETY: a vector exists, so the CPU has AVX-512, and the slice is as wide as the store.
        unsafe { _mm512_storeu_si512(to[..Self::LANES].as_mut_ptr().cast(), self.0) }
    }
}
