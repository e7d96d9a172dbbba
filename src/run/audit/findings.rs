//! The report of an audit.

use std::fmt;

use crate::terms::Place;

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
    /// The units of which the reference evaluator recomputed one row set or prefix. Checkpoints record none.
    pub by_reference: Coverage,
    /// Every recorded value that something contradicts.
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
    /// Whether the reference evaluator computed it, and not the engine.
    pub by_reference: bool,
    /// Where that value comes from.
    pub basis: Basis,
}

/// What contradicts a recorded value.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Basis {
    /// The engine recomputed it.
    Engine,
    /// The reference evaluator recomputed it.
    Reference,
    /// This other line has another value, and the audit recomputed neither.
    Record(Place),
    /// It is the total of a whole checkpoint, and another is published.
    Published,
}

impl Difference {
    pub(super) fn new(subject: String, place: Place, recorded: u128, computed: u128, basis: Basis) -> Self {
        Self { subject, place, recorded, computed, by_reference: basis == Basis::Reference, basis }
    }
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { subject, place, recorded, computed, basis, .. } = self;
        write!(f, "{subject} differs: ")?;
        match basis {
            Basis::Engine => write!(f, "{place} has {recorded}, but the engine gives {computed}"),
            Basis::Reference => write!(f, "{place} has {recorded}, but the reference evaluator gives {computed}"),
            Basis::Record(other) => write!(f, "{place} has {recorded}, but {other} has {computed}"),
            Basis::Published => write!(f, "the chunks add up to {recorded}, but the published value is {computed}"),
        }
    }
}
