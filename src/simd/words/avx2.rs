//! Eight lanes, packed by a permutation from a table.

use std::arch::x86_64::*;

use super::{WordVector, Words};
use crate::simd::operators::operators;
use crate::simd::token::Avx2;

#[derive(Clone, Copy)]
pub(crate) struct Vector(__m256i);

/// Aligned so that no entry spans two cache lines.
#[repr(align(32))]
struct Orders([[u32; 8]; 256]);

/// For each set of lanes, its members in order.
static ORDERS: Orders = {
    let mut orders = [[0; 8]; 256];
    let mut lanes = 0usize;
    while lanes < 256 {
        let (mut left, mut place) = (lanes, 0);
        while left != 0 {
            orders[lanes][place] = left.trailing_zeros();
            (left, place) = (left & (left - 1), place + 1);
        }
        lanes += 1;
    }
    Orders(orders)
};

impl Words for Avx2 {
    type WordVector = Vector;

    #[inline(always)]
    fn splat_word(self, word: u32) -> Vector {
        // SAFETY: the token exists, so the CPU has AVX2.
        Vector(unsafe { _mm256_set1_epi32(word.cast_signed()) })
    }

    #[inline(always)]
    fn load_words(self, words: &[u32]) -> Vector {
        // SAFETY: the token exists, so the CPU has AVX2, and the slice is as wide as the load.
        Vector(unsafe { _mm256_loadu_si256(words[..Vector::LANES].as_ptr().cast()) })
    }
}

operators!(Vector, |a, b|
    BitAnd::bitand => _mm256_and_si256(a, b),
    BitOr::bitor => _mm256_or_si256(a, b),
    BitXor::bitxor => _mm256_xor_si256(a, b),
    Shl::shl => _mm256_sllv_epi32(a, b),
    Shr::shr => _mm256_srlv_epi32(a, b),
);

impl WordVector for Vector {
    const LANES: usize = 8;

    type Choice = __m256i;

    #[inline(always)]
    fn without(self, other: Self) -> Self {
        // SAFETY: a vector exists, so the CPU has AVX2.
        Self(unsafe { _mm256_andnot_si256(other.0, self.0) })
    }

    #[inline(always)]
    fn minus(self, other: Self) -> Self {
        // SAFETY: a vector exists, so the CPU has AVX2.
        Self(unsafe { _mm256_sub_epi32(self.0, other.0) })
    }

    #[inline(always)]
    fn least(self, other: Self) -> Self {
        // SAFETY: a vector exists, so the CPU has AVX2.
        Self(unsafe { _mm256_min_epu32(self.0, other.0) })
    }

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
            (_mm256_loadu_si256(ORDERS.0[lanes & 255].as_ptr().cast()), lanes.count_ones() as usize)
        }
    }

    #[inline(always)]
    fn pack(self, order: __m256i, to: &mut [u32]) {
        let to = to[..Self::LANES].as_mut_ptr();
        // SAFETY: a vector exists, so the CPU has AVX2, and the slice is as wide as the store.
        unsafe { _mm256_storeu_si256(to.cast(), _mm256_permutevar8x32_epi32(self.0, order)) }
    }
}
