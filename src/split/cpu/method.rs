//! Which method evaluates a unit of queens, in how many tasks, and in how much memory. None of this changes a value.
//!
//! The figures here are the time of the joins over that of the cell search, on Zen 5 with AVX-512 and then with AVX2.

use super::cells;
use crate::plan::Memory;
use crate::problem::Problem;
use crate::simd::Isa;
use crate::split::model::Class;
use crate::split::plan::Outline;

/// From this size on the cell search wins in every class. The most balanced has 0.69 and 0.74 at N = 24, 3.4 and 2.7 at
/// N = 25, and 1.3 and 1.2 at N = 26. Ranks spare the joins more work on even boards.
const LEAST_SIZE: usize = 25;

/// That holds on a constrained board if its rows have this many squares on average: with AVX-512, 1.4 to 3.2 on boards of
/// 25 to 28 rows with 20 or more, and 0.3 to 1.0 with fewer.
const LEAST_SQUARES: usize = 20;

/// On other boards it wins in the lopsided classes. An excess of 9 has 1.6 and 1.0 at N = 21, and 2.5 and 1.6 at N = 23,
/// where 7 has 1.3 and 1.0. Constraints favour the joins, which then hold out to an excess of 10. The portable kernel has
/// one lane, and less than 0.6 in all these classes.
const LEAST_EXCESS: usize = 9;
const LEAST_CONSTRAINED_EXCESS: usize = 11;

/// On smaller boards such classes take about a millisecond, which is what the change of method costs.
const LEAST_LOPSIDED_SIZE: usize = 19;

/// A task of a big board takes about this long on average. It is what the end of a run waits for, while the cost of
/// starting one is some 0.1 ms.
const TASK_SECONDS: f64 = 0.05;

/// The ways to evaluate row sets on a CPU.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Method {
    Joins,
    Cells,
}

impl Method {
    /// The faster method for a class.
    pub fn best(class: Class, isa: Isa) -> Self {
        Self::for_kernel(class, !matches!(isa, Isa::Portable(_)))
    }

    fn for_kernel(class: Class, has_lanes: bool) -> Self {
        let least_excess = if class.symmetric { LEAST_EXCESS } else { LEAST_CONSTRAINED_EXCESS };
        let is_lopsided = has_lanes && class.n() >= LEAST_LOPSIDED_SIZE && class.excess() >= least_excess;
        // Two dense matrices of 12,870 labels a side take so many slabs that this class has 18 or more.
        let is_vast = class.n() == 32 && class.excess() == 0;
        let cells_win = is_big(class.problem) || is_lopsided || is_vast;
        if cells_win && cells::applies_to(class) { Self::Cells } else { Self::Joins }
    }
}

/// Whether the cell search takes every class.
pub(super) fn is_big(problem: &Problem) -> bool {
    let squares: u32 = problem.allowed().iter().map(|row| row.count_ones()).sum();
    problem.size() >= LEAST_SIZE && squares as usize >= LEAST_SQUARES * problem.size()
}

/// Roughly how long one core takes for a row set of a big free board, on average.
fn row_set_seconds(n: usize) -> f64 {
    3f64.powi(n as i32 - 29) * if n.is_multiple_of(2) { 1.4 } else { 0.9 }
}

/// Whether a unit is one task, whose crew shares its families. Each further task of the joins would prepare X anew.
fn is_for_a_crew(problem: &Problem, unit: Outline) -> bool {
    !is_big(problem) && Method::for_kernel(Class::new(problem, unit.size), true) == Method::Joins
}

/// The most threads that a task is planned for.
pub(crate) fn crew_size(problem: &Problem, unit: Outline) -> usize {
    if is_for_a_crew(problem, unit) { unit.families } else { 1 }
}

/// The number of tasks for a unit, of which the threads would like `wanted`.
pub(crate) fn tasks(problem: &Problem, unit: Outline, wanted: usize) -> usize {
    if !is_big(problem) {
        return if is_for_a_crew(problem, unit) { 1 } else { wanted.min(unit.families) };
    }
    let seconds = (unit.odd_halves * unit.families) as f64 * row_set_seconds(problem.size());
    ((seconds / TASK_SECONDS).ceil() as usize).next_multiple_of(wanted)
}

/// What a worker needs. For the joins, the least covers the fixed buffers, the sources, and one label's buckets, none of
/// which can be sliced.
pub(crate) fn memory(problem: &Problem) -> Memory {
    let (least, most) = match problem.size() {
        _ if is_big(problem) => (12, 12),
        ..=22 => (8, 52),
        23..=26 => (24, 240),
        27..=29 => (96, 240),
        30 => (192, 240),
        _ => (384, 384),
    };
    Memory { least: least << 20, most: most << 20 }
}
