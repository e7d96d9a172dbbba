//! Evaluates row sets of one size together, so that they share their lists.
//!
//! Lists on the odd rows are X: they are turned into lanes once, and meet the lists of every even half, which are Y.
//! The matrix has a row for each label of the heavy colour's X, and a column for each label of the light colour's.

use super::dense::DenseScratch;
use super::layers::KeyShortener;
use super::matrix::{Count, Row};
use super::probes::{ProbeFilter, Probes};
use super::sparse::SparseScratch;
use super::tables::DiagonalStats;
use crate::cancel::Cancel;
use crate::error::Result;
use crate::plan::Outcome;
use crate::simd::Simd;
use crate::simd::bits::Aligned;
use crate::split::cpu::parts::{PartSource, Parts};
use crate::split::model::{Class, Demand, Key, Label, Parity, Quarter, RowSet};

/// A heavy colour with one queen more than the light takes the dense join if it has no more queens than this.
const MAX_DENSE_QUEENS: usize = 12;

/// A row set in a batch.
#[derive(Clone, Copy)]
pub(crate) struct Member {
    pub set: RowSet,
    /// The number of its odd half.
    pub odd: usize,
    pub demand: Demand,
}

/// The row sets that share an even half.
pub(crate) struct Family {
    pub members: Vec<Member>,
    pub demand: Demand,
}

/// Row sets of one class, and what their evaluation needs to know.
pub(crate) struct Batch<'a, S> {
    pub simd: S,
    pub class: Class<'a>,
    pub limits: Limits,
    pub witness: Option<RowSet>,
    pub cancel: &'a Cancel,
    /// The distinct odd halves, with the demand of the row sets that have each.
    pub odd_halves: Vec<(u32, Demand)>,
    pub families: Vec<Family>,
}

/// The lists on the even rows of one family.
pub(crate) struct Sources {
    pub light: PartSource,
    pub heavy: PartSource,
}

/// One way to join the heavy colour, with X prepared for it.
pub(crate) trait Joiner<S: Simd> {
    /// What these slabs add to the values of a family's row sets, or `None` if a weighted count would pass `limit`.
    fn join<C: Count>(
        &self,
        family: &Family,
        y: &Sources,
        limit: u64,
        space: &mut Workspace<S>,
    ) -> Result<Option<Outcome>>;
}

impl<'a, S: Simd> Batch<'a, S> {
    /// `sets` are of this class.
    pub fn new(simd: S, class: Class<'a>, sets: &[RowSet], limits: Limits, cancel: &'a Cancel) -> Self {
        assert!(sets.iter().all(|set| class.holds(*set)), "a batch has row sets of one size");
        let mut sets: Vec<_> = sets.iter().filter_map(|&set| Some((set, class.demand(set)?))).collect();
        sets.sort_unstable_by_key(|&(set, _)| set);
        let (mut odd_halves, mut members) = (Vec::new(), Vec::new());
        for (odd, sharing) in sets.chunk_by(|a, b| a.0.odd == b.0.odd).enumerate() {
            odd_halves.push((sharing[0].0.odd, Demand::any(sharing.iter().map(|&(_, demand)| demand))));
            members.extend(sharing.iter().map(|&(set, demand)| Member { set, odd, demand }));
        }
        members.sort_by_key(|member| member.set.even);
        let family = |members: &[Member]| Family {
            demand: Demand::any(members.iter().map(|m| m.demand)),
            members: members.to_vec(),
        };
        let families = members.chunk_by(|a, b| a.set.even == b.set.even).map(family).collect();
        Self { simd, class, limits, witness: None, cancel, odd_halves, families }
    }

    /// Whether the heavy colour matches often enough for the dense join to beat the sparse.
    pub fn is_balanced(&self) -> bool {
        let (excess, queens) = (self.class.excess(), self.class.queens(self.class.heavy()));
        excess == 0 || excess == 1 && queens <= MAX_DENSE_QUEENS
    }

