//! X for as many labels as fit in memory. A batch takes its labels a *slab* at a time, and so keeps to any budget.

use super::batch::Batch;
use super::dense::{DenseScratch, Probes};
use super::matrix::Row;
use crate::error::Result;
use crate::simd::Simd;
use crate::split::cpu::parts::{PartSource, Parts};
use crate::split::model::{Key, Label, Parity, Quarter};

/// The most buckets in a slab: a lane of the sparse join names its own in 16 bits.
const MAX_BUCKETS: usize = 1 << 16;

/// One colour's parts on the odd rows, for some labels and every odd half.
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
