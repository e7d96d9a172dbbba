//! Layers of 32 keys. A member has a word, which one instruction counts.

use std::arch::x86_64::*;

use bytemuck::{cast, cast_ref};

use super::{MEMBERS, Planes, first, window};
use crate::simd::token::IceLake;

/// Makes a word of the bytes that have the same place in each quarter of a vector.
const QUARTERS_TO_WORDS: [u8; 64] = {
    let (mut order, mut byte) = ([0; 64], 0);
    while byte < 64 {
        order[byte] = (byte % 4 * 16 + byte / 4) as u8;
        byte += 1;
    }
    order
};

impl IceLake {
    /// A step of the transposition.
    #[inline(always)]
    fn exchange<const PLACES: u32>(self, [a, b]: [__m512i; 2], low: i8) -> [__m512i; 2] {
        /// The second operand where the first is set, and otherwise the third.
        const SELECT: i32 = 0xca;
        // SAFETY: the token exists, so the CPU has AVX-512.
        unsafe {
            let (low, down, up) =
                (_mm512_set1_epi8(low), _mm512_srli_epi32::<PLACES>(a), _mm512_slli_epi32::<PLACES>(b));
            [_mm512_ternarylogic_epi32::<SELECT>(low, a, up), _mm512_ternarylogic_epi32::<SELECT>(low, down, b)]
        }
    }

    #[inline(always)]
    fn zip_words(self, [a, b]: [__m512i; 2]) -> [__m512i; 2] {
        // SAFETY: the token exists, so the CPU has AVX-512.
        unsafe { [_mm512_unpacklo_epi32(a, b), _mm512_unpackhi_epi32(a, b)] }
    }

    #[inline(always)]
    fn transpose_words(self, words: &[u32]) -> [__m512i; 2] {
        let pairs = self.exchange::<1>(cast(first::<32>(words)), 0x55);
        let fours = self.exchange::<2>(self.zip_words(pairs), 0x33);
        let ([a, b], order) = (self.exchange::<4>(self.zip_words(fours), 0x0f), cast(QUARTERS_TO_WORDS));
        // SAFETY: the token exists, so the CPU has AVX-512 with VBMI.
        unsafe { [_mm512_permutexvar_epi8(order, a), _mm512_permutexvar_epi8(order, b)] }
    }
}

impl Planes for IceLake {
    type Layer = [[__m512i; 2]; 2];
    type Lanes = __m512i;
    type Row = [__m512i; 2];

    const MAX_LAYERS: usize = 511;

    #[inline(always)]
    fn transpose(self, rising: &[u32], falling: &[u32]) -> Self::Layer {
        [self.transpose_words(rising), self.transpose_words(falling)]
    }

    #[inline(always)]
    fn columns(self, columns: [u8; MEMBERS]) -> __m512i {
        cast(columns.map(u32::from))
    }

    #[inline(always)]
    fn row(self, layer: &Self::Layer, [rising, falling]: [usize; 2], columns: [__m512i; 2]) -> Self::Row {
        let planes = [window::<u32>(cast_ref(&layer[0]), rising), window(cast_ref(&layer[1]), falling)];
        // SAFETY: the token exists, so the CPU has AVX-512.
        unsafe {
            let free = _mm512_and_si512(cast(planes[0]), cast(planes[1]));
            [_mm512_permutexvar_epi32(columns[0], free), _mm512_permutexvar_epi32(columns[1], free)]
        }
    }

    #[inline(always)]
    fn add_ways(self, sum: __m512i, a: Self::Row, b: Self::Row) -> __m512i {
        // SAFETY: the token exists, so the CPU has AVX-512 with VPOPCNTDQ.
        unsafe {
            let (one_way, the_other) = (_mm512_and_si512(a[0], b[1]), _mm512_and_si512(a[1], b[0]));
            _mm512_add_epi32(sum, _mm512_add_epi32(_mm512_popcnt_epi32(one_way), _mm512_popcnt_epi32(the_other)))
        }
    }

    #[inline(always)]
    fn counts(self, sum: __m512i) -> [u16; MEMBERS] {
        // SAFETY: the token exists, so the CPU has AVX-512.
        cast(unsafe { _mm512_cvtepi32_epi16(sum) })
    }
}
