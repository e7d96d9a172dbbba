//! NEON, which counts the bits of each byte in one instruction.

use std::arch::aarch64::*;

use bytemuck::cast;

use super::bits::{Bits, Lanes};
use super::portable::WordQueue;
use super::shorts::{BITS, Entries, ShortVector, Shorts};
use super::token::{Neon, Portable};
use super::vector::{Lanewise, Orders, lanewise};
use super::words::{WordVector, Words};

impl Bits for Neon {
    type Strip = uint8x16_t;
    type Queue = WordQueue;

    #[inline(always)]
    fn scan<T>(self, items: &[T], queue: &mut WordQueue, block: impl FnMut(usize, &T) -> (Lanes, u8)) {
        Portable.scan(items, queue, block);
    }

    #[inline(always)]
    fn positions(self, queue: &mut WordQueue) -> &[u16] {
        Portable.positions(queue)
    }

    #[inline(always)]
    fn meet(self, a: uint8x16_t, b: uint8x16_t) -> uint8x16_t {
        // SAFETY: the token proves NEON.
        unsafe { vandq_u8(a, b) }
    }

    #[inline(always)]
    fn tally(self, tally: [uint8x16_t; 2], a: uint8x16_t, b: uint8x16_t) -> [uint8x16_t; 2] {
        // SAFETY: the token proves NEON.
        unsafe { [vaddq_u8(tally[0], vcntq_u8(a)), vaddq_u8(tally[1], vcntq_u8(b))] }
    }
}

/// Eight lanes, packed by a byte table look-up.
#[derive(Clone, Copy)]
pub(crate) struct ShortLanes(uint16x8_t);

/// What a chosen lane adds to one sum across the vector, which gives the set in eight bits and its size above them.
const SHORT_TALLIES: [u16; 8] = [256 + 1, 256 + 2, 256 + 4, 256 + 8, 256 + 16, 256 + 32, 256 + 64, 256 + 128];

#[inline(always)]
fn halves(entries: Entries) -> [uint16x8_t; 2] {
    cast(entries)
}

/// For each set of 8 shorts, the bytes of its members.
static SHORT_ORDERS: Orders<16> = Orders::new(2, 1);

impl Shorts for Neon {
    type ShortVector = ShortLanes;
    type Sums = [uint32x4_t; 2];

    #[inline(always)]
    fn increment(self, entries: &mut Entries, mask: u16) {
        let ones = halves(BITS).map(|bits| (self.splat_short(mask) & ShortLanes(bits)).least(self.splat_short(1)));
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

lanewise!(ShortLanes of u16 by Neon, |a, b|
    splat => vdupq_n_u16(a);
    BitAnd::bitand => vandq_u16(a, b),
    BitOr::bitor => vorrq_u16(a, b),
    BitXor::bitxor => veorq_u16(a, b),
    Mul::mul => vmulq_u16(a, b);
    without => vbicq_u16(a, b),
    minus => vsubq_u16(a, b),
    least => vminq_u16(a, b),
);

impl ShortVector for ShortLanes {
    type Choice = uint8x16_t;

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
        let tally = usize::from(unsafe { vaddvq_u16(vandq_u16(vtstq_u16(self.0, self.0), cast(SHORT_TALLIES))) });
        (cast(SHORT_ORDERS.0[tally % 256]), tally / 256)
    }

    #[inline(always)]
    fn pack(self, order: uint8x16_t, to: &mut [u16]) {
        // SAFETY: a vector exists, so the CPU has NEON.
        Self(unsafe { vreinterpretq_u16_u8(vqtbl1q_u8(vreinterpretq_u8_u16(self.0), order)) }).store(to);
    }
}

/// Four lanes, packed by a byte table look-up.
#[derive(Clone, Copy)]
pub(crate) struct WordLanes(uint32x4_t);

/// For each set of 4 words, the bytes of its members.
static WORD_ORDERS: Orders<16> = Orders::new(4, 1);

/// As for shorts, with the set in four bits.
static WORD_TALLIES: [u32; 4] = [16 + 1, 16 + 2, 16 + 4, 16 + 8];

impl Words for Neon {
    type WordVector = WordLanes;
}

lanewise!(WordLanes of u32 by Neon, |a, b|
    splat => vdupq_n_u32(a);
    BitAnd::bitand => vandq_u32(a, b),
    BitOr::bitor => vorrq_u32(a, b),
    BitXor::bitxor => veorq_u32(a, b),
    Shl::shl => vshlq_u32(a, vreinterpretq_s32_u32(b)),
    Shr::shr => vshlq_u32(a, vnegq_s32(vreinterpretq_s32_u32(b)));
    without => vbicq_u32(a, b),
    minus => vsubq_u32(a, b),
    least => vminq_u32(a, b),
);

impl WordVector for WordLanes {
    type Choice = uint8x16_t;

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
            let tally = vaddvq_u32(vandq_u32(chosen, vld1q_u32(WORD_TALLIES.as_ptr()))) as usize;
            (vld1q_u8(WORD_ORDERS.0[tally % 16].as_ptr()), tally / 16)
        }
    }

    #[inline(always)]
    fn pack(self, order: uint8x16_t, to: &mut [u32]) {
        // SAFETY: a vector exists, so the CPU has NEON.
        Self(unsafe { vreinterpretq_u32_u8(vqtbl1q_u8(vreinterpretq_u8_u32(self.0), order)) }).store(to);
    }
}
