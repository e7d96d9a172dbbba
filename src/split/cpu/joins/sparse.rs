//! The sparse join, for colours where matches are rare enough to take one by one.
//!
//! ```text
//! for each tile of Y, for each block of X:
//!     for each part of the tile that leaves the block's shared diagonals free:
//!         for each lane of the block that it matches: sum += matrix[the lane's row][the part's column]
//! ```
//!
//! Each match is worth an entry of the matrix, which is seldom in the cache. So a group's matches are looked up one group
//! late, which leaves time to fetch them. The next block of X is fetched early too, a little at a time, since a CPU
//! drops the requests that it has no room for.

use std::ops::Range;

use bytemuck::{Zeroable, zeroed_box};

use super::blocks::Block;
use super::matrix::{Count, Row};
use super::tables;
use super::tables::{PairTable, VACANT, planes};
use crate::cancel::Cancel;
use crate::error::Result;
use crate::plan::Outcome;
use crate::simd::Simd;
use crate::simd::bits::{COLUMNS, EntryList, LANES, Lanes, MAX_SCANNED};
use crate::split::cpu::parts::Parts;
use crate::split::model::{Key, MAX_ROWS, Quarter, bits};

/// The vectors of the next block that are fetched at a time.
const VECTORS_AHEAD: usize = 16;

/// What a sparse join works in.
#[derive(Zeroable)]
#[zeroable(bound = "")]
pub(crate) struct SparseScratch<S: Simd> {
    tile: Tile,
    /// Those of the current block.
    tables: [PairTable<1>; MAX_ROWS / 2],
    survivors: S::Queue,
    /// Those of them that are being probed.
    group: [Record; MAX_SCANNED],
    matches: S::Queue,
    /// The entries of the last group's matches.
    behind: EntryList,
}

impl<S: Simd> SparseScratch<S> {
    pub fn new() -> Box<Self> {
        zeroed_box()
    }

    /// Forgets the parts that a join has taken.
    pub fn clear(&mut self) {
        self.tile.len = 0;
    }
}

/// The sparse join of X with any parts of Y.
pub(crate) struct SparseJoin<'a, S, C> {
    pub simd: S,
    pub x: &'a [Block],
    /// Where Y's parts stand.
    pub quarter: &'a Quarter,
    pub matrix: &'a [Row<C>],
    /// The rows whose matches are also summed apart.
    pub witness: Range<usize>,
    pub cancel: &'a Cancel,
}

impl<S: Simd, C: Count> SparseJoin<'_, S, C> {
    /// Takes parts that share a column of the matrix, and returns the worth of those that had to make room.
    pub fn add(&self, scratch: &mut SparseScratch<S>, bucket: &Parts, column: usize) -> Result<Outcome> {
        let (mut outcome, mut done) = (Outcome::default(), 0);
        while done < bucket.len() {
            if scratch.tile.len == TILE {
                outcome += self.flush(scratch)?;
            }
            let end = bucket.len().min(done + TILE - scratch.tile.len);
            scratch.tile.push(self.simd, self.quarter, (bucket, done..end), column);
            done = end;
        }
        Ok(outcome)
    }

    /// Returns the worth of the parts that have been taken, and forgets them.
    pub fn flush(&self, scratch: &mut SparseScratch<S>) -> Result<Outcome> {
        if scratch.tile.len == 0 {
            return Ok(Outcome::default());
        }
        scratch.tile.finish(self.simd, self.quarter);
        let (simd, quarter, matrix) = (self.simd, self.quarter, self.matrix.as_flattened());
        let (mut outcome, mut behind) = (Outcome::default(), Matches { matrix, entries: &[] });
        for (i, block) in self.x.iter().enumerate() {
            self.cancel.check()?;
            let mut ahead = self.x.get(i + 1).map_or(&[][..], |next| &next.vectors).chunks(VECTORS_AHEAD);
            simd.prefetch(ahead.next().unwrap_or_default());
            // 1. Find the parts that leave the block's shared diagonals free.
            let survivors = scratch.tile.filter(simd, quarter, block.shared, &mut scratch.survivors);
            simd.prefetch(ahead.next().unwrap_or_default());
            if !survivors.is_empty() {
                tables::fill(simd, &mut scratch.tables, quarter, [block.planes()], block.shared);
            }
            for group in survivors.chunks(MAX_SCANNED) {
                simd.prefetch(ahead.next().unwrap_or_default());
                // 2. Probe with a group of them.
                let parts = scratch.tile.pick(group, &mut scratch.group);
                let probe = match tables::needed(quarter) {
                    1 => probe::<S, 1>,
                    2 => probe::<S, 2>,
                    3 => probe::<S, 3>,
                    4 => probe::<S, 4>,
                    5 => probe::<S, 5>,
                    6 => probe::<S, 6>,
                    _ => unreachable!("the moment bound allows no longer part"),
                };
                probe(simd, &scratch.tables, parts, &mut scratch.matches);
                // 3. Add up the last group's entries, and start to fetch this one's.
                outcome += behind.worth(&self.witness);
                let entries = drain(simd, &mut scratch.matches, (matrix, block.rows()), &mut scratch.behind);
                behind = Matches { matrix, entries };
            }
            ahead.for_each(|vectors| simd.prefetch(vectors));
        }
        outcome += behind.worth(&self.witness);
        scratch.clear();
        Ok(outcome)
    }
}

