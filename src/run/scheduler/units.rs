//! Evaluates the units of a plan.

use std::ops::ControlFlow;

use super::helpers::{Helpers, Idle};
use super::memory::{fit, share_out, shared_bytes};
use super::processors::{Processors, Provenance};
use super::tasks::{Finished, InFlight, TaskQueue, most_busy, weight};
use super::threads::spread;
use crate::cancel::Cancel;
use crate::error::Result;
use crate::hash;
use crate::plan::{Memory, Task, Work, Worker};
use crate::run::options::Options;
use crate::run::progress::Meter;
use crate::simd::Isa;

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
}

impl Scheduler {
    pub fn new(options: &Options, plan: &dyn Work) -> Result<Self> {
        let (isa, mut processors) = (options.isa()?, Processors::on(options.chosen_devices(plan)?));
        let (threads, memory) = if options.counts_on_cpu() {
            share_out(options, plan, processors.feeder_bytes()).inspect(|&(threads, _)| processors.threads = threads)?
        } else {
            fit(options, shared_bytes(plan) + processors.feeder_bytes(), Memory { least: 0, most: 0 }, 1)?;
            (options.chosen_threads()?, 0)
        };
        Ok(Self { options: options.clone(), isa, threads, memory, processors })
    }

    /// The most bytes that a run of the whole plan holds, beside what the drivers of devices take.
    pub fn peak_memory(&self, plan: &dyn Work) -> u64 {
        self.memory * most_busy(plan, self.threads) as u64 + shared_bytes(plan) + self.processors.feeder_bytes()
    }

    pub fn limited_to(&self, threads: usize) -> Self {
        Self { threads: self.threads.min(threads), processors: self.processors.limited_to(threads), ..self.clone() }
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
        mut keep: impl FnMut(&[Finished]) -> Result<()>,
    ) -> Result<()> {
        let mut meter = Meter::new(weight(plan, done), weight(plan, to_do));
        self.evaluate(plan, to_do, |tasks, finished| {
            keep(finished)?;
            tasks.iter().for_each(|&task| meter.add(task, plan.weight(task.unit)));
            self.options.report(&meter.progress());
            Ok(ControlFlow::Continue(()))
        })
    }

    /// Evaluates distinct units in order, until `collect` breaks. It gets each tick's tasks, and the units that they end.
    pub fn evaluate(
        &self,
        plan: &dyn Work,
        to_do: &[usize],
        mut collect: impl FnMut(&[Task], &[Finished]) -> Result<ControlFlow<()>>,
    ) -> Result<()> {
        let (processors, mut provenance, mut in_flight) =
            (&self.processors, Provenance::default(), InFlight::default());
        let (mut queue, mut dry_run) =
            (TaskQueue::new(plan, to_do, processors), TaskQueue::new(plan, to_do, processors));
        let idle = Idle::default();
        let is_feeder = |thread| thread < processors.feeders();
        let crew_size =
            |thread| dry_run.next_for(thread).map(|task| if is_feeder(thread) { 1 } else { plan.crew_size(task.unit) });
        let ended = spread(
            (0..processors.all_threads()).map_while(crew_size).sum::<usize>().min(processors.all_threads()),
            &self.options.cancel,
            |thread| {
                let task = queue.next_for(thread);
                if task.is_none() && !is_feeder(thread) {
                    idle.add_one();
                }
                task
            },
            |thread| (self.worker(plan, thread), processors.device_at(thread)),
            |(worker, device), task, cancel| {
                let crew = Helpers::new(&idle);
                Ok((task, worker.evaluate_with(task, hash::pick(task.unit), &crew, cancel)?, crew.time(), *device))
            },
            |batch| {
                let (mut tasks, mut finished) = (Vec::new(), Vec::new());
                for (task, outcome, time, device) in batch {
                    device.into_iter().for_each(|device| provenance.note(device, task.unit));
                    finished.extend(in_flight.add(task, outcome, time));
                    tasks.push(task);
                }
                collect(&tasks, &finished)
            },
        );
        ended.map_err(|error| provenance.blame(error, |unit| !in_flight.holds(unit)))
    }

    /// Runs any jobs in order on the CPU's threads, as [`spread`] does.
    pub fn spread<J: Sync, R: Send>(
        &self,
        jobs: &[J],
        work: impl Fn(&J, &Cancel) -> Result<R> + Sync,
        collect: impl FnMut(Vec<R>) -> Result<ControlFlow<()>>,
    ) -> Result<()> {
        let (threads, mut jobs) = (self.threads.min(jobs.len()), jobs.iter());
        spread(threads, &self.options.cancel, |_| jobs.next(), |_| (), |(), job, cancel| work(job, cancel), collect)
    }

    /// The same on all threads, each with its worker for a plan.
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
