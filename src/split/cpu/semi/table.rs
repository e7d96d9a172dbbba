//! For each key, the number of parts of Y that it matches, in a lane for each of some labels.
//!
//! By inclusion and exclusion, the parts that share no diagonal with a key K number the sum, over the subsets S of K, of
//! (-1)^|S| times the parts that hold all of S. Both sums are made one diagonal at a time, and neither needs a set that
//! is larger than a key. This is the trimmed Möbius inversion of Björklund, Husfeldt, Kaski and Koivisto.
//!
//! The steps wrap, and only the results have to fit. A bucket of `k` rows has at most `k!` parts, so a result fits in 16
//! bits up to 8 rows and in 32 up to 12. A sum of results over a bucket of X fits in twice as many.

use std::num::Wrapping;
use std::ops::{Add, Mul, Shl, Shr, Sub};

use bytemuck::{Pod, fill_zeroes};

use super::keys::{Buckets, KeyOrder, Merged, SETS};
use crate::simd::Simd;

/// Two entries of a table, each in half of a word; or one sum of entries.
///
/// All steps are linear, so what one half carries into the other on the way is given back by the end.
pub(super) trait Word:
    Pod
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Shl<usize, Output = Self>
    + Shr<usize, Output = Self>
{
    const HALF_BITS: usize = 4 * size_of::<Self>();

    fn of(parts: u32) -> Self;

    fn get(self) -> u64;
}

impl<T: Pod + From<u32> + Into<u64>> Word for Wrapping<T>
where
    Self: Add<Output = Self>
        + Sub<Output = Self>
        + Mul<Output = Self>
        + Shl<usize, Output = Self>
        + Shr<usize, Output = Self>,
{
    #[inline(always)]
    fn of(parts: u32) -> Self {
        Self(parts.into())
    }

    #[inline(always)]
    fn get(self) -> u64 {
        self.0.into()
    }
}

/// A sum for each lane: those of the words' lower halves, and then those of the upper.
pub(super) type Sums<E, const W: usize> = [[E; W]; 2];

/// A row of `W` words, and so of twice as many lanes, for each key.
pub(super) struct MatchTable<'a, E, const W: usize>(&'a [[E; W]]);

impl<'a, E: Word, const W: usize> MatchTable<'a, E, W> {
    /// The table of `y`'s buckets with these labels, one for each lane.
    pub fn new<S: Simd>(simd: S, order: &KeyOrder, y: &Buckets, labels: &[u32], memory: &'a mut [[E; W]]) -> Self {
        let rows = &mut memory[..order.len()];
        fill_zeroes(rows);
        for (lane, &label) in labels.iter().enumerate() {
            for it in y.get(label) {
                let word = &mut rows[it.key as usize][lane % W];
                *word = *word + (E::of(it.parts) << (lane / W * E::HALF_BITS));
            }
        }
        sweep::<S, E, W, true>(simd, order, rows, order.diagonals, order.most);
        sweep::<S, E, W, false>(simd, order, rows, order.diagonals, order.most);
        Self(rows)
    }

    /// Copies the rows at these places. The keys with one sum lie all over the table, on too many pages of memory.
    #[inline(always)]
    pub fn select(&self, places: &[u32], rows: &mut [[E; W]]) {
        rows.iter_mut().zip(places).for_each(|(row, &place)| *row = self.0[place as usize]);
    }
}

/// For each lane, its matches with a bucket of X, given the rows of the keys with the bucket's sum.
#[inline(always)]
pub(super) fn matches<E: Word, const W: usize>(rows: &[[E; W]], x: &[Merged], [lower, upper]: &mut Sums<E, W>) {
    let (mut whole_sums, mut upper_sums) = ([E::of(0); W], [E::of(0); W]);
    for it in x {
        let (row, parts) = (&rows[it.key as usize], E::of(it.parts));
        for i in 0..W {
            whole_sums[i] = whole_sums[i] + row[i] * parts;
            upper_sums[i] = upper_sums[i] + (row[i] >> E::HALF_BITS) * parts;
        }
    }
    for i in 0..W {
        lower[i] = whole_sums[i] - (upper_sums[i] << E::HALF_BITS);
    }
    *upper = upper_sums;
}

/// For each diagonal in turn, pairs the row of each set that has it with the row of that set without it. The pass over
/// `SUPERSETS` adds the first to the second. The other replaces the first by the second less the first.
///
/// `rows` are those of the sets of at most `most` out of `diagonals`. The recursion keeps most pairs in the cache.
fn sweep<S: Simd, E: Word, const W: usize, const SUPERSETS: bool>(
    simd: S,
    order: &KeyOrder,
    rows: &mut [[E; W]],
    diagonals: usize,
    most: usize,
) {
    simd.vectorize(
        #[inline(always)]
        move || {
            if let Some(pairs) = order.pairs(diagonals, most) {
                for &[without, with] in pairs {
                    let row = combine::<E, W, SUPERSETS>(&rows[usize::from(without)], &rows[usize::from(with)]);
                    rows[usize::from(if SUPERSETS { without } else { with })] = row;
                }
                return;
            }
            for (last, sets) in SETS[..diagonals].iter().enumerate() {
                let (lacking, later) = rows.split_at_mut(sets[most] as usize);
                let holding = &mut later[..sets[most - 1] as usize];
                sweep::<S, E, W, SUPERSETS>(simd, order, holding, last, most - 1);
                for (with, &place) in holding.iter_mut().zip(order.smaller(most)) {
                    let without = &mut lacking[place as usize];
                    let row = combine::<E, W, SUPERSETS>(without, with);
                    *(if SUPERSETS { without } else { with }) = row;
                }
            }
        },
    );
}

#[inline(always)]
fn combine<E: Word, const W: usize, const SUPERSETS: bool>(without: &[E; W], with: &[E; W]) -> [E; W] {
    let mut row = *without;
    for lane in 0..W {
        row[lane] = if SUPERSETS { row[lane] + with[lane] } else { row[lane] - with[lane] };
    }
    row
}
