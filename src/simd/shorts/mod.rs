//! Vectors of 16-bit *shorts*, for the nodes and the tables of the cell search.
//!
//! May import: `simd::token`, `simd::operators`.

use std::ops::{BitAnd, BitOr, BitXor, Mul};

use bytemuck::{Pod, Zeroable};

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod ice_lake;
#[cfg(target_arch = "aarch64")]
mod neon;
mod portable;
#[cfg(target_arch = "x86_64")]
mod skylake;
#[cfg(test)]
mod tests;

/// The most lanes that any instruction set has.
pub(crate) const MAX_LANES: usize = 32;

/// The largest entry that [`Shorts::add_selected`] takes, since x86 multiplies shorts as signed numbers.
pub(crate) const MAX_SELECTED: u16 = i16::MAX as u16;

/// An entry for each bit of a short.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C, align(32))]
pub(crate) struct Entries(pub [u16; 16]);

/// The bit that selects each entry.
const BITS: Entries = Entries([1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024, 2048, 4096, 8192, 16384, 32768]);

/// An instruction set's ways to make a [`ShortVector`], and its operations on [`Entries`].
pub(crate) trait Shorts: Copy {
    type ShortVector: ShortVector;

    /// Running sums, as words of 32 bits. They hold at least 2^15 calls of [`Shorts::add_selected`].
    type Sums: Pod;

    /// The same short in every lane.
    fn splat_short(self, short: u16) -> Self::ShortVector;

    /// The first shorts of a slice, which must fill the lanes.
    fn load_shorts(self, shorts: &[u16]) -> Self::ShortVector;

    /// Adds 1 to the entries that the bits of `mask` select. They saturate.
    fn increment(self, entries: &mut Entries, mask: u16);

    /// Adds to the sums the entries that two masks select, of which none is above [`MAX_SELECTED`].
    fn add_selected(self, sums: Self::Sums, entries: [&Entries; 2], masks: &[u16; 2]) -> Self::Sums;
}

/// Lanes of 16 bits. A value can only come from [`Shorts`], so it proves that the CPU has its instructions.
///
/// Products wrap.
pub(crate) trait ShortVector:
    Copy + BitAnd<Output = Self> + BitOr<Output = Self> + BitXor<Output = Self> + Mul<Output = Self>
{
    const LANES: usize;

    /// A choice of lanes, in the form that suits [`ShortVector::pack`].
    type Choice: Copy;

    /// `self & !other`.
    fn without(self, other: Self) -> Self;

    /// The negative, which wraps.
    fn negated(self) -> Self;

    /// The smaller short of each lane.
    fn least(self, other: Self) -> Self;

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

    /// Writes all lanes at the start of `to`.
    fn store(self, to: &mut [u16]);
}

/// For each set of 8 lanes, the bytes of its members in order.
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
static ORDERS: [u128; 256] = {
    let mut orders = [0; 256];
    let mut lanes = 0usize;
    while lanes < 256 {
        let (mut left, mut place) = (lanes, 0);
        while left != 0 {
            orders[lanes] |= (0x0100 + 0x0202 * left.trailing_zeros() as u128) << (16 * place);
            (left, place) = (left & (left - 1), place + 1);
        }
        lanes += 1;
    }
    orders
};
