//! The library's one error type.

use crate::{Kernel, MAX_SIZE};

/// Why a call gave no result.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The board is larger than [`MAX_SIZE`].
    #[error("the board size must be from 0 to {MAX_SIZE}, not {0}")]
    Size(usize),

    /// This CPU cannot run the kernel that was asked for.
    #[error("this CPU cannot run the {0} kernel")]
    KernelUnsupported(Kernel),

    /// The work was stopped through its [`Cancel`](crate::Cancel).
    #[error("stopped before the work was done")]
    Cancelled,
}

pub(crate) type Result<T> = std::result::Result<T, Error>;
