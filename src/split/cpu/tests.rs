//! Each method against the reference evaluator and the oracle, whichever the rule would pick.

use std::collections::BTreeSet;

use proptest::prelude::*;

use super::boards::constrained_boards;
use super::cells::applies_to;
use super::method::{Method, memory};
use super::worker::{Rule, worker};
use crate::cancel::Cancel;
use crate::plan::{Outcome, Plan, Task, Work};
use crate::problem::Problem;
use crate::published::Sequence;
use crate::simd::Isa;
use crate::split::partial::Listed;
use crate::split::plan::{Bands, RowSetPlan};
use crate::{oracle, seeded};

const JOINS: Rule = |_, _| Method::Joins;
const CELLS: Rule = |class, _| if applies_to(class) { Method::Cells } else { Method::Joins };

/// The outcome of each unit, added up from `of` tasks.
fn outcomes(plan: &Bands, rule: Rule, isa: Isa, of: usize, pick: u64) -> Vec<Outcome> {
    let mut worker = worker(plan, rule, isa, memory(plan.problem()).most);
    let mut outcomes = vec![Outcome::default(); plan.units()];
    for task in (0..plan.units()).flat_map(|unit| (0..of).map(move |index| Task { unit, index, of })) {
        outcomes[task.unit] += worker.evaluate(task, pick, &Cancel::new()).unwrap();
    }
    outcomes
}

fn total(outcomes: &[Outcome]) -> u128 {
    outcomes.iter().map(|outcome| outcome.value).sum()
}

#[test]
fn each_method_and_kernel_has_the_values_of_the_reference_in_every_class() {
    for n in 12..=15 {
        let (plan, pick) = (Bands::new(&Problem::free(n).unwrap()), 77_777);
        let witnesses =
            Vec::from_iter((0..plan.units()).map(|unit| plan.reference(unit, pick, &Cancel::new()).unwrap()));
        let joined = outcomes(&plan, JOINS, Isa::all().next().unwrap(), 1, pick);
        assert_eq!(total(&joined), Sequence::Solutions.value(n).unwrap());
        assert_eq!(Vec::from_iter(joined.iter().map(|outcome| outcome.witness)), witnesses);
        for (isa, of) in Isa::all().zip([1, 2, 7, 100]) {
            assert_eq!(outcomes(&plan, JOINS, isa, of, pick), joined, "{n} {isa:?}");
            assert_eq!(outcomes(&plan, CELLS, isa, of, pick), joined, "{n} {isa:?}");
        }
    }
}

#[test]
fn both_methods_get_a_row_set_of_every_class_on_larger_boards() {
    for n in [18, 19] {
        let (problem, cancel) = (Problem::free(n).unwrap(), Cancel::new());
        let (plan, mut classes) = (Bands::new(&problem), BTreeSet::new());
        for unit in (0..plan.units()).filter(|&unit| classes.insert(plan.outline(unit).size)) {
            let set = plan.row_sets(unit)[plan.row_sets(unit).len() / 2];
            let listed = Listed::row_set(n, set.mask()).unwrap();
            let expected = listed.reference(0, 0, &cancel).unwrap();
            for (rule, isa) in Isa::all().flat_map(|isa| [(JOINS, isa), (CELLS, isa)]) {
                let outcome = worker(&listed, rule, isa, u64::MAX).evaluate(Task::whole(0), 0, &cancel).unwrap();
                assert_eq!(outcome, Outcome { value: expected, witness: expected }, "{n} {set:?} {isa:?}");
            }
        }
        assert!(classes.len() >= 3);
    }
}

proptest! {
    #![proptest_config(seeded::cases(200))]

    #[test]
    fn constrained_boards_equal_the_oracle(problem in constrained_boards(12)) {
        let (plan, expected) = (Bands::new(&problem), oracle::solutions(&problem).len() as u128);
        for (rule, isa) in Isa::all().flat_map(|isa| [(JOINS, isa), (CELLS, isa)]) {
            prop_assert_eq!(total(&outcomes(&plan, rule, isa, 1, 0)), expected);
        }
    }
}
