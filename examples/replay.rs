//! Simulates a count on more threads than this machine has, from the measured times of the tasks that they would take.
//!
//!     cargo run --release --features replay --example replay 21 0/1 64 256
//!
//! As in a real run, each task starts on the first thread that is free, which hires idle threads before each of its jobs
//! and waits for them at the end of each stage. The efficiency is against one thread, which cuts no unit and has no
//! helpers, so it pays for all that those repeat. It leaves out planning, the waking of threads and their first touch of
//! memory, and what they cost each other: memory bandwidth, shared caches, clock speed.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::error::Error;
use std::time::Duration;

use nqueens::{Board, Options};

const USAGE: &str = "usage: replay N SHARD THREADS...";

/// The stages of a task in order, each with the times of its jobs.
type Stages = Vec<Vec<Duration>>;

/// A thread that has ended a job. Of those that do so at once, the owner goes on last.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Thread {
    Free,
    Helper { task: usize },
    Owner { task: usize },
}

/// How far a task has come.
#[derive(Clone, Default)]
struct Progress {
    stage: usize,
    taken: usize,
    /// When the last of the jobs that are taken ends.
    ends: Duration,
}

fn wall_time(tasks: &[Stages], threads: usize) -> Duration {
    let mut events = BinaryHeap::from(vec![Reverse((Duration::ZERO, Thread::Free)); threads]);
    let (mut queue, mut progress) = (0..tasks.len(), vec![Progress::default(); tasks.len()]);
    let (mut idle, mut end) = (0, Duration::ZERO);
    while let Some(Reverse((now, thread))) = events.pop() {
        end = now;
        let (Thread::Helper { task } | Thread::Owner { task }) = thread else {
            match queue.next() {
                Some(task) => events.push(Reverse((now, Thread::Owner { task }))),
                None => idle += 1,
            }
            continue;
        };
        let (at, is_owner) = (&mut progress[task], thread == Thread::Owner { task });
        let jobs_left = tasks[task].get(at.stage).map(|jobs| &jobs[at.taken..]);
        let next = match jobs_left {
            Some([job, others @ ..]) => {
                let hired = if is_owner { others.len().min(idle) } else { 0 };
                idle -= hired;
                events.extend(vec![Reverse((now, Thread::Helper { task })); hired]);
                (at.taken, at.ends) = (at.taken + 1, at.ends.max(now + *job));
                (now + *job, thread)
            }
            Some([]) if is_owner && at.ends > now => (at.ends, thread),
            Some([]) if is_owner => {
                (at.stage, at.taken) = (at.stage + 1, 0);
                (now, thread)
            }
            _ => (now, Thread::Free),
        };
        events.push(Reverse(next));
    }
    end
}

fn main() -> Result<(), Box<dyn Error>> {
    let arguments = Vec::from_iter(std::env::args().skip(1));
    let [size, shard, thread_counts @ ..] = arguments.as_slice() else { return Err(USAGE.into()) };
    let (board, shard) = (Board::new(size.parse()?)?, shard.parse()?);

    println!("n,shard,threads,tasks,core_seconds,wall_seconds,efficiency");
    for threads in thread_counts {
        let threads = threads.parse::<std::num::NonZero<usize>>()?.get();
        let (alone, tasks) = Options::new().task_times(&board, shard, threads)?;
        let alone = alone.as_secs_f64();
        let [core, wall] = [1, threads].map(|threads| wall_time(&tasks, threads).as_secs_f64());
        println!("{size},{shard},{threads},{},{core:.3},{wall:.4},{:.3}", tasks.len(), alone / wall / threads as f64);
    }
    Ok(())
}
