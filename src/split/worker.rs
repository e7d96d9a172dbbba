//! Makes a [`Plan`] of any way to group row sets into units.

use std::time::Duration;

use super::batch::Batch;
use super::clock::Clock;
use super::labels::Class;
use super::plan::cut;
use super::reference;
use super::row_set::RowSet;
use super::workspace::{Limits, Workspace};
use crate::error::Result;
use crate::plan::{Memory, Outcome, Plan, Worker};
use crate::simd::{Isa, Simd, dispatch};
use crate::{Board, Cancel};

/// Units of row sets. The methods that [`Plan`] has too mean the same here.
pub(super) trait Units: Send + Sync {
    const NAME: &str;

    fn board(&self) -> &Board;

    fn len(&self) -> usize;

    fn weight(&self, unit: usize) -> u64;

    fn identity(&self, unit: usize) -> Vec<u64>;

    /// At least one row set, all of one size, with those of each odd half together. On a free board they are leaders.
    fn row_sets(&self, unit: usize) -> Vec<RowSet>;
}

/// The plan of some [`Units`].
pub(super) struct SplitPlan<U>(pub U);

fn picked(sets: &[RowSet], pick: u64) -> RowSet {
    sets[(pick % sets.len() as u64) as usize]
}

impl<U: Units> Plan for SplitPlan<U> {
    fn name(&self) -> &'static str {
        U::NAME
    }

    fn units(&self) -> usize {
        self.0.len()
    }

    fn weight(&self, unit: usize) -> u64 {
        self.0.weight(unit)
    }

    fn identity(&self, unit: usize) -> Vec<u64> {
        self.0.identity(unit)
    }

    fn piece(&self, unit: usize, pick: u64) -> String {
        format!("row set {:x}", picked(&self.0.row_sets(unit), pick).mask())
    }

    fn reference(&self, unit: usize, pick: u64, cancel: &Cancel) -> Result<u128> {
        reference::value(self.0.board(), picked(&self.0.row_sets(unit), pick).mask(), cancel)
    }

    /// The least covers the fixed buffers, the sources, and one label's cells, none of which can be sliced.
    fn memory(&self) -> Memory {
        let (least, most) = match self.0.board().size() {
            ..=22 => (8, 52),
            23..=26 => (24, 384),
            27..=29 => (96, 384),
            _ => (384, 384),
        };
        Memory { least: least << 20, most: most << 20 }
    }

    fn worker(&self, isa: Isa, memory: u64) -> Box<dyn Worker + '_> {
        let limits = Limits::new(memory.min(self.memory().most) as usize);
        dispatch!(isa, simd => Box::new(SplitWorker { units: &self.0, simd, limits, space: Workspace::new() }))
    }
}

struct SplitWorker<'a, U, S> {
    units: &'a U,
    simd: S,
    limits: Limits,
    space: Workspace,
}

impl<U: Units, S: Simd> SplitWorker<'_, U, S> {
    fn run(&mut self, unit: usize, witness: Option<u64>, clock: &mut Clock, cancel: &Cancel) -> Result<Outcome> {
        let sets = self.units.row_sets(unit);
        let class = Class::new(self.units.board(), sets[0].odd.count_ones() as usize);
        let witness = witness.map(|pick| picked(&sets, pick));
        let halves: Vec<_> = sets.chunk_by(|a, b| a.odd == b.odd).collect();
        let (bands, mut outcome) =
            (Vec::from_iter(cut(0..halves.len(), self.limits.halves(class))), Outcome::default());
        clock.work_through(bands.len(), |clock, done| {
            let sets = halves[bands[done].clone()].concat();
            let batch = Batch { witness, ..Batch::new(self.simd, class, &sets, self.limits, cancel) };
            outcome += batch.evaluate(&mut self.space, clock)?.outcome;
            Ok(1)
        })?;
        Ok(outcome)
    }
}

impl<U: Units, S: Simd> Worker for SplitWorker<'_, U, S> {
    fn evaluate(&mut self, unit: usize, pick: u64, cancel: &Cancel) -> Result<Outcome> {
        self.run(unit, Some(pick), &mut Clock::unlimited(), cancel)
    }

    fn time(&mut self, unit: usize, seed: u64, allowance: Duration, cancel: &Cancel) -> Result<Duration> {
        let mut clock = Clock::sampling(allowance, seed);
        self.run(unit, None, &mut clock, cancel)?;
        Ok(clock.read())
    }
}
