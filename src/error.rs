//! The library's one error type.

use crate::{Kernel, MAX_SIZE};

/// Why a call gave no result.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The board is larger than [`MAX_SIZE`].
    #[error("the board size must be from 0 to {MAX_SIZE}, not {0}")]
    Size(usize),

    /// The text does not name a square.
    #[error("{0:?} is not a square: give a file and a rank, such as b4")]
    NotASquare(String),

    /// A square lies outside the board.
    #[error("{square} is off the {size} by {size} board")]
    OffBoard {
        /// The square.
        square: crate::Square,
        /// The board's size.
        size: usize,
    },

    /// A file holds no board.
    #[error(transparent)]
    Grid(#[from] crate::GridError),

    /// The text names no [`Sequence`](crate::published::Sequence).
    #[error("{0:?} is not the A-number of a known sequence, such as A000170")]
    UnknownSequence(String),

    /// This CPU cannot run the kernel that was asked for.
    #[error("this CPU cannot run the {0} kernel")]
    KernelUnsupported(Kernel),

    /// The work was stopped through its [`Cancel`](crate::Cancel).
    #[error("stopped before the work was done")]
    Cancelled,
}

pub(crate) type Result<T> = std::result::Result<T, Error>;
