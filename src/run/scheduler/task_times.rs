//! The times of a count's tasks, from which `examples/replay.rs` simulates a machine with more threads.

use std::cell::{Cell, RefCell};
use std::time::{Duration, Instant};

use super::processors::Processors;
use super::tasks::TaskQueue;
use crate::error::Result;
use crate::plan::{Crew, JobRunner, NewJobRunner, Outcome, Task};
use crate::problem::Board;
use crate::run::options::Options;
use crate::run::shard::Shard;

/// The stages of a task in order, each with the times of its jobs. What a crew cannot share is a stage of one job.
type Stages = Vec<Vec<Duration>>;

/// A crew that times its jobs. Each gets a new helper, and so pays for making its buffers.
struct Stopwatch {
    stages: RefCell<Stages>,
    last: Cell<Instant>,
}

impl Stopwatch {
    fn lap(&self) -> Duration {
        let now = Instant::now();
        now - self.last.replace(now)
    }

    fn end_unshared_stage(&self) {
        self.stages.borrow_mut().push(vec![self.lap()]);
    }
}

impl Crew for Stopwatch {
    fn share<'a>(&self, jobs: usize, _: &mut JobRunner<'a>, helper: &NewJobRunner<'a>) -> Result<Outcome> {
        self.end_unshared_stage();
        let mut times = Vec::new();
        let sum = (0..jobs).map(|job| helper()(job)).inspect(|_| times.push(self.lap())).sum();
        self.stages.borrow_mut().push(times);
        sum
    }
}

impl Options {
    /// Cuts a shard into the tasks that `threads` threads would take, and times them in order on the calling thread.
    /// Returns the time of the whole units too, each taken just before its tasks so that a drift in speed meets both.
    /// This is a measuring tool, and no part of the stable API.
    #[doc(hidden)]
    pub fn task_times(&self, board: &Board, shard: Shard, threads: usize) -> Result<(Duration, Vec<Stages>)> {
        let plan = (self.chosen_plan(board)?.make)(board.problem());
        let (units, processors) = (shard.units(plan.as_ref()), Processors::of(threads));
        let mut queue = TaskQueue::new(plan.as_ref(), &units, &processors);
        // Two workers, so that neither warms the other's buffers.
        let [mut single, mut worker] = [self.isa()?; 2].map(|isa| plan.worker(isa, plan.memory().most));
        let (mut alone, mut tasks, mut sums) = (Duration::ZERO, Vec::new(), [0; 2]);
        while let Some(task) = queue.next_for(0) {
            let watch = Stopwatch { stages: RefCell::default(), last: Instant::now().into() };
            if task.index == 0 {
                sums[0] += single.evaluate(Task::whole(task.unit), 0, &self.cancel)?.value;
                alone += watch.lap();
            }
            sums[1] += worker.evaluate_with(task, 0, &watch, &self.cancel)?.value;
            watch.end_unshared_stage();
            tasks.push(watch.stages.into_inner());
        }
        assert_eq!(sums[0], sums[1], "the tasks add up to their units");
        Ok((alone, tasks))
    }
}
