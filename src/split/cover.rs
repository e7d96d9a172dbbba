//! Sorts the parts of X into blocks that share diagonals. A block meets only the parts of Y that leave those free.
//!
//! The best blocks come from a greedy cover: take the diagonals that rule out most of Y and that a whole block of the
//! remaining parts still shares. That costs a pass over X for each block. A tree of splits is cheap but leaves half
//! the gain. This goes between the two: it splits like the tree, but takes only the best few blocks from each branch
//! before it looks again.

use super::parts::Key;
use super::planes::Keys;
use super::usage::Usage;
use crate::Cancel;
use crate::error::Result;
use crate::simd::Simd;
use crate::simd::bits::LANES;

/// How much it counts against a diagonal that few parts of X hold it, since they have fewer others to share.
const RARITY_PRICE: f32 = 0.7;

/// A part of X, and its row of the matrix.
#[derive(Clone, Copy)]
#[repr(C, packed(2))]
pub(super) struct Lane {
    pub key: Key,
    pub row: u16,
}

/// What Y looks like, and how hard to try.
pub(super) struct Cover<'a, S> {
    simd: S,
    usage: &'a Usage,
    /// A branch gives up one in this many of its blocks at a time.
    patience: usize,
    cancel: &'a Cancel,
}

impl<'a, S: Simd> Cover<'a, S> {
    pub fn new(simd: S, usage: &'a Usage, patience: usize, cancel: &'a Cancel) -> Self {
        Self { simd, usage, patience, cancel }
    }

    /// Reorders the parts so that each run of [`LANES`] is a good block. Any order gives the same count.
    pub fn arrange(&self, parts: &mut [Lane]) -> Result<()> {
        self.peel(parts, parts.len() / LANES, 0, &mut parts.to_vec())
    }

    /// Moves the best `blocks` blocks to the front of `pool`, all of whose parts hold the diagonals in `shared`.
    fn peel(&self, mut pool: &mut [Lane], mut blocks: usize, shared: Key, spare: &mut [Lane]) -> Result<()> {
        let mut barred = shared;
        while blocks > 0 {
            self.cancel.check()?;
            let Some(diagonal) = self.best_diagonal(pool, barred) else { break };
            let users = move_users_first(pool, diagonal, spare);
            if users < LANES {
                barred |= 1 << diagonal;
                continue;
            }
            let taken = (users / LANES / self.patience).clamp(1, blocks);
            self.peel(&mut pool[..users], taken, shared | 1 << diagonal, spare)?;
            pool = &mut pool[taken * LANES..];
            blocks -= taken;
        }
        Ok(())
    }

    /// The diagonal that rules out most of Y for the least of X, among those that seem to fill a block.
    fn best_diagonal(&self, pool: &[Lane], barred: Key) -> Option<usize> {
        let users: [u32; 64] = self.simd.vectorize(
            #[inline(always)]
            || {
                let mut sample = Keys::of((0..LANES).map(|i| pool[i * pool.len() / LANES].key));
                let mut users = [LANES as u32; 64];
                for (users, plane) in users.iter_mut().zip(sample.planes()) {
                    *users -= plane.0.iter().map(|word| word.count_ones()).sum::<u32>();
                }
                users
            },
        );
        (0..64)
            .filter(|&diagonal| barred >> diagonal & 1 == 0 && users[diagonal] as usize * pool.len() >= LANES * LANES)
            .map(|diagonal| (self.usage.gains[diagonal] + RARITY_PRICE * (users[diagonal] as f32).ln(), diagonal))
            .max_by(|a, b| a.0.total_cmp(&b.0))
            .map(|(_, diagonal)| diagonal)
    }
}

/// Moves the parts that hold a diagonal to the front, without a branch, and returns their number.
fn move_users_first(pool: &mut [Lane], diagonal: usize, spare: &mut [Lane]) -> usize {
    let (mut users, spare) = (0, &mut spare[..pool.len()]);
    for i in 0..pool.len() {
        let lane = pool[i];
        (pool[users], spare[i - users]) = (lane, lane);
        users += (lane.key >> diagonal & 1) as usize;
    }
    let others = &mut pool[users..];
    others.copy_from_slice(&spare[..others.len()]);
    users
}
