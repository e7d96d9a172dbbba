//! The library's one error type.

use std::path::{Path, PathBuf};

use super::file::FileFault;
use super::grid::GridError;
use super::hardware::{DeviceFault, DeviceRefusal, Dispute, host_name};
use crate::types::{
    Engine, Kernel, MAX_ESTIMATE_THREADS, MAX_SEMI_SIZE, MAX_SIZE, MAX_SYMMETRIC_SIZE, MAX_THREADS, OpenClDevice,
    Square, Variant,
};

/// Why a call gave no result.
///
/// ```
/// let error = nqueens::count(33).unwrap_err();
/// assert!(matches!(error, nqueens::Error::Size(33)));
/// assert_eq!(error.to_string(), "the board size must be from 0 to 32, not 33");
/// ```
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The board is larger than [`MAX_SIZE`].
    #[error("the board size must be from 0 to {MAX_SIZE}, not {0}")]
    Size(usize),

    /// The board of a symmetric count is larger than [`MAX_SYMMETRIC_SIZE`].
    #[error("the board size of a symmetric count must be from 0 to {MAX_SYMMETRIC_SIZE}, not {0}")]
    SymmetricSize(usize),

    /// A [symmetric](crate::Board::symmetric) board was to have a square fixed or barred.
    #[error("a symmetric count needs the board's symmetry, so it cannot single out a square")]
    SymmetricSquare,

    /// A [symmetric](crate::Board::symmetric) board has pieces other than queens.
    #[error("symmetric solutions are counted for ordinary queens, and not for {}", .0.title())]
    SymmetricVariant(Variant),

    /// Classes are asked of a board that [has none](crate::Board::check_classes).
    #[error("classes under turns and reflections need all the solutions of a free board of queens or superqueens")]
    NoClasses,

    /// The text does not name a square.
    #[error("{0:?} is not a square: give a file and a rank, such as b4")]
    NotASquare(String),

    /// A square lies outside the board.
    #[error("{square} is off the {size} by {size} board")]
    OffBoard {
        /// The square.
        square: Square,
        /// The board's size.
        size: usize,
    },

    /// A file holds no board.
    #[error(transparent)]
    Grid(#[from] GridError),

    /// The text names no [`Sequence`](crate::published::Sequence).
    #[error("{0:?} is not the A-number of a known sequence, such as A000170")]
    UnknownSequence(String),

    /// The text names no [`Variant`].
    #[error("{0:?} is not a variant: give one of {names}", names = Vec::from_iter(Variant::ALL.iter().map(|v| v.name())).join(", "))]
    UnknownVariant(String),

    /// The engine that was asked for cannot count this variant.
    #[error(
        "the {engine} engine cannot count {}{}; the backtrack engine can",
        variant.title(),
        if *variant == Variant::Semi { format!(" beyond N = {MAX_SEMI_SIZE}") } else { ", which attack squares of both colours".into() }
    )]
    EngineUnsuited {
        /// The engine.
        engine: Engine,
        /// The board's variant.
        variant: Variant,
    },

    /// The [plan](crate::Options::plan) that was asked for is not for this board.
    #[error("the plan {plan} is not for this problem: give one of {}", fitting.join(", "))]
    #[non_exhaustive]
    PlanUnsuited {
        /// The plan.
        plan: &'static str,
        /// The plans that are for the board.
        fitting: Vec<&'static str>,
    },

    /// A plan and an engine were both asked for, and the plan is the other engine's.
    #[error("the plan {plan} belongs to the {engine} engine, not to the {asked} engine")]
    #[non_exhaustive]
    PlanOfOtherEngine {
        /// The plan.
        plan: &'static str,
        /// Its engine.
        engine: Engine,
        /// The engine that was asked for.
        asked: Engine,
    },

    /// The text names no [`Engine`], [`Kernel`], [`Turn`](crate::Turn) or [plan](crate::Options::plan).
    #[error("there is no {what} {text:?}: give one of {}", names.join(", "))]
    #[non_exhaustive]
    UnknownName {
        /// What was to be named.
        what: &'static str,
        /// The text.
        text: String,
        /// The names that there are.
        names: Vec<String>,
    },

    /// The board is too small to be cut into chunks.
    #[error("chunks are defined for boards of size 12 and more, not {0}")]
    ChunkSize(usize),

    /// There is no chunk with this number.
    #[error("the chunk must be from 0 to 4095, not {0}")]
    Chunk(usize),

    /// The row set holds a row that the board does not have.
    #[error("the row set {mask:x} has rows outside a board of size {size}")]
    #[non_exhaustive]
    RowSet {
        /// The size of the board.
        size: usize,
        /// The row set.
        mask: u32,
    },

    /// No leader has this odd half: it has rows that the board lacks, or an image stands for it.
    #[error("the half {half:x} {}", match leader {
        Some(leader) => format!("does not lead on a board of size {size}; its image {leader:x} stands for it"),
        None => format!("has rows outside a board of size {size}, which has {} odd rows", size / 2),
    })]
    #[non_exhaustive]
    Half {
        /// The size of the board.
        size: usize,
        /// The half.
        half: u32,
        /// The image that leads, if the half is on the board.
        leader: Option<u32>,
    },

    /// This CPU cannot run the kernel that was asked for.
    #[error("this CPU cannot run the {0} kernel")]
    KernelUnsupported(Kernel),

    /// The work cannot go to the device that was asked for.
    #[error(transparent)]
    DeviceRefused(#[from] DeviceRefusal),

    /// An OpenCL device failed.
    #[error("{device} {fault}")]
    #[non_exhaustive]
    Device {
        /// The device.
        device: Box<OpenClDevice>,
        /// What went wrong.
        fault: DeviceFault,
    },

    /// The CPU recomputed a piece of its own work, and got another value. The machine is faulty, and a journal
    /// records that as a [`Failure`](crate::Failure).
    #[error("this machine, {}, counts wrongly: {evidence}", host_name())]
    FailedCheck {
        /// What the check found.
        evidence: String,
    },

    /// The work was stopped through its [`Cancel`](crate::Cancel).
    #[error("stopped before the work was done")]
    Cancelled,

    /// The number of threads is zero, or above [`MAX_THREADS`]; in an estimate, above [`MAX_ESTIMATE_THREADS`].
    #[error(
        "the number of threads must be from 1 to {MAX_THREADS}, or to {MAX_ESTIMATE_THREADS} in an estimate, not {0}"
    )]
    Threads(usize),

    /// The system would not start the threads.
    #[error("cannot start {threads} threads: {cause}")]
    Spawn {
        /// How many were needed.
        threads: usize,
        /// What the system said.
        cause: std::io::Error,
    },

    /// The memory budget has no room for even one thread.
    #[error("a memory budget of {budget} bytes is too small: this needs at least {} MiB", least.div_ceil(1 << 20))]
    Memory {
        /// The bytes on offer.
        budget: u64,
        /// The fewest bytes that would do.
        least: u64,
    },

    /// A sum that symmetry makes a multiple of some number is not one, so some part of it is wrong.
    #[error("the result is wrong: by symmetry, {sum} should be a multiple of {divisor}")]
    Remainder {
        /// The sum.
        sum: u128,
        /// The number that should divide it.
        divisor: u128,
    },

    /// Values add up to more than 128 bits, which true ones never do.
    #[error("the result is wrong: the values add up to more than 128 bits")]
    Overflow,

    /// The text or the numbers name no [`Shard`](crate::Shard).
    #[error("a shard is I/K with I from 0 to K - 1, such as 0/16, not {0}")]
    Shard(String),

    /// A journal or a checkpoint cannot be used.
    #[error("{}: {fault}", path.display())]
    File {
        /// The file.
        path: PathBuf,
        /// What is wrong.
        fault: FileFault,
    },

    /// None of the files has even a journal's header.
    #[error("there is nothing to read: no journal has been begun in these files")]
    NoJournal,

    /// A unit was named that the plan does not have.
    #[error("there is no unit {unit}: the plan has {units}, numbered from 0")]
    NoSuchUnit {
        /// The unit that was named.
        unit: usize,
        /// The number of units in the plan.
        units: usize,
    },

    /// The journals lack some units, so there is no total yet.
    #[error("{missing} of {units} units are missing")]
    Incomplete {
        /// The number of units with no record.
        missing: usize,
        /// The number of units that are needed.
        units: usize,
    },

    /// Records of one unit disagree.
    #[error("{0}")]
    Dispute(Dispute),
}

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

/// Names the file that a fault belongs to.
pub(crate) trait InFile<T> {
    fn in_file(self, path: &Path) -> Result<T>;
}

impl<T, E: Into<FileFault>> InFile<T> for Result<T, E> {
    fn in_file(self, path: &Path) -> Result<T> {
        self.map_err(|fault| Error::File { path: path.to_owned(), fault: fault.into() })
    }
}
