//! The two plans against the oracle, the published values and their reference evaluators.

use std::time::Duration;

use super::{HalfTurnPlan, QuarterTurnPlan};
use crate::cancel::Cancel;
use crate::error::Error;
use crate::plan::{Outcome, Plan, Task, Work};
use crate::problem::Problem;
use crate::published::Sequence;
use crate::simd::Isa;
use crate::{hash, oracle};

/// The answer of a plan whose units are cut for `threads`, with the witnesses of the first ones checked on the way.
fn total(plan: &dyn Work, isa: Isa, threads: usize) -> u128 {
    let (mut worker, cancel) = (plan.worker(isa, plan.memory().most), Cancel::new());
    let value = |unit| {
        let of = plan.tasks(unit, threads);
        let tasks = (0..of).map(|index| Task { unit, index, of });
        let outcome: Outcome = tasks.map(|task| worker.evaluate(task, hash::pick(unit), &cancel).unwrap()).sum();
        if unit < 16 {
            assert_eq!(outcome.witness, plan.reference(unit, hash::pick(unit), &cancel).unwrap());
        }
        outcome.value
    };
    (0..plan.units()).map(value).sum()
}

#[test]
fn both_turns_equal_the_oracle_on_every_kernel() {
    for size in 0..=12 {
        let solutions = oracle::solutions(&Problem::free(size).unwrap());
        let half = solutions.iter().filter(|s| (0..size).all(|row| s[size - 1 - row] == size - 1 - s[row])).count();
        let quarter = solutions.iter().filter(|s| (0..size).all(|row| s[s[row]] == size - 1 - row)).count();
        for isa in Isa::all() {
            assert_eq!(total(&HalfTurnPlan::new(size), isa, 1), half as u128, "N = {size} on {isa:?}");
        }
        assert_eq!(total(&QuarterTurnPlan::new(size), Isa::fastest(), 1), quarter as u128, "N = {size}");
    }
}

#[test]
fn both_turns_equal_the_published_counts() {
    for (size, isa) in (13..=24).flat_map(|size| Isa::all().map(move |isa| (size, isa))) {
        let published = Sequence::HalfTurn.value(size);
        assert_eq!(Some(total(&HalfTurnPlan::new(size), isa, 3)), published, "N = {size} on {isa:?}");
    }
    for size in 13..=43 {
        let published = Sequence::QuarterTurn.value(size);
        assert_eq!(Some(total(&QuarterTurnPlan::new(size), Isa::fastest(), 1)), published, "N = {size}");
    }
}

#[test]
fn the_last_unit_of_the_biggest_quarter_turns_has_a_true_witness() {
    for size in [57, 60, 61, 64] {
        let plan = QuarterTurnPlan::new(size);
        let (unit, cancel) = (plan.units() - 1, Cancel::new());
        assert!(unit < 1 << 20);
        let outcome = plan.worker(Isa::fastest(), 0).evaluate(Task::whole(unit), hash::pick(unit), &cancel).unwrap();
        assert_eq!(outcome.witness, plan.reference(unit, hash::pick(unit), &cancel).unwrap());
        assert!(outcome.witness > 0);
    }
}

#[test]
fn a_huge_unit_is_projected_in_little_memory_and_can_be_stopped() {
    for plan in [56, 63].map(HalfTurnPlan::new) {
        assert!(plan.memory().most < 4 << 20);
        let (mut worker, cancel) = (plan.worker(Isa::fastest(), 0), Cancel::new());
        let mut timing = crate::timing::Timing::by_ticks(1);
        worker.time(0, &mut timing, &cancel).unwrap();
        assert!(timing.read() > Duration::from_secs(10));
        cancel.cancel();
        assert!(matches!(worker.evaluate(Task::whole(0), 0, &cancel), Err(Error::Cancelled)));
    }
}
