//! Sixteen lanes, chosen in mask registers. The compiler fuses the logic into three-input instructions.

use std::arch::x86_64::*;

use super::{WordVector, Words};
use crate::simd::operators::operators;
use crate::simd::token::Avx512;

#[derive(Clone, Copy)]
pub(crate) struct Vector(__m512i);

impl<S: Avx512> Words for S {
    type WordVector = Vector;

    #[inline(always)]
    fn splat_word(self, word: u32) -> Vector {
        // SAFETY: the token exists, so the CPU has AVX-512.
        Vector(unsafe { _mm512_set1_epi32(word.cast_signed()) })
    }

    #[inline(always)]
    fn load_words(self, words: &[u32]) -> Vector {
        // SAFETY: the token exists, so the CPU has AVX-512, and the slice is as wide as the load.
        Vector(unsafe { _mm512_loadu_si512(words[..Vector::LANES].as_ptr().cast()) })
    }
}

operators!(Vector, |a, b|
    BitAnd::bitand => _mm512_and_si512(a, b),
    BitOr::bitor => _mm512_or_si512(a, b),
    BitXor::bitxor => _mm512_xor_si512(a, b),
    Shl::shl => _mm512_sllv_epi32(a, b),
    Shr::shr => _mm512_srlv_epi32(a, b),
);

impl WordVector for Vector {
    const LANES: usize = 16;

    /// A permutation: one compress and a permute for each word cost less than a compress for each word.
    type Choice = __m512i;

    #[inline(always)]
    fn without(self, other: Self) -> Self {
        // SAFETY: a vector exists, so the CPU has AVX-512.
        Self(unsafe { _mm512_andnot_si512(other.0, self.0) })
    }

    #[inline(always)]
    fn minus(self, other: Self) -> Self {
        // SAFETY: a vector exists, so the CPU has AVX-512.
        Self(unsafe { _mm512_sub_epi32(self.0, other.0) })
    }

    #[inline(always)]
    fn least(self, other: Self) -> Self {
        // SAFETY: a vector exists, so the CPU has AVX-512.
        Self(unsafe { _mm512_min_epu32(self.0, other.0) })
    }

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
        let to = to[..Self::LANES].as_mut_ptr();
        // SAFETY: a vector exists, so the CPU has AVX-512, and the slice is as wide as the store.
        unsafe { _mm512_storeu_si512(to.cast(), _mm512_permutexvar_epi32(order, self.0)) }
    }
}
