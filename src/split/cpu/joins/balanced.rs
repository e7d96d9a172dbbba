//! Row sets whose colours are nearly equal: two dense joins, and the dot product of their matrices.

use std::cmp::Reverse;

use bytemuck::fill_zeroes;

use super::batch::{Batch, Family, Joiner, Slab, Sources, Workspace};
use super::dense::DenseJoin;
use super::layers::{KeyShortener, LayerBuilder, Stripe};
use super::matrix::{Count, Row, SQUARE, STRIPE, Weights, dot_transposed, largest};
use crate::error::Result;
use crate::plan::Outcome;
use crate::simd::Simd;
use crate::split::model::{Demand, Label};

/// One colour's X for one odd half.
struct Side {
    stripes: Vec<Stripe>,
    /// The labels in the order of the stripes.
    labels: Vec<Label>,
    /// For each label of the slab, its place in that order, if it has one.
    places: Vec<Option<usize>>,
}

impl Side {
    fn new<S: Simd>(batch: &Batch<S>, (slab, builder): (&Slab, &LayerBuilder), odd: usize) -> Result<Self> {
        let mut order: Vec<_> = (0..slab.labels.len()).filter(|&label| !slab.bucket(label, odd).is_empty()).collect();
        order.sort_by_key(|&label| Reverse(slab.bucket(label, odd).len()));
        let mut places = vec![None; slab.labels.len()];
        order.iter().enumerate().for_each(|(place, &label)| places[label] = Some(place));
        let buckets: Vec<_> = order.iter().map(|&label| slab.bucket(label, odd)).collect();
        let labels = order.iter().map(|&label| slab.labels[label]).collect();
        Ok(Self { stripes: builder.stripes(batch.simd, &slab.quarter, &buckets, batch.cancel)?, labels, places })
    }

    /// The places of the slab's labels, where they meet a demand.
    fn places_of(&self, labels: &[Label], demand: Demand) -> Vec<Option<usize>> {
        self.places.iter().zip(labels).map(|(place, label)| place.filter(|_| demand.admits(label))).collect()
    }
}

/// Both colours' X, for each odd half.
pub(crate) struct BalancedJoins<'a, S> {
    batch: &'a Batch<'a, S>,
    row_labels: &'a [Label],
    column_labels: &'a [Label],
    heavy: Vec<Side>,
    light: Vec<Side>,
    heavy_shortener: KeyShortener,
    light_shortener: KeyShortener,
}

impl<'a, S: Simd> BalancedJoins<'a, S> {
    pub fn new(
        batch: &'a Batch<'a, S>,
        heavy: (&Slab<'a>, &LayerBuilder),
        light: (&Slab<'a>, &LayerBuilder),
    ) -> Result<Self> {
        let sides = |x| (0..batch.odd_halves.len()).map(|odd| Side::new(batch, x, odd)).collect::<Result<_>>();
        Ok(Self {
            batch,
            row_labels: heavy.0.labels,
            column_labels: light.0.labels,
            heavy: sides(heavy)?,
            light: sides(light)?,
            heavy_shortener: heavy.1.shortener,
            light_shortener: light.1.shortener,
        })
    }
}

impl<S: Simd> Joiner<S> for BalancedJoins<'_, S> {
    fn join<C: Count>(
        &self,
        family: &Family,
        y: &Sources,
        limit: u64,
        space: &mut Workspace<S>,
    ) -> Result<Option<Outcome>> {
        let Batch { simd, class, cancel, .. } = *self.batch;
        let Workspace { dense, light_matrix, heavy_matrix, light_y, heavy_y, bucket, .. } = space;
        // 1. List the Y of both colours.
        self.batch.list((family, &y.light), self.row_labels, self.light_shortener, light_y, bucket)?;
        self.batch.list((family, &y.heavy), self.column_labels, self.heavy_shortener, heavy_y, bucket)?;
        let mut outcome = Outcome::default();
        for member in &family.members {
            let (heavy, light) = (&self.heavy[member.odd], &self.light[member.odd]);
            let [height, width] = [heavy, light].map(|side| side.labels.len().next_multiple_of(SQUARE));
            if height == 0 || width == 0 {
                continue;
            }

            // 2. Count and weigh the light colour's matrix.
            let weighted = light_matrix.items::<Row<C>>(light.stripes.len() * height);
            let rows = &heavy.places_of(self.row_labels, member.demand);
            let mut join = DenseJoin { simd, quarter: &y.light.quarter, y: light_y, rows, scratch: dense };
            for (stripe, (columns, counts)) in light.labels.chunks(STRIPE).zip(weighted.chunks_mut(height)).enumerate()
            {
                fill_zeroes(counts);
                join.count(&light.stripes[stripe], counts, cancel)?;
                if Weights::new(class, member.set, columns, 1).apply(simd, counts, heavy.labels.iter().enumerate())
                    > limit
                {
                    return Ok(None);
                }
            }

            // 3. The heavy colour's matrix comes out transposed, and is used up a stripe at a time.
            let counts = heavy_matrix.items::<Row<C>>(width);
            let rows = &light.places_of(self.column_labels, member.demand);
            let mut join = DenseJoin { simd, quarter: &y.heavy.quarter, y: heavy_y, rows, scratch: dense };
            for (stripe, layers) in heavy.stripes.iter().enumerate() {
                fill_zeroes(counts);
                join.count(layers, counts, cancel)?;
                if u64::from(largest(simd, counts)) > limit {
                    return Ok(None);
                }
                let rows = stripe * STRIPE..height.min((stripe + 1) * STRIPE);
                let squares = counts.chunks(STRIPE).zip(weighted.chunks(height));
                let sum = squares.map(|(counts, weighted)| dot_transposed(simd, counts, &weighted[rows.clone()])).sum();
                outcome += self.batch.outcome(member.set, sum);
            }
        }
        Ok(Some(outcome))
    }
}
