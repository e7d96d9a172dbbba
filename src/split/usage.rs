//! Which diagonals the parts of Y use most. It steers how X is sorted, and never changes a count.

use super::parts::Key;

/// What a sample of Y looks like.
pub(super) struct Usage {
    /// For each diagonal, minus the logarithm of the share of Y that leaves it free.
    pub gains: [f32; 64],
    /// The mean number of parts in a cell.
    pub cell_size: f32,
}

impl Usage {
    pub fn new(sample: &[Key], cell_size: f32) -> Self {
        let mut free = [1u32; 64];
        for key in sample {
            free.iter_mut().enumerate().for_each(|(diagonal, free)| *free += (!key >> diagonal & 1) as u32);
        }
        Self { gains: free.map(|free| ((sample.len() + 1) as f32 / free as f32).ln()), cell_size }
    }
}