    pub fn source(&self, colour: Parity, rows: Parity, half: u32) -> Result<PartSource> {
        self.cancel.check()?;
        Ok(PartSource::new(self.simd, self.class.problem, Quarter::new(self.class.n(), colour, rows, half)))
    }

    /// What a row set adds to the outcome when its weighted solutions number `sum`.
    pub fn outcome(&self, set: RowSet, sum: u128) -> Outcome {
        let value = sum * u128::from(self.class.orbit(set));
        Outcome { value, witness: if self.witness == Some(set) { value } else { 0 } }
    }

    /// Makes a list of Y for the dense join, with a bucket for each label.
    pub fn list(
        &self,
        (family, source): (&Family, &PartSource),
        labels: &[Label],
        shortener: KeyShortener,
        filter: &mut ProbeFilter,
        bucket: &mut Parts,
    ) -> Result<()> {
        let list = filter.restart(self.limits.passing_bytes() / 2);
        for (number, label) in labels.iter().enumerate().filter(|(_, label)| family.demand.admits(label)) {
            self.cancel.check()?;
            list.push(
                self.simd,
                number,
                source.bucket(self.simd, label.half, bucket),
                source.quarter.width(),
                shortener,
            );
        }
        list.finish();
        Ok(())
    }
}

/// A bound on the buffers that a thread holds whatever the board.
const FIXED_BYTES: usize = 3 << 20;

/// Limits that change how the work is done, and never its result.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Limits {
    /// The bytes that lists and matrices may take.
    pub memory: usize,
    /// The largest weighted count that a narrow matrix may hold.
    pub narrow: u64,
}

impl Limits {
    /// For a thread that may hold `memory` bytes in all.
    pub fn new(memory: usize) -> Self {
        Self { memory: memory.saturating_sub(FIXED_BYTES), narrow: u64::from(u16::MAX) - 1 }
    }

    /// The room for each of the two slabs, with the lists and the matrix that go with it.
    pub fn slab_bytes(self) -> usize {
        self.memory / 8 * 3
    }

    /// The room for what is needed only in turn: to make a slab, to sort it into blocks, and to keep what is filtered.
    pub fn passing_bytes(self) -> usize {
        self.memory / 4
    }

    /// The most odd halves in a batch, whose sources all have to fit while a slab is made.
    pub fn halves(self, class: Class) -> usize {
        let source = PartSource::bytes(class.queens(class.heavy()).div_ceil(2), class.n().div_ceil(2));
        (self.passing_bytes() / source).max(1)
    }
}

/// The buffers of one thread.
pub(crate) struct Workspace<S: Simd> {
    pub dense: DenseScratch,
    pub sparse: Box<SparseScratch<S>>,
    pub light_matrix: Aligned,
    pub heavy_matrix: Aligned,
    pub light_y: ProbeFilter,
    pub heavy_y: ProbeFilter,
    pub bucket: Parts,
}

impl<S: Simd> Workspace<S> {
    pub fn new() -> Self {
        const { assert!(size_of::<SparseScratch<S>>() <= FIXED_BYTES) };
        Self {
            dense: DenseScratch::new(),
            sparse: SparseScratch::new(),
            light_matrix: Aligned::default(),
            heavy_matrix: Aligned::default(),
            light_y: ProbeFilter::default(),
            heavy_y: ProbeFilter::default(),
            bucket: Parts::default(),
        }
    }

    /// Gives back the memory of Y's lists, and of what was filtered from them.
    pub fn drop_lists(&mut self) {
        (self.light_y, self.heavy_y) = Default::default();
    }
}

/// The most buckets in a slab: a lane of the sparse join names its own in 16 bits.
const MAX_BUCKETS: usize = 1 << 16;

/// One colour's parts on the odd rows, for every odd half and as many labels as fit in memory.
pub(crate) struct Slab<'a> {
    pub labels: &'a [Label],
    /// Where the first odd half's parts stand. All of them number the diagonals alike.
    pub quarter: Quarter,
    halves: usize,
    buckets: Vec<Box<[Key]>>,
}

