//! Recomputes a seeded sample of someone's results.

use std::fmt;
use std::ops::ControlFlow;
use std::path::Path;
use std::time::{Duration, Instant};

use super::checkpoint::{self, Chunk};
use super::count::sum;
use super::crew::Crew;
use super::journal::{Entry, Ledger, distinct};
use super::{Options, Place, hash};
use crate::error::Result;
use crate::plan::{Outcome, Plan};
use crate::split;

/// Work that takes up to this share of the budget is sampled evenly, and dearer work in inverse proportion to its cost.
const AFFORDABLE: f64 = 1.0 / 8.0;

/// Roughly the solutions that one core counts in a second on a big board, which tells the cost of a chunk.
const SOLUTIONS_PER_SECOND: f64 = 1e9;

/// How much an audit recomputes, and which parts. The same sample of the same files is drawn in the same order.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Sample {
    seed: u64,
    budget: Duration,
    limit: usize,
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

    /// Puts things in a seeded order that leaves those too dear for the budget to the end, and keeps the first.
    fn draw<T>(&self, things: Vec<T>, seconds: impl Fn(&T) -> f64) -> Vec<T> {
        let affordable = self.budget.as_secs_f64() * AFFORDABLE;
        // An exponential clock for each thing: they ring in the order of a weighted draw without replacement.
        let clock = |index| -(1.0 - hash::fraction(hash::draw(self.seed, index))).ln();
        let key = |(index, thing)| (clock(index) * seconds(&thing).max(affordable), thing);
        let mut keyed = Vec::from_iter(things.into_iter().enumerate().map(key));
        keyed.sort_by(|a, b| a.0.total_cmp(&b.0));
        keyed.into_iter().map(|(_, thing)| thing).take(self.limit).collect()
    }
}

/// What an audit covered, and what it found.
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
    fn add(&mut self, value: u128, whole: f64) {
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

impl Options {
    /// Checks a sample of the units in journals, those in dispute first.
    ///
    /// Up to half of the budget goes to the reference evaluator, which checks the engine on one piece of each unit. In
    /// the rest the engine recomputes whole units. Work that the budget cuts short counts for nothing.
    ///
    /// ```
    /// use std::time::Duration;
    /// use nqueens::{Board, Job, Ledger, Options, Sample};
    ///
    /// # let folder = tempfile::tempdir()?;
    /// let (path, options) = (folder.path().join("12.journal"), Options::new());
    /// Job::new(&path).open(&Board::new(12)?, &options)?.finish()?;
    ///
    /// let sample = Sample::new(2025, Duration::from_secs(60)).limit(1);
    /// let audit = options.audit(&Ledger::read(&[path], &options)?, &sample)?;
    /// assert_eq!((audit.by_engine.checked, audit.by_reference.checked), (1, 1));
    /// assert!(audit.differences.is_empty());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn audit(&self, ledger: &Ledger, sample: &Sample) -> Result<Audit> {
        let (_, plan) = ledger.plan()?;
        let (plan, began) = (plan.as_ref(), Instant::now());
        let crew = Crew::new(self, plan)?;
        let (disputed, agreed): (Vec<_>, _) = ledger.standing().partition(|entries| distinct(entries).count() > 1);
        let drawn = sample.draw(agreed, |entries| entries[0].record.time.as_secs_f64());
        let units = Vec::from_iter(disputed.into_iter().chain(drawn).take(sample.limit));
        let mut findings = Findings::new(ledger, plan);

        let unit = |entries: &[Entry]| entries[0].record.unit;
        crew.spread(
            &units,
            || (),
            |(), &entries, cancel| Ok((entries, plan.reference(unit(entries), hash::pick(unit(entries)), cancel)?)),
            |batch| {
                batch.into_iter().for_each(|(entries, witness)| findings.add_piece(entries, witness));
                Ok(until(began, sample.budget / 2))
            },
        )?;
        crew.spread(
            &units,
            || crew.worker(plan),
            |worker, &entries, cancel| Ok((entries, Crew::evaluate(worker.as_mut(), unit(entries), cancel)?)),
            |batch| {
                batch.into_iter().for_each(|(entries, finished)| findings.add_unit(entries, finished.outcome));
                Ok(until(began, sample.budget))
            },
        )?;
        Ok(findings.audit)
    }

    /// Checks a sample of the chunks in ColorSplit's checkpoint files, whose lines are `<chunk> <sum> <milliseconds> ok`.
    /// Without a `size`, each file's is taken from its name.
    ///
    /// ```
    /// use std::time::Duration;
    /// use nqueens::{Options, Sample};
    ///
    /// # let folder = tempfile::tempdir()?;
    /// let path = folder.path().join("colorsplit_n25.ckpt");
    /// std::fs::write(&path, "4063 385 12 ok\n")?;
    /// let audit = Options::new().audit_checkpoints(&[path], None, &Sample::new(0, Duration::from_secs(60)))?;
    /// assert_eq!(audit.differences[0].computed, 384);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn audit_checkpoints(&self, paths: &[impl AsRef<Path>], size: Option<usize>, sample: &Sample) -> Result<Audit> {
        let began = Instant::now();
        let mut lines = Vec::new();
        for path in paths {
            lines.extend(checkpoint::read(path.as_ref(), size, self)?);
        }
        lines.sort_by_key(|line| (line.size, line.index));
        let chunks = Vec::from_iter(lines.chunk_by(|a, b| (a.size, a.index) == (b.size, b.index)));
        let whole = chunks.iter().map(|lines| lines[0].sum as f64).sum();

        let mut audit = Audit { present: chunks.len(), ..Audit::default() };
        for lines in sample.draw(chunks, |lines| lines[0].sum as f64 / SOLUTIONS_PER_SECOND) {
            let Some(computed) = self.chunk_in_time(&lines[0], began, sample.budget)? else { break };
            audit.by_engine.add(lines[0].sum, whole);
            audit.differences.extend(lines.iter().filter(|line| line.sum != computed).map(|line| Difference {
                subject: format!("chunk {}", line.index),
                place: line.place.clone(),
                recorded: line.sum,
                computed,
                by_reference: false,
            }));
        }
        Ok(audit)
    }

    fn chunk_in_time(&self, chunk: &Chunk, began: Instant, budget: Duration) -> Result<Option<u128>> {
        if until(began, budget).is_break() {
            return Ok(None);
        }
        let plan = split::chunk_plan(chunk.size, chunk.index)?;
        let (crew, mut values) = (Crew::new(self, plan.as_ref())?, Vec::new());
        crew.spread(
            &Vec::from_iter(0..plan.units()),
            || crew.worker(plan.as_ref()),
            |worker, &unit, cancel| Ok(Crew::evaluate(worker.as_mut(), unit, cancel)?.outcome.value),
            |batch| {
                values.extend(batch);
                Ok(until(began, budget))
            },
        )?;
        (values.len() == plan.units()).then(|| sum(values)).transpose()
    }
}

