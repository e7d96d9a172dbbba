//! Which method evaluates a unit, in how many tasks, and in how much memory. None of this changes a value.

use super::cells;
use crate::plan::Memory;
use crate::problem::Problem;
use crate::split::model::Class;
use crate::split::plan::Outline;

/// A task of the cell search takes about this long on average. It is what a stop loses, and what the end of a run waits
/// for, while the cost of starting one is some 0.1 ms.
const TASK_SECONDS: f64 = 0.05;

/// The ways to evaluate row sets on a CPU.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Method {
    Joins,
    Cells,
}

impl Method {
    /// The faster method for a unit.
    pub fn best(problem: &Problem, unit: Outline) -> Self {
        let class = Class::new(problem, unit.size);
        if cells::applies_to(class) && class.symmetric && problem.size() >= 25 { Self::Cells } else { Self::Joins }
    }
}

/// The number of tasks for a unit, of which the threads would like `wanted`.
pub(crate) fn tasks(problem: &Problem, unit: Outline, wanted: usize) -> usize {
    match Method::best(problem, unit) {
        // Each task prepares X anew, so there are no more than the threads need.
        Method::Joins => wanted.min(unit.families),
        Method::Cells => {
            // A row set takes 1 s on average at N = 29, and three times as long for each further row.
            let seconds = (unit.odd_halves * unit.families) as f64 * 3f64.powi(problem.size() as i32 - 29);
            ((seconds / TASK_SECONDS).ceil() as usize).next_multiple_of(wanted)
        }
    }
}

/// What a worker needs. For the joins, the least covers the fixed buffers, the sources, and one label's buckets, none of
/// which can be sliced.
pub(crate) fn memory(problem: &Problem) -> Memory {
    let (least, most) = match problem.size() {
        ..=22 => (8, 52),
        23..=26 => (24, 384),
        27..=29 => (96, 384),
        _ => (384, 384),
    };
    Memory { least: least << 20, most: most << 20 }
}
