//! The values of the row sets that some odd and some even halves make.
//!
//! Both colours have X on the odd columns, so their matrices have the same rows, and lanes for the same even labels.
//! The even colour's table comes from the even half and serves every odd half; the odd colour's the other way round.
//! So one stripe of the even colour's matrices is kept for the whole rectangle, while the odd colour's go by.

use bytemuck::fill_zeroes;

use super::keys::{Buckets, KeyOrder, KeySums, Merged};
use super::table::{MatchTable, Sums, Word, matches};
use crate::cancel::Cancel;
use crate::error::Result;
use crate::plan::Outcome;
use crate::simd::Simd;
use crate::simd::bits::Aligned;
use crate::split::model::{Parity, RowSet, SemiWeights};

/// A bucket is fetched into the cache this many buckets before its turn.
const AHEAD: usize = 3;

/// A half of a row set, with its lists on the odd and on the even columns. The keys of X are numbered among those with
/// their sum, and those of Y by their place in the table.
pub(super) struct Half {
    pub half: u32,
    pub x: Buckets,
    pub y: Buckets,
}

/// The halves of one parity that are in memory together.
pub(super) struct Slab {
    pub halves: Vec<Half>,
    /// For each bucket of X that has parts, the sum of its keys and the numbers of its half and its label, in order.
    visits: Vec<[u16; 3]>,
}

impl Slab {
    pub fn new(halves: Vec<Half>, labels: &[u32]) -> Self {
        let mut visits = Vec::new();
        for (half, Half { x, .. }) in (0..).zip(&halves) {
            let filled = (0..).zip(labels).filter(|&(_, &label)| !x.get(label).is_empty());
            visits.extend(filled.map(|(row, &label)| [x.key_sum(label) as u16, half, row]));
        }
        visits.sort_unstable();
        Self { halves, visits }
    }
}

/// A bucket of X that has weight, and where it belongs.
#[derive(Clone, Copy)]
struct Visit<'a> {
    bucket: &'a [Merged],
    key_sum: usize,
    /// The number of its half in the slab.
    half: usize,
    /// The row of the kept matrices.
    kept: usize,
    /// Those of the row set and the label together, at most 4.
    ties: usize,
}

/// What the rectangles of one class share.
pub(super) struct SemiJoin<'a, S> {
    pub simd: S,
    pub weights: SemiWeights,
    /// For the even and the odd colour.
    pub keys: &'a [(KeyOrder, KeySums); 2],
    /// The odd halves of the column sets, in rising order.
    pub labels: &'a [u32],
    pub witness: RowSet,
    pub cancel: &'a Cancel,
}

