//! Tables that test a part of Y against whole blocks of X in a few loads.
//!
//! Each table covers two of Y's rows. Its entry for a pair of squares holds the lanes that they leave unattacked. A
//! *probe* names an entry of each table, and its matches are the lanes that are in all of them.

use bytemuck::Zeroable;

use crate::simd::Simd;
use crate::simd::bits::Lanes;
use crate::split::cpu::parts::Places;
use crate::split::model::{Key, Quarter, bits};

/// The entries of some blocks, side by side.
pub(crate) type Table<const BLOCKS: usize> = [[Lanes; BLOCKS]; 256];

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
    tables: &mut [Table<BLOCKS>],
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
    tables: &[Table<BLOCKS>; TABLES],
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
