//! Audits of journals, and of files that may be journals or checkpoints.

use std::collections::HashSet;
use std::path::Path;
use std::time::Instant;

use super::sample::{Audit, Basis, Difference, Sample, within};
use crate::cancel::Cancel;
use crate::error::{Error, FileFault, InFile, Result};
use crate::hash;
use crate::plan::Outcome;
use crate::run::journal::{Entry, Job, Ledger, TextFile, Votes, Writer, header_of};
use crate::run::options::Options;
use crate::run::scheduler::{Record, Scheduler};
use crate::types::Engine;

/// Below this size the reference evaluator takes seconds at most for a piece.
const MIN_SIZE_FOR_CELLS: usize = 25;

impl Options {
    /// Checks a sample of the units in journals, those in dispute first. A conflict is a difference even if the sample
    /// or the budget does not reach it.
    ///
    /// Up to half of the budget goes to one piece of each unit. The reference evaluator recomputes those; from N = 25
    /// on that takes long, so the cell search goes first. In the rest the engine recomputes whole units. Work that the
    /// budget cuts short counts for nothing.
    ///
    /// ```
    /// use std::time::Duration;
    /// use nqueens::{Board, Job, Ledger, Options, Sample};
    ///
    /// # let folder = tempfile::tempdir()?;
    /// let (path, options) = (folder.path().join("12.journal"), Options::new());
    /// Job::new(&path).open(&Board::new(12)?, &options)?.finish()?;
    ///
    /// let sample = Sample::new(2025, Duration::MAX).limit(1);
    /// let audit = options.audit(&Ledger::read(&[path], &options)?, &sample)?;
    /// assert_eq!((audit.by_engine.checked, audit.by_reference.checked), (1, 1));
    /// assert!(audit.differences.is_empty());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn audit(&self, ledger: &Ledger, sample: &Sample) -> Result<Audit> {
        audit(ledger, &Scheduler::new(self, ledger.plan())?, sample, None)
    }

    /// Audits [journals](Self::audit) or [checkpoints](Self::audit_checkpoints), whichever the first file that is not
    /// empty is. Each file is read once, so it may be a pipe. Journals must be for `size`, if that is given.
    pub fn audit_files(&self, paths: &[impl AsRef<Path>], size: Option<usize>, sample: &Sample) -> Result<Audit> {
        self.audit_any(paths, size, sample, None)
    }

    /// Audits journals in the same way, and adds the units that it recomputes whole to a `journal` of its own. Merged
    /// with the others, that [confirms](Ledger::confirmed) them. Units that are not yet confirmed go first.
    pub fn audit_into(
        &self,
        journal: impl AsRef<Path>,
        paths: &[impl AsRef<Path>],
        size: Option<usize>,
        sample: &Sample,
    ) -> Result<Audit> {
        self.audit_any(paths, size, sample, Some(Job::new(journal.as_ref())))
    }

    fn audit_any(
        &self,
        paths: &[impl AsRef<Path>],
        size: Option<usize>,
        sample: &Sample,
        job: Option<Job>,
    ) -> Result<Audit> {
        let mut files = paths.iter().map(|path| TextFile::open(path.as_ref()));
        while let Some(mut first) = files.next().transpose()? {
            let board = match header_of(&mut first) {
                Ok(None) => continue,
                Ok(Some(header)) => header.board,
                Err(Error::File { fault: FileFault::NotAJournal, .. }) if job.is_none() => {
                    return self.audit_checkpoint_files([Ok(first)].into_iter().chain(files), size, sample);
                }
                Err(error) => return Err(error),
            };
            if let Some(expected) = size.filter(|&size| size != board.size()) {
                return Err(FileFault::OtherSize { found: board.size(), expected }).in_file(&first.path);
            }
            let files = [Ok(first)].into_iter().chain(files);
            let Some(job) = job else { return self.audit(&Ledger::of_files(files, self)?, sample) };
            let mut journal = job.open_after(files, &board, self)?;
            let task = format!("audit={}", sample.seed);
            return journal.run(&task, |ledger, scheduler, writer| audit(ledger, scheduler, sample, Some(writer)));
        }
        Err(Error::NoJournal)
    }
}

