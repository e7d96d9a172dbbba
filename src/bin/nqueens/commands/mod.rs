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

use clap::{CommandFactory, Parser};
use clap_complete::Shell;

use crate::exit::Status;
use crate::output::console::Console;

const EXAMPLES: &str = "\
Examples:
  nqueens 8                        the 92 solutions on a chessboard
  nqueens 1..16                    a table of counts
  nqueens 12 --unique              solutions up to symmetry
  nqueens 8 --queens b4,d5         ways to complete a board
  nqueens 12 --variant super       queens that also attack as knights
  nqueens list 6                   the boards themselves
  nqueens estimate 25              how long a big count would take
  nqueens 25 --shard 0/16          one machine's share of it
  nqueens merge *.journal          the total of all shares";

/// Counts the ways to place N queens on an N by N board so that none attacks another.
#[derive(Parser)]
#[command(name = "nqueens", version, after_help = EXAMPLES, args_override_self = true)]
#[command(override_usage = "nqueens <N> [OPTIONS]\n       nqueens <COMMAND> [OPTIONS]")]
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
    pub fn run(self) -> anyhow::Result<Status> {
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
            Self::Completions { shell } => about::completions(shell, Self::command()),
        }
    }
}
