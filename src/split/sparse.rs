//! The sparse join, for colours where matches are rare enough to take one by one.
//!
//! A block of X probes only the parts of Y that leave its shared diagonals free. Y has planes of its own, so finding
//! those takes a few ANDs for each 512 parts.

use bytemuck::{Zeroable, zeroed_box};

use super::cover::Lane;
use super::parts::{Key, MOST_PAIRS, Pairs, Part, Quarter};
use super::planes::{Keys, Table, probe, tabulate};
use super::row_set::bits;
use crate::Cancel;
use crate::error::Result;
use crate::simd::Simd;
use crate::simd::bits::{LANES, Lanes, MOST_SCANNED, Queue};

/// The most parts of Y in a tile.
const TILE: usize = MOST_SCANNED * LANES;

/// A tile keeps each part's column of the matrix in the spare bytes of its pairs.
const COLUMN_SHIFT: usize = 8 * MOST_PAIRS;

/// The parts of X, in blocks.
#[derive(Default)]
pub(super) struct Blocks {
    planes: Vec<Lanes>,
    /// For each lane, the offset of its row in the matrix.
    rows: Vec<[u32; LANES]>,
    /// The diagonals that all of a block's parts hold.
    shared: Vec<Key>,
}

impl Blocks {
    pub fn clear(&mut self) {
        self.planes.clear();
        self.rows.clear();
        self.shared.clear();
    }

    /// Adds these parts, cut into blocks as they stand.
    pub fn extend<S: Simd>(&mut self, simd: S, quarter: &Quarter, parts: &[Lane]) {
        simd.vectorize(
            #[inline(always)]
            || {
                for block in parts.chunks(LANES) {
                    let mut keys = Keys::of(block.iter().map(|lane| lane.key));
                    self.planes.extend_from_slice(&keys.planes()[..=quarter.spare_diagonal()]);
                    self.rows.push(std::array::from_fn(|lane| block.get(lane).map_or(0, |lane| lane.row)));
                    self.shared.push(block.iter().fold(!0, |shared, lane| shared & lane.key));
                }
            },
        );
    }
}

/// As many parts of Y as stay in the cache while all of X goes by.
pub(super) struct Tile {
    keys: Vec<Key>,
    parts: Vec<Pairs>,
    scratch: Box<Scratch>,
}

#[derive(Clone, Copy, Zeroable)]
struct Scratch {
    /// For each diagonal, the parts that leave it free. The odd length spreads the planes over the cache's sets.
    planes: [[Lanes; MOST_SCANNED + 1]; 64],
    /// The parts that the current block has to probe.
    survivors: [Pairs; TILE],
    tables: [Table<Lanes>; MOST_PAIRS],
    queue: Queue,
}

impl Tile {
    /// The memory that a tile holds.
    pub const BYTES: usize = size_of::<Scratch>() + TILE * size_of::<Part>();

    pub fn new() -> Self {
        Self { keys: Vec::with_capacity(TILE), parts: Vec::with_capacity(TILE), scratch: zeroed_box() }
    }

    pub fn clear(&mut self) {
        self.keys.clear();
        self.parts.clear();
    }

