//! The dense join, for colours where matches are common.
//!
//! Each byte of a layer belongs to one cell of X, and Y comes cell by cell, so byte popcounts add straight into the
//! matrix of counts.

use bytemuck::{Zeroable, bytes_of, cast_slice, cast_slice_mut, zeroed_box};

use super::matrix::{Count, Row};
use super::parts::Quarter;
use super::probes::{Cell, Probe, Probes, Survivors};
use super::stripes::{BLOCK_CELLS, Layer, STRIPE, Tag};
use super::tables::{self, Table};
use crate::Cancel;
use crate::error::Result;
use crate::simd::Simd;
use crate::simd::bits::Lanes;

/// What a dense join works in.
pub(super) struct Scratch {
    tables: Box<[Table<2>; size_of::<Probe>()]>,
    survivors: Survivors,
}

impl Scratch {
    pub fn new() -> Self {
        Self { tables: zeroed_box(), survivors: Survivors::default() }
    }
}

/// The dense join of any X with some cells of Y.
pub(super) struct Join<'a, S> {
    simd: S,
    /// Where Y's parts stand.
    quarter: &'a Quarter,
    y: &'a Probes,
    cells: &'a [Cell],
    scratch: &'a mut Scratch,
    /// The piece of Y and the diagonals for which the scratch has the survivors.
    sifted: Option<(usize, Tag)>,
}

impl<'a, S: Simd> Join<'a, S> {
    pub fn new(simd: S, quarter: &'a Quarter, y: &'a Probes, cells: &'a [Cell], scratch: &'a mut Scratch) -> Self {
        Self { simd, quarter, y, cells, scratch, sifted: None }
    }

    /// Adds to each row the number of its matches with each cell of one stripe. Counts saturate.
    pub fn count<C: Count>(&mut self, stripe: &[Layer], matrix: &mut [Row<C>], cancel: &Cancel) -> Result<()> {
        for (piece, cells) in Cell::pieces(self.cells).enumerate() {
            for Layer { shared, blocks, owners } in stripe {
                cancel.check()?;
                if self.sifted.replace((piece, *shared)) != Some((piece, *shared)) {
                    self.scratch.survivors.sift(self.simd, self.y, cells, *shared);
                }
                match blocks {
                    [Some(left), Some(right)] => self.count_blocks([left, right], 0, &[], matrix),
                    [Some(left), None] => self.count_blocks([left], 0, owners, matrix),
                    [None, Some(right)] => self.count_blocks([right], 1, &[], matrix),
                    [None, None] => {}
                }
            }
        }
        Ok(())
    }

    /// Counts the matches of these blocks of a layer, from this side on.
    fn count_blocks<C: Count, const BLOCKS: usize>(
        &mut self,
        blocks: [&[Lanes]; BLOCKS],
        side: usize,
        owners: &[u8],
        matrix: &mut [Row<C>],
    ) {
        let lanes: &mut [Lanes] = cast_slice_mut(&mut *self.scratch.tables);
        let tables = lanes.as_chunks_mut().0.as_chunks_mut().0;
        tables::fill(self.simd, tables, self.quarter, blocks);
        let probing = Probing { simd: self.simd, survivors: &self.scratch.survivors, tables, side, owners };
        match tables::needed(self.quarter) {
            1 => probing.run::<C, 1>(matrix),
            2 => probing.run::<C, 2>(matrix),
            3 => probing.run::<C, 3>(matrix),
            4 => probing.run::<C, 4>(matrix),
            _ => unreachable!("no colour of more than 16 queens takes the dense join"),
        }
    }
}

/// Blocks with their tables built, and the probes that they have to meet.
struct Probing<'a, S, const BLOCKS: usize> {
    simd: S,
    survivors: &'a Survivors,
    tables: &'a [Table<BLOCKS>],
    side: usize,
    owners: &'a [u8],
}

impl<S: Simd, const BLOCKS: usize> Probing<'_, S, BLOCKS> {
    fn run<C: Count, const TABLES: usize>(self, matrix: &mut [Row<C>]) {
        let Self { simd, survivors, side, owners, .. } = self;
        let tables = &self.tables.as_chunks::<TABLES>().0[0];
        simd.vectorize(
            #[inline(always)]
            move || {
                let (pairs, first) = (survivors.pairs(), side.min(2 - BLOCKS) * BLOCK_CELLS);
                for (len, runs) in survivors.runs.iter().enumerate().skip(1) {
                    for run in runs {
                        let (row, run) = (&mut matrix[run.row as usize], &pairs[run.first_pair as usize..][..len]);
                        if BLOCKS == 2 || owners.is_empty() {
                            let counts = &mut row[first..][..BLOCKS * BLOCK_CELLS];
                            simd.prefetch(counts);
                            tally(simd, tables, run, counts);
                        } else {
                            let mut counts = [0u16; BLOCK_CELLS];
                            simd.prefetch(row);
                            tally(simd, tables, run, &mut counts);
                            for (&owner, count) in owners.iter().zip(counts) {
                                let total = &mut row[usize::from(owner) % STRIPE];
                                *total = total.plus(count);
                            }
                        }
                    }
                }
            },
        );
    }
}

/// Adds the matches of one run to its counts.
#[inline(always)]
fn tally<S: Simd, C: Count, const BLOCKS: usize, const TABLES: usize>(
    simd: S,
    tables: &[Table<BLOCKS>; TABLES],
    run: &[[Probe; 2]],
    counts: &mut [C],
) {
    // One for each strip, of which no instruction set has more than four in a block.
    let mut tallies = <[[[S::Strip; 2]; 4]; BLOCKS]>::zeroed();
    let tallies = &mut tallies.as_flattened_mut()[..BLOCKS * size_of::<Lanes>() / size_of::<S::Strip>()];
    for [a, b] in run {
        let a = tables::matches(simd, tables, &a.to_le_bytes());
        let b = tables::matches(simd, tables, &b.to_le_bytes());
        for ((tally, &a), &b) in tallies.iter_mut().zip(cast_slice(&a)).zip(cast_slice(&b)) {
            *tally = simd.tally(*tally, a, b);
        }
    }
    for (counts, &tally) in counts.chunks_exact_mut(size_of::<S::Strip>()).zip(&*tallies) {
        let [a, b] = simd.tally_bytes(tally);
        for ((count, &a), &b) in counts.iter_mut().zip(bytes_of(&a)).zip(bytes_of(&b)) {
            *count = count.plus(u16::from(a) + u16::from(b));
        }
    }
}
