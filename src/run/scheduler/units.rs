//! Evaluates the units of a plan.

use std::ops::ControlFlow;
use std::time::Instant;

use super::crew::{Crew, Provenance};
use super::memory::{fit, share_out, shared_bytes};
use super::tasks::{Dealer, Finished, InFlight, most_busy, weight};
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
    /// The CPU's threads, whether or not they are in the crew.
    pub threads: usize,
    /// The bytes that each of those may hold.
    pub memory: u64,
    pub crew: Crew,
}

impl Scheduler {
    pub fn new(options: &Options, plan: &dyn Work) -> Result<Self> {
        let (isa, mut crew) = (options.isa()?, Crew::on(options.chosen_devices(plan)?));
        let (threads, memory) = if options.counts_on_cpu() {
            share_out(options, plan, crew.lane_bytes()).inspect(|&(threads, _)| crew.threads = threads)?
        } else {
            fit(options, shared_bytes(plan) + crew.lane_bytes(), Memory { least: 0, most: 0 }, 1)?;
            (options.chosen_threads()?, 0)
        };
        Ok(Self { options: options.clone(), isa, threads, memory, crew })
    }

    /// The most bytes that a run of the whole plan holds, beside what the drivers of devices take.
    pub fn peak_memory(&self, plan: &dyn Work) -> u64 {
        self.memory * most_busy(plan, self.threads) as u64 + shared_bytes(plan) + self.crew.lane_bytes()
    }

    pub fn limited_to(&self, threads: usize) -> Self {
        Self { threads: self.threads.min(threads), crew: self.crew.limited_to(threads), ..self.clone() }
    }

    /// One for each part of the crew that works at a pace of its own.
    pub fn parts(&self) -> Vec<Self> {
        self.crew.parts().map(|crew| Self { crew, ..self.clone() }).collect()
    }

    fn worker<'a>(&self, plan: &'a dyn Work, seat: usize) -> Box<dyn Worker + 'a> {
        match self.crew.device_at(seat) {
            Some(device) => plan.device_worker(device, self.isa),
            None => plan.worker(self.isa, self.memory),
        }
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
        let (crew, mut provenance) = (&self.crew, Provenance::default());
        let (mut dealer, mut rehearsal) = (Dealer::new(plan, to_do, crew), Dealer::new(plan, to_do, crew));
        let ended = spread(
            (0..crew.seats()).map_while(|seat| rehearsal.deal(seat)).count(),
            &self.options.cancel,
            |seat| dealer.deal(seat),
            |seat| (self.worker(plan, seat), crew.device_at(seat)),
            |(worker, device), task, cancel| {
                let began = Instant::now();
                Ok((task, worker.evaluate(task, hash::pick(task.unit), cancel)?, began.elapsed(), *device))
            },
            |batch| {
                let mut finished = Vec::new();
                for (task, outcome, time, device) in batch {
                    device.into_iter().for_each(|device| provenance.note(device, task.unit));
                    finished.extend(in_flight.add(task, outcome, time));
                    meter.add(task, plan.weight(task.unit));
                }
                keep(&finished)?;
                self.options.report(&meter.progress());
                Ok(ControlFlow::Continue(()))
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

    /// The same on the crew's workers for a plan.
    pub fn spread_on_workers<J: Sync, R: Send>(
        &self,
        plan: &dyn Work,
        jobs: &[J],
        work: impl Fn(&mut dyn Worker, &J, &Cancel) -> Result<R> + Sync,
        collect: impl FnMut(Vec<R>) -> Result<ControlFlow<()>>,
    ) -> Result<()> {
        let (seats, mut jobs) = (self.crew.seats().min(jobs.len()), jobs.iter());
        let work = |worker: &mut Box<dyn Worker + '_>, job, cancel: &Cancel| work(worker.as_mut(), job, cancel);
        spread(seats, &self.options.cancel, |_| jobs.next(), |seat| self.worker(plan, seat), work, collect)
    }
}
