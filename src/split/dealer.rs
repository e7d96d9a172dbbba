//! Deals the parts of X into layers, greedily, for the most parts at the least cost. Any deal gives the same count.

use std::borrow::Cow;

use super::parts::{Key, Quarter};
use super::planes::{VACANT, planes};
use super::row_set::bits;
use super::stripes::{BLOCK_CELLS, Layer, STRIPE, Stripe};
use super::tags::{TAG_BITS, Tag, Tagger};
use super::usage::Usage;
use crate::Cancel;
use crate::error::Result;
use crate::simd::Simd;
use crate::simd::bits::LANES;

/// What it costs to start a run and to keep its tallies, in probes.
const RUN_COST: f32 = 6.0;

/// What it costs to sift Y for a layer and to build its tables, where probing all of Y costs 1.
const SIFT_COST: f32 = 0.06;

/// What it costs to add one byte of a spill to its cell's count, where a run's start costs 1.
const SPILL_COST: f32 = 0.15;

/// A layer that each cell of Y meets with fewer probes than this, over all lists, does not repay a careful deal.
const LEAST_PROBES: f32 = 100.0;

/// Deals the parts of X into layers, for a Y of known usage.
pub(super) struct Dealer {
    pub tagger: Tagger,
    /// For each diagonal of a tag, the share of Y that leaves it free.
    shares: [f32; TAG_BITS],
    /// What a layer that shares diagonals costs beside its probes, where probing all of Y costs 1.
    overhead: f32,
    /// The same for a layer that shares none.
    plain_overhead: f32,
    /// Whether sharing is worth the time that it takes to deal.
    is_choosy: bool,
}

/// Up to 64 parts of one cell, as bits.
struct Hand<'a> {
    keys: &'a [Key],
    /// For each diagonal of a tag, the parts that hold it.
    holders: [u64; TAG_BITS],
    /// The parts that are in no layer yet.
    left: u64,
    /// Those of them that hold the diagonals of the layer being dealt.
    fitting: u64,
}

impl Dealer {
    /// For an X that will meet this many lists of Y.
    pub fn new(usage: &Usage, lists: usize) -> Self {
        let tagger = Tagger::new(usage);
        let plain_overhead = RUN_COST / usage.cell_size.max(1.0);
        Self {
            tagger,
            shares: std::array::from_fn(|bit| (-usage.gains[tagger.diagonal(bit)]).exp()),
            overhead: SIFT_COST + 1.5 * plain_overhead,
            plain_overhead,
            is_choosy: lists as f32 * usage.cell_size >= LEAST_PROBES,
        }
    }

    /// The fullest cell sets a stripe's depth, so cells of like size should be neighbours.
    pub fn stripes<S: Simd>(
        &self,
        simd: S,
        quarter: &Quarter,
        cells: &[&[Key]],
        cancel: &Cancel,
    ) -> Result<Vec<Stripe>> {
        let stripe = |cells| {
            cancel.check()?;
            Ok(simd.vectorize(
                #[inline(always)]
                || self.deal(simd, cells, quarter.spare_diagonal()),
            ))
        };
        cells.chunks(STRIPE).map(stripe).collect()
    }

    /// Makes one stripe, whose blocks end with the `spare` plane. Layers that share the same diagonals are neighbours.
    #[inline(always)]
    fn deal<S: Simd>(&self, simd: S, cells: &[&[Key]], spare: usize) -> Stripe {
        // The parts with the fewest diagonals to share go first, since they fit the fewest layers.
        let (mut layers, mut sorted) = (Vec::new(), Vec::from_iter(cells.iter().copied().map(Cow::from)));
        if self.is_choosy {
            sorted
                .iter_mut()
                .for_each(|cell| cell.to_mut().sort_unstable_by_key(|&key| self.tagger.tag(key).count_ones()));
        }
        let mut cells: Vec<_> = sorted.iter().map(|_| Vec::new()).collect();
        for (hands, cell) in cells.iter_mut().zip(&sorted) {
            for keys in cell.chunks(64) {
                hands.push(self.hand(simd, keys));
            }
        }
        while cells.iter().flatten().any(|hand| hand.left != 0) {
            cells.iter_mut().flatten().for_each(|hand| hand.fitting = hand.left);
            if self.should_spill(&cells) {
                layers.push(spill(simd, &cells, spare));
                break;
            }
            let shared = if self.is_choosy { self.choose(&mut cells) } else { 0 };
            let mut blocks = [None, None];
            for (block, cells) in blocks.iter_mut().zip(cells.chunks_mut(BLOCK_CELLS)) {
                if cells.iter().flatten().any(|hand| hand.fitting != 0) {
                    *block = Some(planes(simd, &take_fitting(cells))[..=spare].into());
                }
            }
            layers.push(Layer { shared, diagonals: self.tagger.key(shared), blocks, owners: Box::default() });
        }
        layers.sort_by_key(|layer| (!layer.is_spill(), layer.shared));
        layers
    }

