//! Eight lanes, packed by a byte table look-up.

use std::arch::aarch64::*;

use bytemuck::cast;

use super::{BITS, Entries, ORDERS, ShortVector, Shorts};
use crate::simd::operators::operators;
use crate::simd::token::Neon;

#[derive(Clone, Copy)]
pub(crate) struct Vector(uint16x8_t);

/// What a chosen lane adds to one sum across the vector, which gives the set in eight bits and its size above them.
const TALLIES: [u16; 8] = [256 + 1, 256 + 2, 256 + 4, 256 + 8, 256 + 16, 256 + 32, 256 + 64, 256 + 128];

#[inline(always)]
fn halves(entries: Entries) -> [uint16x8_t; 2] {
    cast(entries)
}

impl Shorts for Neon {
    type ShortVector = Vector;
    type Sums = [uint32x4_t; 2];

    #[inline(always)]
    fn splat_short(self, short: u16) -> Vector {
        // SAFETY: the token exists, so the CPU has NEON.
        Vector(unsafe { vdupq_n_u16(short) })
    }

    #[inline(always)]
    fn load_shorts(self, shorts: &[u16]) -> Vector {
        // SAFETY: the token exists, so the CPU has NEON, and the slice is as wide as the load.
        Vector(unsafe { vld1q_u16(shorts[..Vector::LANES].as_ptr()) })
    }

    #[inline(always)]
    fn increment(self, entries: &mut Entries, mask: u16) {
        let ones = halves(BITS).map(|bits| (self.splat_short(mask) & Vector(bits)).least(self.splat_short(1)));
        // SAFETY: the token exists, so the CPU has NEON.
        *entries = cast([0, 1].map(|half| unsafe { vqaddq_u16(halves(*entries)[half], ones[half].0) }));
    }

    #[inline(always)]
    fn add_selected(self, sums: Self::Sums, entries: [&Entries; 2], masks: &[u16; 2]) -> Self::Sums {
        // SAFETY: the token exists, so the CPU has NEON.
        [0, 1].map(|half| unsafe {
            let selected =
                |i: usize| vandq_u16(halves(*entries[i])[half], vtstq_u16(vdupq_n_u16(masks[i]), halves(BITS)[half]));
            // Two entries of 15 bits fit in a short.
            vpadalq_u16(sums[half], vaddq_u16(selected(0), selected(1)))
        })
    }
}

operators!(Vector, |a, b|
    BitAnd::bitand => vandq_u16(a, b),
    BitOr::bitor => vorrq_u16(a, b),
    BitXor::bitxor => veorq_u16(a, b),
    Mul::mul => vmulq_u16(a, b),
);

impl ShortVector for Vector {
    const LANES: usize = 8;

    type Choice = uint8x16_t;

    #[inline(always)]
    fn without(self, other: Self) -> Self {
        // SAFETY: a vector exists, so the CPU has NEON.
        Self(unsafe { vbicq_u16(self.0, other.0) })
    }

    #[inline(always)]
    fn negated(self) -> Self {
        // SAFETY: a vector exists, so the CPU has NEON.
        Self(unsafe { vsubq_u16(vdupq_n_u16(0), self.0) })
    }

    #[inline(always)]
    fn least(self, other: Self) -> Self {
        // SAFETY: a vector exists, so the CPU has NEON.
        Self(unsafe { vminq_u16(self.0, other.0) })
    }

    #[inline(always)]
    fn shifted_right(self, bits: u16) -> Self {
        // SAFETY: a vector exists, so the CPU has NEON.
        Self(unsafe { vshlq_u16(self.0, vdupq_n_s16(-bits.cast_signed())) })
    }

    #[inline(always)]
    fn look_up(self, entries: &Entries) -> Self {
        let [low, high]: [uint8x16_t; 2] = cast(*entries);
        // SAFETY: a vector exists, so the CPU has NEON.
        Self(unsafe {
            let bytes = vreinterpretq_u8_u16(vmlaq_n_u16(vdupq_n_u16(0x0100), self.0, 0x0202));
            vreinterpretq_u16_u8(vqtbl2q_u8(uint8x16x2_t(low, high), bytes))
        })
    }

    #[inline(always)]
    fn sparser_first(self, other: Self) -> [Self; 2] {
        // SAFETY: a vector exists, so the CPU has NEON.
        unsafe {
            let popcounts = |vector: Self| vpaddlq_u8(vcntq_u8(vreinterpretq_u8_u16(vector.0)));
            let is_denser = vcgtq_u16(popcounts(self), popcounts(other));
            [Self(vbslq_u16(is_denser, other.0, self.0)), Self(vbslq_u16(is_denser, self.0, other.0))]
        }
    }

    #[inline(always)]
    fn choose(self) -> (uint8x16_t, usize) {
        // SAFETY: a vector exists, so the CPU has NEON.
        let tally = usize::from(unsafe { vaddvq_u16(vandq_u16(vtstq_u16(self.0, self.0), cast(TALLIES))) });
        (cast(ORDERS[tally % 256]), tally / 256)
    }

    #[inline(always)]
    fn pack(self, order: uint8x16_t, to: &mut [u16]) {
        // SAFETY: a vector exists, so the CPU has NEON.
        Self(unsafe { vreinterpretq_u16_u8(vqtbl1q_u8(vreinterpretq_u8_u16(self.0), order)) }).store(to);
    }

    #[inline(always)]
    fn store(self, to: &mut [u16]) {
        // SAFETY: a vector exists, so the CPU has NEON, and the slice is as wide as the store.
        unsafe { vst1q_u16(to[..Self::LANES].as_mut_ptr(), self.0) }
    }
}
