//! One lane, and entries as arrays, which the compiler puts in whatever vectors the target always has.

use std::num::Wrapping;

use super::{BITS, Entries, ShortVector, Shorts};
use crate::simd::token::Portable;

impl Shorts for Portable {
    type ShortVector = Wrapping<u16>;
    type Sums = [u32; 16];

    #[inline(always)]
    fn splat_short(self, short: u16) -> Wrapping<u16> {
        Wrapping(short)
    }

    #[inline(always)]
    fn load_shorts(self, shorts: &[u16]) -> Wrapping<u16> {
        Wrapping(shorts[0])
    }

    #[inline(always)]
    fn increment(self, entries: &mut Entries, mask: u16) {
        entries.0 = std::array::from_fn(|i| entries.0[i].saturating_add(u16::from(mask & BITS.0[i] != 0)));
    }

    #[inline(always)]
    fn add_selected(self, sums: [u32; 16], entries: [&Entries; 2], masks: &[u16; 2]) -> [u32; 16] {
        let selected = |which: usize, i: usize| entries[which].0[i] * u16::from(masks[which] & BITS.0[i] != 0);
        // Two entries of 15 bits fit in a short.
        std::array::from_fn(|i| sums[i] + u32::from(selected(0, i) + selected(1, i)))
    }
}

impl ShortVector for Wrapping<u16> {
    const LANES: usize = 1;

    type Choice = ();

    #[inline(always)]
    fn without(self, other: Self) -> Self {
        self & !other
    }

    #[inline(always)]
    fn negated(self) -> Self {
        -self
    }

    #[inline(always)]
    fn least(self, other: Self) -> Self {
        self.min(other)
    }

    #[inline(always)]
    fn shifted_right(self, bits: u16) -> Self {
        Self((u32::from(self.0) >> bits) as u16)
    }

    #[inline(always)]
    fn look_up(self, entries: &Entries) -> Self {
        Self(entries.0[usize::from(self.0 % 16)])
    }

    #[inline(always)]
    fn sparser_first(self, other: Self) -> [Self; 2] {
        std::hint::select_unpredictable(self.0.count_ones() > other.0.count_ones(), [other, self], [self, other])
    }

    #[inline(always)]
    fn choose(self) -> ((), usize) {
        ((), usize::from(self.0 != 0))
    }

    #[inline(always)]
    fn pack(self, (): (), to: &mut [u16]) {
        self.store(to);
    }

    #[inline(always)]
    fn store(self, to: &mut [u16]) {
        to[0] = self.0;
    }
}
