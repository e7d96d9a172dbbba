//! Layers of 32 keys, and a word for each member in an array.

use std::array::from_fn;

use super::{MEMBERS, Planes, bit_of, first, window};
use crate::simd::token::Portable;

/// It needs no zips, since it can pair any two words. So it goes on to the fifth step.
fn transpose_words(words: &[u32]) -> [u32; 32] {
    let mut words = first::<32>(words);
    for (places, low) in [(1, 0x5555_5555), (2, 0x3333_3333), (4, 0x0f0f_0f0f), (8, 0x00ff_00ff), (16, 0x0000_ffff)] {
        for group in words.chunks_exact_mut(2 * places) {
            let (first, second) = group.split_at_mut(places);
            for (a, b) in first.iter_mut().zip(second) {
                let change = (*a >> places ^ *b) & low;
                (*a, *b) = (*a ^ change << places, *b ^ change);
            }
        }
    }
    from_fn(|diagonal| words[bit_of(diagonal).ilog2() as usize])
}

impl Planes for Portable {
    type Layer = [[u32; 32]; 2];
    type Lanes = [u32; MEMBERS];
    type Row = [[u32; MEMBERS]; 2];

    const MAX_LAYERS: usize = 511;

    fn transpose(self, rising: &[u32], falling: &[u32]) -> Self::Layer {
        [rising, falling].map(transpose_words)
    }

    fn columns(self, columns: [u8; MEMBERS]) -> Self::Lanes {
        columns.map(u32::from)
    }

    // These two are long, and the tails have hundreds of calls to them.
    #[inline(never)]
    fn row(self, layer: &Self::Layer, [rising, falling]: [usize; 2], columns: [Self::Lanes; 2]) -> Self::Row {
        let (rising, falling) = (window(&layer[0], rising), window(&layer[1], falling));
        let free: [u32; MEMBERS] = from_fn(|column| rising[column] & falling[column]);
        columns.map(|columns| columns.map(|column| free[column as usize % MEMBERS]))
    }

    #[inline(never)]
    fn add_ways(self, sum: Self::Lanes, a: Self::Row, b: Self::Row) -> Self::Lanes {
        from_fn(|it| sum[it] + (a[0][it] & b[1][it]).count_ones() + (a[1][it] & b[0][it]).count_ones())
    }

    fn counts(self, sum: Self::Lanes) -> [u16; MEMBERS] {
        sum.map(|count| count as u16)
    }
}
