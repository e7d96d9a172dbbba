//! Simulates a count on more threads than this machine has, from the measured times of the tasks that they would take.
//!
//!     cargo run --release --features replay --example replay 21 0/1 64 256
//!
//! Each task starts on the first thread that is free, as in a real run. The efficiency is against one thread, which cuts
//! no unit, so it pays for the preparation that tasks repeat. It leaves out planning, and all that threads cost each
//! other: memory bandwidth, shared caches, clock speed.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::error::Error;
use std::time::Duration;

use nqueens::{Board, Options};

const USAGE: &str = "usage: replay N SHARD THREADS...";

fn wall_time(tasks: &[Duration], threads: usize) -> Duration {
    let mut free_at = BinaryHeap::from(vec![Reverse(Duration::ZERO); threads]);
    tasks.iter().for_each(|&task| free_at.peek_mut().expect("there is a thread").0 += task);
    free_at.into_iter().map(|Reverse(end)| end).max().unwrap_or_default()
}

fn main() -> Result<(), Box<dyn Error>> {
    let arguments = Vec::from_iter(std::env::args().skip(1));
    let [size, shard, thread_counts @ ..] = arguments.as_slice() else { return Err(USAGE.into()) };
    let (board, shard) = (Board::new(size.parse()?)?, shard.parse()?);
    let (sum, alone) = Options::new().task_times(&board, shard, 1)?;
    let alone = wall_time(&alone, 1).as_secs_f64();

    println!("n,shard,threads,tasks,core_seconds,wall_seconds,efficiency");
    for threads in thread_counts {
        let threads = threads.parse::<std::num::NonZero<usize>>()?.get();
        let (again, tasks) = Options::new().task_times(&board, shard, threads)?;
        assert_eq!(again, sum, "the tasks add up to another sum");
        let [core, wall] = [1, threads].map(|threads| wall_time(&tasks, threads).as_secs_f64());
        println!("{size},{shard},{threads},{},{core:.3},{wall:.4},{:.3}", tasks.len(), alone / wall / threads as f64);
    }
    Ok(())
}
