//! The sparse join, for colours where matches are rare enough to take one by one.
//!
//! A block of X probes only the parts of Y that leave its shared diagonals free. Y has planes of its own, so finding
//! those takes a few ANDs for each 512 parts.

use std::ops::Range;

use bytemuck::{Zeroable, cast_slice, cast_slice_mut, zeroed_box};

use super::cover::Lane;
use super::matrix::{Count, Row};
use super::parts::{Key, MOST_ROWS, Quarter};
use super::planes::Keys;
use super::row_set::bits;
use super::source::Parts;
use super::tables::{self, Table};
use crate::Cancel;
use crate::error::Result;
use crate::plan::Outcome;
use crate::simd::Simd;
use crate::simd::bits::{LANES, Lanes, MOST_SCANNED, Queue};

/// The most parts of Y in a tile, whose positions take 16 bits.
const TILE: usize = 1 << 16;

/// The cache lines that a block's rows fill.
const ROW_LINES: usize = LANES * size_of::<u16>() / size_of::<Lanes>();

/// Up to 512 parts of X.
pub(super) struct Block {
    /// The diagonals that all its parts hold.
    shared: Key,
    /// For each lane its row of the matrix, and then the planes.
    lines: Box<[Lanes]>,
}

impl Block {
    pub fn new<S: Simd>(simd: S, quarter: &Quarter, parts: &[Lane]) -> Self {
        simd.vectorize(
            #[inline(always)]
            || {
                let mut rows = [Lanes::zeroed(); ROW_LINES];
                cast_slice_mut(&mut rows).iter_mut().zip(parts).for_each(|(row, lane)| *row = lane.row);
                let mut keys = Keys::of(parts.iter().map(|lane| lane.key));
                Self {
                    shared: parts.iter().fold(!0, |shared, lane| shared & lane.key),
                    lines: [&rows, &keys.planes()[..=quarter.spare_diagonal()]].concat().into(),
                }
            },
        )
    }

    #[inline(always)]
    fn rows(&self) -> &[u16; LANES] {
        &cast_slice(&self.lines).as_chunks().0[0]
    }

    #[inline(always)]
    fn planes(&self) -> &[Lanes] {
        &self.lines[ROW_LINES..]
    }
}

/// The sparse join of X with any parts of Y. Each match is worth its cell of the matrix.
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

/// A part of Y as the join reads it: its probe, and in the last byte its column of the matrix.
type Record = [u8; 8];

/// For each diagonal, the parts of a tile that leave it free. The odd length spreads the planes over the cache's sets.
type Planes = [[Lanes; TILE / LANES + 1]; 64];

/// As many parts of Y as stay in the cache while all of X goes by.
#[derive(Zeroable)]
pub(super) struct Tile {
    len: usize,
    keys: [Key; TILE],
    records: [Record; TILE],
    planes: Planes,
    /// Those of the current block.
    tables: [Table<1>; MOST_ROWS / 2],
    survivors: Queue,
    matches: Queue,
}

impl Tile {
    pub fn new() -> Box<Self> {
        zeroed_box()
    }

    pub fn clear(&mut self) {
        self.len = 0;
    }
}

