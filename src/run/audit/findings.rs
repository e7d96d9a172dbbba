//! The report of an audit.

use std::fmt;

use crate::terms::Place;

/// What an audit covered, and what it found. [`Options::audit`](crate::Options::audit) has an example.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Audit {
    /// The number of units or chunks that the files hold.
    pub present: usize,
    /// The units or chunks that the engine recomputed whole.
    pub by_engine: Coverage,
    /// The units of which the reference evaluator recomputed one row set or prefix. Checkpoints record none.
    pub by_reference: Coverage,
    /// Every value that came out otherwise than recorded.
    pub differences: Vec<Difference>,
}

/// How much one method checked.
#[derive(Clone, Copy, Debug, Default)]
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

/// A recorded value that an audit could not reproduce.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Difference {
    /// What the value is of, in words: a unit, a piece of one, or a chunk.
    pub subject: String,
    /// Where it is recorded.
    pub place: Place,
    /// The value there.
    pub recorded: u128,
    /// The value that the audit got.
    pub computed: u128,
    /// Whether the reference evaluator computed it, and not the engine.
    pub by_reference: bool,
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { subject, place, recorded, computed, by_reference } = self;
        let method = if *by_reference { "the reference evaluator" } else { "the engine" };
        write!(f, "{subject} differs: {place} has {recorded}, but {method} gives {computed}")
    }
}
