//! The dense join, for colours where matches are common.
//!
//! ```text
//! for each layer of a stripe of X:
//!     make its tables
//!     for each part of Y that leaves its shared diagonals free:
//!         tally[the part's label] += the matches in each byte of the layer
//! add each byte of a tally to the count of its bucket
//! ```
//!
//! Each byte of a layer belongs to one bucket of X, and Y comes bucket by bucket, so byte popcounts add up to the matrix of
//! counts. They are widened into it only after a spill or a whole stripe, or when a byte might overflow.

use bytemuck::{Zeroable, bytes_of, cast_slice, cast_slice_mut, zeroed_box};

use super::layers::{BLOCK_BUCKETS, Layer};
use super::matrix::{Count, Row, STRIPE};
use super::probes::{Probe, ProbeFilter, Runs};
use super::tables;
use super::tables::PairTable;
use crate::cancel::Cancel;
use crate::error::Result;
use crate::simd::Simd;
use crate::simd::bits::Lanes;
use crate::split::model::Quarter;

/// The matches of a block with one bucket of Y that are not yet in the matrix: a tally for each strip.
type Tallies = [Lanes; 2];

/// What a dense join works in.
pub(crate) struct DenseScratch {
    tables: Box<[PairTable<2>; size_of::<Probe>()]>,
    /// For each label of Y and each side of the stripe. They carry on from layer to layer, and are zero between calls.
    tallies: Vec<[Tallies; 2]>,
}

impl DenseScratch {
    /// The memory that it takes for each label of Y.
    pub const LABEL_BYTES: usize = size_of::<[Tallies; 2]>();

    pub fn new() -> Self {
        Self { tables: zeroed_box(), tallies: Vec::new() }
    }
}

/// The dense join of any X with some buckets of Y.
pub(crate) struct DenseJoin<'a, S> {
    pub simd: S,
    /// Where Y's parts stand.
    pub quarter: &'a Quarter,
    pub y: &'a mut ProbeFilter,
    /// For each label of Y, the row of the matrix that it adds to, if it is wanted.
    pub rows: &'a [Option<usize>],
    pub scratch: &'a mut DenseScratch,
}

impl<S: Simd> DenseJoin<'_, S> {
    /// Adds to each row the number of its matches with each bucket of one stripe. Counts saturate.
    pub fn count<C: Count>(&mut self, stripe: &[Layer], matrix: &mut [Row<C>], cancel: &Cancel) -> Result<()> {
        self.scratch.tallies.resize(self.rows.len(), Zeroable::zeroed());
        for piece in 0..self.y.list().pieces() {
            for (i, layer) in stripe.iter().enumerate() {
                cancel.check().inspect_err(|_| self.scratch.tallies.clear())?;
                match &layer.blocks {
                    [Some(left), Some(right)] => {
                        self.count_blocks([left, right], (layer, stripe.get(i + 1)), piece, matrix)
                    }
                    [Some(only), None] | [None, Some(only)] => {
                        self.count_blocks([only], (layer, stripe.get(i + 1)), piece, matrix)
                    }
                    [None, None] => {}
                }
                if layer.is_spill() || i + 1 == stripe.len() {
                    self.settle_piece(piece, layer, matrix);
                }
            }
        }
        Ok(())
    }

    /// Counts the matches of a layer, which has these blocks.
    fn count_blocks<C: Count, const BLOCKS: usize>(
        &mut self,
        blocks: [&[Lanes]; BLOCKS],
        (layer, next): (&Layer, Option<&Layer>),
        piece: usize,
        matrix: &mut [Row<C>],
    ) {
        let (simd, rows, DenseScratch { tables, tallies }) = (self.simd, self.rows, &mut *self.scratch);
        let tables = cast_slice_mut::<_, Lanes>(&mut **tables).as_chunks_mut().0.as_chunks_mut().0;
        tables::fill(simd, tables, self.quarter, blocks, layer.diagonals);
        let runs = self.y.survivors(simd, piece, layer.shared);
        let probing = Probing { simd, runs, tables, layer, next, rows, tallies };
        let occupied = &blocks[BLOCKS - 1][self.quarter.spare_diagonal()].0;
        let second_half = &occupied[occupied.len() / 2..];
        if const { size_of::<S::Strip>() < size_of::<Lanes>() } && second_half.iter().all(|&word| word == 0) {
            probing.run::<C, true>(tables::needed(self.quarter), matrix);
        } else {
            probing.run::<C, false>(tables::needed(self.quarter), matrix);
        }
    }

    /// Moves the tallies of a piece's buckets, which have last met this layer, into the matrix.
    fn settle_piece<C: Count>(&mut self, piece: usize, layer: &Layer, matrix: &mut [Row<C>]) {
        let (simd, buckets, rows, tallies) =
            (self.simd, self.y.list().piece(piece), self.rows, &mut self.scratch.tallies[..]);
        simd.vectorize(
            #[inline(always)]
            move || {
                for label in buckets.iter().map(|bucket| bucket.label as usize) {
                    if let Some(row) = rows[label] {
                        settle(simd, &mut tallies[label], layer, &mut matrix[row]);
                    }
                }
            },
        );
    }
}

