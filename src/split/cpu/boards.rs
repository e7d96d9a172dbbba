//! Boards for tests.

use proptest::prelude::*;

use crate::problem::Problem;
use crate::split::model::RowSet;

/// Boards of up to this size, with a quarter of their squares barred and a few rows left only one.
pub(crate) fn constrained_boards(most: usize) -> impl Strategy<Value = Problem> {
    let row = |n: usize| prop_oneof![8 => any::<[u32; 2]>().prop_map(|[a, b]| a | b), 1 => (0..n).prop_map(|c| 1 << c)];
    let rows = (1..=most).prop_flat_map(move |n| prop::collection::vec(row(n), n));
    rows.prop_map(|rows| Problem::from_allowed(&rows).unwrap())
}

/// A row set and a column set of N = 32, whose even squares have more placements than 16 bits hold.
pub(crate) const CROWDED: [u32; 2] = [0xd4ac_b613, 0xff00_10ef];

/// Two boards of 32 rows, each with the one row set that it allows and its number of solutions. Each allows one column
/// set too, so a table or a matrix has a single entry. That passes 16 bits on the even squares of one board, and on the
/// odd squares of the other, which is its mirror image.
pub(crate) fn crowded_boards() -> [(Problem, RowSet, u128); 2] {
    let [rows, columns] = CROWDED;
    [(rows, columns), (!rows, !columns.reverse_bits())].map(|(rows, columns)| {
        let squares = |row: usize| match rows >> row & 1 {
            1 => columns & 0x5555_5555 << (row % 2),
            _ => !columns & 0xaaaa_aaaa >> (row % 2),
        };
        let [even, odd] = [rows, !rows].map(|rows| {
            let rows = Vec::from_iter((0..32).filter(|row| rows >> row & 1 == 1).map(|row| (row, squares(row))));
            placements(&rows, [0; 3])
        });
        assert!(even.max(odd) > u16::MAX.into() && even.min(odd) > 0, "{even} {odd}");
        (Problem::from_allowed(&Vec::from_iter((0..32).map(squares))).unwrap(), RowSet::from_mask(rows), even * odd)
    })
}

/// The ways to put a queen on each of these rows, as a row's number and its squares.
pub(crate) fn placements(rows: &[(usize, u32)], [columns, rising, falling]: [u64; 3]) -> u128 {
    let Some((&(row, squares), later)) = rows.split_first() else { return 1 };
    let free = u64::from(squares) & !(columns | rising >> row | falling >> (31 - row));
    let queens = (0..32).map(|column| free & 1 << column).filter(|&queen| queen != 0);
    queens.map(|queen| placements(later, [columns | queen, rising | queen << row, falling | queen << (31 - row)])).sum()
}
