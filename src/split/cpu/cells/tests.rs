//! The cell search on single cells: past the widths of its entries, and at the ends of its range.

use super::{CellCounter, applies_to};
use crate::cancel::Cancel;
use crate::error::Error;
use crate::problem::Problem;
use crate::simd::{Isa, dispatch};
use crate::split::cpu::tests::crowded_boards;
use crate::split::model::{CellLabels, Class};
use crate::types::MAX_SIZE;

/// One board has the large count on the colour that tallies, and the other on the colour that gathers.
#[test]
fn real_counts_past_sixteen_bits_are_exact() {
    for ((problem, set, expected), isa) in
        crowded_boards().iter().flat_map(|board| Isa::all().map(move |isa| (board, isa)))
    {
        let labels = CellLabels::new(Class::new(problem, 8));
        let cells = labels.cells(&[*set]);
        let value: u128 = dispatch!(isa, simd => {
            let (mut counter, cancel) = (CellCounter::new(simd), Cancel::new());
            (0..cells.len()).filter_map(|number| counter.value(cells.get(number)?, &cancel).ok()).sum()
        });
        assert_eq!(value, *expected, "{isa:?}");
    }
}

/// A lopsided cell of the biggest boards takes seconds.
#[test]
fn a_stop_is_heeded_within_a_cell_and_spoils_no_later_one() {
    let ((problem, set, expected), stop) = (&crowded_boards()[0], Cancel::new());
    stop.cancel();
    let labels = CellLabels::new(Class::new(problem, 8));
    let (cells, mut sum) = (labels.cells(&[*set]), 0);
    dispatch!(Isa::fastest(), simd => {
        let mut counter = CellCounter::new(simd);
        for cell in (0..cells.len()).filter_map(|number| cells.get(number)) {
            assert!(matches!(counter.value(cell, &stop), Err(Error::Cancelled) | Ok(0)));
            sum += counter.value(cell, &Cancel::new()).unwrap();
        }
    });
    assert_eq!(sum, *expected);
}

#[test]
fn every_possible_class_from_sixteen_on_can_be_searched() {
    for problem in (16..=MAX_SIZE).map(|n| Problem::free(n).unwrap()) {
        for class in (0..=problem.size() / 2).map(|size| Class::new(&problem, size)) {
            assert_eq!(applies_to(class), class.is_possible(), "{}", problem.size());
        }
    }
}
