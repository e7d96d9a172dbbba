//! The sparse join, for colours where matches are rare enough to take one by one.
//!
//! Each match is worth a cell of the matrix, which is seldom in the cache. So a group's matches are looked up one group
//! late, which leaves time to fetch them. The next block of X is fetched early too, a little at a time, since a CPU
//! drops the requests that it has no room for.

use std::ops::Range;

use bytemuck::{Zeroable, zeroed_box};

use super::block::Block;
use super::matrix::{Count, Row};
use super::parts::{MOST_ROWS, Quarter};
use super::source::Parts;
use super::stripes::STRIPE;
use super::tables::{self, Table};
use super::tile::{Record, TILE, Tile};
use crate::Cancel;
use crate::error::Result;
use crate::plan::Outcome;
use crate::simd::Simd;
use crate::simd::bits::{COLUMNS, Cells, LANES, MOST_SCANNED, Queue};

const _: () = assert!(STRIPE == COLUMNS, "the vector layer numbers the cells of a stripe");

/// The cache lines of the next block that are fetched at a time.
const LINES_AHEAD: usize = 16;

/// What a sparse join works in.
#[derive(Zeroable)]
pub(super) struct Scratch {
    tile: Tile,
    /// Those of the current block.
    tables: [Table<1>; MOST_ROWS / 2],
    survivors: Queue,
    /// Those of them that are being probed.
    group: [Record; MOST_SCANNED],
    matches: Queue,
    /// The cells of the last group's matches.
    behind: Cells,
}

impl Scratch {
    pub fn new() -> Box<Self> {
        zeroed_box()
    }

    /// Forgets the parts that a join has taken.
    pub fn clear(&mut self) {
        self.tile.len = 0;
    }
}

/// The sparse join of X with any parts of Y.
pub(super) struct Join<'a, S, C> {
    pub simd: S,
    pub x: &'a [Block],
    /// Where Y's parts stand.
    pub quarter: &'a Quarter,
    pub matrix: &'a [Row<C>],
    /// The rows whose matches are also summed apart.
    pub witness: Range<usize>,
    pub cancel: &'a Cancel,
}

impl<S: Simd, C: Count> Join<'_, S, C> {
    /// Takes parts that share a column of the matrix, and returns the worth of those that had to make room.
    pub fn add(&self, scratch: &mut Scratch, cell: &Parts, column: usize) -> Result<Outcome> {
        let (mut outcome, mut done) = (Outcome::default(), 0);
        while done < cell.len() {
            if scratch.tile.len == TILE {
                outcome += self.flush(scratch)?;
            }
            let end = cell.len().min(done + TILE - scratch.tile.len);
            scratch.tile.push(self.simd, self.quarter, (cell, done..end), column);
            done = end;
        }
        Ok(outcome)
    }

    /// Returns the worth of the parts that have been taken, and forgets them.
    pub fn flush(&self, scratch: &mut Scratch) -> Result<Outcome> {
        if scratch.tile.len == 0 {
            return Ok(Outcome::default());
        }
        scratch.tile.finish(self.simd, self.quarter);
        let (simd, quarter, matrix) = (self.simd, self.quarter, self.matrix.as_flattened());
        let (mut outcome, mut behind) = (Outcome::default(), Matches { matrix, cells: &[] });
        for (i, block) in self.x.iter().enumerate() {
            self.cancel.check()?;
            let mut ahead = self.x.get(i + 1).map_or(&[][..], |next| &next.lines).chunks(LINES_AHEAD);
            simd.prefetch(ahead.next().unwrap_or_default());
            let survivors = scratch.tile.sift(simd, quarter, block.shared, &mut scratch.survivors);
            simd.prefetch(ahead.next().unwrap_or_default());
            if !survivors.is_empty() {
                tables::fill(simd, &mut scratch.tables, quarter, [block.planes()], block.shared);
            }
            for group in survivors.chunks(MOST_SCANNED) {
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
                let cells = drain(simd, &mut scratch.matches, (matrix, block.rows()), &mut scratch.behind);
                behind = Matches { matrix, cells };
            }
            ahead.for_each(|lines| simd.prefetch(lines));
        }
        outcome += behind.worth(&self.witness);
        scratch.clear();
        Ok(outcome)
    }
}

/// Empties a queue of matches with a block whose lanes have these rows of the matrix, into a list of their cells.
fn drain<'a, S: Simd, C>(
    simd: S,
    queue: &mut Queue,
    (matrix, rows): (&[C], &[u16; LANES]),
    cells: &'a mut Cells,
) -> &'a [u32] {
    simd.vectorize(
        #[inline(always)]
        || simd.cells(matrix, rows, simd.positions(queue), cells),
    )
}

/// Matches, as cells of the matrix.
#[derive(Clone, Copy)]
struct Matches<'a, C> {
    matrix: &'a [C],
    cells: &'a [u32],
}

impl<C: Count> Matches<'_, C> {
    /// Adds up all their cells, and apart from that those in the rows of `witness`.
    fn worth(self, witness: &Range<usize>) -> Outcome {
        let worth = |&cell: &u32| u64::from(self.matrix[cell as usize].into());
        let (value, witness) = if witness.is_empty() {
            let (fours, rest) = self.cells.as_chunks::<4>();
            let fours = fours.iter().map(|four| four.iter().map(worth).sum::<u64>());
            (fours.chain(rest.iter().map(worth)).sum(), 0)
        } else {
            let is_witness = |&cell: &u32| (cell as usize / COLUMNS).wrapping_sub(witness.start) < witness.len();
            let add = |(all, apart), cell| (all + worth(cell), apart + worth(cell) * u64::from(is_witness(cell)));
            self.cells.iter().fold((0, 0), add)
        };
        Outcome { value: value.into(), witness: witness.into() }
    }
}

/// Queues the matches of some parts with the block that has these tables.
fn probe<S: Simd, const TABLES: usize>(simd: S, tables: &[Table<1>], parts: &[Record], queue: &mut Queue) {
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
