//! What an engine offers to the code above it: a plan of numbered units, and workers that evaluate them.
//!
//! Engines know nothing of threads, files or terminals; those are written once, in `run`, against these traits.

use derive_more::{Add, AddAssign, Display, Sum};

use crate::cancel::Cancel;
use crate::error::{DeviceRefusal, Result};
use crate::simd::Isa;
use crate::timing::Timing;
use crate::types::OpenClDevice;

/// A named, pure function of a problem that cuts it into units.
///
/// A unit is a set of *pieces*: row sets for the colour split, prefixes for the backtracker. Stored journals depend on
/// everything here, so a released plan never changes: a better one takes a new name.
pub(crate) trait Plan: Send + Sync {
    /// The name that journals record, such as `split-1`.
    fn name(&self) -> &'static str;

    /// The number of units, which may be zero. Units are numbered from the heaviest down.
    fn units(&self) -> usize;

    /// The expected work of a unit, at least 1, on a scale of the plan's own. It never rises with the unit's number.
    fn weight(&self, _unit: usize) -> u64 {
        1
    }

    /// Whether the units' times go with their weights, so that the first units tell how long the rest will take.
    fn has_pace(&self) -> bool {
        true
    }

    /// Numbers that say which pieces a unit holds. They make the plan's fingerprint.
    fn identity(&self, unit: usize) -> Vec<u64>;

    /// The answer is the sum of the units' values over this. A remainder is a fault.
    fn divisor(&self) -> u128 {
        1
    }
}

/// A plan with the means to evaluate it. These are tuned, and never change a value.
pub(crate) trait Work: Plan {
    /// Names, for people, the piece of a unit that `pick` selects. Any `pick` selects one.
    fn piece(&self, unit: usize, pick: u64) -> String;

    /// The value of that piece by a plain search that shares no code with the kernels.
    fn reference(&self, unit: usize, pick: u64, cancel: &Cancel) -> Result<u128>;

    /// The value of that piece by a second method that takes seconds at most, if there is one. A plan whose pieces take
    /// the reference longer must say otherwise.
    fn recount(&self, unit: usize, pick: u64, _isa: Isa, cancel: &Cancel) -> Result<Option<u128>> {
        self.reference(unit, pick, cancel).map(Some)
    }

    /// The number of tasks to cut a unit into, at least 1. The threads would like at least `wanted`, to end together.
    /// Threads wait for the answer, so it must be quick.
    fn tasks(&self, _unit: usize, _wanted: usize) -> usize {
        1
    }

    /// The threads that one task of a unit has work for, as its [`Crew`].
    fn crew_size(&self, _unit: usize) -> usize {
        1
    }

    /// What one worker needs.
    fn memory(&self) -> Memory;

    /// A worker for one thread that holds at most `memory` bytes, which is at least [`Memory::least`].
    fn worker(&self, isa: Isa, memory: u64) -> Box<dyn Worker + '_>;

    /// Whether OpenCL devices can evaluate it, and otherwise why not.
    fn suits_devices(&self) -> Result<(), DeviceRefusal> {
        Err(DeviceRefusal::Engine)
    }

    /// A worker for one of the threads that feed a device, and check it with `isa`.
    ///
    /// It takes a unit in any number of tasks, but cuts it in its own way: its tasks do not mix with the CPU's.
    fn device_worker(&self, _device: &OpenClDevice, _isa: Isa) -> Box<dyn Worker + '_> {
        unreachable!("a plan that suits devices has workers for them")
    }
}

/// A share of a unit that one thread takes on. The outcomes of all `of` tasks add up to the unit's, whatever their number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Task {
    pub unit: usize,
    pub index: usize,
    pub of: usize,
}

impl Task {
    pub fn whole(unit: usize) -> Self {
        Self { unit, index: 0, of: 1 }
    }
}

/// The bytes that one worker holds at its peak.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Memory {
    /// With less than this it cannot work at all.
    pub least: u64,
    /// It takes no more than this, however much it is offered.
    pub most: u64,
}

impl Memory {
    pub fn exactly(bytes: u64) -> Self {
        Self { least: bytes, most: bytes }
    }
}

/// The buffers of one thread, kept from task to task.
pub(crate) trait Worker {
    /// Evaluates a task, with help from a crew if it has jobs to share. `cancel` is heeded within a fraction of a second.
    fn evaluate_with(&mut self, task: Task, pick: u64, crew: &dyn Crew, cancel: &Cancel) -> Result<Outcome>;

    /// The same, alone.
    fn evaluate(&mut self, task: Task, pick: u64, cancel: &Cancel) -> Result<Outcome> {
        self.evaluate_with(task, pick, &Alone, cancel)
    }

    /// Books the time of a unit. One that needs more than the timing allows is projected from a share of its real work.
    fn time(&mut self, unit: usize, timing: &mut Timing, cancel: &Cancel) -> Result<()>;
}

/// Does any of some numbered jobs, with the buffers of one thread.
pub(crate) type JobRunner<'a> = dyn FnMut(usize) -> Result<Outcome> + 'a;

/// Makes the runner of a helper, which holds no more memory than a worker may.
pub(crate) type NewJobRunner<'a> = dyn Fn() -> Box<JobRunner<'a>> + Sync + 'a;

/// The thread of a task and whichever threads fall idle meanwhile. They share what the task has prepared.
pub(crate) trait Crew {
    /// Says that the next jobs are this share of their unit, so that progress shows before the task ends. A task that
    /// says so once must say so of all its work.
    fn expect(&self, _share: f64) {}

    /// Does each of so many jobs, by the thread's `own` runner or by a helper's, and adds them up. It may do one again,
    /// as a check.
    fn share<'a>(&self, jobs: usize, own: &mut JobRunner<'a>, helper: &NewJobRunner<'a>) -> Result<Outcome>;
}

impl dyn Crew + '_ {
    /// [Shares](Crew::share) jobs that work in buffers: the thread's `own`, or `new` ones for each helper.
    pub fn share_in<B>(
        &self,
        jobs: usize,
        own: &mut B,
        new: impl Fn() -> B + Sync,
        run: impl Fn(&mut B, usize) -> Result<Outcome> + Sync,
    ) -> Result<Outcome> {
        let run = &run;
        self.share(jobs, &mut |job| run(own, job), &|| -> Box<JobRunner> {
            let mut buffers = new();
            Box::new(move |job| run(&mut buffers, job))
        })
    }
}

/// A crew of one.
pub(crate) struct Alone;

impl Crew for Alone {
    fn share<'a>(&self, jobs: usize, own: &mut JobRunner<'a>, _: &NewJobRunner<'a>) -> Result<Outcome> {
        (0..jobs).map(own).sum()
    }
}

/// What a unit or a task comes to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Add, AddAssign, Sum, Display)]
#[display("{value} with the witness {witness}")]
pub(crate) struct Outcome {
    /// The sum of the values of its pieces.
    pub value: u128,
    /// The value of the piece that `pick` selects, which lets an audit check the unit cheaply.
    pub witness: u128,
}
