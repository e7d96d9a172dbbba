//! Sorts the parts of X into layers, greedily, for the most parts at the least cost. Any choice gives the same count.

use std::borrow::Cow;

use super::layers::{BLOCK_BUCKETS, Layer, Stripe};
use super::short_key::{KeyShortener, SHORT_KEY_BITS, ShortKey};
use crate::cancel::Cancel;
use crate::error::Result;
use crate::simd::Simd;
use crate::simd::bits::LANES;
use crate::split::cpu::joins::diagonal_stats::DiagonalStats;
use crate::split::cpu::joins::matrix::STRIPE;
use crate::split::cpu::joins::planes::{VACANT, planes};
use crate::split::model::{Key, Quarter, bits};

/// What it costs to start a run and to keep its tallies, in probes.
const RUN_COST: f32 = 6.0;

/// What it costs to filter Y for a layer and to build its tables, where probing all of Y costs 1.
const FILTER_COST: f32 = 0.06;

/// What it costs to add one byte of a spill to its bucket's count, where a run's start costs 1.
const SPILL_COST: f32 = 0.15;

/// A layer that each bucket of Y meets with fewer probes than this, over all lists, does not repay a careful choice.
const MIN_PROBES: f32 = 100.0;

/// Sorts the parts of X into layers, for a Y of known statistics.
pub(crate) struct LayerBuilder {
    pub shortener: KeyShortener,
    /// For each diagonal of a short key, the share of Y that leaves it free.
    shares: [f32; SHORT_KEY_BITS],
    /// What a layer that shares diagonals costs beside its probes, where probing all of Y costs 1.
    overhead: f32,
    /// The same for a layer that shares none.
    plain_overhead: f32,
    /// Whether sharing is worth the time that it takes to choose.
    is_choosy: bool,
}

/// Up to 64 parts of one bucket, as bits.
struct PartSet<'a> {
    keys: &'a [Key],
    /// For each diagonal of a short key, the parts that hold it.
    holders: [u64; SHORT_KEY_BITS],
    /// The parts that are in no layer yet.
    left: u64,
    /// Those of them that hold the diagonals of the layer being built.
    fitting: u64,
}

impl LayerBuilder {
    /// For an X that will meet this many lists of Y.
    pub fn new(stats: &DiagonalStats, lists: usize) -> Self {
        let shortener = KeyShortener::new(stats);
        let plain_overhead = RUN_COST / stats.bucket_size.max(1.0);
        Self {
            shortener,
            shares: std::array::from_fn(|bit| (-stats.gains[shortener.diagonal(bit)]).exp()),
            overhead: FILTER_COST + 1.5 * plain_overhead,
            plain_overhead,
            is_choosy: lists as f32 * stats.bucket_size >= MIN_PROBES,
        }
    }

    /// The fullest bucket sets a stripe's depth, so buckets of like size should be neighbours.
    pub fn stripes<S: Simd>(
        &self,
        simd: S,
        quarter: &Quarter,
        buckets: &[&[Key]],
        cancel: &Cancel,
    ) -> Result<Vec<Stripe>> {
        let stripe = |buckets| {
            cancel.check()?;
            Ok(simd.vectorize(
                #[inline(always)]
                || self.stripe(simd, buckets, quarter.spare_diagonal()),
            ))
        };
        buckets.chunks(STRIPE).map(stripe).collect()
    }

    /// Makes one stripe, whose blocks end with the `spare` plane. Layers that share the same diagonals are neighbours.
    #[inline(always)]
    fn stripe<S: Simd>(&self, simd: S, buckets: &[&[Key]], spare: usize) -> Stripe {
        // The parts with the fewest diagonals to share go first, since they fit the fewest layers.
        let (mut layers, mut sorted) = (Vec::new(), Vec::from_iter(buckets.iter().copied().map(Cow::from)));
        if self.is_choosy {
            sorted.iter_mut().for_each(|bucket| {
                bucket.to_mut().sort_unstable_by_key(|&key| self.shortener.short_key(key).count_ones())
            });
        }
        let mut buckets: Vec<_> = sorted.iter().map(|_| Vec::new()).collect();
        for (sets, bucket) in buckets.iter_mut().zip(&sorted) {
            for keys in bucket.chunks(64) {
                sets.push(self.set(simd, keys));
            }
        }
        while buckets.iter().flatten().any(|set| set.left != 0) {
            buckets.iter_mut().flatten().for_each(|set| set.fitting = set.left);
            if self.should_spill(&buckets) {
                layers.push(spill(simd, &buckets, spare));
                break;
            }
            let shared = if self.is_choosy { self.choose(&mut buckets) } else { 0 };
            let mut blocks = [None, None];
            for (block, buckets) in blocks.iter_mut().zip(buckets.chunks_mut(BLOCK_BUCKETS)) {
                if buckets.iter().flatten().any(|set| set.fitting != 0) {
                    *block = Some(planes(simd, &take_fitting(buckets))[..=spare].into());
                }
            }
            layers.push(Layer { shared, diagonals: self.shortener.key(shared), blocks, owners: Box::default() });
        }
        layers.sort_by_key(|layer| (!layer.is_spill(), layer.shared));
        layers
    }

