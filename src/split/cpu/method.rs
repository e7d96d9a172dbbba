//! Which method evaluates a unit of queens, in how many tasks, in how much memory, and roughly how soon. None of this
//! changes a value.
//!
//! Unless they say otherwise, the figures here are the time of the joins over that of the cell search, on Zen 5 with AVX-512
//! and then with AVX2.

use super::{cells, stars};
use crate::plan::Memory;
use crate::problem::Problem;
use crate::simd::Isa;
use crate::split::model::Class;
use crate::split::plan::{Outline, RowSetPlan};

/// From this size on the cell search wins in every class. The most balanced has 0.69 and 0.74 at N = 24, 3.4 and 2.7 at
/// N = 25, and 1.3 and 1.2 at N = 26. Ranks spare the joins more work on even boards.
const MIN_SIZE: usize = 25;

/// That holds on a constrained board if its rows have this many squares on average: with AVX-512, 1.4 to 3.2 on boards of
/// 25 to 28 rows with 20 or more, and 0.3 to 1.0 with fewer.
const MIN_SQUARES: usize = 20;

/// On other boards it wins in the lopsided classes. An excess of 9 has 1.6 and 1.0 at N = 21, and 2.5 and 1.6 at N = 23,
/// where 7 has 1.3 and 1.0. Constraints favour the joins, which then hold out to an excess of 10. The portable kernel has
/// one lane, and less than 0.6 in all these classes.
const MIN_EXCESS: usize = 9;
const MIN_CONSTRAINED_EXCESS: usize = 11;

/// On smaller boards such classes take about a millisecond, which is what the change of method costs.
const MIN_LOPSIDED_SIZE: usize = 19;

/// The stars take a whole half up to this excess. Beyond it many cells have no heavy placements, and the cell search
/// then spares the light colour. On Zen 3 its time over that of the stars is:
///
/// | Excess | 0 to 4 | 5, 6 | 7, 8 | 9, 10 |
/// |---|--:|--:|--:|--:|
/// | N = 24 to 26 | 1.3 to 2.1 | 0.9 to 1.2 | 0.7 | 0.5 to 0.6 |
/// | N = 27 to 29 | 1.5 to 3.9 | 1.3 to 2.6 | 1.0 to 1.2 | 0.3 to 0.4 |
///
/// Below N = 22 the joins are quicker still. But no count takes halves there unless it is asked to, as a check.
pub(super) fn max_starry_excess(n: usize) -> usize {
    if n < 27 { 6 } else { 8 }
}

/// A task of the stars is about one odd star, which has about this many members.
const MEAN_MEMBERS: usize = 12;

/// A task of the cell search on a big board takes about this long on average. It is what the end of a run waits for,
/// while the cost of starting one is some 0.1 ms.
const TASK_SECONDS: f64 = 0.05;

/// The same for a whole half, where starting a task takes a millisecond.
const HALF_TASK_SECONDS: f64 = 0.5;

/// The ways to evaluate row sets on a CPU.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Method {
    Joins,
    Cells,
    Stars,
}

impl Method {
    /// The fastest method for a unit.
    pub fn best(class: Class, unit: Outline, isa: Isa) -> Self {
        Self::for_kernel(class, unit, !matches!(isa, Isa::Portable(_)))
    }

    fn for_kernel(class: Class, unit: Outline, has_lanes: bool) -> Self {
        let least_excess = match (unit.half, class.symmetric) {
            (Some(_), _) => max_starry_excess(class.n()) + 1,
            (None, true) => MIN_EXCESS,
            (None, false) => MIN_CONSTRAINED_EXCESS,
        };
        if unit.half.is_some() && class.excess() < least_excess && stars::applies_to(class) {
            return Self::Stars;
        }
        let is_lopsided = has_lanes && class.n() >= MIN_LOPSIDED_SIZE && class.excess() >= least_excess;
        // Two dense matrices of 12,870 labels a side take so many slabs that this class has 18 or more.
        let is_vast = class.n() == 32 && class.excess() == 0;
        let cells_win = is_big(class.problem) || is_lopsided || is_vast;
        if cells_win && cells::applies_to(class) { Self::Cells } else { Self::Joins }
    }
}