fn until(began: Instant, budget: Duration) -> ControlFlow<()> {
    if began.elapsed() < budget { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
}

/// Compares what is recomputed with a ledger's records.
struct Findings<'a> {
    ledger: &'a Ledger,
    plan: &'a dyn Plan,
    whole: f64,
    audit: Audit,
}

impl<'a> Findings<'a> {
    fn new(ledger: &'a Ledger, plan: &'a dyn Plan) -> Self {
        let whole = ledger.standing().map(|entries| entries[0].record.outcome.value as f64).sum();
        Self { ledger, plan, whole, audit: Audit { present: ledger.standing().count(), ..Audit::default() } }
    }

    fn add_piece(&mut self, entries: &[Entry], witness: u128) {
        self.audit.by_reference.add(entries[0].record.outcome.witness, self.whole);
        distinct(entries).for_each(|entry| self.compare_witness(entry, witness, true));
    }

    fn add_unit(&mut self, entries: &[Entry], computed: Outcome) {
        self.audit.by_engine.add(entries[0].record.outcome.value, self.whole);
        for entry in distinct(entries) {
            let recorded = entry.record.outcome.value;
            if recorded != computed.value {
                self.differs(format!("unit {}", entry.record.unit), entry, recorded, computed.value, false);
            }
            self.compare_witness(entry, computed.witness, false);
        }
    }

    fn compare_witness(&mut self, entry: &Entry, computed: u128, by_reference: bool) {
        let (unit, recorded) = (entry.record.unit, entry.record.outcome.witness);
        if recorded != computed {
            let subject = format!("{} of unit {unit}", self.plan.piece(unit, hash::pick(unit)));
            self.differs(subject, entry, recorded, computed, by_reference);
        }
    }

    fn differs(&mut self, subject: String, entry: &Entry, recorded: u128, computed: u128, by_reference: bool) {
        let place = self.ledger.place(entry);
        self.audit.differences.push(Difference { subject, place, recorded, computed, by_reference });
    }
}
