//! Which results an audit recomputes, and when it stops.

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use crate::hash;

/// Work that takes up to this share of the budget is sampled evenly, and dearer work in inverse proportion to its cost.
const AFFORDABLE: f64 = 1.0 / 8.0;

/// How much an audit recomputes, and which parts. The same sample of the same files is drawn in the same order.
///
/// ```
/// let ten_units_at_most = nqueens::Sample::new(2025, std::time::Duration::from_secs(60)).limit(10);
/// ```
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Sample {
    seed: u64,
    pub(super) budget: Duration,
    pub(super) limit: usize,
}

impl Sample {
    /// As much as fits in `budget`. Choose a seed that the author of the results could not foresee.
    pub fn new(seed: u64, budget: Duration) -> Self {
        Self { seed, budget, limit: usize::MAX }
    }

    /// At most this many units or chunks.
    pub fn limit(self, limit: usize) -> Self {
        Self { limit, ..self }
    }

    /// The most that a piece of work may cost without crowding out the rest.
    pub(super) fn affordable_seconds(&self) -> f64 {
        self.budget.as_secs_f64() * AFFORDABLE
    }

    /// Puts things in a seeded order that leaves those too dear for the budget to the end.
    pub(super) fn draw<T>(&self, things: Vec<T>, seconds: impl Fn(&T) -> f64) -> Vec<T> {
        let affordable = self.affordable_seconds();
        // An exponential clock for each thing: they ring in the order of a weighted draw without replacement.
        let clock = |index| -(1.0 - hash::fraction(hash::draw(self.seed, index))).ln();
        let key = |(index, thing)| (clock(index) * seconds(&thing).max(affordable), thing);
        let mut keyed = Vec::from_iter(things.into_iter().enumerate().map(key));
        keyed.sort_by(|a, b| a.0.total_cmp(&b.0));
        keyed.into_iter().map(|(_, thing)| thing).collect()
    }
}

pub(crate) fn until(began: Instant, budget: Duration) -> ControlFlow<()> {
    if began.elapsed() < budget { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
}
