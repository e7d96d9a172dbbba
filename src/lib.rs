//! Exact counts of the ways to place N queens on an N by N board so that none attacks another.

mod backtrack;
mod board;
mod error;
#[cfg(test)]
mod oracle;
mod plan;
pub mod published;
mod run;
mod simd;
mod split;

pub use backtrack::{Solutions, Turn, boards, solutions, unique_solutions};
pub use board::{Board, Conflict, GridError, MAX_SIZE, Solution, Square};
pub use error::Error;
pub use plan::Cancel;
pub use run::{
    Audit, Claim, Classes, Count, Coverage, Difference, Dispute, Engine, Estimate, FileFault, Job, Journal, Ledger,
    MAX_THREADS, Machine, Notice, Options, Place, Progress, Sample, Shard, Sum, count,
};
pub use simd::Kernel;

/// Makes the README's example a test.
#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
