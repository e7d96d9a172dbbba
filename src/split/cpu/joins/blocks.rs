//! X as the sparse join takes it: blocks of parts that share diagonals. Each part names its own row of the matrix.

use bytemuck::{Zeroable, cast_slice, cast_slice_mut};

use super::tables::{DiagonalStats, VACANT, Windows, planes};
use crate::cancel::Cancel;
use crate::error::Result;
use crate::simd::Simd;
use crate::simd::bits::{LANES, Lanes};
use crate::simd::words::{MAX_LANES, WordVector};
use crate::split::model::{Key, Quarter};

/// The vectors that a block's rows fill.
const ROW_VECTORS: usize = LANES * size_of::<u16>() / size_of::<Lanes>();

/// Up to 512 parts of X.
pub(crate) struct Block {
    /// The diagonals that all its parts hold.
    pub shared: Key,
    /// For each lane its row of the matrix, and then the planes.
    pub vectors: Box<[Lanes]>,
}

impl Block {
    /// The parts with these numbers, out of many with a key and a row each.
    pub fn new<S: Simd>(simd: S, quarter: &Quarter, (keys, rows): (&[Key], &[u16]), parts: &[u32]) -> Self {
        simd.vectorize(
            #[inline(always)]
            || {
                let (mut vectors, mut block, mut shared) = ([Lanes::zeroed(); ROW_VECTORS], [VACANT; LANES], !0);
                for (lane, (row, &part)) in cast_slice_mut(&mut vectors).iter_mut().zip(parts).enumerate() {
                    *row = rows[part as usize];
                    block[lane] = keys[part as usize];
                    shared &= keys[part as usize];
                }
                Self { shared, vectors: [&vectors, &planes(simd, &block)[..=quarter.spare_diagonal()]].concat().into() }
            },
        )
    }

    #[inline(always)]
    pub fn rows(&self) -> &[u16; LANES] {
        &cast_slice(&self.vectors).as_chunks().0[0]
    }

    #[inline(always)]
    pub fn planes(&self) -> &[Lanes] {
        &self.vectors[ROW_VECTORS..]
    }
}

/// How much it counts against a diagonal that few parts of X hold it, since they have fewer others to share.
const RARITY_PRICE: f32 = 0.7;

/// Those of a part's diagonals that are worth sharing, and [`LEFT`]. It is zero once the part is in a block.
type Mark = u32;

/// Stands in a mark in place of one diagonal, for as long as the part is in no block.
const LEFT: Mark = 1;

/// Each pool is drawn from the last by a new diagonal, or has under half as many parts.
const MAX_POOLS: usize = 2 * Mark::BITS as usize;

/// Some of the parts, from which blocks are taken.
#[derive(Clone, Default)]
struct Pool {
    len: usize,
    /// Zeros follow the last, up to a whole vector.
    marks: Vec<Mark>,
    /// Where each part is in the pool that this was drawn from.
    origins: Vec<u32>,
}

/// What Y looks like, and how hard to try.
///
/// The best blocks come from a greedy choice: take the diagonals that rule out most of Y and that a whole block of the
/// remaining parts still shares. That costs a pass over X for each block. A tree of splits is cheap but leaves half
/// the gain. This goes between the two: it splits like the tree, but takes only the best few blocks from each branch
/// before it looks again.
pub(crate) struct BlockSorter<'a, S> {
    simd: S,
    stats: &'a DiagonalStats,
    windows: Windows<16>,
    /// A branch gives up one in this many of its blocks at a time.
    patience: usize,
    cancel: &'a Cancel,
}

impl<'a, S: Simd> BlockSorter<'a, S> {
    /// About what it takes for each part that it orders.
    pub const PART_BYTES: usize = 28;

    pub fn new(simd: S, stats: &'a DiagonalStats, patience: usize, cancel: &'a Cancel) -> Self {
        Self { simd, stats, windows: Windows::new(stats), patience, cancel }
    }

    /// The numbers of the parts, in an order where each run of [`LANES`] is a good block. Any gives the same count.
    pub fn order(&self, keys: &[Key]) -> Result<Vec<u32>> {
        let marks = keys.iter().map(|&key| self.windows.of(key) | LEFT).chain([0; MAX_LANES]).collect();
        let (mut pools, mut order) = (vec![Pool::default(); MAX_POOLS], Vec::with_capacity(keys.len()));
        pools[0] = Pool { len: keys.len(), marks, origins: Vec::new() };
        self.peel(&mut pools, keys.len(), LEFT, &mut order)?;
        Ok(order)
    }

