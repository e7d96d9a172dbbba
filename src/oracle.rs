//! The naive solver that every fast path is tested against.

use crate::problem::Problem;

/// Every solution in lexicographic order, as the column of each row's queen.
pub(crate) fn solutions(problem: &Problem) -> Vec<Vec<usize>> {
    let mut found = Vec::new();
    extend(problem.allowed(), &mut Vec::new(), &mut found);
    found
}

fn extend(allowed: &[u32], queens: &mut Vec<usize>, found: &mut Vec<Vec<usize>>) {
    let row = queens.len();
    if row == allowed.len() {
        return found.push(queens.clone());
    }
    for column in (0..allowed.len()).filter(|column| allowed[row] >> column & 1 == 1) {
        if queens.iter().enumerate().all(|(r, &c)| c != column && c.abs_diff(column) != row - r) {
            queens.push(column);
            extend(allowed, queens, found);
            queens.pop();
        }
    }
}
