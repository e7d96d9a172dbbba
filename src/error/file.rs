//! The ways in which a journal or a checkpoint can be unusable.

use std::io;
use std::path::PathBuf;

use crate::types::Engine;

/// Why a journal or a checkpoint cannot be used. A file that is refused is left as it was.
///
/// ```
/// use nqueens::{Error, FileFault, Ledger, Options};
///
/// let absent = Ledger::read(&["absent.journal"], &Options::new());
/// assert!(matches!(absent, Err(Error::File { fault: FileFault::Unreadable(_), .. })));
/// ```
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum FileFault {
    /// It cannot be opened for reading, most often because it is not there.
    #[error("cannot open it: {0}")]
    Unreadable(io::Error),

    /// Reading or writing failed, as on a full disk.
    #[error(transparent)]
    Io(#[from] io::Error),

    /// Another run is writing to it.
    #[error("another run is writing to this journal")]
    Busy,

    /// Something else wrote to it while a run held it.
    #[error("another program changed this file during the run, so nothing more was written to it")]
    Altered,

    /// Another file took its place, or its folder went, while a run held it. The path is that of a copy of the journal,
    /// if one could be made.
    #[error(
        "the file was replaced or removed during the run{}",
        .0.as_ref().map_or(String::new(), |copy| format!("; the journal so far is saved as {}", copy.display()))
    )]
    Replaced(Option<PathBuf>),

    /// It does not begin as a journal does.
    #[error("this is not a journal")]
    NotAJournal,

    /// An editor or a shell has changed its encoding.
    #[error("this file is UTF-16; save it as ASCII or UTF-8")]
    Utf16,

    /// A later release wrote it, in this version of the format.
    #[error("this journal has format {0}, which needs a newer nqueens")]
    NewerFormat(u32),

    /// Its first line is damaged, so no other line can be checked.
    #[error("the journal's header is damaged; put back the first line from another journal of the same count")]
    DamagedHeader,

    /// It is for another [`Variant`](crate::Variant), or for solutions with another symmetry.
    #[error("this journal is for another problem: {found}, not {expected}")]
    OtherProblem {
        /// What the journal counts, in words.
        found: String,
        /// What is counted here.
        expected: String,
    },

    /// It is for a board of another size.
    #[error("this journal is for another problem: N = {found}, not {expected}")]
    OtherSize {
        /// The journal's size.
        found: usize,
        /// The size of the problem at hand.
        expected: usize,
    },

    /// It is for a board of the same size with other constraints.
    #[error("this journal is for another problem: the constraints differ")]
    OtherConstraints,

    /// It was begun with another engine than the one that was asked for.
    #[error("this journal belongs to the {found} engine, so the {asked} engine needs one of its own")]
    OtherEngine {
        /// The journal's engine.
        found: Engine,
        /// The engine that was asked for.
        asked: Engine,
    },

    /// It is for the same board, but another engine or another cut into units.
    #[error("this journal follows the plan {found}, not {expected}")]
    OtherPlan {
        /// The journal's plan.
        found: String,
        /// The plan that the other journals follow, or that was asked for.
        expected: String,
    },

    /// This program has no plan with that name, or the header's units, divisor or fingerprint are not that plan's.
    #[error(
        "this program has no plan {0} with this header's units, divisor and fingerprint: the header was edited, or \
         needs a newer nqueens"
    )]
    UnknownPlan(String),

    /// It is the journal of a count by square, whose records add up to no total.
    #[error("it is a tally by square, which only that count can read")]
    Tally,

    /// A line of a ColorSplit checkpoint is malformed.
    #[error("line {0} is not `<chunk> <sum> <milliseconds> ok`, with a chunk from 0 to 4095")]
    NotACheckpoint(usize),

    /// A ColorSplit checkpoint's name does not give its board size.
    #[error("the board size is not in the name, as it is in colorsplit_n28.ckpt, so it must be given")]
    UnknownSize,
}
