//! The largest inputs.

/// The side of the largest board.
pub const MAX_SIZE: usize = 32;

/// The most threads that a run may ask for.
pub const MAX_THREADS: usize = 4096;

/// The longest board file. Ten times the largest board in its wordiest form: indented JSON, a cell to a line, in UTF-16.
pub(crate) const MAX_BOARD_BYTES: u64 = 256 * 1024;
