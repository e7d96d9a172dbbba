//! Row sets with clearly more queens of one colour: a dense join of the light colour, and a sparse join of the heavy
//! one in which each match is worth its entry of the light colour's matrix.
//!
//! All the odd halves of a batch share one sparse join, because blocks drawn from more parts share more diagonals. Their
//! matrices are stacked, and made a stripe of columns at a time, so that the matches find them in the cache.

use std::cmp::Reverse;
use std::ops::Range;

use bytemuck::fill_zeroes;

use super::batch::{Batch, Family, Joiner, Member, Slab, Sources, Workspace};
use super::blocks::{Block, BlockSorter};
use super::dense::DenseJoin;
use super::layers::{KeyShortener, LayerBuilder, Stripe};
use super::matrix::{Count, Row, STRIPE, Weights};
use super::sparse::SparseJoin;
use super::tables::DiagonalStats;
use crate::error::Result;
use crate::plan::Outcome;
use crate::simd::Simd;
use crate::simd::bits::LANES;
use crate::split::model::{Key, Label};

/// Sorting takes more care the more families it serves, up to this.
const PATIENCE: usize = 4;

/// Sorts the heavy colour's X into blocks, in groups as large as memory allows.
pub(crate) fn sort_into_blocks<S: Simd>(batch: &Batch<S>, x: &Slab, stats: &DiagonalStats) -> Result<Vec<Block>> {
    let patience = (batch.families.len() / 2).clamp(1, PATIENCE);
    let sorter = BlockSorter::new(batch.simd, stats, patience, batch.cancel);
    let part_bytes = BlockSorter::<S>::PART_BYTES + size_of::<Key>() + size_of::<u16>();
    let group_size = (batch.limits.passing_bytes() / part_bytes).max(LANES);
    let (mut blocks, mut keys, mut rows) = (Vec::new(), Vec::new(), Vec::new());
    for label in 0..x.labels.len() {
        for odd in 0..batch.odd_halves.len() {
            let row =
                u16::try_from(odd * x.labels.len() + label).expect("a slab has no more rows than a lane can name");
            keys.extend_from_slice(x.bucket(label, odd));
            rows.resize(keys.len(), row);
        }
        if keys.len() >= group_size || label + 1 == x.labels.len() {
            let block = |parts| Block::new(batch.simd, &x.quarter, (&keys, &rows), parts);
            blocks.extend(sorter.order(&keys)?.chunks(LANES).map(block));
            keys.clear();
            rows.clear();
        }
    }
    Ok(blocks)
}

/// Both colours' X.
pub(crate) struct LopsidedJoins<'a, S> {
    batch: &'a Batch<'a, S>,
    heavy_x: &'a Slab<'a>,
    blocks: &'a [Block],
    /// In the order of the stripes, which all odd halves share.
    columns: Vec<Label>,
    light: Vec<Vec<Stripe>>,
    shortener: KeyShortener,
}

impl<'a, S: Simd> LopsidedJoins<'a, S> {
    pub fn new(
        batch: &'a Batch<'a, S>,
        (heavy_x, blocks): (&'a Slab<'a>, &'a [Block]),
        (light_x, builder): (&Slab, &LayerBuilder),
    ) -> Result<Self> {
        let halves = 0..batch.odd_halves.len();
        let size = |label| halves.clone().map(|odd| light_x.bucket(label, odd).len()).sum::<usize>();
        let mut order: Vec<_> = (0..light_x.labels.len()).filter(|&label| size(label) > 0).collect();
        order.sort_by_cached_key(|&label| Reverse(size(label)));
        let stripes = |odd| {
            let buckets: Vec<_> = order.iter().map(|&label| light_x.bucket(label, odd)).collect();
            builder.stripes(batch.simd, &light_x.quarter, &buckets, batch.cancel)
        };
        let columns = order.iter().map(|&label| light_x.labels[label]).collect();
        let light = halves.map(stripes).collect::<Result<_>>()?;
        Ok(Self { batch, heavy_x, blocks, columns, light, shortener: builder.shortener })
    }

    /// Where a row set's matrix lies in the stack.
    fn place(&self, odd: usize) -> Range<usize> {
        let size = self.heavy_x.labels.len();
        odd * size..(odd + 1) * size
    }

    /// For each label its row of a row set's matrix, if a match can reach that.
    fn reachable(&self, member: &Member) -> Vec<Option<usize>> {
        let is_reachable = |row, label| member.demand.admits(label) && !self.heavy_x.bucket(row, member.odd).is_empty();
        self.heavy_x.labels.iter().enumerate().map(|(row, label)| is_reachable(row, label).then_some(row)).collect()
    }
}

impl<S: Simd> Joiner<S> for LopsidedJoins<'_, S> {
    fn join<C: Count>(
        &self,
        family: &Family,
        y: &Sources,
        limit: u64,
        space: &mut Workspace<S>,
    ) -> Result<Option<Outcome>> {
        let Batch { simd, class, cancel, witness, .. } = *self.batch;
        let Workspace { dense, sparse, light_matrix, light_y, bucket, .. } = space;
        // 1. List the light colour's Y.
        let labels = self.heavy_x.labels;
        self.batch.list((family, &y.light), labels, self.shortener, light_y, bucket)?;
        let reachable: Vec<_> = family.members.iter().map(|member| self.reachable(member)).collect();
        // One sum serves the whole family, so the larger orbits go into the weights.
        let least_orbit = family.members.iter().map(|member| class.orbit(member.set)).min().unwrap_or(1);
        let witness = family.members.iter().find(|member| Some(member.set) == witness);
        let mut sum = Outcome::default();

        // Rows that no join writes to stay zero for the whole family.
        let matrix = light_matrix.items::<Row<C>>(self.place(self.light.len()).start);
        fill_zeroes(matrix);
        for (stripe, columns) in self.columns.chunks(STRIPE).enumerate() {
            // 2. Count and weigh a stripe of each row set's matrix.
            for (member, rows) in family.members.iter().zip(&reachable) {
                let counts = &mut matrix[self.place(member.odd)];
                if stripe > 0 {
                    fill_zeroes(counts);
                }
                let mut join = DenseJoin { simd, quarter: &y.light.quarter, y: light_y, rows, scratch: dense };
                join.count(&self.light[member.odd][stripe], counts, cancel)?;
                let factor = (class.orbit(member.set) / least_orbit) as u8;
                let rows = rows.iter().flatten().map(|&row| (row, &labels[row]));
                if Weights::new(class, member.set, columns, factor).apply(simd, counts, rows) > limit {
                    return Ok(None);
                }
            }

            // 3. Add up the entries of the heavy colour's matches.
            let witness = witness.map_or(0..0, |member| self.place(member.odd));
            let join = SparseJoin { simd, x: self.blocks, quarter: &y.heavy.quarter, matrix, witness, cancel };
            sparse.clear();
            for (column, label) in columns.iter().enumerate().filter(|(_, label)| family.demand.admits(label)) {
                sum += join.add(sparse, y.heavy.bucket(simd, label.half, bucket), column)?;
            }
            sum += join.flush(sparse)?;
        }
        let least_orbit = u128::from(least_orbit);
        Ok(Some(Outcome { value: sum.value * least_orbit, witness: sum.witness * least_orbit }))
    }
}