/// The blocks of a layer with their tables built, and the probes that they have to meet.
struct Probing<'a, S, const BLOCKS: usize> {
    simd: S,
    runs: Runs<'a>,
    tables: &'a [PairTable<BLOCKS>],
    layer: &'a Layer,
    /// The layer to fetch meanwhile.
    next: Option<&'a Layer>,
    rows: &'a [Option<usize>],
    tallies: &'a mut [[Tallies; 2]],
}

impl<S: Simd, const BLOCKS: usize> Probing<'_, S, BLOCKS> {
    /// A `SHORT` layer has no parts in the second half of its last block, so those strips are left out.
    fn run<C: Count, const SHORT: bool>(self, tables: usize, matrix: &mut [Row<C>]) {
        match tables {
            1 => self.run_with::<C, SHORT, 1>(matrix),
            2 => self.run_with::<C, SHORT, 2>(matrix),
            3 => self.run_with::<C, SHORT, 3>(matrix),
            4 => self.run_with::<C, SHORT, 4>(matrix),
            _ => unreachable!("no colour of more than 16 queens takes the dense join"),
        }
    }

    fn run_with<C: Count, const SHORT: bool, const TABLES: usize>(self, matrix: &mut [Row<C>]) {
        let Self { simd, mut runs, layer, next, rows, tallies, .. } = self;
        let tables = &self.tables.as_chunks::<TABLES>().0[0];
        simd.vectorize(
            #[inline(always)]
            move || {
                let side = usize::from(BLOCKS == 1 && layer.blocks[0].is_none());
                let strips = (2 * BLOCKS - usize::from(SHORT)) * size_of::<Lanes>() / 2 / size_of::<S::Strip>();
                let ahead = next.map_or([None; 2], |next| next.blocks.each_ref().map(Option::as_deref));
                let (ahead, mut plane) = (ahead.map(Option::unwrap_or_default), 0);
                while let Some((label, run)) = runs.next() {
                    for planes in ahead {
                        simd.prefetch(planes.get(plane..plane + 1).unwrap_or_default());
                    }
                    plane += 1;
                    let Some(row) = rows[label] else { continue };
                    if let Some(upcoming) = runs.upcoming() {
                        simd.prefetch(&by_strip::<S>(&mut tallies[upcoming][side..])[..strips]);
                    }
                    if tally(simd, tables, run, &mut by_strip::<S>(&mut tallies[label][side..])[..strips]) {
                        settle(simd, &mut tallies[label], layer, &mut matrix[row]);
                    }
                }
            },
        );
    }
}

#[inline(always)]
fn by_strip<S: Simd>(tallies: &mut [Tallies]) -> &mut [[S::Strip; 2]] {
    cast_slice_mut(tallies)
}

/// Adds the matches of one run to the tallies of the first strips, and says whether they must be settled before the next.
#[inline(always)]
fn tally<S: Simd, const BLOCKS: usize, const TABLES: usize>(
    simd: S,
    tables: &[PairTable<BLOCKS>; TABLES],
    run: &[[Probe; 2]],
    stored: &mut [[S::Strip; 2]],
) -> bool {
    // A copy stays in registers. No instruction set has more than four strips in a block.
    let mut tallies = <[[[S::Strip; 2]; 4]; BLOCKS]>::zeroed();
    let tallies = &mut tallies.as_flattened_mut()[..stored.len()];
    tallies.copy_from_slice(stored);
    for [a, b] in run {
        let a = tables::matches(simd, tables, bytes_of(a));
        let b = tables::matches(simd, tables, bytes_of(b));
        for ((tally, &a), &b) in tallies.iter_mut().zip(cast_slice(&a)).zip(cast_slice(&b)) {
            *tally = simd.tally(*tally, a, b);
        }
    }
    stored.copy_from_slice(tallies);
    simd.are_crowded(tallies)
}

