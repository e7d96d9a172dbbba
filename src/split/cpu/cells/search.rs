//! The search for all placements of one colour of a cell.

use bytemuck::zeroed_slice_box;

use super::level::{Level, RIPE};
use crate::cancel::Cancel;
use crate::error::Result;
use crate::simd::Simd;
use crate::split::model::Row;

/// A frontier: the open nodes, by the number of their rows left.
pub(super) struct Search(Box<[Level]>);

impl Search {
    /// For up to this many queens.
    pub fn new(queens: usize) -> Self {
        Self(zeroed_slice_box(queens + 1))
    }

    /// Puts a queen in each row but the last, in every way. `take` is given the level of the leaves, and must empty
    /// it. The last two rows have the even columns.
    pub fn run<S: Simd>(
        &mut self,
        simd: S,
        rows: &[Row],
        cancel: &Cancel,
        take: &mut dyn FnMut(&mut Level),
    ) -> Result<()> {
        // A search that was stopped has left its nodes behind.
        self.0.iter_mut().for_each(|level| level.len = 0);
        for left in 2..=rows.len() {
            self.0[left].aim(&rows[rows.len() - left..]);
        }
        self.0[rows.len()].start(rows);
        (1..=rows.len()).rev().try_for_each(|left| self.drain(simd, left, 0, cancel, take))
    }

    /// Sweeps a level until it has at most `spared` nodes, and no level below it is ripe.
    fn drain<S: Simd>(
        &mut self,
        simd: S,
        left: usize,
        spared: usize,
        cancel: &Cancel,
        take: &mut dyn FnMut(&mut Level),
    ) -> Result<()> {
        while self.0[left].len > spared {
            if let [_, .., next, level] = &mut self.0[..=left] {
                cancel.check()?;
                level.sweep(simd, left, next);
                self.drain(simd, left - 1, RIPE, cancel, take)?;
            } else {
                take(&mut self.0[left]);
            }
        }
        Ok(())
    }
}
