//! The joins under tight limits, and past the width of their counts.

use super::batch::Batch;
use super::evaluation::Report;
use super::limits::Limits;
use super::workspace::Workspace;
use crate::cancel::Cancel;
use crate::error::Result;
use crate::problem::Problem;
use crate::published::Sequence;
use crate::simd::{Isa, dispatch};
use crate::split::cpu::extrapolation::Extrapolation;
use crate::split::model::{Class, RowSet, subsets};

const ROOMY: Limits = Limits { memory: 1 << 28, narrow: u16::MAX as u64 - 1 };

fn fastest() -> Isa {
    Isa::all().next().unwrap()
}

fn evaluate(class: Class, sets: &[RowSet], isa: Isa, limits: Limits) -> Result<Report> {
    let (cancel, timing) = (Cancel::new(), &mut Extrapolation::unlimited());
    dispatch!(isa, simd => Batch::new(simd, class, sets, limits, &cancel).evaluate(&mut Workspace::new(), timing))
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
        let values = |limits| by_class(n, fastest(), limits).iter().map(|report| report.outcome).collect::<Vec<_>>();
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
    assert!(!by_class(14, fastest(), ROOMY).iter().any(|report| report.widened));
}

/// The ways to put a queen on each of these rows, as a row's number and its squares.
fn placements(rows: &[(usize, u32)], [columns, rising, falling]: [u64; 3]) -> u128 {
    let Some((&(row, squares), later)) = rows.split_first() else { return 1 };
    let free = u64::from(squares) & !(columns | rising >> row | falling >> (31 - row));
    let queens = (0..32).map(|column| free & 1 << column).filter(|&queen| queen != 0);
    queens.map(|queen| placements(later, [columns | queen, rising | queen << row, falling | queen << (31 - row)])).sum()
}

/// The constraints leave one row set and one column set, so each matrix has a single count.
#[test]
fn a_real_count_past_sixteen_bits_is_widened() {
    let (rows, columns) = (0xff00_00ff_u32, 0x00ff_ff00_u32);
    let squares = |row: usize| match rows >> row & 1 {
        1 => columns & 0x5555_5555 << (row % 2),
        _ => !columns & 0xaaaa_aaaa >> (row % 2),
    };
    let [even, odd] = [rows, !rows].map(|rows| {
        let rows = Vec::from_iter((0..32).filter(|row| rows >> row & 1 == 1).map(|row| (row, squares(row))));
        placements(&rows, [0; 3])
    });
    assert!(even.min(odd) > u16::MAX.into(), "{even} {odd}");

    let problem = Problem::from_allowed(&Vec::from_iter((0..32).map(squares))).unwrap();
    let report =
        evaluate(Class::new(&problem, 8), &[RowSet::from_mask(rows)], fastest(), Limits::new(1 << 28)).unwrap();
    assert_eq!((report.outcome.value, report.widened), (even * odd, true));
}
