//! Evaluates the units of a plan.

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use cpu_time::ThreadTime;

use super::checks::{Checks, catching_panics, repeating};
use super::helpers::{Helpers, Idle};
use super::memory::{fit, shared_bytes};
use super::processors::Processors;
use super::tasks::{InFlight, Record, TaskQueue, most_busy, weight};
use super::threads::spread;
use crate::cancel::Cancel;
use crate::error::Result;
use crate::hash;
use crate::plan::{Memory, Outcome, Task, Work, Worker};
use crate::run::feedback::Meter;
use crate::run::options::Options;
use crate::simd::Isa;
use crate::types::Device;

/// A worker of at most this size makes new buffers to repeat a job, which shows a table that has gone bad for good.
const MAX_DOUBLED_BYTES: u64 = 8 << 20;

/// The checked resources for work on one plan.
#[derive(Clone)]
pub(crate) struct Scheduler {
    options: Options,
    isa: Isa,
    /// The CPU's threads, whether or not they count.
    pub threads: usize,
    /// The bytes that each of those may hold.
    pub memory: u64,
    pub processors: Processors,
    checks_itself: bool,
}

impl Scheduler {
    pub fn new(options: &Options, plan: &dyn Work) -> Result<Self> {
        let (isa, mut processors) = (options.isa()?, Processors::on(options.chosen_devices(plan)?));
        let shared = shared_bytes(plan) + processors.feeder_bytes();
        let (threads, memory) = if matches!(options.device, Device::Cpu | Device::All) {
            let wanted = options.chosen_threads()?;
            let busy = most_busy(plan, wanted);
            let (fitting, memory) = fit(options, shared, plan.memory(), busy)?;
            processors.threads = if fitting < busy { fitting } else { wanted };
            (processors.threads, memory)
        } else {
            // The CPU's threads only check.
            fit(options, shared, Memory::exactly(0), 1)?;
            (options.chosen_threads()?, 0)
        };
        Ok(Self { options: options.clone(), isa, threads, memory, processors, checks_itself: false })
    }

    /// One whose CPU [checks itself](super::checks) as it goes, or does not.
    pub fn checking(self, checks_itself: bool) -> Self {
        Self { checks_itself, ..self }
    }

    /// The most bytes that a run of the whole plan holds, beside what the drivers of devices take.
    pub fn peak_memory(&self, plan: &dyn Work) -> u64 {
        self.memory * most_busy(plan, self.threads) as u64 + shared_bytes(plan) + self.processors.feeder_bytes()
    }

    /// One for the CPU and one for each device, since each works at a pace of its own.
    pub fn parts(&self) -> Vec<Self> {
        self.processors.parts().map(|processors| Self { processors, ..self.clone() }).collect()
    }

