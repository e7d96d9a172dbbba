//! Tables that test a part of Y against whole blocks of X in a few loads, and the planes that they are made from.
//!
//! Each table covers two of Y's rows. Its entry for a pair of squares holds the lanes that they leave unattacked. A
//! *probe* names an entry of each table, and its matches are the lanes that are in all of them.

use std::array::from_fn;

use bytemuck::Zeroable;

use crate::simd::Simd;
use crate::simd::bits::{LANES, Lanes};
use crate::split::cpu::parts::Places;
use crate::split::model::{Key, Quarter, bits};

/// The entries of some blocks, side by side.
pub(crate) type PairTable<const BLOCKS: usize> = [[Lanes; BLOCKS]; 256];

/// A probe that matches nothing. No part has it, since it puts two queens in one column.
pub(crate) const NO_PROBE: u8 = 0xff;

/// A part's probe, a byte for each table: the first queen's place, plus the second's times the width of a row.
#[inline(always)]
pub(crate) fn probe(places: Places, width: usize) -> u64 {
    const FIRSTS: Places = 0x0f0f_0f0f_0f0f;
    (places & FIRSTS) + (places >> 4 & FIRSTS) * u64::from(width as u8)
}

/// The number of tables that the parts of a quarter need.
pub(crate) fn needed(quarter: &Quarter) -> usize {
    quarter.rows.len().div_ceil(2).max(1)
}

/// Makes the tables for the parts of `quarter` from the planes of some blocks. Only parts that leave the diagonals in
/// `shared` free may probe them, since the entries of the others are left as they were.
pub(crate) fn fill<S: Simd, const BLOCKS: usize>(
    simd: S,
    tables: &mut [PairTable<BLOCKS>],
    quarter: &Quarter,
    blocks: [&[Lanes]; BLOCKS],
    shared: Key,
) {
    simd.vectorize(
        #[inline(always)]
        move || {
            let width = quarter.width();
            // The part with no queens matches every lane that holds a part.
            for (entry, planes) in tables[0][0].iter_mut().zip(blocks) {
                *entry = planes[quarter.spare_diagonal()];
            }
            for (table, rows) in tables.iter_mut().zip(quarter.rows.chunks(2)) {
                // The first run of entries starts as those of the first row alone, and so is finished last.
                let (firsts, diagonals) = (quarter.places_off(rows[0], shared), quarter.diagonals(rows[0], 0));
                for first in bits(firsts) {
                    table[first] = unattacked(simd, blocks, diagonals, first);
                }
                let Some(&row) = rows.get(1) else { break };
                let (mut seconds, diagonals) = (quarter.places_off(row, shared), quarter.diagonals(row, 0));
                while let Some(second) = seconds.checked_ilog2() {
                    seconds ^= 1 << second;
                    let lanes = unattacked(simd, blocks, diagonals, second as usize);
                    for first in bits(firsts) {
                        for block in 0..BLOCKS {
                            table[(second as usize * width + first) % 256][block] =
                                simd.meet_lanes(lanes[block], &table[first][block]);
                        }
                    }
                }
            }
            tables[0][usize::from(NO_PROBE)] = Zeroable::zeroed();
        },
    );
}

/// The lanes that leave a square unattacked, given the diagonals through the first place of its row.
#[inline(always)]
fn unattacked<S: Simd, const BLOCKS: usize>(
    simd: S,
    blocks: [&[Lanes]; BLOCKS],
    [rising, falling]: [usize; 2],
    place: usize,
) -> [Lanes; BLOCKS] {
    let mut lanes = [Lanes::zeroed(); BLOCKS];
    for (lanes, planes) in lanes.iter_mut().zip(blocks) {
        *lanes = simd.meet_lanes(planes[rising + place], &planes[falling - place]);
    }
    lanes
}

