//! X as the dense join takes it: cells side by side in *stripes*, one for each byte of a block.
//!
//! A stripe is a stack of *layers*, each a block with up to eight more parts of every cell. Parts are dealt so that a
//! layer's all hold the same few diagonals, and it meets only the parts of Y that leave those free.

use bytemuck::{bytes_of_mut, cast};

use super::parts::{Key, Quarter};
use super::planes::Keys;
use super::row_set::bits;
use super::usage::Usage;
use crate::Cancel;
use crate::error::Result;
use crate::simd::Simd;
use crate::simd::bits::{LANES, Lanes};

/// The number of cells in a block.
pub(super) const BLOCK_CELLS: usize = LANES / 8;

/// The number of cells in a stripe. Two blocks share the cost of picking and decoding each probe.
pub(super) const STRIPE: usize = 2 * BLOCK_CELLS;

/// Those of a key's diagonals that a layer can share.
pub(super) type Tag = u16;

/// What it costs to add a run's counts to the matrix, in probes.
const RUN_COST: f32 = 6.0;

/// What it costs to sift Y for a layer, where probing all of it costs 1.
const SIFT_COST: f32 = 0.12;

/// What it costs to add one byte of a spill to its cell's count, where adding a whole block's costs 1.
const SPILL_COST: f32 = 0.04;

/// A layer that each cell of Y meets with fewer probes than this, over all lists, does not repay a careful deal.
const LEAST_PROBES: f32 = 100.0;

const TAG_BITS: usize = Tag::BITS as usize;

/// The two runs of eight diagonals that make a tag: those that Y uses most.
#[derive(Clone, Copy)]
pub(super) struct Tagger([usize; 2]);

impl Tagger {
    fn new(usage: &Usage) -> Self {
        let gain = |first: usize| usage.gains[first..][..8].iter().sum::<f32>();
        let best = |allowed: &dyn Fn(&usize) -> bool| {
            (0..=56).filter(allowed).max_by(|&a, &b| gain(a).total_cmp(&gain(b))).unwrap_or(0)
        };
        let first = best(&|_| true);
        Self([first, best(&|second| second.abs_diff(first) >= 8)])
    }

    #[inline(always)]
    pub fn tag(self, key: Key) -> Tag {
        Tag::from_le_bytes(self.0.map(|first| (key >> first) as u8))
    }

    /// For each diagonal of a tag, which of up to 64 keys hold it.
    #[inline(always)]
    fn holders<S: Simd>(self, simd: S, keys: impl Iterator<Item = Key>) -> [u64; TAG_BITS] {
        let mut bytes = [Lanes([0; 8]); 2];
        let [low, high] = &mut bytes;
        for ((low, high), key) in bytes_of_mut(low).iter_mut().zip(bytes_of_mut(high)).zip(keys) {
            [*low, *high] = self.tag(key).to_le_bytes();
        }
        cast([simd.bit_columns(bytes[0]), simd.bit_columns(bytes[1])])
    }
}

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
            shares: std::array::from_fn(|bit| (-usage.gains[tagger.0[bit / 8] + bit % 8]).exp()),
            overhead: SIFT_COST + 1.5 * plain_overhead,
            plain_overhead,
            is_choosy: lists as f32 * usage.cell_size >= LEAST_PROBES,
        }
    }

    /// Adds the layers of one stripe.
    #[inline(always)]
    fn deal<S: Simd>(&self, simd: S, cells: &[&[Key]], stripes: &mut Stripes) {
        // The parts with the fewest diagonals to share go first, since they fit the fewest layers.
        let mut sorted: Vec<_> = cells.iter().map(|cell| cell.to_vec()).collect();
        if self.is_choosy {
            sorted.iter_mut().for_each(|cell| cell.sort_unstable_by_key(|&key| self.tagger.tag(key).count_ones()));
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
                stripes.layers.push(spill(&cells, stripes.planes));
                break;
            }
            let shared = if self.is_choosy { self.choose(&mut cells) } else { 0 };
            let mut blocks = [None, None];
            for (block, cells) in blocks.iter_mut().zip(cells.chunks_mut(BLOCK_CELLS)) {
                if cells.iter().flatten().any(|hand| hand.fitting != 0) {
                    *block = Some(take_fitting(cells).planes()[..stripes.planes].into());
                }
            }
            stripes.layers.push(Layer { shared, blocks, owners: Box::default() });
        }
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
fn take_fitting(cells: &mut [Vec<Hand>]) -> Keys {
    let mut keys = Keys::vacant();
    for (byte, hands) in cells.iter_mut().enumerate() {
        let mut lanes = 8 * byte..8 * byte + 8;
        for hand in hands {
            for (part, lane) in bits(hand.fitting).zip(&mut lanes) {
                keys.set(lane, hand.keys[part]);
                hand.left ^= 1 << part;
            }
        }
    }
    keys
}

/// Makes a layer of all the parts that are left, in which a cell takes as many bytes as it needs.
#[inline(always)]
fn spill(cells: &[Vec<Hand>], planes: usize) -> Layer {
    let (mut keys, mut owners) = (Keys::vacant(), Vec::new());
    for (cell, hands) in cells.iter().enumerate() {
        let left = hands.iter().flat_map(|hand| bits(hand.left).map(|part| hand.keys[part]));
        for (lane, key) in (8 * owners.len()..).zip(left) {
            keys.set(lane, key);
            owners.resize(lane / 8 + 1, cell as u8);
        }
    }
    Layer { shared: 0, blocks: [Some(keys.planes()[..planes].into()), None], owners: owners.into() }
}

/// Up to eight parts from each cell of a stripe.
pub(super) struct Layer {
    /// Diagonals that all its parts hold.
    pub shared: Tag,
    /// The planes of the stripe's two sides, where they have any parts.
    pub blocks: [Option<Box<[Lanes]>>; 2],
    /// In a *spill*, which ends a stripe in place of several nearly empty layers, the cell that each byte belongs to.
    pub owners: Box<[u8]>,
}

/// The cells of X, in layers.
pub(super) struct Stripes {
    planes: usize,
    layers: Vec<Layer>,
    /// Each stripe's first layer, and the end of the last.
    starts: Vec<usize>,
}

impl Stripes {
    /// The fullest cell sets a stripe's depth, so cells of like size should be neighbours.
    pub fn new<S: Simd>(
        simd: S,
        dealer: &Dealer,
        quarter: &Quarter,
        cells: &[&[Key]],
        cancel: &Cancel,
    ) -> Result<Self> {
        let mut stripes = Self { planes: quarter.spare_diagonal() + 1, layers: Vec::new(), starts: vec![0] };
        for stripe in cells.chunks(STRIPE) {
            cancel.check()?;
            let start = stripes.layers.len();
            simd.vectorize(
                #[inline(always)]
                || dealer.deal(simd, stripe, &mut stripes),
            );
            stripes.layers[start..].sort_by_key(|layer| layer.shared);
            stripes.starts.push(stripes.layers.len());
        }
        Ok(stripes)
    }

    pub fn len(&self) -> usize {
        self.starts.len() - 1
    }

    /// The layers of one stripe. Those that share the same diagonals are neighbours.
    pub fn layers(&self, stripe: usize) -> &[Layer] {
        &self.layers[self.starts[stripe]..self.starts[stripe + 1]]
    }
}
