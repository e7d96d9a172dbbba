//! Vectors of single-bit lanes, for the colour split.

pub(crate) trait Bits {}
impl<T> Bits for T {}
