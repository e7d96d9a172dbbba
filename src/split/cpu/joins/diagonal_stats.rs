//! Which diagonals the parts of Y use most. It steers how X is sorted, and never changes a count.

use crate::split::model::Key;

/// What a sample of Y looks like.
pub(crate) struct DiagonalStats {
    /// For each diagonal, minus the logarithm of the share of Y that leaves it free.
    pub gains: [f32; 64],
    /// The mean number of parts in a bucket.
    pub bucket_size: f32,
}

/// Two runs of `WIDTH` diagonals each: those that Y uses most.
#[derive(Clone, Copy)]
pub(crate) struct Windows<const WIDTH: usize>([usize; 2]);

impl<const WIDTH: usize> Windows<WIDTH> {
    const MASK: Key = (1 << WIDTH) - 1;

    pub fn new(stats: &DiagonalStats) -> Self {
        let gain = |first: usize| stats.gains[first..][..WIDTH].iter().sum::<f32>();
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