    /// Adds the places of this many parts of the first pool to `order`, in its best blocks. The diagonals in `spent`
    /// are shared by all of the pool, or by too little of it.
    fn peel(&self, pools: &mut [Pool], mut wanted: usize, mut spent: Mark, order: &mut Vec<u32>) -> Result<()> {
        let (pool, deeper) = pools.split_first_mut().expect("there are pools for the deepest branch");
        let mut left = pool.len;
        while wanted >= LANES {
            self.cancel.check()?;
            let is_thin = 2 * left < pool.len;
            let Some(bit) = is_thin.then_some(LEFT).or_else(|| self.best_diagonal(pool, spent)) else { break };
            deeper[0].draw(self.simd, pool, bit);
            let blocks = deeper[0].len / LANES;
            if blocks == 0 {
                spent |= bit;
                continue;
            }
            let taken = if is_thin { wanted } else { (blocks / self.patience).clamp(1, wanted / LANES) * LANES };
            let start = order.len();
            self.peel(deeper, taken, spent | bit, order)?;
            for place in &mut order[start..] {
                *place = deeper[0].origins[*place as usize];
                pool.marks[*place as usize] = 0;
            }
            (left, wanted) = (left - taken, wanted - taken);
        }
        order.extend((0..pool.len as u32).filter(|&place| pool.marks[place as usize] != 0).take(wanted));
        Ok(())
    }

    /// The diagonal that rules out most of Y for the least of X, among those that seem to fill a block.
    fn best_diagonal(&self, pool: &Pool, spent: Mark) -> Option<Mark> {
        let users: [u32; Mark::BITS as usize] = self.simd.vectorize(
            #[inline(always)]
            || {
                let sample = std::array::from_fn(|i| pool.marks[i * pool.len / LANES].into());
                let mut users = [LANES as u32; _];
                for (users, plane) in users.iter_mut().zip(&planes(self.simd, &sample)) {
                    *users -= plane.0.iter().map(|word| word.count_ones()).sum::<u32>();
                }
                users
            },
        );
        let gain = |bit| self.stats.gains[self.windows.diagonal(bit)];
        (0..users.len())
            .filter(|&bit| spent >> bit & 1 == 0 && users[bit] as usize * pool.len >= LANES * LANES)
            .map(|bit| (gain(bit) + RARITY_PRICE * (users[bit] as f32).ln(), 1 << bit))
            .max_by(|a, b| a.0.total_cmp(&b.0))
            .map(|(_, bit)| bit)
    }
}

impl Pool {
    /// Becomes those parts of another pool whose marks have this bit.
    fn draw<S: Simd>(&mut self, simd: S, from: &Self, bit: Mark) {
        /// The pool grows by at most this many parts at a time.
        const STEP: usize = 4096;

        self.len = 0;
        for start in (0..from.len).step_by(STEP) {
            let room = self.marks.len().max(self.len + STEP + MAX_LANES);
            self.marks.resize(room, 0);
            self.origins.resize(room, 0);
            let (marks, origins) = (&mut self.marks[self.len..], &mut self.origins[self.len..]);
            let from = &from.marks[start..from.len.min(start + STEP).next_multiple_of(MAX_LANES)];
            self.len += simd.vectorize(
                #[inline(always)]
                move || {
                    let (bit, zero, mut len) = (simd.splat_word(bit), simd.splat_word(0), 0);
                    let lanes = simd.load_words(&std::array::from_fn::<_, MAX_LANES, _>(|lane| lane as u32));
                    for (place, from) in
                        (start..).step_by(S::WordVector::LANES).zip(from.chunks_exact(S::WordVector::LANES))
                    {
                        let from = simd.load_words(from);
                        let (choice, count) = (from & bit).choose(zero);
                        from.pack(choice, &mut marks[len..]);
                        (simd.splat_word(place as u32) | lanes).pack(choice, &mut origins[len..]);
                        len += count;
                    }
                    len
                },
            );
        }
        self.marks[self.len..][..MAX_LANES].fill(0);
    }
}
