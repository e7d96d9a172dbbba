//! The OpenCL kernel, `cells.cl`, and its host code.
//!
//! A `worker` turns a task into cells, and sends them through its own `launcher` to a `card`. Each card has several
//! workers on threads of their own, so it stays busy while one of them prepares a launch or `checks` the last.
//!
//! May import: `split::cpu`, `split::plan`, `split::model`, `plan`, `timing`, `cancel`, `simd`, `problem`, `hash`,
//! `error`, `types`.

mod card;
mod checks;
mod job;
mod launcher;
mod worker;

pub(crate) use card::devices;
pub(crate) use worker::worker;
