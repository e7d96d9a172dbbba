//! Evaluates units on the CPU.
//!
//! May import: `split::plan`, `split::model`, `plan`, `cancel`, `simd`, `problem`, `hash`, `error`, `terms`.

#[cfg(test)]
mod boards;
mod cells;
mod cost;
mod extrapolation;
mod joins;
mod method;
mod parts;
pub(crate) mod semi;
#[cfg(feature = "gpu")]
mod single;
#[cfg(test)]
mod tests;
mod worker;

pub(crate) use cost::expected_seconds;
pub(crate) use method::{Method, crew_size, memory, tasks};
#[cfg(feature = "gpu")]
pub(crate) use single::{CellValuer, cell_valuer};
pub(crate) use worker::worker;
