//! The values of the row sets that some odd and some even halves make.
//!
//! Both colours have X on the odd columns, so their matrices have the same rows, and lanes for the same even labels.
//! The even colour's table comes from the even half and serves every odd half; the odd colour's the other way round.
//! So one stripe of the even colour's matrices is kept for the whole rectangle, while the odd colour's go by.

use std::hint::black_box;

use bytemuck::fill_zeroes;

use super::buckets::{Buckets, Group, Merged};
use super::keys::KeySums;
use super::table::{MatchTable, Sums, Word};
use crate::cancel::Cancel;
use crate::error::Result;
use crate::plan::Outcome;
use crate::simd::Simd;
use crate::simd::bits::Aligned;
use crate::split::model::{Parity, RowSet, SemiWeights};

/// A bucket is fetched into the cache this many buckets before its turn.
const AHEAD: usize = 3;

/// A half of a row set, with its lists on the odd and on the even columns.
pub(super) struct Half {
    pub half: u32,
    pub x: Buckets<Group>,
    pub y: Buckets<Merged>,
}

/// The halves of one parity that are in memory together.
pub(super) struct Slab<'a> {
    pub halves: Vec<Half>,
    /// The keys of their lists X.
    pub sums: KeySums<'a>,
}

/// A bucket of X that has parts, with the sum of its keys and the numbers of its half and its label.
struct Visit<'a> {
    bucket: &'a [Group],
    key_sum: u16,
    half: u16,
    row: u16,
}

/// A slab, with its buckets of X in the order of their sums.
pub(super) struct Tour<'a> {
    halves: &'a [Half],
    sums: &'a KeySums<'a>,
    visits: Vec<Visit<'a>>,
}

impl Slab<'_> {
    /// Through the buckets with these labels.
    pub fn tour(&self, labels: &[u32]) -> Tour<'_> {
        let mut visits = Vec::new();
        for (half, Half { x, .. }) in (0..).zip(&self.halves) {
            let visit = |(row, &label)| Visit { bucket: x.get(label), key_sum: x.key_sum(label) as u16, half, row };
            visits.extend((0..).zip(labels).map(visit).filter(|visit| !visit.bucket.is_empty()));
        }
        visits.sort_unstable_by_key(|visit| (visit.key_sum, visit.half, visit.row));
        Tour { halves: &self.halves, sums: &self.sums, visits }
    }
}

/// What the rectangles of one class share.
pub(super) struct SemiJoin<'a, S> {
    pub simd: S,
    pub weights: SemiWeights,
    /// The odd halves of the column sets, in rising order.
    pub labels: &'a [u32],
    pub witness: RowSet,
    pub cancel: &'a Cancel,
}

