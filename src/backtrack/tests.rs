//! The plans against the oracle.

use std::fmt::Debug;
use std::time::Duration;

use proptest::prelude::*;

use super::cost::{expected_seconds, tightest_first_seconds};
use super::listing::solutions;
use super::model::{Orientation, Region, Tree, bits};
use super::orbits::OrbitPlan;
use super::plan::PrefixPlan;
use super::worker::PrefixWorker;
use crate::cancel::Cancel;
use crate::error::Error;
use crate::hash;
use crate::oracle;
use crate::plan::{Plan, Task, Work};
use crate::problem::{Board, Problem, Solution, Turn, low_bits};
use crate::seeded;
use crate::simd::Isa;

pub(crate) fn free(size: usize) -> Problem {
    Problem::free(size).unwrap()
}

/// The answer of a plan, with each unit's witness checked against the reference on the way.
pub(crate) fn total(plan: &dyn Work, isa: Isa) -> u128 {
    let (mut worker, cancel) = (plan.worker(isa, plan.memory().most), Cancel::new());
    let mut sum = 0;
    for unit in 0..plan.units() {
        let outcome = worker.evaluate(Task::whole(unit), hash::pick(unit), &cancel).unwrap();
        assert_eq!(outcome.witness, plan.reference(unit, hash::pick(unit), &cancel).unwrap());
        sum += outcome.value;
    }
    assert_eq!(sum % plan.divisor(), 0);
    sum / plan.divisor()
}

pub(crate) fn assert_total_on_every_kernel(plan: &dyn Work, expected: u128, case: impl Debug) {
    Isa::all().for_each(|isa| assert_eq!(total(plan, isa), expected, "{case:?} by {} on {isa:?}", plan.name()));
}

/// The answer of a tree, by units of one depth.
pub(crate) fn total_at_depth(tree: Tree, depth: usize) -> u128 {
    total(&PrefixPlan::cut(tree, |reached, _| reached == depth), Isa::fastest())
}

/// Checks the witnesses of units from all over a plan, on every kernel. Gives the number that hold a solution.
pub(crate) fn assert_witnesses_equal_the_reference(plan: &PrefixPlan) -> usize {
    assert!(plan.units() < 1 << 20);
    let (cancel, mut nonzero) = (Cancel::new(), 0);
    for unit in (0..plan.units()).step_by(plan.units() / 40) {
        let expected = plan.reference(unit, hash::pick(unit), &cancel).unwrap();
        let piece = plan.witness(plan.unit(unit), hash::pick(unit));
        Isa::all().for_each(|isa| assert_eq!(PrefixWorker::new(plan, isa).value(&piece, &cancel).unwrap(), expected));
        nonzero += usize::from(expected > 0);
    }
    nonzero
}

pub(crate) fn columns(solutions: impl Iterator<Item = Solution>) -> Vec<Vec<usize>> {
    solutions.map(|solution| solution.columns().iter().map(|&column| column.into()).collect()).collect()
}

/// Gives the number of solutions.
pub(crate) fn assert_listed_in_order_on_every_kernel(problem: &Problem) -> usize {
    let (board, expected) = (&Board::of(problem.clone()), oracle::solutions(problem));
    for isa in Isa::all() {
        let mut listing = solutions(board);
        listing.lister = listing.lister.fork(isa);
        assert_eq!(columns(listing), expected, "{board:?} on {isa:?}");
    }
    expected.len()
}

/// Small boards with a quarter of the squares barred, and some rows down to one square.
pub(crate) fn constrained_boards() -> impl Strategy<Value = Problem> {
    (0..=10usize).prop_flat_map(|size| {
        let row = prop_oneof![
            9 => any::<(u32, u32)>().prop_map(|(a, b)| a | b),
            1 => (0..size.max(1)).prop_map(|column| 1 << column),
        ];
        prop::collection::vec(row, size).prop_map(|rows| Problem::from_allowed(&rows).unwrap())
    })
}

/// The largest board, with the queens of one solution placed on all rows but `unplaced`.
pub(crate) fn nearly_full(unplaced: u32) -> Problem {
    let mut region = Region::new(&free(32));
    // A knight's staircase, shifted as it must be when the size is 2 more than a multiple of 6.
    let upper = |row: usize| (2 * row + 15) % 32;
    for row in bits(!unplaced) {
        region.place(row, if row < 16 { upper(row) } else { 31 - upper(31 - row) });
    }
    Problem::from_allowed(region.rows()).unwrap()
}

/// A board that has a solution, and whose `tight` rows keep only about `squares` squares.
pub(crate) fn with_tight_rows(size: usize, tight: u32, squares: usize) -> Problem {
    assert!(matches!(size % 6, 0 | 4), "the knight's staircase is a solution");
    let mut seed = 1;
    let row = |row: usize| {
        let staircase = 1 << if row < size / 2 { 2 * row + 1 } else { 2 * row - size };
        let kept = (1..squares).fold(staircase, |kept, _| kept | 1 << (hash::next(&mut seed) % size as u64));
        if tight >> row & 1 == 1 { kept } else { u32::MAX }
    };
    Problem::from_allowed(&Vec::from_iter((0..size).map(row))).unwrap()
}

pub(crate) fn images(problem: &Problem) -> impl Iterator<Item = Problem> {
    Orientation::all().map(|way| Problem::from_allowed(way.image(&Region::new(problem)).rows()).unwrap())
}

#[test]
fn each_square_of_an_image_has_its_source() {
    for board in [with_tight_rows(10, u32::MAX, 4), nearly_full(0x0FF0_0FF1)] {
        let size = board.size();
        for (way, image) in Orientation::all().zip(images(&board)) {
            for (row, column) in (0..size * size).map(|square| (square / size, square % size)) {
                let (from_row, from_column) = way.source(size, row, column);
                assert_eq!(image.allowed()[row] >> column & 1, board.allowed()[from_row] >> from_column & 1);
            }
        }
        assert_eq!(images(&board).nth(1), Some(board.transposed()));
    }
}

