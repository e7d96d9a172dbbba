//! The largest inputs.

use std::ops::RangeInclusive;

/// The side of the largest board.
pub const MAX_SIZE: usize = 32;

/// The side of the largest board whose symmetric solutions can be counted.
pub const MAX_SYMMETRIC_SIZE: usize = 64;

/// The boards that an OpenCL device counts. A smaller one may leave a colour too few rows for the kernel, and the table
/// of a bigger one does not fit in local memory.
pub(crate) const DEVICE_SIZES: RangeInclusive<usize> = 16..=30;

/// The most threads that a run may ask for.
pub const MAX_THREADS: usize = 4096;

/// The most threads that an estimate may be for.
pub const MAX_ESTIMATE_THREADS: usize = 1_000_000;

/// The longest board file. Ten times the largest board in its wordiest form: indented JSON, a cell to a line, in UTF-16.
pub(crate) const MAX_BOARD_BYTES: u64 = 256 * 1024;

/// The largest board of semi-queens on the colour split. A quarter has at most 12 rows, and 12! parts fit in 32 bits.
pub(crate) const MAX_SEMI_SIZE: usize = 24;
