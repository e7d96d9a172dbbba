//! Multiplies the light colour's counts by the weights of their column sets, a stripe at a time.
//!
//! A column set weighs 2 if both its labels rank above the row set, and 0 if either ranks below. Only where a label ties
//! does the second number of the rank decide.

use super::matrix::{Count, Row, STRIPE};
use crate::simd::Simd;
use crate::split::model::{Class, Label, Parity, RowSet};

/// The weights of one row set in one stripe of its matrix.
pub(crate) struct Weights<'a, C> {
    class: Class<'a>,
    rank: (u32, u32),
    columns: &'a [Label],
    /// The weight of each column, unless a label ties.
    scales: [C; STRIPE],
    tied: Vec<usize>,
}

impl<'a, C: Count> Weights<'a, C> {
    /// Every weight is multiplied by `factor`, which is 1 or 2.
    pub fn new(class: Class<'a>, set: RowSet, columns: &'a [Label], factor: u8) -> Self {
        let rank = class.rank(set);
        let whole = factor * (1 + u8::from(class.symmetric));
        let mut scales = [C::from(0); STRIPE];
        for (scale, label) in scales.iter_mut().zip(columns) {
            *scale = C::from(u8::from(label.rank >= rank.0) * whole * label.copies);
        }
        let tied = (0..columns.len()).filter(|&i| columns[i].rank == rank.0).collect();
        Self { class, rank, columns, scales, tied }
    }

    /// Weighs these rows, whose labels do not rank below the row set. Returns a bound on the products.
    pub fn apply<'l, S: Simd>(
        &self,
        simd: S,
        matrix: &mut [Row<C>],
        rows: impl Iterator<Item = (usize, &'l Label)>,
    ) -> u64 {
        let largest = simd.vectorize(
            #[inline(always)]
            || {
                let (scales, mut largest) = (self.scales, [C::from(0); STRIPE]);
                for (row, label) in rows {
                    let (row, copies) = (&mut matrix[row], C::from(label.copies));
                    for ((count, largest), scale) in row.iter_mut().zip(&mut largest).zip(scales) {
                        *largest = (*count).max(*largest);
                        *count = count.times(scale.times(copies));
                    }
                    if label.rank == self.rank.0 {
                        row.iter_mut().zip(self.columns).for_each(|(count, column)| self.settle(label, column, count));
                    } else {
                        self.tied.iter().for_each(|&i| self.settle(label, &self.columns[i], &mut row[i]));
                    }
                }
                largest.into_iter().fold(C::from(0), C::max)
            },
        );
        let heaviest = self.scales.into_iter().fold(C::from(0), C::max).into() * (1 + self.class.n() as u32 % 2);
        u64::from(largest.into()) * u64::from(heaviest)
    }

    /// Corrects a count that was doubled although one of its labels ties with the row set.
    #[inline(always)]
    fn settle(&self, row: &Label, column: &Label, count: &mut C) {
        // The matrix's rows are the labels of the heavy colour's list on the odd rows.
        let (odd, even) = if self.class.heavy() == Parity::Even { (row, column) } else { (column, row) };
        let second = match self.class.n() % 2 {
            0 => odd.rank.max(even.rank),
            _ => (odd.half, even.half).min((odd.mirror, even.mirror)).1,
        };
        let weight = u8::from(second > self.rank.1) + u8::from(second >= self.rank.1);
        *count = count.half().times(C::from(weight));
    }
}