impl<'a> Slab<'a> {
    /// Takes the first of these labels, and as many more as fit.
    pub fn new<S: Simd>(batch: &Batch<S>, colour: Parity, labels: &'a [Label], scratch: &mut Parts) -> Result<Self> {
        let source = |&(half, _): &(u32, _)| batch.source(colour, Parity::Odd, half);
        let sources: Vec<PartSource> = batch.odd_halves.iter().map(source).collect::<Result<_>>()?;
        let (mut buckets, mut parts, mut taken) = (Vec::new(), 0, 0);
        for label in labels.iter().take(MAX_BUCKETS / sources.len()) {
            for (source, (_, demand)) in sources.iter().zip(&batch.odd_halves) {
                batch.cancel.check()?;
                let keys = demand.admits(label).then(|| source.bucket(batch.simd, label.half, scratch).all_keys());
                let keys: Box<[Key]> = keys.map(Box::from_iter).unwrap_or_default();
                parts += keys.len();
                buckets.push(keys);
            }
            taken += 1;
            // The slab may grow by another label's worth, or not at all.
            if bytes(batch, colour, taken + 1, parts + parts / taken) > batch.limits.slab_bytes() {
                break;
            }
        }
        Ok(Self { labels: &labels[..taken], quarter: sources[0].quarter.clone(), halves: sources.len(), buckets })
    }

    /// The keys for one label and one odd half: none if that half has no use for the label.
    pub fn bucket(&self, label: usize, odd: usize) -> &[Key] {
        &self.buckets[label * self.halves + odd]
    }
}

/// The memory that comes with a slab of this many labels and parts.
fn bytes<S: Simd>(batch: &Batch<S>, colour: Parity, labels: usize, parts: usize) -> usize {
    let (class, halves) = (batch.class, batch.odd_halves.len());
    let has_rows = batch.is_balanced() || colour == class.heavy();
    // A key, and a bit of two planes for each row of the board. The dense join's blocks may be half empty.
    let part = size_of::<Key>() + class.n() / 2;
    // The other colour's Y has the same labels, and the dense join holds it whole. `k` rows have at most `k!` parts.
    let y_bucket =
        Probes::bucket_bytes((1..=class.queens(colour.other()).div_ceil(2)).product()) + DenseScratch::LABEL_BYTES;
    // The two slabs of a balanced join share one matrix, which is no larger than the mean of their squares.
    let matrix_row = if batch.is_balanced() { labels / 2 * size_of::<u32>() } else { halves * size_of::<Row<u32>>() };
    parts * part + labels * (halves * size_of::<Box<[Key]>>() + if has_rows { y_bucket + matrix_row } else { 0 })
}

impl DiagonalStats {
    /// Samples a colour's Y from a few families of a batch.
    pub fn of<S: Simd>(batch: &Batch<S>, colour: Parity, scratch: &mut Parts) -> Result<Self> {
        let (mut free, mut sampled, mut parts, mut buckets) = ([1u32; 64], 1, 0, 0);
        for family in spaced(batch.families.iter(), 3) {
            let source = batch.source(colour, Parity::Even, family.members[0].set.even)?;
            for label in spaced(batch.class.labels(colour, family.demand).iter(), 24) {
                batch.cancel.check()?;
                let keys = source.bucket(batch.simd, label.half, scratch).all_keys();
                (parts, buckets) = (parts + keys.len(), buckets + 1);
                for key in spaced(keys, 24) {
                    free.iter_mut().enumerate().for_each(|(diagonal, free)| *free += (!key >> diagonal & 1) as u32);
                    sampled += 1;
                }
            }
        }
        let gains = free.map(|free| (sampled as f32 / free as f32).ln());
        Ok(Self { gains, bucket_size: parts as f32 / buckets.max(1) as f32 })
    }
}

/// At most this many items, evenly spaced.
fn spaced<T>(all: impl ExactSizeIterator<Item = T>, most: usize) -> impl Iterator<Item = T> {
    let step = all.len().div_ceil(most).max(1);
    all.skip(step / 2).step_by(step)
}
