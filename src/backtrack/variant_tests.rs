//! The variants' plans and listings against the oracle.

use proptest::prelude::*;

use super::model::Tree;
use super::plan::PrefixPlan;
use super::tests::*;
use crate::problem::{Board, Problem};
use crate::types::{Square, Variant};
use crate::{oracle, seeded};

fn variants() -> impl Iterator<Item = Variant> {
    Variant::ALL.iter().copied().filter(|&variant| variant != Variant::Queens)
}

fn free(variant: Variant, size: usize) -> Problem {
    Problem::free(size).unwrap().with_variant(variant)
}

/// The largest size that the oracle solves in a moment, and that has solutions.
fn small_size(variant: Variant) -> usize {
    if variant.is_mirror_symmetric() { 11 } else { 9 }
}

/// Counts and lists on every kernel, and gives the number of solutions.
fn assert_equals_the_oracle(problem: &Problem) -> usize {
    let expected = assert_listed_in_order_on_every_kernel(problem);
    assert_total_on_every_kernel(&PrefixPlan::new(problem), expected as u128, problem);
    expected
}

#[test]
fn free_boards_equal_the_oracle_at_any_depth() {
    for variant in variants() {
        for size in 0..=small_size(variant) + 1 {
            let expected = assert_equals_the_oracle(&free(variant, size)) as u128;
            for depth in 0..=size.min(4) {
                let total = total_at_depth(Tree::new(&free(variant, size)), depth);
                assert_eq!(total, expected, "{variant} {size} at depth {depth}");
            }
        }
    }
}

#[test]
fn larger_boards_equal_the_published_counts_on_every_kernel() {
    for (variant, (size, expected)) in variants().zip([(12, 4_698_655), (15, 32_516), (17, 140_692), (15, 36_362_925)])
    {
        assert_total_on_every_kernel(&PrefixPlan::new(&free(variant, size)), expected, size);
    }
}

proptest! {
    #![proptest_config(seeded::cases(60))]

    #[test]
    fn constrained_boards_equal_the_oracle(board in constrained_boards()) {
        variants().for_each(|variant| _ = assert_equals_the_oracle(&board.clone().with_variant(variant)));
    }

    #[test]
    fn placed_queens_keep_the_solutions_that_have_them(queens in prop::collection::vec((0..11usize, 0..11usize), 1..3)) {
        for variant in variants() {
            let size = if variant.is_mirror_symmetric() { 11 } else { 7 };
            let (mut board, mut expected) = (Board::new(size)?, oracle::solutions(&free(variant, size)));
            for (file, rank) in queens.iter().map(|&(file, rank)| (file % size, rank % size)) {
                board.place(Square::new(file, rank))?;
                expected.retain(|solution| solution[size - 1 - rank] == file);
            }
            let board = board.with_variant(variant);
            prop_assert!(expected.is_empty() || board.conflicts().is_empty());
            prop_assert_eq!(assert_equals_the_oracle(board.problem()), expected.len());
            prop_assert_eq!(oracle::solutions(board.problem()), expected);
        }
    }
}

/// Big enough to be steered, turned and cut into several leaves, with gaps of every length between the levels.
#[test]
fn the_largest_boards_are_counted_with_most_queens_in_any_rows() {
    for variant in variants() {
        // Steps of 3 solve every variant on a board of 31.
        let is_semi = !variant.is_mirror_symmetric();
        let masks = if is_semi { [0x3FF, 0x7C00_001F, 0x1249_2493] } else { [0xFFFF, 0x7F80_00FF, 0x5B6D_14B5] };
        for unplaced in masks {
            let mut problem = free(variant, 31);
            let placed = (0..31).filter(|row| unplaced >> row & 1 == 0);
            placed.for_each(|row| problem.place(Square::new(3 * row % 31, 30 - row)));
            assert!(assert_equals_the_oracle(&problem) > 0, "{variant} {unplaced:#x}");
        }
    }
}

#[test]
fn a_loose_board_is_counted_and_listed_whichever_side_is_tight() {
    for (variant, size) in variants().zip([10, 13, 13, 11]) {
        let all = oracle::solutions(&free(variant, size));
        for side in 0..4 {
            let is_barred = |row: usize, column: usize| {
                let (line, along) = if side < 2 { (row, column) } else { (column, row) };
                (if side % 2 == 0 { line } else { size - 1 - line }) < 3 && (along + 2 * line) % 3 == 0
            };
            let row = |row| (0..size).filter(|&column| !is_barred(row, column)).map(|column| 1 << column).sum();
            let problem = Problem::from_allowed(&Vec::from_iter((0..size).map(row))).unwrap().with_variant(variant);
            let kept = all.iter().filter(|solution| (0..size).all(|row| !is_barred(row, solution[row])));
            assert_eq!(assert_equals_the_oracle(&problem), kept.count());
        }
    }
}

#[test]
fn witnesses_of_the_largest_boards_agree_with_the_reference() {
    for (variant, size) in variants().zip([32, 32, 31, 31]) {
        assert_witnesses_equal_the_reference(&PrefixPlan::new(&free(variant, size)));
    }
}