impl<S: Simd> SemiJoin<'_, S> {
    /// What a stripe of at most `2 W` even labels adds to the values of the row sets.
    pub fn evaluate<E: Word, const W: usize>(
        &self,
        [odd, even]: [&Tour; 2],
        stripe: &[u32],
        [table, kept]: &mut [Aligned; 2],
    ) -> Result<Outcome> {
        let Self { weights, labels, .. } = *self;
        let (height, width) = (odd.halves.len(), even.halves.len());
        let table = table.items(odd.sums.order.rows().max(even.sums.order.rows()));
        let kept = kept.items::<Sums<E, W>>(height * width * labels.len());

        // 1. For each odd half, find the ties of each lane, each label and each row set, where they have weight.
        let ties = |parity, halves: &[u32]| {
            let of = |own: &Half| Vec::from_iter(halves.iter().map(|&half| weights.ties(own.half, parity, half)));
            Vec::from_iter(odd.halves.iter().map(of))
        };
        let (lane_ties, label_ties) = (ties(Parity::Even, stripe), ties(Parity::Odd, labels));
        let mut set_ties = ties(Parity::Even, &Vec::from_iter(even.halves.iter().map(|it| it.half)));
        for ((ties, lanes), own) in set_ties.iter_mut().zip(&lane_ties).zip(odd.halves) {
            let own = weights.ties(own.half, Parity::Odd, own.half).filter(|_| lanes.iter().any(Option::is_some));
            ties.iter_mut().for_each(|ties| *ties = ties.zip(own).map(|(a, b)| a + b));
        }
        // The row of the kept matrices for two halves and a label, and their ties, which are at most 4.
        let entry = |i: usize, j: usize, row: usize| {
            Some(((i * width + j) * labels.len() + row, (set_ties[i][j]? + label_ties[i][row]?) as usize))
        };

        // 2. Keep the even colour's matches. A bucket that has no parts is not visited.
        if odd.visits.len() < height * labels.len() {
            fill_zeroes(kept);
        }
        for (j, own) in even.halves.iter().enumerate() {
            self.join::<E, W>(
                odd,
                (&own.y, stripe),
                (table, kept),
                #[inline(always)]
                |i, row| entry(i, j, row),
                #[inline(always)]
                |_, _, kept, matches| *kept = *matches,
            )?;
        }

        // 3. Multiply them by the odd colour's, and weigh the products.
        let mut outcome = Outcome::default();
        for (i, own) in odd.halves.iter().enumerate() {
            // By the even half, the ties and the lane. Each counts some of the 12! 12! ways to match the rows with the
            // columns of their parity, so it fits.
            let mut solutions = vec![[[[0u64; W]; 2]; 5]; width];
            self.join::<E, W>(
                even,
                (&own.y, stripe),
                (table, kept),
                #[inline(always)]
                |j, row| entry(i, j, row),
                #[inline(always)]
                |j, ties, kept, matches| {
                    let solutions = &mut solutions[j][ties];
                    for half in 0..2 {
                        for i in 0..W {
                            solutions[half][i] += kept[half][i].get() * matches[half][i].get();
                        }
                    }
                },
            )?;
            for (by_ties, even) in solutions.iter().zip(even.halves) {
                let counts = (0..).zip(by_ties).flat_map(|(ties, counts)| {
                    counts
                        .as_flattened()
                        .iter()
                        .zip(&lane_ties[i])
                        .filter_map(move |(&count, &lane)| Some((count, ties + lane?)))
                });
                let weighted = counts
                    .filter(|&(count, _)| count > 0)
                    .map(|(count, ties)| u128::from(count) * u128::from(weights.weight(ties)));
                let (value, is_witness) = (weighted.sum(), self.witness == RowSet { odd: own.half, even: even.half });
                outcome += Outcome { value, witness: if is_witness { value } else { 0 } };
            }
        }
        Ok(outcome)
    }

    /// Makes the table of a stripe of Y. For each bucket of X that has an `entry`, it hands `take` the number of its half,
    /// its ties, its row of the kept matrices, and its matches.
    fn join<E: Word, const W: usize>(
        &self,
        Tour { sums, visits, .. }: &Tour,
        y: (&Buckets<Merged>, &[u32]),
        (memory, kept): (&mut [[E; W]], &mut [Sums<E, W>]),
        entry: impl Fn(usize, usize) -> Option<(usize, usize)>,
        mut take: impl FnMut(usize, usize, &mut Sums<E, W>, &Sums<E, W>),
    ) -> Result<()> {
        self.cancel.check()?;
        let entry = |visit: &Visit| entry(visit.half.into(), visit.row.into());
        if visits.iter().all(|visit| entry(visit).is_none()) {
            return Ok(());
        }
        let (simd, table) = (self.simd, MatchTable::new(self.simd, sums, y, memory));
        let (mut selected, mut upcoming) = (Aligned::default(), visits.iter().skip(AHEAD));
        let rows = selected.items(sums.keys.iter().map(Vec::len).fold(0, usize::max) + 1);
        simd.vectorize(
            #[inline(always)]
            move || {
                for equal in visits.chunk_by(|a, b| a.key_sum == b.key_sum) {
                    let selection = table.select(&sums.keys[usize::from(equal[0].key_sum)], rows);
                    for visit in equal {
                        if let Some(visit) = upcoming.next()
                            && let Some((place, _)) = entry(visit)
                        {
                            simd.prefetch(visit.bucket);
                            simd.prefetch(&kept[place]);
                        }
                        let Some((place, ties)) = entry(visit) else { continue };
                        // SAFETY: the keys of the slab's buckets were numbered by its `sums`.
                        let sums = unsafe { selection.matches(visit.bucket) };
                        // The compiler breaks up the vectors if it sees what becomes of them.
                        take(visit.half.into(), ties, &mut kept[place], black_box(&sums));
                    }
                }
            },
        );
        Ok(())
    }
}
