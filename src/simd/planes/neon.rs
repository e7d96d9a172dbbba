//! Layers of eight keys. A member has a byte, which one instruction counts.

use std::arch::aarch64::*;

use bytemuck::{cast, cast_ref};

use super::{MEMBERS, Planes, first, window};
use crate::simd::token::Neon;

impl Neon {
    /// A step of the transposition.
    #[inline(always)]
    fn exchange<const PLACES: i32>(self, [a, b]: [uint32x4_t; 2], low: u8) -> [uint32x4_t; 2] {
        let low = cast([low; 16]);
        // SAFETY: the token exists, so the CPU has NEON.
        unsafe { [vbslq_u32(low, a, vshlq_n_u32::<PLACES>(b)), vbslq_u32(low, vshrq_n_u32::<PLACES>(a), b)] }
    }

    #[inline(always)]
    fn zip_words(self, [a, b]: [uint32x4_t; 2]) -> [uint32x4_t; 2] {
        // SAFETY: the token exists, so the CPU has NEON.
        unsafe { [vzip1q_u32(a, b), vzip2q_u32(a, b)] }
    }

    #[inline(always)]
    fn transpose_words(self, words: &[u32]) -> [uint32x4_t; 2] {
        let pairs = self.exchange::<1>(cast(first::<8>(words)), 0x55);
        let fours = self.exchange::<2>(self.zip_words(pairs), 0x33);
        self.exchange::<4>(self.zip_words(fours), 0x0f)
    }
}

impl Planes for Neon {
    type Layer = [[uint32x4_t; 2]; 2];
    type Lanes = uint8x16_t;
    type Row = [uint8x16_t; 2];

    const MAX_LAYERS: usize = 15;

    #[inline(always)]
    fn transpose(self, rising: &[u32], falling: &[u32]) -> Self::Layer {
        [self.transpose_words(rising), self.transpose_words(falling)]
    }

    #[inline(always)]
    fn columns(self, columns: [u8; MEMBERS]) -> uint8x16_t {
        cast(columns)
    }

    #[inline(always)]
    fn row(self, layer: &Self::Layer, [rising, falling]: [usize; 2], columns: [uint8x16_t; 2]) -> Self::Row {
        let planes = [window::<u8>(cast_ref(&layer[0]), rising), window(cast_ref(&layer[1]), falling)];
        // SAFETY: the token exists, so the CPU has NEON.
        unsafe {
            let free = vandq_u8(cast(planes[0]), cast(planes[1]));
            [vqtbl1q_u8(free, columns[0]), vqtbl1q_u8(free, columns[1])]
        }
    }

    #[inline(always)]
    fn add_ways(self, sum: uint8x16_t, a: Self::Row, b: Self::Row) -> uint8x16_t {
        // SAFETY: the token exists, so the CPU has NEON.
        unsafe { vaddq_u8(sum, vaddq_u8(vcntq_u8(vandq_u8(a[0], b[1])), vcntq_u8(vandq_u8(a[1], b[0])))) }
    }

    #[inline(always)]
    fn counts(self, sum: uint8x16_t) -> [u16; MEMBERS] {
        // SAFETY: the token exists, so the CPU has NEON.
        cast(unsafe { [vmovl_u8(vget_low_u8(sum)), vmovl_high_u8(sum)] })
    }
}
