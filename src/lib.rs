//! Exact counts of the ways to place N queens on an N by N board so that none attacks another.
//!
//! ```
//! use nqueens::{Board, Engine, Options};
//!
//! assert_eq!(nqueens::count(12)?, 14_200);
//!
//! let mut board = Board::new(8)?;
//! board.place("b4".parse()?)?;
//! board.place("d5".parse()?)?;
//! assert_eq!(Options::new().threads(2).engine(Engine::Backtrack).count(&board)?.value(), 2);
//!
//! for solution in nqueens::solutions(&board) {
//!     println!("{solution}\n");
//! }
//! # Ok::<(), nqueens::Error>(())
//! ```
//!
//! | To | Start at |
//! |---|---|
//! | Count a free board | [`count`] |
//! | Choose the threads, engine or kernel, watch progress, or cancel | [`Options`] |
//! | Count on a GPU | [`Options::device`] |
//! | Place queens, bar squares, or read a board file | [`Board`], [`Signs`] |
//! | Count semi-queens or superqueens, or on a torus | [`Variant`], [`Board::with_variant`] |
//! | List the solutions | [`solutions`], [`unique_solutions`], [`symmetric_solutions`], [`boards`], [`Options::list`] |
//! | Count up to symmetry | [`Options::classes`], [`Options::classify_board`], [`Options::symmetric`], [`Board::symmetric`] |
//! | See where the queens stand | [`Options::by_square`] |
//! | Learn what a count would cost | [`Options::estimate`] |
//! | Keep a journal, or share a count among machines | [`Job`], [`Shard`], [`Ledger`] |
//! | Check a result | [`published`], [`Options::term`], [`Options::audit`] |
//!
//! The library never prints, and picks no allocator. Of the default features, `cli` only builds the `nqueens` command,
//! and `gpu` adds OpenCL devices, whose library is loaded at run time. Turn either off to leave out its dependencies.
//!
//! The feature `serde` lets boards, squares, solutions, shards and the options' enums be serialized and deserialized,
//! and [`Classes`] and [`Estimate`] be serialized.

mod backtrack;
mod cancel;
mod error;
mod hash;
#[cfg(test)]
mod oracle;
mod plan;
mod problem;
pub mod published;
mod run;
#[cfg(test)]
mod seeded;
#[cfg(feature = "serde")]
mod serialize;
mod simd;
mod split;
mod timing;
mod types;

pub use backtrack::{Solutions, boards, solutions, symmetric_solutions, unique_solutions, unique_solutions_of};
pub use cancel::Cancel;
pub use error::{Claim, DeviceFault, DeviceRefusal, Dispute, Error, Failure, FileFault, GridError};
pub use problem::{Board, Conflict, Signs, Solution, Turn};
pub use run::{
    Audit, Basis, Classes, Count, Coverage, Difference, Estimate, Job, Journal, Ledger, Machine, Notice, Options,
    Progress, Sample, Shard, Source, Sum, count,
};
pub use types::{
    Device, Engine, Kernel, MAX_ESTIMATE_THREADS, MAX_SIZE, MAX_SYMMETRIC_SIZE, MAX_THREADS, OpenClDevice, Place,
    Square, Variant,
};

/// Makes the README's example a test.
#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
