//! Each method against the reference evaluator and the oracle, whichever the rule would pick; and boards for all tests.

use std::collections::BTreeSet;

use proptest::prelude::*;

use super::cells::applies_to;
use super::method::{Method, memory};
use super::stars;
use super::worker::{Rule, cell_valuer, confirm, worker};
use crate::cancel::Cancel;
use crate::error::Error;
use crate::plan::{Alone, Outcome, Plan, Task, Work};
use crate::problem::Problem;
use crate::published::Sequence;
use crate::simd::Isa;
use crate::split::model::{CellLabels, RowSet};
use crate::split::partial::Listed;
use crate::split::plan::{Bands, Halves, RowSetPlan};
use crate::{oracle, seeded};

const JOINS: Rule = |_, _, _| Method::Joins;
const CELLS: Rule = |class, _, _| if applies_to(class) { Method::Cells } else { Method::Joins };
const STARS: Rule = |class, unit, isa| if stars::applies_to(class) { Method::Stars } else { CELLS(class, unit, isa) };

/// The outcome of each unit, added up from `of` tasks.
fn outcomes(plan: &dyn RowSetPlan, rule: Rule, isa: Isa, of: usize, pick: u64) -> Vec<Outcome> {
    let mut worker = worker(plan, rule, isa, memory(plan).most);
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
fn the_stars_have_the_values_of_the_other_methods_on_every_kernel() {
    for n in 11..=16 {
        let (plan, pick) = (Halves::new(&Problem::free(n).unwrap()), 77_777);
        let joined = outcomes(&plan, JOINS, Isa::all().next().unwrap(), 1, pick);
        assert_eq!(total(&joined), Sequence::Solutions.value(n).unwrap());
        for (isa, of) in Isa::all().zip([1, 2, 7, 100]) {
            assert_eq!(outcomes(&plan, STARS, isa, of, pick), joined, "{n} {isa:?}");
        }
    }
}

#[test]
fn the_stars_give_a_probe_for_each_column_half_and_a_wrong_one_fails() {
    let (plan, isa, cancel) = (Halves::one(17, 0b0011_0011).unwrap(), Isa::fastest(), Cancel::new());
    let (unit, mut value) = (plan.sets(0, 0), cell_valuer(isa));
    let (_, mut probes) = stars::StarCounter::new(isa).evaluate(&unit, 1.0, Task::whole(0), &Alone, &cancel).unwrap();
    assert_eq!(probes.len(), plan.outline(0).half.unwrap().columns);
    assert!(probes.iter().any(|probe| probe.value > 0));
    let labels = CellLabels::new(unit.class);
    for probe in &mut probes {
        confirm(probe, &labels, &mut value, &cancel).unwrap();
        probe.value += 1;
        assert!(matches!(confirm(probe, &labels, &mut value, &cancel), Err(Error::FailedCheck { .. })));
    }
}

#[test]
fn slices_add_up_and_every_evaluator_agrees_on_each() {
    let (isa, pick, cancel) = (Isa::all().next().unwrap(), 4321, Cancel::new());
    for n in [16, 17] {
        let plan = Halves::cut(&Problem::free(n).unwrap(), 20);
        let starry = outcomes(&plan, STARS, isa, 2, pick);
        assert_eq!(total(&starry), Sequence::Solutions.value(n).unwrap());
        assert_eq!(outcomes(&plan, CELLS, isa, 3, pick), starry);
        let cut = Vec::from_iter((0..plan.units()).filter(|&unit| plan.slice(unit).of > 1 && starry[unit].witness > 0));
        assert!(cut.len() > 20, "{n}");
        for &unit in cut.iter().step_by(cut.len() / 20) {
            assert_eq!(plan.reference(unit, pick, &cancel).unwrap(), starry[unit].witness);
            assert_eq!(plan.recount(unit, pick, isa, &cancel).unwrap(), Some(starry[unit].witness));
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

/// ColorSplit's code gives the same values. The stars need the whole of a half for one of its row sets.
#[test]
#[ignore = "it takes a quarter of an hour; scripts/check-stars.sh runs it"]
fn the_stars_get_typical_row_sets_of_big_boards() {
    let known = [(24, 0x6c79e, 530_085_464), (25, 0xd712e3, 807_485_272), (25, 0x16f0b9d, 562_160_032)];
    for (n, mask, value) in known.into_iter().chain([(26, 0xe6e845, 18_538_047_688), (27, 0x67ed24, 97_900_758_912)]) {
        let leader = Listed::row_set(n, mask).unwrap().row_sets(0)[0];
        let plan = Halves::one(n, leader.odd).unwrap();
        let pick = plan.row_sets(0).iter().position(|&set| set == leader).unwrap() as u64;
        assert_eq!(outcomes(&plan, STARS, Isa::all().next().unwrap(), 1, pick)[0].witness, value, "{n} {mask:x}");
        eprintln!("row set {mask:x} of N = {n} has its value");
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
