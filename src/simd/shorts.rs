//! Vectors of 16-bit *shorts*, for the nodes and the tables of the cell search and the half turn.

use std::ops::Mul;

use bytemuck::{Pod, Zeroable};

use super::vector::Lanewise;

/// The most lanes that any instruction set has.
pub(crate) const MAX_LANES: usize = 32;

/// The largest entry that [`Shorts::add_selected`] takes, since x86 multiplies shorts as signed numbers.
pub(crate) const MAX_SELECTED: u16 = i16::MAX as u16;

/// An entry for each bit of a short.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C, align(32))]
pub(crate) struct Entries(pub [u16; 16]);

/// The bit that selects each entry.
pub(super) const BITS: Entries = Entries([1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024, 2048, 4096, 8192, 16384, 32768]);

/// An instruction set's [`ShortVector`], and its operations on [`Entries`].
pub(crate) trait Shorts: Copy {
    type ShortVector: ShortVector<Token: From<Self>>;

    /// Running sums, as words of 32 bits. They hold at least 2^15 calls of [`Shorts::add_selected`].
    type Sums: Pod;

    #[inline(always)]
    fn splat_short(self, short: u16) -> Self::ShortVector {
        Self::ShortVector::splat(self.into(), short)
    }

    #[inline(always)]
    fn load_shorts(self, shorts: &[u16]) -> Self::ShortVector {
        Self::ShortVector::load(self.into(), shorts)
    }

    /// Adds 1 to the entries that the bits of `mask` select. They saturate.
    fn increment(self, entries: &mut Entries, mask: u16);

    /// Adds to the sums the entries that two masks select, of which none is above [`MAX_SELECTED`].
    fn add_selected(self, sums: Self::Sums, entries: [&Entries; 2], masks: &[u16; 2]) -> Self::Sums;
}

/// Lanes of 16 bits. Products wrap.
pub(crate) trait ShortVector: Lanewise<Lane = u16> + Mul<Output = Self> {
    const LANES: usize = size_of::<Self>() / size_of::<u16>();

    /// A choice of lanes, in the form that suits [`ShortVector::pack`].
    type Choice: Copy;

    /// Every lane shifted to the right by up to 16 bits.
    fn shifted_right(self, bits: u16) -> Self;

    /// The entry that each lane numbers, from 0 to 15.
    fn look_up(self, entries: &Entries) -> Self;

    /// The two vectors, with the short that has fewer set bits first in each lane. Ties stay.
    fn sparser_first(self, other: Self) -> [Self; 2];

    /// Chooses the lanes that are not zero, and counts them.
    fn choose(self) -> (Self::Choice, usize);

    /// Writes the chosen lanes side by side at the start of `to`, and anything in the rest of a vector's width.
    fn pack(self, choice: Self::Choice, to: &mut [u16]);
}

#[cfg(test)]
mod tests {
    use std::array::from_fn;

    use bytemuck::cast_slice;

    use super::*;
    use crate::hash::mix;
    use crate::simd::{Isa, dispatch};

    /// Shorts of which about a quarter are zero.
    fn shorts(seed: u64) -> [u16; MAX_LANES] {
        from_fn(|lane| mix(seed << 8 | lane as u64)).map(|bits| if bits >> 62 == 0 { 0 } else { bits as u16 })
    }

    fn lanes_agree<S: Shorts>(simd: S, seed: u64) {
        let width = S::ShortVector::LANES;
        let (a, b, bits) = (shorts(2 * seed), shorts(2 * seed + 1), (seed % 17) as u16);
        let (x, y) = (simd.load_shorts(&a), simd.load_shorts(&b));
        let check = |vector: S::ShortVector, expected: &dyn Fn(u16, u16) -> u16| {
            let mut stored = [0; MAX_LANES];
            vector.store(&mut stored);
            assert_eq!(stored[..width], from_fn::<_, MAX_LANES, _>(|lane| expected(a[lane], b[lane]))[..width]);
        };
        check(x.without(y), &|a, b| a & !b);
        check(x.minus(y), &|a, b| a.wrapping_sub(b));
        check(x.least(y), &|a, b| a.min(b));
        check(x * y, &|a, b| a.wrapping_mul(b));
        check(x.shifted_right(bits), &|a, _| a.unbounded_shr(bits.into()));
        let entries = Entries(from_fn(|i| b[i]));
        check(x.shifted_right(12).look_up(&entries), &|a, _| entries.0[usize::from(a >> 12)]);
        check(x.sparser_first(y)[0], &|a, b| if a.count_ones() > b.count_ones() { b } else { a });
        check(x.sparser_first(y)[1], &|a, b| if a.count_ones() > b.count_ones() { a } else { b });
        packs_flagged_lanes(simd, &a, &b);
    }

    fn packs_flagged_lanes<S: Shorts>(simd: S, shorts: &[u16; MAX_LANES], flags: &[u16; MAX_LANES]) {
        let ((choice, count), mut packed) = (simd.load_shorts(flags).choose(), [0; MAX_LANES]);
        simd.load_shorts(shorts).pack(choice, &mut packed);
        let chosen = (0..S::ShortVector::LANES).filter(|&lane| flags[lane] != 0).map(|lane| shorts[lane]);
        assert_eq!(packed[..count], Vec::from_iter(chosen), "{flags:x?}");
    }

    fn entries_saturate_and_sums_do_not_wrap<S: Shorts>(simd: S) {
        let mut entries = Entries(from_fn(|i| 4000 * i as u16));
        (0..10_000).for_each(|_| simd.increment(&mut entries, 0x8105));
        let added = |i: usize| if 0x8105 >> i & 1 == 1 { 10_000 } else { 0 };
        assert_eq!(entries.0, from_fn(|i| (4000 * i as u16).saturating_add(added(i))));
        assert_eq!(entries.0[15], u16::MAX);

        let (full, rising) = (Entries([MAX_SELECTED; 16]), Entries(from_fn(|i| MAX_SELECTED - i as u16)));
        let add = |sums, _| simd.add_selected(sums, [&full, &rising], &[0xffff, 0x8013]);
        let sums = [(0..1 << 15).fold(S::Sums::zeroed(), add)];
        let total: u64 = cast_slice::<_, u32>(&sums).iter().copied().map(u64::from).sum();
        assert_eq!(total, (20 * u64::from(MAX_SELECTED) - (1 + 4 + 15)) << 15);
    }

    /// Each set of 16 lanes, flagged by shorts at the edges of a byte and of the sign.
    fn packs_every_choice<S: Shorts>(simd: S) {
        let numbers = from_fn(|lane| 0x8040 + 0x0101 * lane as u16);
        for (lanes, short) in (0..=u16::MAX).zip([1, 0x80, 0x100, 0x7fff, 0x8000, 0xff00, 0xffff].into_iter().cycle()) {
            packs_flagged_lanes(simd, &numbers, &from_fn(|lane| short * (lanes >> (lane % 16) & 1)));
        }
    }

    #[test]
    fn every_instruction_set_agrees_with_scalar_code() {
        for isa in Isa::all() {
            (0..2000).for_each(|seed| dispatch!(isa, simd => lanes_agree(simd, seed)));
            dispatch!(isa, simd => packs_every_choice(simd));
            dispatch!(isa, simd => entries_saturate_and_sums_do_not_wrap(simd));
        }
    }
}
