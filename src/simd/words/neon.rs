//! Four lanes, packed by a byte table look-up.

use std::arch::aarch64::*;

use super::{WordVector, Words};
use crate::simd::operators::operators;
use crate::simd::token::Neon;

#[derive(Clone, Copy)]
pub(crate) struct Vector(uint32x4_t);

/// For each set of lanes, the bytes of its members in order.
static ORDERS: [[u8; 16]; 16] = {
    let mut orders = [[0; 16]; 16];
    let mut lanes = 0;
    while lanes < 16 {
        let (mut byte, mut place) = (0, 0);
        while byte < 16 {
            if lanes >> (byte / 4) & 1 == 1 {
                orders[lanes][place] = byte;
                place += 1;
            }
            byte += 1;
        }
        lanes += 1;
    }
    orders
};

/// What a chosen lane adds to one sum across the vector, which gives the set in four bits and its size above them.
static TALLIES: [u32; 4] = [16 + 1, 16 + 2, 16 + 4, 16 + 8];

impl Words for Neon {
    type WordVector = Vector;

    #[inline(always)]
    fn splat_word(self, word: u32) -> Vector {
        // SAFETY: the token exists, so the CPU has NEON.
        Vector(unsafe { vdupq_n_u32(word) })
    }

    #[inline(always)]
    fn load_words(self, words: &[u32]) -> Vector {
        // SAFETY: the token exists, so the CPU has NEON, and the slice is as wide as the load.
        Vector(unsafe { vld1q_u32(words[..Vector::LANES].as_ptr()) })
    }
}

operators!(Vector, |a, b|
    BitAnd::bitand => vandq_u32(a, b),
    BitOr::bitor => vorrq_u32(a, b),
    BitXor::bitxor => veorq_u32(a, b),
    Shl::shl => vshlq_u32(a, vreinterpretq_s32_u32(b)),
    Shr::shr => vshlq_u32(a, vnegq_s32(vreinterpretq_s32_u32(b))),
);

impl WordVector for Vector {
    const LANES: usize = 4;

    type Choice = uint8x16_t;

    #[inline(always)]
    fn without(self, other: Self) -> Self {
        // SAFETY: a vector exists, so the CPU has NEON.
        Self(unsafe { vbicq_u32(self.0, other.0) })
    }

    #[inline(always)]
    fn minus(self, other: Self) -> Self {
        // SAFETY: a vector exists, so the CPU has NEON.
        Self(unsafe { vsubq_u32(self.0, other.0) })
    }

    #[inline(always)]
    fn least(self, other: Self) -> Self {
        // SAFETY: a vector exists, so the CPU has NEON.
        Self(unsafe { vminq_u32(self.0, other.0) })
    }

    #[inline(always)]
    fn bit_position(self) -> Self {
        // SAFETY: a vector exists, so the CPU has NEON.
        Self(unsafe { vsubq_u32(vdupq_n_u32(31), vclzq_u32(self.0)) })
    }

    #[inline(always)]
    fn choose(self, veto: Self) -> (uint8x16_t, usize) {
        // SAFETY: a vector exists, so the CPU has NEON, and each table entry is as wide as its load.
        unsafe {
            let chosen = vandq_u32(vtstq_u32(self.0, self.0), vceqzq_u32(veto.0));
            let tally = vaddvq_u32(vandq_u32(chosen, vld1q_u32(TALLIES.as_ptr()))) as usize;
            (vld1q_u8(ORDERS[tally % 16].as_ptr()), tally / 16)
        }
    }

    #[inline(always)]
    fn pack(self, order: uint8x16_t, to: &mut [u32]) {
        let to = to[..Self::LANES].as_mut_ptr();
        // SAFETY: a vector exists, so the CPU has NEON, and the slice is as wide as the store.
        unsafe { vst1q_u32(to, vreinterpretq_u32_u8(vqtbl1q_u8(vreinterpretq_u8_u32(self.0), order))) }
    }
}