impl<S: Simd> SemiJoin<'_, S> {
    /// What a stripe of at most `2 W` even labels adds to the values of the row sets.
    pub fn evaluate<'s, E: Word, const W: usize>(
        &self,
        [odd, even]: [&'s Slab; 2],
        stripe: &[u32],
        [table, kept]: &mut [Aligned; 2],
    ) -> Result<Outcome> {
        let Self { weights, keys, labels, .. } = *self;
        let (height, width) = (odd.halves.len(), even.halves.len());
        let table = table.items(keys[0].0.len().max(keys[1].0.len()));
        let kept = kept.items::<Sums<E, W>>(height * width * labels.len());

        // 1. For each odd half, find the ties of each lane, each label and each row set, where they have weight.
        let ties = |parity, halves: &[u32]| {
            let of = |own: &Half| Vec::from_iter(halves.iter().map(|&half| weights.ties(own.half, parity, half)));
            Vec::from_iter(odd.halves.iter().map(of))
        };
        let (lane_ties, label_ties) = (ties(Parity::Even, stripe), ties(Parity::Odd, labels));
        let mut set_ties = ties(Parity::Even, &Vec::from_iter(even.halves.iter().map(|it| it.half)));
        for ((ties, lanes), own) in set_ties.iter_mut().zip(&lane_ties).zip(&odd.halves) {
            let own = weights.ties(own.half, Parity::Odd, own.half).filter(|_| lanes.iter().any(Option::is_some));
            ties.iter_mut().for_each(|ties| *ties = ties.zip(own).map(|(a, b)| a + b));
        }
        let visit = |[i, j]: [usize; 2], slab: &'s Slab, [key_sum, half, row]: [usize; 3]| {
            let ties = (set_ties[i][j]? + label_ties[i][row]?) as usize;
            let kept = (i * width + j) * labels.len() + row;
            Some(Visit { bucket: slab.halves[half].x.get(labels[row]), key_sum, half, kept, ties })
        };

        // 2. Keep the even colour's matches. A bucket that has no parts is not visited.
        if odd.visits.len() < height * labels.len() {
            fill_zeroes(kept);
        }
        let mut visits = Vec::new();
        for (j, own) in even.halves.iter().enumerate() {
            visits.clear();
            visits.extend(odd.visits.iter().map(|it| it.map(usize::from)).filter_map(|it| visit([it[1], j], odd, it)));
            self.join::<E, W>(
                (&keys[0], &own.y, stripe),
                table,
                &visits,
                kept,
                #[inline(always)]
                |_, kept, matches| *kept = *matches,
            )?;
        }

        // 3. Multiply them by the odd colour's, and weigh the products.
        let mut outcome = Outcome::default();
        for (i, own) in odd.halves.iter().enumerate() {
            visits.clear();
            visits
                .extend(even.visits.iter().map(|it| it.map(usize::from)).filter_map(|it| visit([i, it[1]], even, it)));
            // By the even half, the ties and the lane. Each counts some of the 12! 12! ways to match the rows with the
            // columns of their parity, so it fits.
            let mut solutions = vec![[[[0u64; W]; 2]; 5]; width];
            self.join::<E, W>(
                (&keys[1], &own.y, stripe),
                table,
                &visits,
                kept,
                #[inline(always)]
                |visit, kept, matches| {
                    let solutions = &mut solutions[visit.half][visit.ties];
                    for half in 0..2 {
                        for i in 0..W {
                            solutions[half][i] += kept[half][i].get() * matches[half][i].get();
                        }
                    }
                },
            )?;
            for (by_ties, even) in solutions.iter().zip(&even.halves) {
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

    /// Makes the table of a stripe of Y, and hands `take` the matches of each bucket with its row of the kept matrices.
    fn join<E: Word, const W: usize>(
        &self,
        ((order, sums), y, stripe): (&(KeyOrder, KeySums), &Buckets, &[u32]),
        memory: &mut [[E; W]],
        visits: &[Visit],
        kept: &mut [Sums<E, W>],
        mut take: impl FnMut(&Visit, &mut Sums<E, W>, &Sums<E, W>),
    ) -> Result<()> {
        self.cancel.check()?;
        if visits.is_empty() {
            return Ok(());
        }
        let (simd, table) = (self.simd, MatchTable::<E, W>::new(self.simd, order, y, stripe, memory));
        let mut selected = Aligned::default();
        let longest = sums.places.iter().map(Vec::len).fold(0, usize::max);
        let rows = selected.items(longest);
        simd.vectorize(
            #[inline(always)]
            move || {
                for (number, visit) in visits.iter().enumerate() {
                    if let Some(upcoming) = visits.get(number + AHEAD) {
                        simd.prefetch(upcoming.bucket);
                        simd.prefetch(&kept[upcoming.kept]);
                    }
                    if number == 0 || visits[number - 1].key_sum != visit.key_sum {
                        table.select(&sums.places[visit.key_sum], rows);
                    }
                    // A function of its own, since the compiler breaks up the vectors if it sees what becomes of them.
                    let mut sums = [[E::of(0); W]; 2];
                    simd.vectorize(
                        #[inline(always)]
                        || matches(rows, visit.bucket, &mut sums),
                    );
                    take(visit, &mut kept[visit.kept], &sums);
                }
            },
        );
        Ok(())
    }
}
