//! The times of a count's tasks, from which `examples/replay.rs` simulates a machine with more threads.

use std::time::{Duration, Instant};

use super::processors::Processors;
use super::tasks::TaskQueue;
use crate::error::Result;
use crate::problem::Board;
use crate::run::options::Options;
use crate::run::registry::chosen_plan;
use crate::run::shard::Shard;

impl Options {
    /// Cuts a shard into the tasks that `threads` threads would take, and times them in order on the calling thread.
    /// Returns the sum of their values too. This is a measuring tool, and no part of the stable API.
    #[doc(hidden)]
    pub fn task_times(&self, board: &Board, shard: Shard, threads: usize) -> Result<(u128, Vec<Duration>)> {
        let plan = chosen_plan(self.chosen_engine(board)?, board.problem());
        let (mut worker, mut sum) = (plan.worker(self.isa()?, plan.memory().most), 0);
        let time = |task| {
            let began = Instant::now();
            sum += worker.evaluate(task, 0, &self.cancel)?.value;
            Ok(began.elapsed())
        };
        let (units, processors) = (shard.units(plan.as_ref()), Processors::of(threads));
        let mut queue = TaskQueue::new(plan.as_ref(), &units, &processors);
        let times = std::iter::from_fn(|| queue.next_for(0)).map(time).collect::<Result<_>>()?;
        Ok((sum, times))
    }
}
