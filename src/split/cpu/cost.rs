//! A quick guess at the cost of a problem.

use crate::problem::Problem;

/// Roughly how long one core takes, good for choosing an engine and no more.
pub(crate) fn expected_seconds(problem: &Problem) -> f64 {
    let n = problem.size();
    let growth: f64 = if n < 20 { 3.6 } else { 6.5 };
    let free = 0.002 + 6.0 * growth.powi(n as i32 - 20);
    if problem.has_all_symmetries() {
        return free;
    }
    // The work goes with the number of pairs of parts, and so with the squares that each row has left.
    let share: f64 = problem.allowed().iter().map(|row| (f64::from(row.count_ones()) / n as f64).sqrt()).product();
    0.002 + free * share * if n.is_multiple_of(2) { 8.0 } else { 4.0 }
}
