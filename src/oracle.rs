//! The naive solver that every fast path is tested against.

use crate::problem::Problem;
use crate::types::Variant;

/// Every solution in lexicographic order, as the column of each row's queen.
pub(crate) fn solutions(problem: &Problem) -> Vec<Vec<usize>> {
    let mut found = Vec::new();
    extend(problem, &mut Vec::new(), &mut found);
    found
}

fn extend(problem: &Problem, queens: &mut Vec<usize>, found: &mut Vec<Vec<usize>>) {
    let (row, size) = (queens.len(), problem.size());
    if row == size {
        return found.push(queens.clone());
    }
    for column in (0..size).filter(|column| problem.allowed()[row] >> column & 1 == 1) {
        let is_attacked_by = |(r, &c): (usize, &usize)| {
            let (down, right, size) = ((row - r) as isize, column as isize - c as isize, size as isize);
            right == 0
                || match problem.variant() {
                    Variant::Queens => right.abs() == down,
                    Variant::Semi => right == -down,
                    Variant::Super => right.abs() == down || [(1, 2), (2, 1)].contains(&(down, right.abs())),
                    Variant::Torus => (down + right) % size == 0 || (down - right) % size == 0,
                    Variant::TorusSemi => (down + right) % size == 0,
                }
        };
        if !queens.iter().enumerate().any(is_attacked_by) {
            queens.push(column);
            extend(problem, queens, found);
            queens.pop();
        }
    }
}