    fn worker<'a>(&self, plan: &'a dyn Work, thread: usize) -> Box<dyn Worker + 'a> {
        match self.processors.device_at(thread) {
            Some(device) => plan.device_worker(device, self.isa),
            None => plan.worker(self.isa, self.memory),
        }
    }

    /// Evaluates the distinct units `to_do`, and hands those that each tick ends to `keep`. Progress includes the units
    /// already `done`.
    pub fn evaluate_all(
        &self,
        plan: &dyn Work,
        to_do: &[usize],
        done: &[usize],
        mut keep: impl FnMut(&[Record]) -> Result<()>,
    ) -> Result<()> {
        let (meter, mut left) = (Meter::new(plan, weight(plan, done), weight(plan, to_do)), to_do.len());
        self.evaluate(plan, to_do, Some(&meter), |finished| {
            keep(finished)?;
            left -= finished.len();
            self.options.report(&if left == 0 { meter.end() } else { meter.progress() });
            Ok(ControlFlow::Continue(()))
        })
    }

    /// Evaluates distinct units in order, until `collect` breaks. It gets the units that each tick ends.
    pub fn evaluate(
        &self,
        plan: &dyn Work,
        to_do: &[usize],
        meter: Option<&Meter>,
        mut collect: impl FnMut(&[Record]) -> Result<ControlFlow<()>>,
    ) -> Result<()> {
        let (processors, idle, checks) = (&self.processors, &Idle::default(), Checks::new());
        let [mut queue, mut dry_run] = [(); 2].map(|()| TaskQueue::new(plan, to_do, processors));
        let crew_size = |thread| {
            let task = dry_run.next_for(thread)?;
            Some(if processors.is_feeder(thread) { 1 } else { plan.crew_size(task.unit) })
        };
        let mut in_flight = InFlight::default();
        spread(
            (0..processors.all_threads()).map_while(crew_size).sum::<usize>().min(processors.all_threads()),
            &self.options.cancel,
            |thread| {
                let task = queue.next_for(thread);
                if task.is_none() && !processors.is_feeder(thread) {
                    idle.add_one();
                }
                task
            },
            |thread| {
                let checks = (self.checks_itself && !processors.is_feeder(thread)).then_some(&checks);
                Evaluator { scheduler: self, plan, meter, idle, checks, thread, worker: self.worker(plan, thread) }
            },
            |own, task, cancel| Ok((task, catching_panics(own.checks.is_some(), || own.evaluate(task, cancel))?)),
            |batch| {
                let ended = batch.into_iter().filter_map(|(task, (outcome, time))| in_flight.add(task, outcome, time));
                collect(&Vec::from_iter(ended))
            },
        )
    }

    /// The value of a unit's witness by a second method, if there is one.
    pub fn recount(&self, plan: &dyn Work, unit: usize, cancel: &Cancel) -> Result<Option<u128>> {
        plan.recount(unit, hash::pick(unit), self.isa, cancel)
    }

    /// Runs any jobs in order on the CPU's threads, as [`spread`] does. If it checks itself, it repeats some.
    pub fn spread<J: Sync, R: Send + PartialEq>(
        &self,
        jobs: &[J],
        work: impl Fn(&J, &Cancel) -> Result<R> + Sync,
        collect: impl FnMut(Vec<R>) -> Result<ControlFlow<()>>,
    ) -> Result<()> {
        let (threads, mut jobs) = (self.threads.min(jobs.len()), jobs.iter());
        let repeats = self.checks_itself.then(|| Checks::new().repeats);
        let checked = |(): &mut (), job, cancel: &Cancel| {
            catching_panics(self.checks_itself, || Ok(repeating(repeats.as_ref(), |_| work(job, cancel))?.0))
        };
        spread(threads, &self.options.cancel, |_| jobs.next(), |_| (), checked, collect)
    }

    /// Runs any jobs on all threads, each with its worker for a plan.
    pub fn spread_on_workers<J: Sync, R: Send>(
        &self,
        plan: &dyn Work,
        jobs: &[J],
        work: impl Fn(&mut dyn Worker, &J, &Cancel) -> Result<R> + Sync,
        collect: impl FnMut(Vec<R>) -> Result<ControlFlow<()>>,
    ) -> Result<()> {
        let (threads, mut jobs) = (self.processors.all_threads().min(jobs.len()), jobs.iter());
        let work = |worker: &mut Box<dyn Worker + '_>, job, cancel: &Cancel| work(worker.as_mut(), job, cancel);
        spread(threads, &self.options.cancel, |_| jobs.next(), |thread| self.worker(plan, thread), work, collect)
    }
}

/// One thread of an evaluation.
struct Evaluator<'a> {
    scheduler: &'a Scheduler,
    plan: &'a dyn Work,
    meter: Option<&'a Meter>,
    idle: &'a Idle,
    /// A feeder has none, since its worker checks the device.
    checks: Option<&'a Checks>,
    thread: usize,
    worker: Box<dyn Worker + 'a>,
}

impl Evaluator<'_> {
    /// A task's outcome, and the CPU time of its crew. On a device it is the time on the wall.
    fn evaluate(&mut self, task: Task, cancel: &Cancel) -> Result<(Outcome, Duration)> {
        let Self { scheduler, plan, meter, idle, checks, thread, .. } = *self;
        let (unit, pick) = (task.unit, hash::pick(task.unit));
        let advance = |share| meter.iter().for_each(|meter| meter.advance(share * plan.weight(unit) as f64));

        // 1. The work.
        let (began, start) = (Instant::now(), ThreadTime::now());
        let mut crew = Helpers::new(idle, checks.map(|checks| &checks.repeats), &advance);
        crew.repeats_afresh = scheduler.memory <= MAX_DOUBLED_BYTES;
        let outcome = self.worker.evaluate_with(task, pick, &crew, cancel)?;
        let in_crew = start.elapsed() + crew.helped.get();
        let time = if scheduler.processors.is_feeder(thread) { began.elapsed() } else { in_crew };
        if crew.expected.get().is_none() {
            advance(1.0 / task.of as f64);
        }
        let Some(Checks { repeats, recounts }) = checks else { return Ok((outcome, time)) };

        // 2. A repeat, with new buffers. The jobs of a long task leave no credit for it.
        repeats.earn(time.saturating_sub(crew.earned.into_inner().unwrap_or_default()));
        let repeat = || {
            self.worker = scheduler.worker(plan, thread);
            self.worker.evaluate(task, pick, cancel)
        };
        let evidence = |other| format!("a part of unit {unit} gave {outcome}, and then {other}");
        repeats.confirm(&outcome, time, repeat, evidence)?;

        // 3. A recount, if the task has the whole of the witness. With no second method, that stands as it is.
        if task.of == 1 {
            recounts.earn(time);
            let (own, piece) = (outcome.witness, || plan.piece(unit, pick));
            let recount = || Ok(scheduler.recount(plan, unit, cancel)?.unwrap_or(own));
            let evidence = |other| format!("{} of unit {unit} is {own}, and by another method {other}", piece());
            recounts.confirm(&own, Duration::ZERO, recount, evidence)?;
        }
        Ok((outcome, time))
    }
}