    #[inline(always)]
    fn hand<'a, S: Simd>(&self, simd: S, keys: &'a [Key]) -> Hand<'a> {
        let holders = self.tagger.holders(simd, keys.iter().copied());
        Hand { keys, holders, left: u64::MAX >> (64 - keys.len()), fitting: 0 }
    }

    /// Whether the parts that are left fit in one block, and cost less there than in their own bytes.
    #[inline(always)]
    fn should_spill(&self, cells: &[Vec<Hand>]) -> bool {
        let bytes = |hands: &Vec<Hand>| left(hands).div_ceil(8);
        let blocks: u32 = cells.chunks(BLOCK_CELLS).filter_map(|side| side.iter().map(bytes).max()).sum();
        let bytes: u32 = cells.iter().map(bytes).sum();
        bytes as usize <= BLOCK_CELLS && 1.0 + bytes as f32 * SPILL_COST * self.plain_overhead < blocks as f32
    }

    /// Adds diagonals to a layer while that raises its parts per cost.
    #[inline(always)]
    fn choose(&self, cells: &mut [Vec<Hand>]) -> Tag {
        let plain: u32 = cells.iter().map(|hands| left(hands).min(8)).sum();
        let (mut best, mut shared, mut share) = (plain as f32 / (1.0 + self.plain_overhead), 0, 1.0);
        loop {
            let mut dealt = [0; TAG_BITS];
            for hands in &*cells {
                let mut counts = [0; TAG_BITS];
                for hand in hands {
                    for (count, holders) in counts.iter_mut().zip(hand.holders) {
                        *count += (holders & hand.fitting).count_ones();
                    }
                }
                dealt.iter_mut().zip(counts).for_each(|(dealt, count)| *dealt += count.min(8));
            }
            let scores = (0..TAG_BITS).filter(|bit| shared >> bit & 1 == 0);
            let scores = scores.map(|bit| (dealt[bit] as f32 / (share * self.shares[bit] + self.overhead), bit));
            match scores.max_by(|a, b| a.0.total_cmp(&b.0)) {
                Some((score, bit)) if score > best => {
                    (best, shared, share) = (score, shared | 1 << bit, share * self.shares[bit]);
                    cells.iter_mut().flatten().for_each(|hand| hand.fitting &= hand.holders[bit]);
                }
                _ => return shared,
            }
        }
    }
}

/// The number of a cell's parts that are in no layer yet.
#[inline(always)]
fn left(hands: &[Hand]) -> u32 {
    hands.iter().map(|hand| hand.left.count_ones()).sum()
}

/// Takes up to eight of the fitting parts from each cell of a block.
#[inline(always)]
fn take_fitting(cells: &mut [Vec<Hand>]) -> [Key; LANES] {
    let mut keys = [VACANT; LANES];
    for (byte, hands) in cells.iter_mut().enumerate() {
        let mut lanes = 8 * byte..8 * byte + 8;
        for hand in hands {
            for (part, lane) in bits(hand.fitting).zip(&mut lanes) {
                keys[lane] = hand.keys[part];
                hand.left ^= 1 << part;
            }
        }
    }
    keys
}

/// Makes a layer of all the parts that are left, in which a cell takes as many bytes as it needs.
#[inline(always)]
fn spill<S: Simd>(simd: S, cells: &[Vec<Hand>], spare: usize) -> Layer {
    let (mut keys, mut owners) = ([VACANT; LANES], Vec::new());
    for (cell, hands) in cells.iter().enumerate() {
        let left = hands.iter().flat_map(|hand| bits(hand.left).map(|part| hand.keys[part]));
        for (lane, key) in (8 * owners.len()..).zip(left) {
            keys[lane] = key;
            owners.resize(lane / 8 + 1, cell as u8);
        }
    }
    let blocks = [Some(planes(simd, &keys)[..=spare].into()), None];
    Layer { shared: 0, diagonals: 0, blocks, owners: owners.into() }
}