/// Empties a queue of matches with a block whose lanes have these rows of the matrix, into a list of their entries.
fn drain<'a, S: Simd, C>(
    simd: S,
    queue: &mut S::Queue,
    (matrix, rows): (&[C], &[u16; LANES]),
    entries: &'a mut EntryList,
) -> &'a [u32] {
    simd.vectorize(
        #[inline(always)]
        || simd.entries(matrix, rows, simd.positions(queue), entries),
    )
}

/// Matches, as entries of the matrix.
#[derive(Clone, Copy)]
struct Matches<'a, C> {
    matrix: &'a [C],
    entries: &'a [u32],
}

impl<C: Count> Matches<'_, C> {
    /// Adds up all their entries, and apart from that those in the rows of `witness`.
    fn worth(self, witness: &Range<usize>) -> Outcome {
        let worth = |&entry: &u32| u64::from(self.matrix[entry as usize].into());
        let (value, witness) = if witness.is_empty() {
            let (fours, rest) = self.entries.as_chunks::<4>();
            let fours = fours.iter().map(|four| four.iter().map(worth).sum::<u64>());
            (fours.chain(rest.iter().map(worth)).sum(), 0)
        } else {
            let is_witness = |&entry: &u32| (entry as usize / COLUMNS).wrapping_sub(witness.start) < witness.len();
            let add = |(all, apart), entry| (all + worth(entry), apart + worth(entry) * u64::from(is_witness(entry)));
            self.entries.iter().fold((0, 0), add)
        };
        Outcome { value: value.into(), witness: witness.into() }
    }
}

/// Queues the matches of some parts with the block that has these tables.
fn probe<S: Simd, const TABLES: usize>(simd: S, tables: &[PairTable<1>], parts: &[Record], queue: &mut S::Queue) {
    let tables = &tables.as_chunks::<TABLES>().0[0];
    simd.vectorize(
        #[inline(always)]
        move || {
            simd.scan(
                parts,
                queue,
                #[inline(always)]
                |_, record| (tables::matches(simd, tables, record)[0], record[7]),
            );
        },
    );
}

/// The most parts in a tile, whose positions take 16 bits.
const TILE: usize = 1 << 16;

/// A part of Y as the join reads it: its probe, and in the last byte its column of the matrix.
type Record = [u8; 8];

/// As many parts of Y as stay in the cache while all of X goes by. They have planes of their own, so finding
/// those that leave some diagonals free takes a few ANDs for each 512.
#[derive(Zeroable)]
struct Tile {
    len: usize,
    keys: [Key; TILE],
    records: [Record; TILE],
    /// For each diagonal, the parts that leave it free. The odd length spreads the planes over the cache's sets.
    planes: [[Lanes; TILE / LANES + 1]; 64],
}

impl Tile {
    /// Adds some parts of a bucket, for which there must be room.
    fn push<S: Simd>(&mut self, simd: S, quarter: &Quarter, (bucket, parts): (&Parts, Range<usize>), column: usize) {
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
    fn finish<S: Simd>(&mut self, simd: S, quarter: &Quarter) {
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
    fn filter<'q, S: Simd>(&self, simd: S, quarter: &Quarter, shared: Key, queue: &'q mut S::Queue) -> &'q [u16] {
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
    fn pick<'r>(&self, positions: &[u16], room: &'r mut [Record]) -> &'r [Record] {
        let picked = &mut room[..positions.len()];
        picked.iter_mut().zip(positions).for_each(|(to, &position)| *to = self.records[usize::from(position)]);
        picked
    }
}
