//! Audits of journals.

use std::time::Instant;

use super::findings::{Audit, Difference};
use super::sample::{Sample, until};
use crate::error::Result;
use crate::hash;
use crate::plan::{Outcome, Work};
use crate::run::journal::{Entry, Ledger, distinct};
use crate::run::options::Options;
use crate::run::scheduler::Scheduler;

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
        let scheduler = Scheduler::new(self, plan)?;
        let (disputed, agreed): (Vec<_>, _) = ledger.standing().partition(|entries| distinct(entries).count() > 1);
        let unit = |entries: &[Entry]| entries[0].record.unit;
        // Costs come from the plan, since a false record could otherwise hide behind a long time of its own.
        let pace = ledger.pace(plan);
        let drawn = sample.draw(agreed, |entries| pace * plan.weight(unit(entries)) as f64);
        let units = Vec::from_iter(disputed.into_iter().chain(drawn).take(sample.limit));
        let mut findings = Findings::new(ledger, plan);

        scheduler.spread(
            &units,
            || (),
            |(), &entries, cancel| Ok((entries, plan.reference(unit(entries), hash::pick(unit(entries)), cancel)?)),
            |batch| {
                batch.into_iter().for_each(|(entries, witness)| findings.add_piece(entries, witness));
                Ok(until(began, sample.budget / 2))
            },
        )?;
        scheduler.spread(
            &units,
            || scheduler.worker(plan),
            |worker, &entries, cancel| Ok((entries, Scheduler::evaluate(worker.as_mut(), unit(entries), cancel)?)),
            |batch| {
                batch.into_iter().for_each(|(entries, finished)| findings.add_unit(entries, finished.outcome));
                Ok(until(began, sample.budget))
            },
        )?;
        Ok(findings.audit)
    }
}

/// Compares what is recomputed with a ledger's records.
struct Findings<'a> {
    ledger: &'a Ledger,
    plan: &'a dyn Work,
    whole: f64,
    audit: Audit,
}

impl<'a> Findings<'a> {
    fn new(ledger: &'a Ledger, plan: &'a dyn Work) -> Self {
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
