//! Evaluates units on the CPU.
//!
//! May import: `split::frontier`, `split::plan`, `split::model`, `plan`, `timing`, `cancel`, `simd`, `problem`,
//! `hash`, `error`, `types`.

mod cells;
mod joins;
mod method;
mod parts;
pub(crate) mod semi;
mod stars;
#[cfg(test)]
mod tests;
mod worker;

pub(crate) use method::{Method, crew_size, expected_seconds, memory, seconds_by_halves, tasks};
#[cfg(feature = "gpu")]
pub(crate) use worker::{CellValuer, cell_valuer};
pub(crate) use worker::{by_cells, worker};
