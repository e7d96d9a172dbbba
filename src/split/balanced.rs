//! Row sets whose colours are nearly equal: two dense joins, and the dot product of their matrices.

use std::cmp::Reverse;

use super::batch::{Batch, Joiner, Line, Slab, Sources, Workspace};
use super::dense::{Join, Row, Stripes, stripe_width};
use super::labels::{Label, Weigher};
use super::matrix::{Count, SQUARE, dot_transposed, largest, stride};
use super::parts::Cells;
use crate::error::Result;
use crate::plan::Outcome;
use crate::simd::Simd;

/// One colour's X for one odd half.
struct Side {
    stripes: Stripes,
    /// The labels in the order of the stripes.
    labels: Vec<Label>,
    /// For each label of the slab, its place in that order, if it has one.
    places: Vec<Option<usize>>,
}

impl Side {
    fn new<S: Simd>(simd: S, slab: &Slab, odd: usize) -> Self {
        let mut order: Vec<_> = (0..slab.labels.len()).filter(|&label| !slab.cell(label, odd).is_empty()).collect();
        order.sort_by_key(|&label| Reverse(slab.cell(label, odd).len()));
        let mut places = vec![None; slab.labels.len()];
        order.iter().enumerate().for_each(|(place, &label)| places[label] = Some(place));
        let cells: Vec<_> = order.iter().map(|&label| slab.cell(label, odd)).collect();
        let labels = order.iter().map(|&label| slab.labels[label]).collect();
        Self { stripes: Stripes::new(simd, &slab.quarter, &cells), labels, places }
    }

    /// The other colour's Y, as rows of a matrix that follow this side's order.
    fn rows<'y>(&self, y: &'y Cells, order: &[usize], stride: usize) -> Vec<Row<'y>> {
        order
            .iter()
            .filter_map(|&label| Some(Row { offset: self.places[label]? * stride, parts: y.get(label) }))
            .collect()
    }
}

/// Both colours' X, for each odd half.
pub(super) struct Joins<'a, S> {
    batch: &'a Batch<'a, S>,
    row_labels: &'a [Label],
    column_labels: &'a [Label],
    heavy: Vec<Side>,
    light: Vec<Side>,
}

impl<'a, S: Simd> Joins<'a, S> {
    pub fn new(batch: &'a Batch<'a, S>, heavy_x: &Slab<'a>, light_x: &Slab<'a>) -> Self {
        let sides = |slab| (0..batch.odd_halves.len()).map(|odd| Side::new(batch.simd, slab, odd)).collect();
        Self {
            batch,
            row_labels: heavy_x.labels,
            column_labels: light_x.labels,
            heavy: sides(heavy_x),
            light: sides(light_x),
        }
    }
}

impl<S: Simd> Joiner for Joins<'_, S> {
    fn join<C: Count>(&self, line: &Line, y: &Sources, limit: u64, space: &mut Workspace) -> Result<Option<Outcome>> {
        let Batch { simd, class, cancel, .. } = *self.batch;
        let width = stripe_width::<S>();
        let light_order = self.batch.list(&y.light, self.row_labels, line, &mut space.light_y, &mut space.cell)?;
        let heavy_order = self.batch.list(&y.heavy, self.column_labels, line, &mut space.heavy_y, &mut space.cell)?;
        let mut outcome = Outcome::default();
        for member in &line.members {
            let (heavy, light) = (&self.heavy[member.odd], &self.light[member.odd]);
            let stride = stride(light.labels.len());
            let matrix = space.light_matrix.zeroed::<C>(heavy.labels.len().next_multiple_of(SQUARE) * stride);
            let rows = heavy.rows(&space.light_y, &light_order, stride);
            let join = Join { simd, quarter: &y.light.quarter, rows: &rows, cancel };
            for stripe in 0..light.stripes.len() {
                join.count(&light.stripes, stripe, &mut matrix[stripe * width..], &mut space.tables)?;
            }
            let rows = heavy.labels.iter().enumerate().map(|(row, &label)| (row * stride, label));
            if Weigher::new(class, member.set, member.demand, &light.labels, 1).weigh(simd, matrix, rows) > limit {
                return Ok(None);
            }

            // The heavy colour's matrix comes out transposed, and is used up a stripe at a time.
            let rows = light.rows(&space.heavy_y, &heavy_order, width);
            let join = Join { simd, quarter: &y.heavy.quarter, rows: &rows, cancel };
            for (stripe, weights) in matrix.chunks(width * stride).enumerate() {
                let counts = space.heavy_matrix.zeroed::<C>(light.labels.len().next_multiple_of(SQUARE) * width);
                join.count(&heavy.stripes, stripe, counts, &mut space.tables)?;
                if u64::from(largest(simd, counts)) > limit {
                    return Ok(None);
                }
                outcome += self.batch.outcome(member.set, dot_transposed(simd, weights, stride, counts, width));
            }
        }
        Ok(Some(outcome))
    }
}
