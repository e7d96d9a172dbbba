//! Which diagonals the parts of Y use most. It steers how X is sorted, and never changes a count.

use super::batch::Batch;
use super::parts::Key;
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

/// Two runs of `WIDTH` diagonals each: those that Y uses most.
#[derive(Clone, Copy)]
pub(super) struct Windows<const WIDTH: usize>([usize; 2]);

impl<const WIDTH: usize> Windows<WIDTH> {
    const MASK: Key = (1 << WIDTH) - 1;

    pub fn new(usage: &Usage) -> Self {
        let gain = |first: usize| usage.gains[first..][..WIDTH].iter().sum::<f32>();
        let best = |allowed: &dyn Fn(&usize) -> bool| {
            (0..=64 - WIDTH).filter(allowed).max_by(|&a, &b| gain(a).total_cmp(&gain(b))).unwrap_or(0)
        };
        let first = best(&|_| true);
        Self([first, best(&|second| second.abs_diff(first) >= WIDTH)])
    }

    /// Those of a key's diagonals that lie in the windows, side by side.
    #[inline(always)]
    pub fn of(self, key: Key) -> u32 {
        (key >> self.0[0] & Self::MASK | (key >> self.0[1] & Self::MASK) << WIDTH) as u32
    }

    /// The diagonal that a bit of those stands for.
    pub fn diagonal(self, bit: usize) -> usize {
        self.0[bit / WIDTH] + bit % WIDTH
    }
}

/// At most this many items, evenly spaced.
fn spaced<T>(all: impl ExactSizeIterator<Item = T>, most: usize) -> impl Iterator<Item = T> {
    let step = all.len().div_ceil(most).max(1);
    all.skip(step / 2).step_by(step)
}
