//! Work on threads and devices, within a memory budget. It knows no engine, and asks `split` only which devices there are.
//!
//! May import: `run`, `split`, `plan`, `problem`, `cancel`, `simd`, `hash`, `error`, `types`.

mod checks;
mod helpers;
mod memory;
mod processors;
#[cfg(feature = "replay")]
mod task_times;
mod tasks;
mod threads;
mod units;

#[cfg(test)]
pub(crate) use memory::BYTES_PER_UNIT;
pub(crate) use memory::{default_budget, fit, least_memory};
pub(crate) use processors::Processors;
pub(crate) use tasks::{Record, room_in, weight};
pub(crate) use threads::{StopOnDrop, TICK, pool};
pub(crate) use units::Scheduler;
