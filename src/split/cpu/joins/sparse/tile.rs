//! Y as the sparse join takes it: a *tile* of parts at a time, with planes of its own.
//!
//! Finding the parts that leave a block's shared diagonals free takes a few ANDs for each 512 of them.

use std::ops::Range;

use bytemuck::Zeroable;

use crate::simd::Simd;
use crate::simd::bits::{LANES, Lanes};
use crate::split::cpu::joins::planes::{VACANT, planes};
use crate::split::cpu::joins::tables;
use crate::split::cpu::parts::Parts;
use crate::split::model::{Key, MAX_ROWS, Quarter, bits};

/// The most parts in a tile, whose positions take 16 bits.
pub(crate) const TILE: usize = 1 << 16;

/// A part of Y as the join reads it: its probe, and in the last byte its column of the matrix.
pub(crate) type Record = [u8; 8];

/// As many parts of Y as stay in the cache while all of X goes by.
#[derive(Zeroable)]
pub(crate) struct Tile {
    pub len: usize,
    keys: [Key; TILE],
    records: [Record; TILE],
    /// For each diagonal, the parts that leave it free. The odd length spreads the planes over the cache's sets.
    planes: [[Lanes; TILE / LANES + 1]; 64],
}

impl Tile {
    /// Adds some parts of a bucket, for which there must be room.
    pub fn push<S: Simd>(
        &mut self,
        simd: S,
        quarter: &Quarter,
        (bucket, parts): (&Parts, Range<usize>),
        column: usize,
    ) {
        let (keys, records) = (&mut self.keys[self.len..], &mut self.records[self.len..]);
        let (width, column) = (quarter.width(), (column as u64) << 56);
        self.len += parts.len();
        simd.vectorize(
            #[inline(always)]
            move || {
                keys.iter_mut().zip(bucket.keys(parts.clone())).for_each(|(to, key)| *to = key);
                for (record, places) in records.iter_mut().zip(bucket.places(parts)) {
                    *record = (tables::probe(places, width) | column).to_le_bytes();
                }
            },
        );
    }

    /// Turns the keys into planes.
    pub fn finish<S: Simd>(&mut self, simd: S, quarter: &Quarter) {
        let keys = &mut self.keys[..self.len.next_multiple_of(LANES)];
        keys[self.len..].fill(VACANT);
        let to = &mut self.planes[..=quarter.spare_diagonal()];
        simd.vectorize(
            #[inline(always)]
            || {
                for (i, block) in keys.as_chunks().0.iter().enumerate() {
                    to.iter_mut().zip(&planes(simd, block)).for_each(|(plane, &lanes)| plane[i] = lanes);
                }
            },
        );
    }

    /// The positions of the parts that leave the diagonals in `shared` free.
    pub fn filter<'q, S: Simd>(&self, simd: S, quarter: &Quarter, shared: Key, queue: &'q mut S::Queue) -> &'q [u16] {
        let mut needed = [&self.planes[quarter.spare_diagonal()]; 2 * MAX_ROWS];
        needed.iter_mut().zip(bits(shared)).for_each(|(plane, diagonal)| *plane = &self.planes[diagonal]);
        let first = &needed[0][..self.len.div_ceil(LANES)];
        let others = &needed[1..shared.count_ones().max(1) as usize];
        simd.vectorize(
            #[inline(always)]
            move || {
                simd.scan(
                    first,
                    queue,
                    #[inline(always)]
                    |i, &(mut free)| {
                        for plane in others {
                            free = simd.meet_lanes(free, &plane[i % (TILE / LANES)]);
                        }
                        (free, i as u8)
                    },
                );
                simd.positions(queue)
            },
        )
    }

    /// Copies the records at some positions. A loop of their own lets their cache misses overlap. It stays out of the
    /// kernels, where the compiler would make it a gather, which many CPUs run slowly.
    #[inline(never)]
    pub fn pick<'r>(&self, positions: &[u16], room: &'r mut [Record]) -> &'r [Record] {
        let picked = &mut room[..positions.len()];
        picked.iter_mut().zip(positions).for_each(|(to, &position)| *to = self.records[usize::from(position)]);
        picked
    }
}