/// The lanes that share no diagonal with the part that has this probe.
#[inline(always)]
pub(crate) fn matches<S: Simd, const BLOCKS: usize, const TABLES: usize>(
    simd: S,
    tables: &[PairTable<BLOCKS>; TABLES],
    probe: &[u8],
) -> [Lanes; BLOCKS] {
    let mut blocks = tables[0][usize::from(probe[0])];
    // The compiler does not unroll the same loops over iterators.
    for i in 1..TABLES {
        for block in 0..BLOCKS {
            blocks[block] = simd.meet_lanes(blocks[block], &tables[i][usize::from(probe[i])][block]);
        }
    }
    blocks
}

/// The key of a lane with no part. It holds every diagonal, the spare one too, and so matches nothing.
pub(crate) const VACANT: Key = !0;

/// For each diagonal, its *plane*: the lanes whose keys leave it free.
pub(crate) fn planes<S: Simd>(simd: S, keys: &[Key; LANES]) -> [Lanes; 64] {
    simd.vectorize(
        #[inline(always)]
        || {
            let mut rows = [Lanes([0; _]); 64];
            for (i, row) in rows.iter_mut().enumerate() {
                for (matrix, word) in row.0.iter_mut().enumerate() {
                    *word = !keys[64 * matrix + i];
                }
            }
            exchange::<S, 32>(simd, &mut rows);
            exchange::<S, 16>(simd, &mut rows);
            exchange::<S, 8>(simd, &mut rows);
            exchange::<S, 4>(simd, &mut rows);
            exchange::<S, 2>(simd, &mut rows);
            exchange::<S, 1>(simd, &mut rows);
            rows
        },
    )
}

/// One step in transposing eight 64 by 64 matrices of bits: swaps the squares of this side that lie off the diagonal.
#[inline(always)]
fn exchange<S: Simd, const SIDE: usize>(simd: S, rows: &mut [Lanes; 64]) {
    let low = Lanes([u64::MAX / ((1 << SIDE) + 1); _]);
    for rows in rows.chunks_exact_mut(2 * SIDE) {
        let (upper, lower) = rows.split_at_mut(SIDE);
        for (Lanes(a), Lanes(b)) in upper.iter_mut().zip(lower) {
            // With no vector operation here, the compiler would work across rows, by gathers and scatters.
            let Lanes(change) = simd.meet_lanes(Lanes(from_fn(|i| a[i] >> SIDE ^ b[i])), &low);
            (*a, *b) = (from_fn(|i| a[i] ^ change[i] << SIDE), from_fn(|i| b[i] ^ change[i]));
        }
    }
}

/// Which diagonals a sample of Y uses most. It steers how X is sorted, and never changes a count.
pub(crate) struct DiagonalStats {
    /// For each diagonal, minus the logarithm of the share of Y that leaves it free.
    pub gains: [f32; 64],
    /// The mean number of parts in a bucket.
    pub bucket_size: f32,
}

/// Two runs of `WIDTH` diagonals each: those that Y uses most.
#[derive(Clone, Copy)]
pub(crate) struct Windows<const WIDTH: usize>([usize; 2]);

impl<const WIDTH: usize> Windows<WIDTH> {
    const MASK: Key = (1 << WIDTH) - 1;

    pub fn new(stats: &DiagonalStats) -> Self {
        let gain = |first: usize| stats.gains[first..][..WIDTH].iter().sum::<f32>();
        let best = |allowed: &dyn Fn(&usize) -> bool| {
            (0..=64 - WIDTH).filter(allowed).max_by(|&a, &b| gain(a).total_cmp(&gain(b))).unwrap_or(0)
        };
        let first = best(&|_| true);
        Self([first, best(&|second| second.abs_diff(first) >= WIDTH)])
    }

    /// Those of a key's diagonals that lie in the windows, side by side.
    #[inline(always)]
    pub fn of(self, key: Key) -> u32 {
        (key >> self.0[0] & Self::MASK | (key >> self.0[1] & Self::MASK) << WIDTH) as u32
    }

    /// The diagonal that a bit of those stands for.
    pub fn diagonal(self, bit: usize) -> usize {
        self.0[bit / WIDTH] + bit % WIDTH
    }
}
