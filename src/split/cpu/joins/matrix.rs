//! The matrix of one colour's counts, by the two labels of a column set, and their weights.
//!
//! Counts start 16 bits wide, which halves the cache that they take. They saturate, each matrix is checked for that
//! as it is weighted, and the work is then done again with 32 bits. Those always suffice. A count is at most the
//! product of two buckets' sizes, and a bucket of `k` rows has at most `k!` parts. The dense join takes no colour of more
//! than 16 queens, so a count is at most 8! 8!, and 8! 7! where its weight can pass 2; no weight passes 8.

use bytemuck::Pod;

use crate::simd::bits::COLUMNS;
use crate::simd::{Simd, transposed};
use crate::split::model::{Class, Label, Parity, RowSet};

/// The number of buckets in a stripe: two blocks share the cost of picking and decoding each probe. The vector layer
/// numbers the entries of a matrix this wide.
pub(crate) const STRIPE: usize = COLUMNS;

/// An entry of the matrix.
pub(crate) trait Count: Pod + Ord + From<u8> + Into<u32> {
    /// The sum, or the largest value if it does not fit.
    fn plus(self, more: u16) -> Self;

    /// The product, or anything if it does not fit.
    fn times(self, factor: Self) -> Self;

    fn half(self) -> Self;

    /// Wide enough for a sum of products over any one row set.
    type Sum: Copy + Default + From<u64> + Into<u128> + std::ops::AddAssign;

    fn product(self, other: Self) -> Self::Sum;
}

macro_rules! count {
    ($count:ty, $product:ty, $sum:ty) => {
        impl Count for $count {
            #[inline(always)]
            fn plus(self, more: u16) -> Self {
                self.saturating_add(more.into())
            }

            #[inline(always)]
            fn times(self, factor: Self) -> Self {
                self.wrapping_mul(factor)
            }

            #[inline(always)]
            fn half(self) -> Self {
                self / 2
            }

            type Sum = $sum;

            #[inline(always)]
            fn product(self, other: Self) -> $sum {
                (<$product>::from(self) * <$product>::from(other)).into()
            }
        }
    };
}

// A row set has fewer than 2^28 column sets.
count!(u16, u32, u64);
count!(u32, u64, u128);

/// The counts of one label with each label of a stripe.
pub(crate) type Row<C> = [C; STRIPE];

/// The largest count.
pub(crate) fn largest<S: Simd, C: Count>(simd: S, matrix: &[Row<C>]) -> u32 {
    simd.vectorize(
        #[inline(always)]
        || matrix.as_flattened().iter().fold(C::from(0), |most, &count| most.max(count)).into(),
    )
}

/// The side of the squares in which [`dot_transposed`] works.
pub(crate) const SQUARE: usize = 16;

/// The sum of `a[i][j] * b[j][i]`. Each has a whole number of squares' rows, and at most a stripe's.
pub(crate) fn dot_transposed<S: Simd, C: Count>(simd: S, a: &[Row<C>], b: &[Row<C>]) -> u128 {
    simd.vectorize(
        #[inline(always)]
        || {
            let mut sums = [C::Sum::default(); SQUARE];
            for (i, a) in a.as_chunks::<SQUARE>().0.iter().enumerate().take(STRIPE / SQUARE) {
                for (j, b) in b.as_chunks::<SQUARE>().0.iter().enumerate().take(STRIPE / SQUARE) {
                    let mut square = [[C::from(0); SQUARE]; SQUARE];
                    square.iter_mut().zip(a).for_each(|(to, row)| *to = row.as_chunks().0[j]);
                    for (a, b) in transposed(square).iter().zip(b) {
                        for ((sum, a), b) in sums.iter_mut().zip(a).zip(b.as_chunks::<SQUARE>().0[i]) {
                            *sum += a.product(b);
                        }
                    }
                }
            }
            sums.into_iter().map(Into::into).sum()
        },
    )
}

/// The weights of one row set in one stripe of its matrix.
///
/// A column set weighs 2 if both its labels rank above the row set, and 0 if either ranks below. Only where a label ties
/// does the second number of the rank decide.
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
