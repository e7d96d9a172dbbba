//! X as the dense join takes it: buckets side by side in *stripes*, one for each byte of a block.
//!
//! A stripe is a stack of *layers*, each a block with up to eight more parts of every bucket. Parts are chosen so that a
//! layer's all hold the same few diagonals, and it meets only the parts of Y that leave those free.

use std::borrow::Cow;

use bytemuck::{bytes_of_mut, cast};

use super::matrix::STRIPE;
use super::tables::{DiagonalStats, VACANT, Windows, planes};
use crate::cancel::Cancel;
use crate::error::Result;
use crate::simd::Simd;
use crate::simd::bits::{LANES, Lanes};
use crate::split::model::{Key, Quarter, bits};

/// The number of buckets in a block.
pub(crate) const BLOCK_BUCKETS: usize = LANES / 8;

const _: () = assert!(STRIPE == 2 * BLOCK_BUCKETS);

/// The layers of one stripe. A spill comes first, since it cannot share tallies with the others.
pub(crate) type Stripe = Vec<Layer>;

/// Up to eight parts from each bucket of a stripe.
pub(crate) struct Layer {
    /// Diagonals that all its parts hold.
    pub shared: ShortKey,
    /// The same as a key.
    pub diagonals: Key,
    /// The planes of the stripe's two sides, where they have any parts.
    pub blocks: [Option<Box<[Lanes]>>; 2],
    /// In a *spill*, which stands in for several nearly empty layers, the bucket that each byte belongs to.
    pub owners: Box<[u8]>,
}

impl Layer {
    #[inline(always)]
    pub fn is_spill(&self) -> bool {
        !self.owners.is_empty()
    }
}

/// Those of a key's diagonals that a layer can share, as a [`KeyShortener`] chose them.
pub(crate) type ShortKey = u16;

const SHORT_KEY_BITS: usize = ShortKey::BITS as usize;

/// The diagonals that make a short key.
pub(crate) type KeyShortener = Windows<{ SHORT_KEY_BITS / 2 }>;

impl KeyShortener {
    #[inline(always)]
    pub fn short_key(self, key: Key) -> ShortKey {
        self.of(key) as ShortKey
    }

    /// The diagonals of a short key.
    pub fn key(self, short_key: ShortKey) -> Key {
        bits(short_key.into()).map(|bit| 1 << self.diagonal(bit)).sum()
    }

    /// For each diagonal of a short key, which of up to 64 keys hold it.
    #[inline(always)]
    pub fn holders<S: Simd>(self, simd: S, keys: impl Iterator<Item = Key>) -> [u64; SHORT_KEY_BITS] {
        let mut bytes = [Lanes([0; 8]); 2];
        let [low, high] = &mut bytes;
        for ((low, high), key) in bytes_of_mut(low).iter_mut().zip(bytes_of_mut(high)).zip(keys) {
            [*low, *high] = self.short_key(key).to_le_bytes();
        }
        cast([simd.bit_columns(bytes[0]), simd.bit_columns(bytes[1])])
    }
}

/// What it costs to start a run and to keep its tallies, in probes.
const RUN_COST: f32 = 6.0;

/// What it costs to filter Y for a layer and to build its tables, where probing all of Y costs 1.
const FILTER_COST: f32 = 0.06;

/// What it costs to add one byte of a spill to its bucket's count, where a run's start costs 1.
const SPILL_COST: f32 = 0.15;

/// A layer that each bucket of Y meets with fewer probes than this, over all lists, does not repay a careful choice.
const MIN_PROBES: f32 = 100.0;

/// Sorts the parts of X into layers, greedily, for the most parts at the least cost. Any choice gives the same count.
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
