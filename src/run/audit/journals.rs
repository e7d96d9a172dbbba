//! Audits of journals.

use std::collections::{HashMap, HashSet};
use std::time::Instant;

use super::findings::{Audit, Basis, Difference};
use super::sample::{Sample, until};
use crate::error::Result;
use crate::hash;
use crate::plan::Outcome;
use crate::run::journal::{Entry, Ledger};
use crate::run::options::Options;
use crate::run::scheduler::Scheduler;

impl Options {
    /// Checks a sample of the units in journals, those in dispute first. A conflict is a difference even if the sample
    /// or the budget does not reach it.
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
        let (plan, began) = (ledger.plan(), Instant::now());
        let scheduler = Scheduler::new(self, plan)?;
        let (disputed, agreed): (Vec<_>, _) = ledger.records.standing().partition(|entries| entries.len() > 1);
        let unit = |entries: &[Entry]| entries[0].unit();
        // Costs come from the plan, since a false record could otherwise hide behind a long time of its own.
        let pace = ledger.pace();
        let drawn = sample.draw(agreed, |entries| pace * plan.weight(unit(entries)) as f64);
        let units = Vec::from_iter(disputed.into_iter().chain(drawn).take(sample.limit));
        let mut findings = Findings::new(ledger);

        scheduler.spread(
            &units,
            |&entries, cancel| Ok((entries, plan.reference(unit(entries), hash::pick(unit(entries)), cancel)?)),
            |batch| {
                batch.into_iter().for_each(|(entries, witness)| findings.add_piece(entries, witness));
                Ok(until(began, sample.budget / 2))
            },
        )?;
        let by_number = HashMap::<_, _>::from_iter(units.iter().map(|&entries| (unit(entries), entries)));
        scheduler.evaluate(plan, &Vec::from_iter(units.iter().map(|entries| unit(entries))), |_, finished| {
            finished.iter().for_each(|finished| findings.add_unit(by_number[&finished.unit], finished.outcome));
            Ok(until(began, sample.budget))
        })?;
        Ok(findings.finish())
    }
}

/// Compares what is recomputed with a ledger's records.
struct Findings<'a> {
    ledger: &'a Ledger,
    whole: f64,
    audit: Audit,
    /// The units in conflict that have been recomputed whole.
    judged: HashSet<usize>,
}

impl<'a> Findings<'a> {
    fn new(ledger: &'a Ledger) -> Self {
        let whole = ledger.records.standing().map(|entries| entries[0].outcome().value as f64).sum();
        let audit = Audit { present: ledger.records.standing().count(), ..Audit::default() };
        Self { ledger, whole, audit, judged: HashSet::new() }
    }

    fn add_piece(&mut self, entries: &[Entry], witness: u128) {
        self.audit.by_reference.add(entries[0].outcome().witness, self.whole);
        entries.iter().for_each(|entry| self.compare_witness(entry, witness, Basis::Reference));
    }

    fn add_unit(&mut self, entries: &[Entry], computed: Outcome) {
        self.audit.by_engine.add(entries[0].outcome().value, self.whole);
        self.judged.extend(entries.get(1).map(Entry::unit));
        entries.iter().for_each(|entry| self.compare(entry, computed, Basis::Engine));
    }

    fn finish(mut self) -> Audit {
        let records = &self.ledger.records;
        for entries in records.disputed() {
            if !self.judged.contains(&entries[0].unit()) {
                self.compare(&entries[0], entries[1].outcome(), Basis::Record(records.place(&entries[1])));
            }
        }
        self.audit
    }

    fn compare(&mut self, entry: &Entry, other: Outcome, basis: Basis) {
        let recorded = entry.outcome().value;
        if recorded != other.value {
            self.differs(format!("unit {}", entry.unit()), entry, recorded, other.value, basis.clone());
        }
        self.compare_witness(entry, other.witness, basis);
    }

    fn compare_witness(&mut self, entry: &Entry, other: u128, basis: Basis) {
        let (unit, recorded) = (entry.unit(), entry.outcome().witness);
        if recorded != other {
            let subject = format!("{} of unit {unit}", self.ledger.plan().piece(unit, hash::pick(unit)));
            self.differs(subject, entry, recorded, other, basis);
        }
    }

    fn differs(&mut self, subject: String, entry: &Entry, recorded: u128, other: u128, basis: Basis) {
        let place = self.ledger.records.place(entry);
        self.audit.differences.push(Difference::new(subject, place, recorded, other, basis));
    }
}
