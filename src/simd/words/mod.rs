//! Vectors of 32-bit words, for the backtracker.

pub(crate) trait Words {}
impl<T> Words for T {}
