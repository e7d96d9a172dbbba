//! The search for all placements of one colour of a cell.

use bytemuck::zeroed_slice_box;

use super::level::{Level, RIPE};
use crate::simd::Simd;
use crate::split::model::Row;

/// A frontier: the open nodes, by the number of their rows left.
pub(super) struct Search(Box<[Level]>);

impl Search {
    /// For up to this many queens.
    pub fn new(queens: usize) -> Self {
        Self(zeroed_slice_box(queens + 1))
    }

    /// Puts a queen in each row but the last, in every way. `harvest` must take the leaves from the level that it is
    /// given. The last two rows have the even columns.
    pub fn run<S: Simd>(&mut self, simd: S, rows: &[Row], harvest: &mut dyn FnMut(&mut Level)) {
        for left in 2..=rows.len() {
            self.0[left].aim(&rows[rows.len() - left..]);
        }
        self.0[rows.len()].start(rows);
        for left in (1..=rows.len()).rev() {
            self.drain(simd, left, 0, harvest);
        }
    }

    /// Sweeps a level until it has at most `spared` nodes, and no level below it is ripe.
    fn drain<S: Simd>(&mut self, simd: S, left: usize, spared: usize, harvest: &mut dyn FnMut(&mut Level)) {
        while self.0[left].len > spared {
            if let [_, .., next, level] = &mut self.0[..=left] {
                level.sweep(simd, left, next);
                self.drain(simd, left - 1, RIPE, harvest);
            } else {
                harvest(&mut self.0[left]);
            }
        }
    }
}
