//! The sparse join, for colours where matches are rare enough to take one by one.
//!
//! Each match is worth an entry of the matrix, which is seldom in the cache. So a group's matches are looked up one group
//! late, which leaves time to fetch them. The next block of X is fetched early too, a little at a time, since a CPU
//! drops the requests that it has no room for.

use std::ops::Range;

use bytemuck::{Zeroable, zeroed_box};

use super::block::Block;
use super::tile::{Record, TILE, Tile};
use crate::cancel::Cancel;
use crate::error::Result;
use crate::plan::Outcome;
use crate::simd::Simd;
use crate::simd::bits::{COLUMNS, Entries, LANES, MAX_SCANNED};
use crate::split::cpu::joins::matrix::{Count, Row};
use crate::split::cpu::joins::tables;
use crate::split::cpu::joins::tables::Table;
use crate::split::cpu::parts::Parts;
use crate::split::model::{MAX_ROWS, Quarter};

/// The vectors of the next block that are fetched at a time.
const VECTORS_AHEAD: usize = 16;

/// What a sparse join works in.
#[derive(Zeroable)]
#[zeroable(bound = "")]
pub(crate) struct SparseScratch<S: Simd> {
    tile: Tile,
    /// Those of the current block.
    tables: [Table<1>; MAX_ROWS / 2],
    survivors: S::Queue,
    /// Those of them that are being probed.
    group: [Record; MAX_SCANNED],
    matches: S::Queue,
    /// The entries of the last group's matches.
    behind: Entries,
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
            let survivors = scratch.tile.filter(simd, quarter, block.shared, &mut scratch.survivors);
            simd.prefetch(ahead.next().unwrap_or_default());
            if !survivors.is_empty() {
                tables::fill(simd, &mut scratch.tables, quarter, [block.planes()], block.shared);
            }
            for group in survivors.chunks(MAX_SCANNED) {
                simd.prefetch(ahead.next().unwrap_or_default());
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
    entries: &'a mut Entries,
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
fn probe<S: Simd, const TABLES: usize>(simd: S, tables: &[Table<1>], parts: &[Record], queue: &mut S::Queue) {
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