/// Empties tallies that have last met this layer into the counts of their buckets.
#[inline(always)]
fn settle<S: Simd, C: Count>(simd: S, tallies: &mut [Tallies; 2], layer: &Layer, row: &mut Row<C>) {
    if !layer.is_spill() {
        return widen(simd, tallies, row);
    }
    let mut counts = [0u16; BLOCK_BUCKETS];
    widen(simd, &mut tallies[..1], &mut counts);
    for (&owner, count) in layer.owners.iter().zip(counts) {
        let total = &mut row[usize::from(owner) % STRIPE];
        *total = total.plus(count);
    }
}

/// Empties each byte of some tallies into a count.
#[inline(always)]
fn widen<S: Simd, C: Count>(simd: S, tallies: &mut [Tallies], counts: &mut [C]) {
    for (counts, tally) in counts.chunks_exact_mut(size_of::<S::Strip>()).zip(cast_slice_mut(tallies)) {
        let [a, b] = simd.tally_bytes(std::mem::replace(tally, Zeroable::zeroed()));
        for ((count, &a), &b) in counts.iter_mut().zip(bytes_of(&a)).zip(bytes_of(&b)) {
            *count = count.plus(u16::from(a) + u16::from(b));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::problem::Problem;
    use crate::simd::{Isa, dispatch};
    use crate::split::cpu::joins::layers::LayerBuilder;
    use crate::split::cpu::joins::tables::DiagonalStats;
    use crate::split::cpu::parts::{PartSource, Parts};
    use crate::split::model::{Key, Parity, subsets};

    /// Parts of X with one queen match so often that tallies get crowded, and buckets of unequal size leave a spill.
    fn check<S: Simd>(simd: S, filter_bytes: usize) {
        let (problem, quarter) = (Problem::free(18).unwrap(), Quarter::new(18, Parity::Even, Parity::Even, 0x1ad));
        let (source, cancel) = (PartSource::new(simd, &problem, quarter.clone()), Cancel::new());
        let gains = std::array::from_fn(|diagonal| if diagonal < 32 { 3.0 } else { 0.0 });
        let builder = LayerBuilder::new(&DiagonalStats { gains, bucket_size: 100.0 }, 100);
        let queen = |i: usize| quarter.queen(&problem, i % 5, i % 9).unwrap();
        let size = |bucket: usize| if bucket.is_multiple_of(50) { 400 } else { bucket / 4 };
        let x: Vec<Vec<Key>> = (0..STRIPE).map(|bucket| (bucket..bucket + size(bucket)).map(queen).collect()).collect();
        let stripes = builder.stripes(simd, &quarter, &Vec::from_iter(x.iter().map(Vec::as_slice)), &cancel).unwrap();
        assert!(stripes[0].iter().any(|layer| layer.shared != 0));
        assert!(stripes[0].iter().any(Layer::is_spill));

        let (mut y, mut scratch, mut expected) = (ProbeFilter::default(), Parts::default(), Vec::new());
        let list = y.restart(filter_bytes);
        for (number, label) in subsets(9, 6).step_by(12).enumerate() {
            let parts = source.bucket(simd, label, &mut scratch);
            list.push(simd, number, parts, quarter.width(), builder.shortener);
            let matches = |&x: &Key| parts.all_keys().filter(|y| x & y == 0).count() as u32;
            expected.push(std::array::from_fn(|bucket| x[bucket].iter().map(matches).sum::<u32>()));
        }
        list.finish();
        assert!(expected.as_flattened().iter().any(|&count| count > 1000));

        let rows = &Vec::from_iter((0..expected.len()).map(Some));
        let mut join = DenseJoin { simd, quarter: &quarter, y: &mut y, rows, scratch: &mut DenseScratch::new() };
        for _filtered_or_kept in 0..2 {
            let mut matrix = vec![[0u32; STRIPE]; expected.len()];
            join.count(&stripes[0], &mut matrix, &cancel).unwrap();
            assert_eq!(matrix, expected);
        }
    }

    #[test]
    fn counts_equal_those_of_a_test_of_every_pair() {
        for (isa, filter_bytes) in Isa::all().flat_map(|isa| [0, 4000, usize::MAX].map(|bytes| (isa, bytes))) {
            dispatch!(isa, simd => check(simd, filter_bytes));
        }
    }
}
