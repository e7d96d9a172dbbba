//! Samples the parts of Y, to learn which diagonals they use.

use super::batch::Batch;
use super::diagonal_stats::DiagonalStats;
use crate::error::Result;
use crate::simd::Simd;
use crate::split::cpu::parts::Parts;
use crate::split::model::Parity;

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
