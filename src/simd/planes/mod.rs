//! Bit planes of keys, and vectors with a lane for each member of a star, for the tails of the star search.
//!
//! A *key* is two words, with a bit set for each rising and each falling diagonal that some queens leave free. A *layer*
//! is some keys transposed: a *plane* for each diagonal, with a bit for each key.
//!
//! The vector sets transpose in the same three steps. Step `s` takes two vectors of words from different keys, and
//! exchanges every other group of `2^s` bits of one with the neighbouring group of the other. A zip between the steps
//! pairs other keys. Each byte then holds one diagonal of eight keys.
//!
//! May import: `simd::bits`, `simd::token`.

use bytemuck::Pod;

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod ice_lake;
#[cfg(target_arch = "aarch64")]
mod neon;
mod portable;

/// The lanes of a vector: the most members of a star, and the most columns of one parity.
pub(crate) const MEMBERS: usize = 16;

/// The bit of a key's word for a diagonal. It lies where the transposition puts the planes in order.
pub(crate) const fn bit_of(diagonal: usize) -> u32 {
    1 << (diagonal % 4 * 8 + diagonal / 16 * 4 + diagonal / 4 % 2 * 2 + diagonal / 8 % 2)
}

/// An instruction set's operations on layers.
pub(crate) trait Planes: Copy {
    /// The planes of the rising diagonals, and of the falling ones.
    type Layer: Pod;

    /// For each member, a column or a count.
    type Lanes: Pod;

    /// For each member and each of its two columns, the keys that leave that square of one row free.
    type Row: Pod;

    /// The keys in a layer.
    const KEYS: usize = size_of::<Self::Layer>() / size_of::<[u32; 2]>();

    /// A sum holds the counts of this many layers, and is then below `2^15`.
    const MAX_LAYERS: usize;

    /// The layer of the first keys of these lists.
    fn transpose(self, rising: &[u32], falling: &[u32]) -> Self::Layer;

    /// A column below [`MEMBERS`] for each member.
    fn columns(self, columns: [u8; MEMBERS]) -> Self::Lanes;

    /// The row whose first square has these diagonals, which are at most [`MEMBERS`].
    fn row(self, layer: &Self::Layer, diagonals: [usize; 2], columns: [Self::Lanes; 2]) -> Self::Row;

    /// Adds, for each member, the ways to give its columns to two rows: at most two for each key.
    fn add_ways(self, sum: Self::Lanes, a: Self::Row, b: Self::Row) -> Self::Lanes;

    /// Each member's sum.
    fn counts(self, sum: Self::Lanes) -> [u16; MEMBERS];
}

/// The planes of a row's squares, from those of one direction.
#[inline(always)]
fn window<T: Copy>(planes: &[T; 32], first: usize) -> [T; MEMBERS] {
    *planes[first..].first_chunk().expect("a row lies within the diagonals")
}

/// The words of a layer's keys in one direction.
#[inline(always)]
fn first<const KEYS: usize>(words: &[u32]) -> [u32; KEYS] {
    *words.first_chunk().expect("a list is padded to whole layers")
}

#[cfg(test)]
mod tests {
    use std::array::from_fn;

    use bytemuck::Zeroable;

    use super::*;
    use crate::hash;
    use crate::simd::{Isa, dispatch_planes};

    /// The diagonals of the first squares of two rows.
    const ROWS: [[usize; 2]; 2] = [[0, 16], [15, 3]];

    /// What so many layers of these keys add up to.
    fn sums<S: Planes>(simd: S, keys: [[u32; 32]; 2], columns: [[u8; MEMBERS]; 2], layers: usize) -> [u16; MEMBERS] {
        let (layer, columns) = (simd.transpose(&keys[0], &keys[1]), columns.map(|it| simd.columns(it)));
        let [a, b] = ROWS.map(|diagonals| simd.row(&layer, diagonals, columns));
        simd.counts((0..layers).fold(S::Lanes::zeroed(), |sum, _| simd.add_ways(sum, a, b)))
    }

    fn counts_as_scalars_do<S: Planes>(simd: S) {
        let mut state = 1;
        let mut random = || hash::next(&mut state) as u32;
        for _ in 0..200 {
            let keys: [[u32; 32]; 2] = from_fn(|_| from_fn(|_| random() | random()));
            let columns: [[u8; MEMBERS]; 2] = from_fn(|_| from_fn(|_| (random() >> 28) as u8));
            let is_free = |key: usize, row: usize, column: u8| {
                (0..2).all(|way| keys[way][key] & bit_of(ROWS[row][way] + usize::from(column)) != 0)
            };
            let ways = |a, b| (0..S::KEYS).filter(|&key| is_free(key, 0, a) && is_free(key, 1, b)).count() as u16;
            let expected = from_fn(|it| ways(columns[0][it], columns[1][it]) + ways(columns[1][it], columns[0][it]));
            assert_eq!(sums(simd, keys, columns, 1), expected);
        }
    }

    fn holds_the_greatest_sum<S: Planes>(simd: S) {
        let sums = sums(simd, [[!0; 32]; 2], [[0; MEMBERS]; 2], S::MAX_LAYERS);
        assert_eq!(sums.map(usize::from), [2 * S::MAX_LAYERS * S::KEYS; MEMBERS]);
        assert!(sums[0] < 1 << 15);
    }

    #[test]
    fn every_instruction_set_agrees_with_scalar_code() {
        Isa::all().for_each(|isa| dispatch_planes!(isa, simd => counts_as_scalars_do(simd)));
    }

    #[test]
    fn no_sum_wraps_where_every_square_is_free() {
        Isa::all().for_each(|isa| dispatch_planes!(isa, simd => holds_the_greatest_sum(simd)));
    }
}
