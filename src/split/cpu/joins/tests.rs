//! The joins under tight limits, and past the width of their counts.

use super::batch::{Batch, Limits, Workspace};
use super::evaluation::Report;
use crate::cancel::Cancel;
use crate::error::Result;
use crate::plan::{Crew, JobRunner, NewJobRunner, Outcome};
use crate::problem::Problem;
use crate::published::Sequence;
use crate::simd::{Isa, dispatch};
use crate::split::cpu::tests::crowded_boards;
use crate::split::model::{Class, RowSet, subsets};
use crate::timing::Timing;

const ROOMY: Limits = Limits { memory: 1 << 28, narrow: u16::MAX as u64 - 1 };

/// A crew in which a helper does every other job.
struct Relay;

impl Crew for Relay {
    fn share<'a>(&self, jobs: usize, own: &mut JobRunner<'a>, helper: &NewJobRunner<'a>) -> Result<Outcome> {
        let mut helper = helper();
        (0..jobs).rev().map(|job| if job % 2 == 0 { own(job) } else { helper(job) }).sum()
    }
}

fn evaluate(class: Class, sets: &[RowSet], isa: Isa, limits: Limits) -> Result<Report> {
    let (cancel, timing) = (Cancel::new(), &mut Timing::unlimited());
    dispatch!(isa, simd => Batch::new(simd, class, sets, limits, &cancel).evaluate(&mut Workspace::new(), timing, &Relay))
}

/// One report for each class of a free board, from one batch of all its row sets.
fn by_class(n: usize, isa: Isa, limits: Limits) -> Vec<Report> {
    let problem = Problem::free(n).unwrap();
    let report = |size| {
        let sets = subsets(n, 2 * size + n % 2).map(RowSet::from_mask);
        let sets: Vec<_> = sets.filter(|set| set.is_feasible(n) && set.is_leader(n)).collect();
        evaluate(Class::new(&problem, size), &sets, isa, limits).unwrap()
    };
    (0..=n / 2).map(report).collect()
}

#[test]
fn slices_give_the_same_values() {
    for (n, memory) in [(11, 0), (12, 0), (13, 20_000), (14, 50_000), (16, 1_000_000)] {
        let values =
            |limits| by_class(n, Isa::fastest(), limits).iter().map(|report| report.outcome).collect::<Vec<_>>();
        assert_eq!(values(Limits { memory, ..ROOMY }), values(ROOMY), "{n}");
    }
}

#[test]
fn widened_counts_give_the_same_values() {
    for (n, narrow, isa) in Isa::all().flat_map(|isa| [(12, 0, isa), (13, 3, isa), (14, 20, isa)]) {
        let reports = by_class(n, isa, Limits { narrow, ..ROOMY });
        assert!(reports.iter().any(|report| report.widened), "{n}");
        assert_eq!(
            reports.iter().map(|report| report.outcome.value).sum::<u128>(),
            Sequence::Solutions.value(n).unwrap(),
            "{n} {isa:?}"
        );
    }
    assert!(!by_class(14, Isa::fastest(), ROOMY).iter().any(|report| report.widened));
}

#[test]
fn a_real_count_past_sixteen_bits_is_widened() {
    for (problem, set, expected) in crowded_boards() {
        let report = evaluate(Class::new(&problem, 8), &[set], Isa::fastest(), Limits::new(1 << 40)).unwrap();
        assert_eq!((report.outcome.value, report.widened), (expected, true));
    }
}