fn audit(ledger: &Ledger, scheduler: &Scheduler, sample: &Sample, mut writer: Option<&mut Writer>) -> Result<Audit> {
    let (plan, began, mut findings) = (ledger.plan(), Instant::now(), Findings::new(ledger));

    // 1. Draw the units. Costs come from the plan, since a false record could otherwise hide behind a long time of its
    // own. It could hide behind a false confirmation too, so only an audit that is out to confirm heeds those.
    let (disputed, agreed): (Vec<_>, _) = ledger.records.units().partition(|votes| votes.is_disputed());
    let pace = ledger.core_time().as_secs_f64() / ledger.weight(ledger.records.units().map(Votes::unit));
    let mut drawn = sample.draw(agreed, |votes| pace * plan.weight(votes.unit()) as f64);
    if writer.is_some() {
        drawn.sort_by_cached_key(|votes| votes.is_confirmed());
    }
    let units = Vec::from_iter(disputed.into_iter().chain(drawn).take(sample.limit).map(Votes::unit));

    // 2. Recompute their witnesses by another method.
    let is_big = ledger.engine() == Engine::Split && ledger.board().size() >= MIN_SIZE_FOR_CELLS;
    for (basis, sixths) in [(Basis::Cells, 2), (Basis::Reference, 3)].into_iter().skip(usize::from(!is_big)) {
        let witness = |&unit: &usize, cancel: &Cancel| match basis {
            Basis::Cells => Ok(scheduler.recount(plan, unit, cancel)?.map(|witness| (unit, witness))),
            _ => Ok(Some((unit, plan.reference(unit, hash::pick(unit), cancel)?))),
        };
        // Witnesses are not recorded, so a fault here must not void the machine's work.
        scheduler.clone().checking(false).spread(&units, witness, |batch| {
            batch.into_iter().flatten().for_each(|(unit, witness)| findings.add(unit, None, witness, &basis));
            writer.iter_mut().try_for_each(|writer| writer.append([]))?;
            Ok(within(began, sample.budget / 6 * sixths))
        })?;
    }

    // 3. Recompute them whole.
    scheduler.evaluate(plan, &units, None, |finished| {
        for &Record { unit, outcome, .. } in finished {
            findings.add(unit, Some(outcome.value), outcome.witness, &Basis::Engine);
        }
        writer.iter_mut().try_for_each(|writer| writer.append(finished.iter().copied()))?;
        Ok(within(began, sample.budget))
    })?;
    Ok(findings.finish())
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
        let whole = ledger.records.units().map(|votes| votes.latest().outcome().value as f64).sum();
        let audit = Audit { present: ledger.records.units().count(), ..Audit::default() };
        Self { ledger, whole, audit, judged: HashSet::new() }
    }

    /// Books what was recomputed of a unit: its witness, and its value too if the engine did all of it.
    fn add(&mut self, unit: usize, value: Option<u128>, witness: u128, basis: &Basis) {
        let votes = self.ledger.records.of_unit(unit).expect("only units that are present are drawn");
        match basis {
            Basis::Cells => self.audit.by_cells.add(votes.latest().outcome().witness, self.whole),
            Basis::Reference => self.audit.by_reference.add(votes.latest().outcome().witness, self.whole),
            _ => self.audit.by_engine.add(votes.latest().outcome().value, self.whole),
        }
        self.judged.extend((value.is_some() && votes.is_disputed()).then_some(unit));
        votes.standing().for_each(|entry| self.compare(entry, value, witness, basis));
    }

    fn finish(mut self) -> Audit {
        let records = &self.ledger.records;
        for votes in records.units() {
            if let Some(rival) = votes.standing().nth(1).filter(|_| !self.judged.contains(&votes.unit())) {
                let Outcome { value, witness } = rival.outcome();
                self.compare(votes.latest(), Some(value), witness, &Basis::Record(records.place(rival)));
            }
        }
        self.audit
    }

    fn compare(&mut self, entry: &Entry, value: Option<u128>, witness: u128, basis: &Basis) {
        let (ledger, unit, recorded) = (self.ledger, entry.unit(), entry.outcome());
        let mut differs = |subject, recorded, computed| {
            let (place, basis) = (ledger.records.place(entry), basis.clone());
            self.audit.differences.push(Difference { subject, place, recorded, computed, basis });
        };
        if let Some(value) = value.filter(|&value| value != recorded.value) {
            differs(format!("unit {unit}"), recorded.value, value);
        }
        if witness != recorded.witness {
            let piece = ledger.plan().piece(unit, hash::pick(unit));
            differs(format!("{piece} of unit {unit}"), recorded.witness, witness);
        }
    }
}
