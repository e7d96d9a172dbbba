//! The colour split against the oracle, the reference evaluator and published sums.

use std::cell::LazyCell;
use std::collections::HashMap;

use super::model::{Class, MAX_ROWS, RowSet};
use super::partial::Listed;
use super::plan::{Bands, RowSetPlan};
use super::reference;
use crate::cancel::Cancel;
use crate::error::Error;
use crate::oracle;
use crate::plan::{Outcome, Plan, Task, Work};
use crate::problem::Problem;
use crate::published::Sequence;
use crate::simd::Isa;
use crate::types::MAX_SIZE;

fn total(plan: &dyn Work, isa: Isa) -> u128 {
    // Most small plans are empty, and a worker's buffers are slow to clear under emulation.
    let mut worker = LazyCell::new(|| plan.worker(isa, plan.memory().most));
    (0..plan.units()).map(|unit| worker.evaluate(Task::whole(unit), 0, &Cancel::new()).unwrap().value).sum()
}

fn free(n: usize) -> Problem {
    Problem::free(n).unwrap()
}

fn reference(n: usize, mask: u32) -> u128 {
    reference::value(&free(n), mask, &|_| true, &Cancel::new()).unwrap()
}

fn published(n: usize) -> u128 {
    Sequence::Solutions.value(n).unwrap()
}

#[test]
fn every_kernel_counts_free_boards() {
    for n in 0..=15 {
        let expected = if n <= 10 { oracle::solutions(&free(n)).len() as u128 } else { published(n) };
        for isa in Isa::all() {
            assert_eq!(total(&Bands::new(&free(n)), isa), expected, "{n} {isa:?}");
        }
    }
}

#[test]
fn every_row_set_has_its_brute_force_value() {
    for n in 0..=10 {
        let mut weights = HashMap::new();
        for queens in oracle::solutions(&free(n)) {
            let even = queens.into_iter().enumerate().filter(|(row, column)| (row + column) % 2 == 0);
            let (rows, columns) = even.fold((0, 0), |(rows, columns), (r, c)| (rows | 1 << r, columns | 1 << c));
            let set = RowSet::from_mask(rows);
            *weights.entry(rows).or_insert(0) +=
                u128::from(set.orbit(n) * (1 + RowSet::from_mask(columns).rank(n).cmp(&set.rank(n)) as i32) as u32);
        }
        for mask in 0..1 << n {
            let expected = weights.get(&mask).copied().unwrap_or(0);
            assert_eq!(reference(n, mask), expected, "{n} {mask:x}");
            assert_eq!(total(&Listed::row_set(n, mask).unwrap(), Isa::fastest()), expected, "{n} {mask:x}");
        }
    }
}

#[test]
fn witnesses_equal_the_reference() {
    let crowded =
        Problem::from_allowed(&[!0x21; 13].iter().zip(0..).map(|(&m, r)| u32::rotate_left(m, r)).collect::<Vec<_>>());
    let (cancel, mut nonzero) = (Cancel::new(), 0);
    for problem in [free(13), free(14), free(15), free(16), crowded.unwrap()] {
        let plan = Bands::new(&problem);
        let mut worker = plan.worker(Isa::fastest(), plan.memory().least);
        for (unit, pick) in (0..plan.units()).flat_map(|unit| [(unit, 0), (unit, 77_777 + unit as u64)]) {
            let expected = plan.reference(unit, pick, &cancel).unwrap();
            assert_eq!(
                worker.evaluate(Task::whole(unit), pick, &cancel).unwrap().witness,
                expected,
                "{}",
                plan.piece(unit, pick)
            );
            nonzero += usize::from(expected > 0);
        }
    }
    assert!(nonzero > 20);
}

#[test]
fn tasks_add_up_to_their_unit() {
    let (plan, cancel) = (Bands::new(&free(14)), Cancel::new());
    let mut worker = plan.worker(Isa::fastest(), plan.memory().most);
    for (unit, of) in (0..plan.units()).flat_map(|unit| [2, 7, 100].map(|of| (unit, of))) {
        let mut sum = Outcome::default();
        (0..of).for_each(|index| sum += worker.evaluate(Task { unit, index, of }, 5, &cancel).unwrap());
        assert_eq!(sum, worker.evaluate(Task::whole(unit), 5, &cancel).unwrap());
    }
}

