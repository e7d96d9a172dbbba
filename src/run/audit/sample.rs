//! The sample that an audit draws, and what it finds there.

use std::fmt;
use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use crate::hash;
use crate::types::Place;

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
    pub(super) seed: u64,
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

/// Goes on while the budget lasts.
pub(super) fn within(began: Instant, budget: Duration) -> ControlFlow<()> {
    if began.elapsed() < budget { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
}

/// What an audit covered, and what it found. [`Options::audit`](crate::Options::audit) has an example.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Audit {
    /// Whether the files are ColorSplit's checkpoints, and not journals.
    pub is_of_checkpoints: bool,
    /// The number of units or chunks that the files hold.
    pub present: usize,
    /// The units or chunks that the engine recomputed whole.
    pub by_engine: Coverage,
    /// The units of which the cell search recomputed one row set. It does so from N = 25 on.
    pub by_cells: Coverage,
    /// The units of which the reference evaluator recomputed one row set or prefix. Checkpoints record none.
    pub by_reference: Coverage,
    /// Every recorded value that something contradicts.
    pub differences: Vec<Difference>,
}

/// How much one method checked.
#[derive(Clone, Copy, Debug, Default, serde::Serialize)]
#[non_exhaustive]
pub struct Coverage {
    /// The number of units or chunks.
    pub checked: usize,
    /// The share of the files' sum that lies in the values that were checked, from 0 to 1.
    pub share: f64,
}

impl Coverage {
    pub(super) fn add(&mut self, value: u128, whole: f64) {
        self.checked += 1;
        self.share = (self.share + value as f64 / whole.max(1.0)).min(1.0);
    }
}

/// A recorded value that an audit could not confirm.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Difference {
    /// What the value is of, in words: a unit, a piece of one, a chunk, or the total.
    pub subject: String,
    /// Where it is recorded.
    pub place: Place,
    /// The value there.
    pub recorded: u128,
    /// The value that contradicts it.
    pub computed: u128,
    /// Where that value comes from.
    pub basis: Basis,
}

/// What contradicts a recorded value.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Basis {
    /// The engine recomputed it.
    Engine,
    /// The cell search recomputed it.
    Cells,
    /// The reference evaluator recomputed it.
    Reference,
    /// This other line has another value, and the audit recomputed neither.
    Record(Place),
    /// It is the total of a whole checkpoint, and another is published.
    Published,
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { subject, place, recorded, computed, basis } = self;
        write!(f, "{subject} differs: ")?;
        match basis {
            Basis::Engine => write!(f, "{place} has {recorded}, but the engine gives {computed}"),
            Basis::Cells => write!(f, "{place} has {recorded}, but the cell search gives {computed}"),
            Basis::Reference => write!(f, "{place} has {recorded}, but the reference evaluator gives {computed}"),
            Basis::Record(other) => write!(f, "{place} has {recorded}, but {other} has {computed}"),
            Basis::Published => write!(f, "the chunks add up to {recorded}, but the published value is {computed}"),
        }
    }
}
