//! The colour split, which multiplies the placements on the two colours of the board and never visits a solution.
//!
//! `docs/method.md` explains it, and defines the words used here: row set, part, key, label, cell, line, slab,
//! block, stripe and probe.

mod balanced;
mod batch;
mod block;
mod chunk;
mod clock;
mod cover;
mod dealer;
mod dense;
mod labels;
mod lopsided;
mod matrix;
mod moment;
mod parts;
mod plan;
mod planes;
mod probes;
mod reference;
mod row_set;
mod sieve;
mod slab;
mod source;
mod sparse;
mod stripes;
mod tables;
mod tags;
#[cfg(test)]
mod tests;
mod tile;
mod usage;
mod weights;
mod worker;
mod workspace;

use crate::Board;
use crate::error::Result;
use crate::plan::Plan;
use worker::SplitPlan;

/// The plan for a whole board.
pub(crate) fn plan(board: &Board) -> Box<dyn Plan> {
    Box::new(SplitPlan(plan::Bands::new(board)))
}

/// The plan for one of a free board's 4096 published partial sums.
pub(crate) fn chunk_plan(n: usize, chunk: usize) -> Result<Box<dyn Plan>> {
    Ok(Box::new(SplitPlan(chunk::Listed::chunk(n, chunk)?)))
}

/// The plan for the value of one row set of a free board: one unit, or none if the row set is infeasible.
pub(crate) fn row_set_plan(n: usize, set: u32) -> Result<Box<dyn Plan>> {
    Ok(Box::new(SplitPlan(chunk::Listed::row_set(n, set)?)))
}

/// Roughly how long one core takes, good for choosing an engine and no more.
pub(crate) fn expected_seconds(board: &Board) -> f64 {
    let n = board.size();
    let growth: f64 = if n < 20 { 3.6 } else { 6.5 };
    let free = 0.002 + 6.0 * growth.powi(n as i32 - 20);
    if board.is_free() {
        return free;
    }
    // The work goes with the number of pairs of parts, and so with the squares that each row has left.
    let share: f64 = board.allowed().iter().map(|row| (f64::from(row.count_ones()) / n as f64).sqrt()).product();
    0.002 + free * share * if n.is_multiple_of(2) { 8.0 } else { 4.0 }
}