/// Whether the cell search takes every class.
fn is_big(problem: &Problem) -> bool {
    let squares: u32 = problem.allowed().iter().map(|row| row.count_ones()).sum();
    problem.size() >= MIN_SIZE && squares as usize >= MIN_SQUARES * problem.size()
}

/// Roughly how long one core takes for a row set of a big free board, on average.
fn row_set_seconds(n: usize) -> f64 {
    3f64.powi(n as i32 - 29) * if n.is_multiple_of(2) { 1.4 } else { 0.9 }
}

fn method_of(problem: &Problem, unit: Outline) -> Method {
    Method::for_kernel(Class::new(problem, unit.size), unit, true)
}

/// The most threads that a task is planned for.
pub(crate) fn crew_size(problem: &Problem, unit: Outline) -> usize {
    match method_of(problem, unit) {
        Method::Joins if !is_big(problem) => unit.families,
        Method::Stars => unit.families.div_ceil(MEAN_MEMBERS),
        _ => 1,
    }
}

/// The number of tasks for a unit, of which the threads would like `wanted`.
pub(crate) fn tasks(problem: &Problem, unit: Outline, wanted: usize) -> usize {
    let tasks = match (method_of(problem, unit), unit.half) {
        (Method::Stars, Some(half)) => return half.columns.div_ceil(MEAN_MEMBERS),
        // A crew shares its families. Each further task would prepare X anew.
        (Method::Joins, _) if !is_big(problem) => return 1,
        _ if !is_big(problem) => return wanted.min(unit.families),
        (_, Some(half)) => half.seconds / HALF_TASK_SECONDS,
        (_, None) => (unit.odd_halves * unit.families) as f64 * row_set_seconds(problem.size()) / TASK_SECONDS,
    };
    (tasks.ceil() as usize).next_multiple_of(wanted)
}

/// What a worker needs. For the joins, the least covers the fixed buffers, the sources, and one label's buckets, none of
/// which can be sliced.
pub(crate) fn memory(plan: &dyn RowSetPlan) -> Memory {
    let (problem, has_stars) = (plan.problem(), plan.units() > 0 && plan.outline(0).half.is_some());
    let (least, most) = match problem.size() {
        _ if is_big(problem) => (12, 12),
        ..=22 => (8, 52),
        23..=26 => (24, 240),
        27..=29 => (96, 240),
        30 => (192, 240),
        _ => (384, 384),
    };
    let stars = if has_stars { stars::memory(problem.size()) } else { 0 };
    Memory { least: (least << 20) + stars, most: (most << 20) + stars }
}

/// The columns of one colour in any row.
const ALTERNATE: u32 = 0x5555_5555;

/// Roughly how long one core takes, good for choosing an engine and no more.
pub(crate) fn expected_seconds(problem: &Problem) -> f64 {
    let n = problem.size();
    let growth: f64 = if n < 20 { 3.6 } else { 6.5 };
    let free =
        0.002 + 6.0 * growth.powi(n as i32 - 20) / if is_big(problem) { 1.3f64.powi(n as i32 - 22) } else { 1.0 };
    if problem.has_all_symmetries() {
        return free;
    }
    // A row with squares of one colour halves the row sets. Those that are left each fill and sweep their matrices,
    // however few parts they have, and only their joins shrink with the squares that each row has left.
    let (mut row_sets, mut joins) = (1.0, free * if n.is_multiple_of(2) { 8.0 } else { 4.0 });
    for row in problem.allowed() {
        let colours = [ALTERNATE, !ALTERNATE].iter().filter(|&colour| row & colour != 0).count().max(1) as f64 / 2.0;
        row_sets *= colours;
        joins *= (f64::from(row.count_ones()) / (colours * n as f64)).min(1.0).sqrt();
    }
    let matrices = 8.0 * 4.3f64.powi(n as i32 - 20);
    0.002 + row_sets * (matrices + joins)
}

/// The same for a free board that is counted half by half. The joins of smaller boards need many halves at once.
pub(crate) fn seconds_by_halves(problem: &Problem) -> f64 {
    expected_seconds(problem) * if is_big(problem) { 0.6 } else { 1.5 }
}