#[test]
fn a_board_and_its_images_share_one_plan_of_the_tightest_lines() {
    for (tight, squares) in [(0xF_FFF0, 3), (0x3F_F03F, 2)] {
        let board = with_tight_rows(22, tight, squares);
        let expected = oracle::solutions(&board).len() as u128;
        let units = |plan: &PrefixPlan| Vec::from_iter((0..plan.units()).map(|unit| plan.identity(unit)));
        let plan = PrefixPlan::tightest_first(&board);
        assert_eq!(total(&plan, Isa::fastest()), expected);
        for image in images(&board) {
            assert_eq!(units(&PrefixPlan::tightest_first(&image)), units(&plan));
            assert_eq!(tightest_first_seconds(&image), tightest_first_seconds(&board));
            assert_eq!(total_at_depth(Tree::new(&image), 1), expected);
        }
    }
}

#[test]
fn free_boards_equal_the_oracle_on_every_kernel() {
    for size in 0..=10 {
        let expected = oracle::solutions(&free(size)).len() as u128;
        assert_total_on_every_kernel(&PrefixPlan::new(&free(size)), expected, size);
    }
}

#[test]
fn stacks_that_overflow_into_each_other_lose_nothing() {
    assert_total_on_every_kernel(&PrefixPlan::cut(Tree::new(&free(14)), |_, _| true), 365_596, 14);
}

#[test]
fn the_count_is_the_same_at_any_depth() {
    for size in 0..=9 {
        let expected = oracle::solutions(&free(size)).len() as u128;
        for depth in 0..=size {
            assert_eq!(total_at_depth(Tree::new(&free(size)), depth), expected, "N = {size} at depth {depth}");
        }
    }
}

proptest! {
    #![proptest_config(seeded::cases(200))]

    #[test]
    fn constrained_boards_equal_the_oracle(board in constrained_boards(), depth in 0..10usize) {
        let expected = oracle::solutions(&board).len() as u128;
        assert_total_on_every_kernel(&PrefixPlan::new(&board), expected, &board);
        for tree in [Tree::new(&board), Tree::tightest_first(&board)] {
            prop_assert_eq!(total_at_depth(tree, depth), expected);
        }
    }
}

#[test]
fn the_largest_board_is_counted_with_twenty_queens_in_any_rows() {
    for unplaced in [low_bits(12), !low_bits(20), 0xFC00_003F, 0x9249_2493, 0x003F_FC00] {
        let board = nearly_full(unplaced);
        let expected = oracle::solutions(&board).len() as u128;
        assert!(expected > 0 && expected_seconds(&board) < 0.1);
        assert_total_on_every_kernel(&PrefixPlan::new(&board), expected, unplaced);
        assert_total_on_every_kernel(&PrefixPlan::tightest_first(&board), expected, unplaced);
    }
}

#[test]
fn symmetric_solutions_equal_the_oracle_at_any_depth() {
    for size in 0..=10 {
        let solutions = oracle::solutions(&free(size));
        let half = solutions.iter().filter(|s| (0..size).all(|row| s[size - 1 - row] == size - 1 - s[row])).count();
        let quarter = solutions.iter().filter(|s| (0..size).all(|row| s[s[row]] == size - 1 - row)).count();
        for (turn, expected) in [(Turn::Half, half as u128), (Turn::Quarter, quarter as u128)] {
            assert_eq!(total(&OrbitPlan::new(size, turn), Isa::fastest()), expected, "N = {size}, {turn:?}");
            for depth in 1..=size {
                let plan = OrbitPlan::cut(size, turn, |reached, _| reached == depth);
                assert_eq!(total(&plan, Isa::fastest()), expected, "N = {size}, {turn:?} at depth {depth}");
            }
        }
    }
}

#[test]
fn symmetric_solutions_equal_the_published_counts() {
    for (size, turn, expected) in
        [(16, Turn::Half, 3000), (17, Turn::Half, 8152), (24, Turn::Quarter, 3328), (25, Turn::Quarter, 3264)]
    {
        assert_eq!(total(&OrbitPlan::new(size, turn), Isa::fastest()), expected);
    }
}

#[test]
fn witnesses_of_the_largest_board_agree_with_the_reference() {
    let plan = PrefixPlan::new(&free(32));
    assert!((1..plan.units()).all(|unit| plan.weight(unit) <= plan.weight(unit - 1)));
    let nonzero = assert_witnesses_equal_the_reference(&plan);
    assert!(nonzero >= 10, "only {nonzero} witnesses hold a solution");
}

#[test]
fn a_huge_unit_is_projected_and_can_be_stopped() {
    for plan in [
        Box::new(PrefixPlan::cut(Tree::new(&free(32)), |_, _| true)) as Box<dyn Work>,
        Box::new(OrbitPlan::cut(64, Turn::Half, |depth, _| depth == 1)),
    ] {
        let (mut worker, cancel) = (plan.worker(Isa::fastest(), 0), Cancel::new());
        let mut timing = crate::timing::Timing::by_ticks(1);
        worker.time(0, &mut timing, &cancel).unwrap();
        assert!(timing.read() > Duration::from_secs(10));
        std::thread::scope(|scope| {
            scope.spawn(|| {
                std::thread::sleep(Duration::from_millis(20));
                cancel.cancel();
            });
            assert!(matches!(worker.evaluate(Task::whole(0), 0, &cancel), Err(Error::Cancelled)));
        });
    }
}