#[test]
fn a_worker_with_no_memory_takes_one_half_and_one_label_at_a_time() {
    let (plan, cancel) = (Bands::new(&free(11)), Cancel::new());
    let [mut cramped, mut roomy] = [0, plan.memory().most].map(|memory| plan.worker(Isa::fastest(), memory));
    for unit in 0..plan.units() {
        assert_eq!(
            cramped.evaluate(Task::whole(unit), 99, &cancel).unwrap(),
            roomy.evaluate(Task::whole(unit), 99, &cancel).unwrap()
        );
    }
}

#[test]
fn no_possible_class_outgrows_the_tables() {
    for problem in (0..=MAX_SIZE).map(free) {
        for class in (0..=problem.size() / 2).map(|size| Class::new(&problem, size)).filter(|class| class.is_possible())
        {
            assert!(class.queens(class.heavy()) <= 2 * MAX_ROWS);
        }
    }
}

#[test]
fn chunks_add_up_to_the_whole() {
    for n in [12, 13] {
        let sum: u128 = (0..4096).map(|chunk| total(&Listed::chunk(n, chunk).unwrap(), Isa::fastest())).sum();
        assert_eq!(sum, published(n));
    }
}

#[test]
fn a_chunks_units_keep_to_one_size() {
    for (n, chunk) in [(24, 1083), (25, 63), (28, 39), (32, 2000)] {
        let listed = Listed::chunk(n, chunk).unwrap();
        for sets in (0..listed.units()).map(|unit| listed.row_sets(unit)) {
            let size = sets[0].odd.count_ones();
            assert!(sets.iter().all(|set| set.odd.count_ones() == size), "{n} {chunk}");
        }
    }
}

/// `tests/big_boards.rs` has the slower ones, for the fastest kernel alone.
#[test]
fn every_kernel_gets_quick_parts_of_big_boards() {
    for isa in Isa::all() {
        for (n, chunk) in [(25, 4086), (26, 2046), (28, 2047)] {
            let expected = crate::published::chunk(n, chunk).unwrap();
            assert_eq!(total(&Listed::chunk(n, chunk).unwrap(), isa), expected, "{n} {chunk} {isa:?}");
        }
        // The reference evaluator gives the same values.
        for (n, mask, expected) in [(30, 0x1aab_9754, 1_138_056), (32, 0x7ffb_8001, 50_528)] {
            assert_eq!(total(&Listed::row_set(n, mask).unwrap(), isa), expected, "{n} {mask:x} {isa:?}");
        }
    }
}

#[test]
fn the_plan_has_each_leader_once() {
    for n in [13, 16, 19, 20] {
        let (problem, bands) = (free(n), Bands::new(&free(n)));
        let mut planned: Vec<_> = (0..bands.units()).flat_map(|unit| bands.row_sets(unit)).map(RowSet::mask).collect();
        planned.sort_unstable();
        let is_possible = |set: RowSet| Class::new(&problem, set.odd.count_ones() as usize).is_possible();
        let is_wanted = |set: RowSet| set.is_feasible(n) && set.is_leader(n) && is_possible(set);
        assert!(planned.into_iter().eq((0..1 << n).filter(|&mask| is_wanted(RowSet::from_mask(mask)))), "{n}");
    }
}

#[test]
fn parts_outside_the_board_are_refused() {
    assert!(matches!(Listed::chunk(11, 0), Err(Error::ChunkSize(11))));
    assert!(matches!(Listed::chunk(12, 4096), Err(Error::Chunk(4096))));
    assert!(matches!(Listed::chunk(33, 0), Err(Error::Size(33))));
    assert!(matches!(Listed::row_set(8, 0x100), Err(Error::RowSet { .. })));
}

#[test]
fn a_cancelled_unit_gives_no_value() {
    let (plan, cancel) = (Bands::new(&free(24)), Cancel::new());
    cancel.cancel();
    let outcome = plan.worker(Isa::fastest(), plan.memory().most).evaluate(Task::whole(0), 0, &cancel);
    assert!(matches!(outcome, Err(Error::Cancelled)));
    assert!(matches!(plan.reference(0, 0, &cancel), Err(Error::Cancelled)));
}
