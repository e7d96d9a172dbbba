//! The value of a cell: one colour *tallies* its placements in a table, and the other *gathers* from it.
//!
//! No count wraps. Entries saturate, and a tally in which one may have is done again, with the table emptied into
//! 64-bit counts before any can. Those go up one at a time, so they last for centuries. The gathering colour takes
//! them 15 bits at a time, with a search for each, and adds up in 128 bits.

use super::level::ROOM;
use super::search::Search;
use super::table::{GROUP, Layout, Table};
use crate::cancel::Cancel;
use crate::error::Result;
use crate::simd::Simd;
use crate::simd::shorts::MAX_SELECTED;
use crate::split::model::{Cell, Class, Parity, Row, own_half, subsets};

/// Up to this excess the light colour tallies, since it has fewer leaves and to tally one costs more than to gather
/// it: 4% in all at N = 29 on Zen 5. Beyond it the heavy colour does: it often has no placements, and then the light
/// one is spared.
const MAX_EXCESS_TO_TALLY_LIGHT: usize = 7;

/// What the cells of one class share.
struct Shape {
    /// The board's size and the class's.
    key: [usize; 2],
    /// The colours that tally and gather.
    colours: [Parity; 2],
    /// The even halves of the column sets, and where each colour has their entries. The last is repeated to fill its
    /// group, which does no harm: it has the same count, and writes it to the same entries.
    labels: Vec<u32>,
    layouts: [Layout; 2],
}

impl Shape {
    fn key(class: Class) -> [usize; 2] {
        [class.n(), class.half_size(Parity::Odd)]
    }

    fn new(class: Class) -> Self {
        let (n, heavy) = (class.n(), class.heavy());
        let first = if class.excess() <= MAX_EXCESS_TO_TALLY_LIGHT { heavy.other() } else { heavy };
        let (colours, width) = ([first, first.other()], Parity::Even.width(n));
        let mut labels = Vec::from_iter(subsets(width, class.half_size(Parity::Even)));
        labels.resize(labels.len().next_multiple_of(GROUP), labels[labels.len() - 1]);
        let layouts = colours.map(|colour| {
            let own =
                labels.as_chunks().0.iter().map(|group| group.map(|label| own_half(n, colour, Parity::Even, label)));
            Layout::new(own, width, on_even_columns(class, colour))
        });
        Self { key: Self::key(class), colours, labels, layouts }
    }
}

/// The number of a colour's queens that stand on even columns.
fn on_even_columns(class: Class, colour: Parity) -> usize {
    let even = class.half_size(Parity::Even);
    if colour == Parity::Even { even } else { Parity::Even.width(class.n()) - even }
}

/// Whether the cell search can evaluate a class. From N = 16 on it can evaluate all that pass the moment bound.
pub(crate) fn applies_to(class: Class) -> bool {
    class.is_possible() && [Parity::Even, Parity::Odd].into_iter().all(|colour| on_even_columns(class, colour) >= 2)
}

/// The buffers in which one thread evaluates cells, about 7 MB at most.
pub(crate) struct CellCounter<S> {
    simd: S,
    table: Table,
    /// For the class that was met last.
    prepared: Option<(Shape, Search)>,
    counts: Vec<u64>,
}

impl<S: Simd> CellCounter<S> {
    pub fn new(simd: S) -> Self {
        Self { simd, table: Table::new(), prepared: None, counts: Vec::new() }
    }

    /// What a cell adds to the value of its row set. The search must [apply to](applies_to) its class.
    pub fn value(&mut self, cell: Cell, cancel: &Cancel) -> Result<u128> {
        let Self { simd, table, prepared, counts } = self;
        let (simd, class) = (*simd, cell.class);
        prepared.take_if(|(shape, _)| shape.key != Shape::key(class));
        let (shape, search) = prepared.get_or_insert_with(|| {
            assert!(applies_to(class));
            (Shape::new(class), Search::new(class.queens(class.heavy())))
        });
        let [first, second] = shape.colours.map(|colour| Vec::from_iter(cell.rows(colour)));
        if first.iter().chain(&second).any(|row| row.places == 0) {
            return Ok(0);
        }
        counts.resize(shape.labels.len(), 0);

        let mut tally = |capacity| tally(simd, (search, &first), (table, &shape.layouts[0]), capacity, counts, cancel);
        let mut bound = tally(usize::MAX)?;
        if bound >= u16::MAX.into() {
            bound = tally(u16::MAX.into())?;
        }
        if bound == 0 {
            return Ok(0);
        }
        let common_weight = cell.common_weight().unwrap_or_else(|| {
            let (weight, weighted) = (cell.weights(), counts.iter_mut().zip(&shape.labels));
            simd.vectorize(
                #[inline(always)]
                || weighted.for_each(|(count, &label)| *count *= u64::from(weight(label))),
            );
            bound = union(counts);
            1
        });

        let digit_bits = MAX_SELECTED.count_ones();
        let bits = u64::BITS - bound.leading_zeros();
        let mut sum = 0;
        for shift in (0..bits).step_by(digit_bits as usize) {
            let digits = |counts: &[u64; GROUP]| counts.map(|count| (count >> shift) as u16 & MAX_SELECTED);
            table.spread(&shape.layouts[1], counts.as_chunks().0.iter().map(digits));
            search.run(simd, &second, cancel, &mut |leaves| sum += u128::from(table.gather(simd, leaves)) << shift)?;
        }
        Ok(sum * u128::from(common_weight * cell.factor()))
    }
}

/// Counts a colour's placements by label, and returns the [`union`] of the counts. The table is emptied before
/// it has met more than `capacity` leaves.
fn tally<S: Simd>(
    simd: S,
    (search, rows): (&mut Search, &[Row]),
    (table, layout): (&mut Table, &Layout),
    capacity: usize,
    counts: &mut [u64],
    cancel: &Cancel,
) -> Result<u64> {
    counts.fill(0);
    let mut held = 0;
    search.run(simd, rows, cancel, &mut |leaves| {
        if held == 0 {
            table.clear(layout);
        }
        held += leaves.len;
        table.tally(simd, leaves);
        if held > capacity - ROOM {
            table.fold(layout, counts.as_chunks_mut().0);
            held = 0;
        }
    })?;
    if held > 0 {
        table.fold(layout, counts.as_chunks_mut().0);
    }
    Ok(union(counts))
}

/// All the bits of some counts: a bound on them that is less than twice the largest.
fn union(counts: &[u64]) -> u64 {
    counts.iter().fold(0, |any, count| any | count)
}