impl<S: Simd, C: Count> Join<'_, S, C> {
    /// Puts parts that share a column of the matrix in the tile, and returns the worth of those that had to make room.
    pub fn add(&self, tile: &mut Tile, parts: &Parts, column: usize) -> Result<Outcome> {
        let (mut outcome, mut done) = (Outcome::default(), 0);
        while done < parts.len() {
            if tile.len == TILE {
                outcome += self.flush(tile)?;
            }
            let taken = done..parts.len().min(done + TILE - tile.len);
            let (keys, records) = (&mut tile.keys[tile.len..], &mut tile.records[tile.len..]);
            (tile.len, done) = (tile.len + taken.len(), taken.end);
            let (width, column) = (self.quarter.width(), (column as u64) << 56);
            self.simd.vectorize(
                #[inline(always)]
                move || {
                    keys.iter_mut().zip(parts.keys(taken.clone())).for_each(|(to, key)| *to = key);
                    for (record, places) in records.iter_mut().zip(parts.places(taken)) {
                        *record = (tables::probe(places, width) | column).to_le_bytes();
                    }
                },
            );
        }
        Ok(outcome)
    }

    /// Empties the tile, and returns the worth of its matches.
    pub fn flush(&self, tile: &mut Tile) -> Result<Outcome> {
        let blocks = self.slice(tile);
        let mut outcome = Outcome::default();
        for block in self.x.iter().take_while(|_| blocks > 0) {
            self.cancel.check()?;
            self.simd.prefetch(&block.lines);
            let survivors = self.sift(&tile.planes, blocks, block.shared, &mut tile.survivors);
            if !survivors.is_empty() {
                tables::fill(self.simd, &mut tile.tables, self.quarter, [block.planes()]);
            }
            for group in survivors.chunks(MOST_SCANNED) {
                let probing = Probing { simd: self.simd, tables: &tile.tables, records: &tile.records, group };
                match tables::needed(self.quarter) {
                    1 => probing.run::<1>(&mut tile.matches),
                    2 => probing.run::<2>(&mut tile.matches),
                    3 => probing.run::<3>(&mut tile.matches),
                    4 => probing.run::<4>(&mut tile.matches),
                    5 => probing.run::<5>(&mut tile.matches),
                    6 => probing.run::<6>(&mut tile.matches),
                    _ => unreachable!("the moment bound allows no longer part"),
                }
                outcome += self.worth(block, &mut tile.matches);
            }
        }
        Ok(outcome)
    }

    /// Turns the tile's keys into planes, and returns the number of blocks that they fill.
    fn slice(&self, tile: &mut Tile) -> usize {
        let blocks = tile.keys[..std::mem::take(&mut tile.len)].chunks(LANES);
        let planes = &mut tile.planes[..=self.quarter.spare_diagonal()];
        self.simd.vectorize(
            #[inline(always)]
            || {
                for (i, block) in blocks.clone().enumerate() {
                    let mut keys = Keys::of(block.iter().copied());
                    planes.iter_mut().zip(keys.planes()).for_each(|(plane, &lanes)| plane[i] = lanes);
                }
            },
        );
        blocks.len()
    }

    /// The positions of the parts that leave the diagonals in `shared` free.
    fn sift<'q>(&self, planes: &Planes, blocks: usize, shared: Key, queue: &'q mut Queue) -> &'q [u16] {
        let simd = self.simd;
        let mut needed = [&planes[self.quarter.spare_diagonal()]; 2 * MOST_ROWS];
        needed.iter_mut().zip(bits(shared)).for_each(|(plane, diagonal)| *plane = &planes[diagonal]);
        let (first, others) = (needed[0], &needed[1..shared.count_ones().max(1) as usize]);
        simd.vectorize(
            #[inline(always)]
            move || {
                simd.scan(
                    &first[..blocks],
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

    /// Empties the queue, and adds up the cells of the matrix for its matches.
    fn worth(&self, block: &Block, matches: &mut Queue) -> Outcome {
        let (simd, matrix, rows, witness) = (self.simd, self.matrix, block.rows(), self.witness.clone());
        simd.vectorize(
            #[inline(always)]
            move || {
                let matches = simd.positions(matches);
                if witness.is_empty() {
                    return Outcome { value: simd.sum_cells(matrix, rows, matches).into(), witness: 0 };
                }
                let (mut value, mut apart) = (0, 0);
                for &position in matches {
                    let row = usize::from(rows[usize::from(position) % LANES]);
                    let worth = u64::from(matrix[row][usize::from(position) / LANES].into());
                    value += worth;
                    apart += worth * u64::from(row.wrapping_sub(witness.start) < witness.len());
                }
                Outcome { value: value.into(), witness: apart.into() }
            },
        )
    }
}

/// The tables of a block, and the positions in the tile of some parts that it has to meet.
struct Probing<'a, S> {
    simd: S,
    tables: &'a [Table<1>],
    records: &'a [Record; TILE],
    group: &'a [u16],
}

impl<S: Simd> Probing<'_, S> {
    /// Queues the matches.
    fn run<const TABLES: usize>(self, queue: &mut Queue) {
        let Self { simd, records, group, .. } = self;
        let tables = &self.tables.as_chunks::<TABLES>().0[0];
        simd.vectorize(
            #[inline(always)]
            move || {
                // A loop of their own lets the records' cache misses overlap.
                let near = &mut [Record::default(); MOST_SCANNED][..group.len()];
                near.iter_mut().zip(group).for_each(|(near, &position)| *near = records[usize::from(position)]);
                simd.scan(
                    near,
                    queue,
                    #[inline(always)]
                    |_, record| (tables::matches(simd, tables, record)[0], record[7]),
                );
            },
        );
    }
}
