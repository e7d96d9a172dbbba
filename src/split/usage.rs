//! Which diagonals the parts of Y use most. It steers how X is sorted, and never changes a count.

use super::batch::Batch;
use super::row_set::Parity;
use super::source::Parts;
use crate::error::Result;
use crate::simd::Simd;

/// What a sample of Y looks like.
pub(super) struct Usage {
    /// For each diagonal, minus the logarithm of the share of Y that leaves it free.
    pub gains: [f32; 64],
    /// The mean number of parts in a cell.
    pub cell_size: f32,
}

impl Usage {
    /// Samples a colour's Y from a few lines of a batch.
    pub fn of<S: Simd>(batch: &Batch<S>, colour: Parity, scratch: &mut Parts) -> Result<Self> {
        let (mut free, mut sampled, mut parts, mut cells) = ([1u32; 64], 1, 0, 0);
        for line in spaced(batch.lines.iter(), 3) {
            let source = batch.source(colour, Parity::Even, line.members[0].set.even)?;
            for label in spaced(batch.class.labels(colour, line.demand).iter(), 24) {
                batch.cancel.check()?;
                let keys = source.cell(batch.simd, label.half, scratch).all_keys();
                (parts, cells) = (parts + keys.len(), cells + 1);
                for key in spaced(keys, 24) {
                    free.iter_mut().enumerate().for_each(|(diagonal, free)| *free += (!key >> diagonal & 1) as u32);
                    sampled += 1;
                }
            }
        }
        let gains = free.map(|free| (sampled as f32 / free as f32).ln());
        Ok(Self { gains, cell_size: parts as f32 / cells.max(1) as f32 })
    }
}

/// At most this many items, evenly spaced.
fn spaced<T>(all: impl ExactSizeIterator<Item = T>, most: usize) -> impl Iterator<Item = T> {
    let step = all.len().div_ceil(most).max(1);
    all.skip(step / 2).step_by(step)
}
