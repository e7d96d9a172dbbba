//! Layers of 16 keys, eight for each half of a vector. A member has a byte in each half, and a shuffle counts a nibble.

use std::arch::x86_64::*;

use bytemuck::{cast, cast_ref};

use super::{MEMBERS, Planes, first, window};
use crate::simd::bits::NIBBLE_POPCOUNTS;
use crate::simd::token::Avx2;

impl Avx2 {
    /// A step of the transposition.
    #[inline(always)]
    fn exchange<const PLACES: i32>(self, [a, b]: [__m256i; 2], low: i8) -> [__m256i; 2] {
        // SAFETY: the token exists, so the CPU has AVX2.
        unsafe {
            let change = _mm256_and_si256(_mm256_xor_si256(_mm256_srli_epi32::<PLACES>(a), b), _mm256_set1_epi8(low));
            [_mm256_xor_si256(a, _mm256_slli_epi32::<PLACES>(change)), _mm256_xor_si256(b, change)]
        }
    }

    #[inline(always)]
    fn zip_words(self, [a, b]: [__m256i; 2]) -> [__m256i; 2] {
        // SAFETY: the token exists, so the CPU has AVX2.
        unsafe { [_mm256_unpacklo_epi32(a, b), _mm256_unpackhi_epi32(a, b)] }
    }

    #[inline(always)]
    fn transpose_words(self, words: &[u32]) -> [__m256i; 2] {
        let pairs = self.exchange::<1>(cast(first::<16>(words)), 0x55);
        let fours = self.exchange::<2>(self.zip_words(pairs), 0x33);
        let [a, b] = self.exchange::<4>(self.zip_words(fours), 0x0f);
        // SAFETY: the token exists, so the CPU has AVX2.
        unsafe { [_mm256_permute2x128_si256::<0x20>(a, b), _mm256_permute2x128_si256::<0x31>(a, b)] }
    }

    #[inline(always)]
    fn squares(self, [low, high]: &[__m256i; 2], first: usize) -> __m256i {
        // SAFETY: the token exists, so the CPU has AVX2.
        unsafe { _mm256_set_m128i(cast(window::<u8>(cast_ref(high), first)), cast(window::<u8>(cast_ref(low), first))) }
    }

    /// The keys in both of two nibbles, one of which has nothing above it.
    #[inline(always)]
    fn count_both(self, a: __m256i, b: __m256i) -> __m256i {
        // SAFETY: the token exists, so the CPU has AVX2.
        unsafe { _mm256_shuffle_epi8(cast([NIBBLE_POPCOUNTS; 2]), _mm256_and_si256(a, b)) }
    }
}

impl Planes for Avx2 {
    type Layer = [[__m256i; 2]; 2];
    type Lanes = __m256i;
    /// For each column, the low and the high nibbles. Only those of the first column are masked.
    type Row = [[__m256i; 2]; 2];

    const MAX_LAYERS: usize = 15;

    #[inline(always)]
    fn transpose(self, rising: &[u32], falling: &[u32]) -> Self::Layer {
        [self.transpose_words(rising), self.transpose_words(falling)]
    }

    #[inline(always)]
    fn columns(self, columns: [u8; MEMBERS]) -> __m256i {
        cast([columns; 2])
    }

    #[inline(always)]
    fn row(self, layer: &Self::Layer, [rising, falling]: [usize; 2], columns: [__m256i; 2]) -> Self::Row {
        // SAFETY: the token exists, so the CPU has AVX2.
        unsafe {
            let free = _mm256_and_si256(self.squares(&layer[0], rising), self.squares(&layer[1], falling));
            let (a, b) = (_mm256_shuffle_epi8(free, columns[0]), _mm256_shuffle_epi8(free, columns[1]));
            let low = _mm256_set1_epi8(15);
            [
                [_mm256_and_si256(a, low), _mm256_and_si256(_mm256_srli_epi16::<4>(a), low)],
                [b, _mm256_srli_epi16::<4>(b)],
            ]
        }
    }

    #[inline(always)]
    fn add_ways(self, sum: __m256i, a: Self::Row, b: Self::Row) -> __m256i {
        // SAFETY: the token exists, so the CPU has AVX2.
        unsafe {
            let one_way = _mm256_add_epi8(self.count_both(a[0][0], b[1][0]), self.count_both(a[0][1], b[1][1]));
            let the_other = _mm256_add_epi8(self.count_both(a[1][0], b[0][0]), self.count_both(a[1][1], b[0][1]));
            _mm256_add_epi8(sum, _mm256_add_epi8(one_way, the_other))
        }
    }

    #[inline(always)]
    fn counts(self, sum: __m256i) -> [u16; MEMBERS] {
        let [low, high] = cast(sum);
        // SAFETY: the token exists, so the CPU has AVX2.
        cast(unsafe { _mm256_add_epi16(_mm256_cvtepu8_epi16(low), _mm256_cvtepu8_epi16(high)) })
    }
}