    #[inline(always)]
    fn set<'a, S: Simd>(&self, simd: S, keys: &'a [Key]) -> PartSet<'a> {
        let holders = self.shortener.holders(simd, keys.iter().copied());
        PartSet { keys, holders, left: u64::MAX >> (64 - keys.len()), fitting: 0 }
    }

    /// Whether the parts that are left fit in one block, and cost less there than in their own bytes.
    #[inline(always)]
    fn should_spill(&self, buckets: &[Vec<PartSet>]) -> bool {
        let bytes = |sets: &Vec<PartSet>| left(sets).div_ceil(8);
        let blocks: u32 = buckets.chunks(BLOCK_BUCKETS).filter_map(|side| side.iter().map(bytes).max()).sum();
        let bytes: u32 = buckets.iter().map(bytes).sum();
        bytes as usize <= BLOCK_BUCKETS && 1.0 + bytes as f32 * SPILL_COST * self.plain_overhead < blocks as f32
    }

    /// Adds diagonals to a layer while that raises its parts per cost.
    #[inline(always)]
    fn choose(&self, buckets: &mut [Vec<PartSet>]) -> ShortKey {
        let plain: u32 = buckets.iter().map(|sets| left(sets).min(8)).sum();
        let (mut best, mut shared, mut share) = (plain as f32 / (1.0 + self.plain_overhead), 0, 1.0);
        loop {
            let mut gained = [0; SHORT_KEY_BITS];
            for sets in &*buckets {
                let mut counts = [0; SHORT_KEY_BITS];
                for set in sets {
                    for (count, holders) in counts.iter_mut().zip(set.holders) {
                        *count += (holders & set.fitting).count_ones();
                    }
                }
                gained.iter_mut().zip(counts).for_each(|(gained, count)| *gained += count.min(8));
            }
            let scores = (0..SHORT_KEY_BITS).filter(|bit| shared >> bit & 1 == 0);
            let scores = scores.map(|bit| (gained[bit] as f32 / (share * self.shares[bit] + self.overhead), bit));
            match scores.max_by(|a, b| a.0.total_cmp(&b.0)) {
                Some((score, bit)) if score > best => {
                    (best, shared, share) = (score, shared | 1 << bit, share * self.shares[bit]);
                    buckets.iter_mut().flatten().for_each(|set| set.fitting &= set.holders[bit]);
                }
                _ => return shared,
            }
        }
    }
}

/// The number of a bucket's parts that are in no layer yet.
#[inline(always)]
fn left(sets: &[PartSet]) -> u32 {
    sets.iter().map(|set| set.left.count_ones()).sum()
}

/// Takes up to eight of the fitting parts from each bucket of a block.
#[inline(always)]
fn take_fitting(buckets: &mut [Vec<PartSet>]) -> [Key; LANES] {
    let mut keys = [VACANT; LANES];
    for (byte, sets) in buckets.iter_mut().enumerate() {
        let mut lanes = 8 * byte..8 * byte + 8;
        for set in sets {
            for (part, lane) in bits(set.fitting).zip(&mut lanes) {
                keys[lane] = set.keys[part];
                set.left ^= 1 << part;
            }
        }
    }
    keys
}

/// Makes a layer of all the parts that are left, in which a bucket takes as many bytes as it needs.
#[inline(always)]
fn spill<S: Simd>(simd: S, buckets: &[Vec<PartSet>], spare: usize) -> Layer {
    let (mut keys, mut owners) = ([VACANT; LANES], Vec::new());
    for (bucket, sets) in buckets.iter().enumerate() {
        let left = sets.iter().flat_map(|set| bits(set.left).map(|part| set.keys[part]));
        for (lane, key) in (8 * owners.len()..).zip(left) {
            keys[lane] = key;
            owners.resize(lane / 8 + 1, bucket as u8);
        }
    }
    let blocks = [Some(planes(simd, &keys)[..=spare].into()), None];
    Layer { shared: 0, diagonals: 0, blocks, owners: owners.into() }
}
