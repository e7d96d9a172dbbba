//! The commands. None imports another.
//!
//! May import: `args`, `results`, `exit`, `output`.

mod about;
mod audit;
mod bench;
mod count;
mod estimate;
mod journals;
mod list;
mod parts;
mod verify;

use clap::Subcommand;
use clap_complete::Shell;

use crate::exit::Status;
use crate::output::console::Console;

#[derive(Subcommand)]
pub enum Command {
    /// Count the solutions; `nqueens N` is short for `nqueens count N`
    Count(count::Args),
    /// List the solutions, in lexicographic order
    List(list::Args),
    /// Measure how long a count would take, and how much memory
    Estimate(estimate::Args),
    /// Compute one of the 4096 partial sums that ColorSplit publishes
    Chunk(parts::ChunkArgs),
    /// Compute the value of one row set of the colour split
    Rowset(parts::RowsArgs),
    /// Print the sum of the values of the row sets with one odd half
    Half(parts::RowsArgs),
    /// Add up journals, if they are whole and agree
    Merge(journals::MergeArgs),
    /// Show how much work journals hold, and how much is left
    Status(journals::StatusArgs),
    /// Recompute a sample of journals, or of ColorSplit's checkpoints
    Audit(audit::Args),
    /// Show the CPU, and the kernels, threads, memory and devices that a count can use
    Info(Console),
    /// Recompute published sequences, and compare each term
    Verify(verify::Args),
    /// Time this CPU, or stress it, on counts of known value
    Bench(bench::Args),
    /// Print a script that lets a shell complete commands and options
    Completions {
        /// The shell that will read the script
        shell: Shell,
    },
}

impl Command {
    /// `program` describes the whole command line.
    pub fn run(self, program: fn() -> clap::Command) -> anyhow::Result<Status> {
        match self {
            Self::Count(args) => count::run(args),
            Self::List(args) => list::run(args),
            Self::Estimate(args) => estimate::run(args),
            Self::Chunk(args) => parts::chunk(args),
            Self::Rowset(args) => parts::rows(args, false),
            Self::Half(args) => parts::rows(args, true),
            Self::Merge(args) => journals::merge(args),
            Self::Status(args) => journals::status(args),
            Self::Audit(args) => audit::run(args),
            Self::Info(console) => about::info(console),
            Self::Verify(args) => verify::run(args),
            Self::Bench(args) => bench::run(args),
            Self::Completions { shell } => about::completions(shell, program()),
        }
    }
}
