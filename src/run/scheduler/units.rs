//! Evaluates the units of a plan.

use std::ops::ControlFlow;
use std::time::Instant;

use super::memory::{share_out, shared_bytes};
use super::tasks::{Finished, InFlight, cut, most_busy, weight};
use super::threads::spread;
use crate::cancel::Cancel;
use crate::error::Result;
use crate::hash;
use crate::plan::{Task, Work, Worker};
use crate::run::options::Options;
use crate::run::progress::Meter;
use crate::simd::Isa;

/// The checked resources for work on one plan.
#[derive(Clone)]
pub(crate) struct Scheduler {
    options: Options,
    isa: Isa,
    pub threads: usize,
    /// The bytes that each thread may hold.
    pub memory: u64,
}

impl Scheduler {
    pub fn new(options: &Options, plan: &dyn Work) -> Result<Self> {
        let isa = options.isa()?;
        let (threads, memory) = share_out(options, plan)?;
        Ok(Self { options: options.clone(), isa, threads, memory })
    }

    /// The most bytes that a run of the whole plan holds.
    pub fn peak_memory(&self, plan: &dyn Work) -> u64 {
        self.memory * most_busy(plan, self.threads) as u64 + shared_bytes(plan)
    }

    pub fn limited_to(&self, threads: usize) -> Self {
        Self { threads: self.threads.min(threads), ..self.clone() }
    }

    pub fn worker<'a>(&self, plan: &'a dyn Work) -> Box<dyn Worker + 'a> {
        plan.worker(self.isa, self.memory)
    }

    pub fn evaluate(worker: &mut dyn Worker, unit: usize, cancel: &Cancel) -> Result<Finished> {
        let began = Instant::now();
        let outcome = worker.evaluate(Task::whole(unit), hash::pick(unit), cancel)?;
        Ok(Finished { unit, outcome, time: began.elapsed() })
    }

    /// Evaluates the distinct units `to_do`, and hands each tick's harvest to `keep`. Progress includes the units
    /// already `done`.
    pub fn evaluate_all(
        &self,
        plan: &dyn Work,
        to_do: &[usize],
        done: &[usize],
        mut keep: impl FnMut(&[Finished]) -> Result<()>,
    ) -> Result<()> {
        let (mut meter, mut in_flight) = (Meter::new(weight(plan, done), weight(plan, to_do)), InFlight::default());
        spread(
            cut(plan, to_do, self.threads).take(self.threads).count(),
            &self.options.cancel,
            cut(plan, to_do, self.threads),
            || self.worker(plan),
            |worker, task, cancel| {
                let began = Instant::now();
                Ok((task, worker.evaluate(task, hash::pick(task.unit), cancel)?, began.elapsed()))
            },
            |batch| {
                let finished = batch.iter().filter_map(|&(task, outcome, time)| in_flight.add(task, outcome, time));
                keep(&Vec::from_iter(finished))?;
                batch.iter().for_each(|&(task, ..)| meter.add(task, plan.weight(task.unit)));
                self.options.report(&meter.progress());
                Ok(ControlFlow::Continue(()))
            },
        )
    }

    /// Runs any jobs on these threads, as [`spread`] does.
    pub fn spread<J: Sync, S, R: Send>(
        &self,
        jobs: &[J],
        state: impl Fn() -> S + Sync,
        work: impl Fn(&mut S, &J, &Cancel) -> Result<R> + Sync,
        collect: impl FnMut(Vec<R>) -> Result<ControlFlow<()>>,
    ) -> Result<()> {
        spread(self.threads, &self.options.cancel, jobs.iter(), state, work, collect)
    }
}
