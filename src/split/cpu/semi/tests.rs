//! Semi-queens against the oracle, the reference evaluator and published values.

use std::num::Wrapping;

use proptest::prelude::*;

use super::buckets::Buckets;
use super::keys::{KeyOrder, KeySums};
use super::table::MatchTable;
use crate::cancel::Cancel;
use crate::plan::{Outcome, Plan, Task, Work};
use crate::problem::Problem;
use crate::simd::{Isa, Portable};
use crate::split::cpu::tests::constrained_boards;
use crate::split::model::{Parity, Quarter};
use crate::split::plan::{Rectangles, RowSetPlan};
use crate::types::{Square, Variant};
use crate::{oracle, seeded};

fn free(n: usize) -> Problem {
    Problem::free(n).unwrap().with_variant(Variant::Semi)
}

fn outcome(plan: &Rectangles, unit: usize, isa: Isa, memory: u64, of: usize) -> Outcome {
    let (mut worker, mut sum) = (plan.worker(isa, memory), Outcome::default());
    (0..of).for_each(|index| sum += worker.evaluate(Task { unit, index, of }, 77_777, &Cancel::new()).unwrap());
    sum
}

fn total(problem: &Problem, isa: Isa) -> u128 {
    let plan = Rectangles::new(problem);
    let sum: u128 = (0..plan.units()).map(|unit| outcome(&plan, unit, isa, u64::MAX, 1).value).sum();
    assert_eq!(sum % plan.divisor(), 0);
    sum / plan.divisor()
}

#[test]
fn every_kernel_counts_free_boards() {
    for (n, isa) in (0..=9).flat_map(|n| Isa::all().map(move |isa| (n, isa))) {
        assert_eq!(total(&free(n), isa), oracle::solutions(&free(n)).len() as u128, "{n} {isa:?}");
    }
    for isa in Isa::all() {
        assert_eq!([14, 15].map(|n| total(&free(n), isa)), [367_854_835, 3_622_508_685], "{isa:?}");
    }
}

/// From 17 rows on, some classes have tables of 32 bits.
#[test]
fn wide_tables_give_the_published_value() {
    assert_eq!(total(&free(17), Isa::fastest()), 424_060_091_065);
}

/// Eight rows that are far apart have so many parts that a group's matches would overflow 16 bits.
#[test]
fn a_table_counts_the_disjoint_pairs_however_big_its_entries() {
    let (problem, order, labels) = (free(23), KeyOrder::new(23, 8), [0xf0f, 0x0ff]);
    let y = Buckets::new(&problem, Quarter::new(23, Parity::Even, Parity::Even, 0xcf3), &labels);
    for (half, is_small) in [(0, false), (0x3ba, true)] {
        let list = || Buckets::new(&problem, Quarter::new(23, Parity::Even, Parity::Odd, half), &[half]);
        let (mut sums, mut rows) = (KeySums::new(&order), vec![[Wrapping(0u32)]; order.rows()]);
        let (x, groups) = (list(), list().grouped(&[half], &mut sums));
        let (table, mut selected) = (MatchTable::new(Portable, &sums, (&y, &labels), &mut rows), [[Wrapping(0)]; 999]);
        let selection = table.select(&sums.keys[x.key_sum(half)], &mut selected);
        assert_eq!(selection.is_small, is_small);
        let disjoint = |label| {
            let pairs = x.get(half).iter().flat_map(|a| y.get(label).iter().map(move |b| (a, b)));
            [Wrapping(pairs.filter(|(a, b)| a.key & b.key == 0).map(|(a, b)| a.parts * b.parts).sum())]
        };
        // SAFETY: the keys with this bucket's sum are selected.
        assert_eq!(unsafe { selection.matches(groups.get(half)) }, labels.map(disjoint));
    }
}

#[test]
fn witnesses_equal_the_reference_whatever_the_memory_and_the_tasks() {
    let mut barred = free(13);
    barred.bar(Square::new(3, 4));
    for problem in [free(13), free(14), barred] {
        let (plan, mut nonzero) = (Rectangles::new(&problem), 0);
        for unit in 0..plan.units() {
            let whole = outcome(&plan, unit, Isa::fastest(), u64::MAX, 1);
            assert_eq!(whole.witness, plan.reference(unit, 77_777, &Cancel::new()).unwrap());
            assert_eq!(outcome(&plan, unit, Isa::fastest(), u64::MAX, 3), whole);
            if plan.row_sets(unit).len() < 500 {
                assert_eq!(outcome(&plan, unit, Isa::fastest(), 0, 1), whole);
            }
            nonzero += usize::from(whole.witness > 0);
        }
        assert!(nonzero >= 3);
    }
}

proptest! {
    #![proptest_config(seeded::cases(200))]

    #[test]
    fn constrained_boards_equal_the_oracle(problem in constrained_boards(9)) {
        let problem = problem.with_variant(Variant::Semi);
        prop_assert_eq!(total(&problem, Isa::fastest()), oracle::solutions(&problem).len() as u128);
    }
}
