//! The matrix of one colour's counts, by the two labels of a column set.
//!
//! Counts start 16 bits wide, which halves the cache that they take. They saturate, each matrix is checked for that
//! as it is weighted, and the work is then done again with 32 bits. Those always suffice. A count is at most the
//! product of two cells' sizes, and a cell of `k` rows has at most `k!` parts. The dense join takes no colour of more
//! than 16 queens, so a count is at most 8! 8!, and 8! 7! where its weight can pass 2; no weight passes 8.

use bytemuck::{Pod, cast_slice_mut};

use crate::simd::Simd;
use crate::simd::bits::Lanes;

/// A cell of the matrix.
pub(super) trait Count: Pod + Ord + From<u8> + Into<u32> {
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

/// Memory for a matrix of either width.
#[derive(Default)]
pub(super) struct Matrix(Vec<Lanes>);

impl Matrix {
    /// That many counts, all zero.
    pub fn zeroed<C: Count>(&mut self, len: usize) -> &mut [C] {
        self.0.clear();
        self.0.resize((len * size_of::<C>()).div_ceil(size_of::<Lanes>()), Lanes([0; 8]));
        &mut cast_slice_mut(&mut self.0)[..len]
    }
}

/// The distance between rows of this many counts: an odd number of cache lines, so that a column of the matrix does not
/// crowd into a few of the cache's sets.
pub(super) fn stride(columns: usize) -> usize {
    columns.next_multiple_of(64) + 32
}

/// The largest count.
pub(super) fn largest<S: Simd, C: Count>(simd: S, matrix: &[C]) -> u32 {
    simd.vectorize(
        #[inline(always)]
        || matrix.iter().fold(C::from(0), |most, &count| most.max(count)).into(),
    )
}

/// The side of the squares in which [`dot_transposed`] works.
pub(super) const SQUARE: usize = 8;

/// The sum of `a[i][j] * b[j][i]`, where `b` has rows of `b_stride` counts, and `a` as many rows as that.
pub(super) fn dot_transposed<S: Simd, C: Count>(simd: S, a: &[C], a_stride: usize, b: &[C], b_stride: usize) -> u128 {
    simd.vectorize(
        #[inline(always)]
        || {
            let mut sum = C::Sum::default();
            for (j, b_rows) in b.chunks_exact(SQUARE * b_stride).enumerate() {
                for (i, a_rows) in a.chunks_exact(SQUARE * a_stride).enumerate() {
                    let a: [&[C]; SQUARE] = std::array::from_fn(|k| &a_rows[k * a_stride + j * SQUARE..][..SQUARE]);
                    let b: [&[C]; SQUARE] = std::array::from_fn(|k| &b_rows[k * b_stride + i * SQUARE..][..SQUARE]);
                    for (k, a) in a.iter().enumerate() {
                        for (l, &a) in a.iter().enumerate() {
                            sum += a.product(b[l][k]);
                        }
                    }
                }
            }
            sum.into()
        },
    )
}
