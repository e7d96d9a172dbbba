//! Evaluates the units of a plan.

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use super::memory::{share_out, shared_bytes};
use super::threads::spread;
use crate::cancel::Cancel;
use crate::error::Result;
use crate::hash;
use crate::plan::{Outcome, Work, Worker};
use crate::run::options::Options;
use crate::run::progress::Meter;
use crate::simd::Isa;

/// A unit that has been evaluated.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Finished {
    pub unit: usize,
    pub outcome: Outcome,
    pub time: Duration,
}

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
        self.memory * self.threads.min(plan.units()) as u64 + shared_bytes(plan)
    }

    pub fn limited_to(&self, threads: usize) -> Self {
        Self { threads: self.threads.min(threads), ..self.clone() }
    }

    pub fn worker<'a>(&self, plan: &'a dyn Work) -> Box<dyn Worker + 'a> {
        plan.worker(self.isa, self.memory)
    }

    pub fn evaluate(worker: &mut dyn Worker, unit: usize, cancel: &Cancel) -> Result<Finished> {
        let began = Instant::now();
        let outcome = worker.evaluate(unit, hash::pick(unit), cancel)?;
        Ok(Finished { unit, outcome, time: began.elapsed() })
    }

    /// Evaluates the units `to_do`, and hands each tick's harvest to `keep`. Progress includes the units already `done`.
    pub fn evaluate_all(
        &self,
        plan: &dyn Work,
        to_do: &[usize],
        done: &[usize],
        mut keep: impl FnMut(&[Finished]) -> Result<()>,
    ) -> Result<()> {
        let weight = |units: &[usize]| units.iter().map(|&unit| u128::from(plan.weight(unit))).sum();
        let mut meter = Meter::new(weight(done), weight(to_do));
        self.spread(
            to_do,
            || self.worker(plan),
            |worker, &unit, cancel| Self::evaluate(worker.as_mut(), unit, cancel),
            |batch| {
                keep(&batch)?;
                batch.iter().for_each(|finished| meter.add(plan.weight(finished.unit)));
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
        spread(self.threads, &self.options.cancel, jobs, state, work, collect)
    }
}
