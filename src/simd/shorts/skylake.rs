//! The first AVX-512 cannot compress shorts, so it takes AVX2's vectors. They gain from its 32 registers and from
//! three-input logic.

use super::{Entries, Shorts};
use crate::simd::token::{Avx2, Skylake};

impl Shorts for Skylake {
    type ShortVector = <Avx2 as Shorts>::ShortVector;
    type Sums = <Avx2 as Shorts>::Sums;

    #[inline(always)]
    fn splat_short(self, short: u16) -> Self::ShortVector {
        self.as_avx2().splat_short(short)
    }

    #[inline(always)]
    fn load_shorts(self, shorts: &[u16]) -> Self::ShortVector {
        self.as_avx2().load_shorts(shorts)
    }

    #[inline(always)]
    fn increment(self, entries: &mut Entries, mask: u16) {
        self.as_avx2().increment(entries, mask);
    }

    #[inline(always)]
    fn add_selected(self, sums: Self::Sums, entries: [&Entries; 2], masks: &[u16; 2]) -> Self::Sums {
        self.as_avx2().add_selected(sums, entries, masks)
    }
}