    /// Takes parts that share a column of the matrix, and returns those that it has no room for.
    pub fn fill<'a>(&mut self, parts: &'a [Part], column: u16) -> &'a [Part] {
        let (taken, rest) = parts.split_at(parts.len().min(TILE - self.parts.len()));
        self.keys.extend(taken.iter().map(|part| part.key));
        self.parts.extend(taken.iter().map(|part| part.pairs | Pairs::from(column) << COLUMN_SHIFT));
        rest
    }

    /// Sums the `worth` of every match between X and the tile, by its offset in the matrix, and empties the tile.
    pub fn join<S: Simd>(
        &mut self,
        simd: S,
        x: &Blocks,
        quarter: &Quarter,
        worth: impl Fn(usize) -> u32 + Copy,
        cancel: &Cancel,
    ) -> Result<u128> {
        let mut sum = 0;
        if self.parts.is_empty() {
            return Ok(sum);
        }
        self.slice(simd, quarter);
        let planes = x.planes.chunks_exact(quarter.spare_diagonal() + 1);
        for ((planes, rows), &shared) in planes.zip(&x.rows).zip(&x.shared) {
            cancel.check()?;
            let count = self.sift(simd, shared, quarter);
            if count == 0 {
                continue;
            }
            let Scratch { survivors, tables, queue, .. } = &mut *self.scratch;
            simd.vectorize(
                #[inline(always)]
                || {
                    tabulate(
                        tables,
                        quarter,
                        #[inline(always)]
                        |diagonal| planes[diagonal],
                        #[inline(always)]
                        |a, b| simd.meet_lanes(a, &b),
                    )
                },
            );
            let block = Block { simd, tables, rows, survivors, count };
            sum += u128::from(match quarter.pairs() {
                1 => block.probe::<1>(queue, worth),
                2 => block.probe::<2>(queue, worth),
                3 => block.probe::<3>(queue, worth),
                4 => block.probe::<4>(queue, worth),
                5 => block.probe::<5>(queue, worth),
                MOST_PAIRS => block.probe::<MOST_PAIRS>(queue, worth),
                _ => unreachable!("the moment bound allows no longer part"),
            });
        }
        self.clear();
        Ok(sum)
    }

    /// Makes the tile's own planes.
    fn slice<S: Simd>(&mut self, simd: S, quarter: &Quarter) {
        simd.vectorize(
            #[inline(always)]
            || {
                for (i, block) in self.keys.chunks(LANES).enumerate() {
                    let mut keys = Keys::of(block.iter().copied());
                    for (plane, lanes) in self.scratch.planes[..=quarter.spare_diagonal()].iter_mut().zip(keys.planes())
                    {
                        plane[i] = *lanes;
                    }
                }
            },
        );
    }

    /// Gathers the parts that leave the diagonals in `shared` free, and returns their number.
    fn sift<S: Simd>(&mut self, simd: S, shared: Key, quarter: &Quarter) -> usize {
        let Scratch { planes, survivors, queue, .. } = &mut *self.scratch;
        let parts = &self.parts[..];
        let mut needed = [&planes[quarter.spare_diagonal()]; 4 * MOST_PAIRS];
        needed.iter_mut().zip(bits(shared)).for_each(|(plane, diagonal)| *plane = &planes[diagonal]);
        let (first, others) = (needed[0], &needed[1..shared.count_ones().max(1) as usize]);
        simd.vectorize(
            #[inline(always)]
            move || {
                let mut count = 0;
                simd.for_each_lane(
                    parts.len().div_ceil(LANES),
                    queue,
                    #[inline(always)]
                    |i| {
                        let mut free = first[i];
                        for plane in others {
                            free = simd.meet_lanes(free, &plane[i]);
                        }
                        free
                    },
                    #[inline(always)]
                    |position| {
                        survivors[count % TILE] = parts[position];
                        count += 1;
                    },
                );
                count
            },
        )
    }
}

/// A block of X with its tables built, and the parts of Y that it has to probe.
struct Block<'a, S> {
    simd: S,
    tables: &'a [Table<Lanes>; MOST_PAIRS],
    rows: &'a [u32; LANES],
    survivors: &'a [Pairs; TILE],
    count: usize,
}

impl<S: Simd> Block<'_, S> {
    /// The sum cannot wrap: it has at most 2^25 terms of 32 bits.
    fn probe<const PAIRS: usize>(self, queue: &mut Queue, worth: impl Fn(usize) -> u32) -> u64 {
        let Self { simd, tables, rows, survivors, count } = self;
        let tables = &tables.as_chunks::<PAIRS>().0[0];
        simd.vectorize(
            #[inline(always)]
            move || {
                let mut sum = 0;
                for (first, group) in (0..count).step_by(MOST_SCANNED).zip(survivors.as_chunks::<MOST_SCANNED>().0) {
                    simd.for_each_lane(
                        (count - first).min(MOST_SCANNED),
                        queue,
                        #[inline(always)]
                        |i| {
                            probe(
                                tables,
                                group[i],
                                #[inline(always)]
                                |a, b| simd.meet_lanes(a, &b),
                            )
                        },
                        #[inline(always)]
                        |position| {
                            let column = group[position / LANES] >> COLUMN_SHIFT;
                            sum += u64::from(worth(rows[position % LANES] as usize + column as usize));
                        },
                    );
                }
                sum
            },
        )
    }
}
