//! A quick guess at the cost of a problem.

use super::method::is_big;
use crate::problem::Problem;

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
