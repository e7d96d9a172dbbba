//! Values that others have published. They check a computed count, and never stand in for one.
//!
//! ```
//! use nqueens::published::Sequence;
//!
//! assert_eq!(Sequence::Solutions.value(8), Some(92));
//! assert_eq!(Sequence::FirstSolution.row(4), Some([2, 4, 1, 3].as_slice()));
//! assert_eq!("A002562".parse::<Sequence>()?, Sequence::Unique);
//! # Ok::<(), nqueens::Error>(())
//! ```

// May import: `problem`, `error`, `types`.

pub mod check;
mod sequence;
mod tables;

pub use tables::{Sequence, chunk};
