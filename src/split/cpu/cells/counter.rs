//! The value of a cell: one colour *tallies* its placements in a table, and the other *gathers* from it.
//!
//! ```text
//! for each placement of the first colour:   count[its even columns] += 1
//! for each even half of the columns:        count[half] *= the weight of that column set
//! for each placement of the second colour:  sum += count[the even columns that it leaves]
//! ```
//!
//! The frontier stops one row short, and the table takes all the places of that row at once.
//!
//! No count wraps. Entries saturate, and a tally in which one may have is done again, with the table emptied into
//! 64-bit counts before any can. Those go up one at a time, so they last for centuries. The gathering colour takes
//! them 15 bits at a time, with a search for each, and adds up in 128 bits.

use super::table::{CellTable, GROUP, Layout, Leaves, ROOM};
use crate::cancel::Cancel;
use crate::error::Result;
use crate::simd::Simd;
use crate::simd::shorts::{MAX_SELECTED, ShortVector};
use crate::split::frontier::{Rules, ShortFrontier};
use crate::split::model::{Cell, Class, MAX_ROWS, Parity, Row, own_half, subsets};

/// Up to this excess the light colour tallies, since it has fewer leaves and to tally one costs more than to gather
/// it: 4% in all at N = 29 on Zen 5. Beyond it the heavy colour does: it often has no placements, and then the light
/// one is spared.
const MAX_EXCESS_TO_TALLY_LIGHT: usize = 7;

/// What the cells of one class share.
struct CellShape {
    /// The board's size and the class's.
    key: [usize; 2],
    /// The colours that tally and gather.
    colours: [Parity; 2],
    /// The even halves of the column sets, and where each colour has their entries. The last is repeated to fill its
    /// group, which does no harm: it has the same count, and writes it to the same entries.
    labels: Vec<u32>,
    layouts: [Layout; 2],
}

impl CellShape {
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
    table: CellTable,
    /// For the class that was met last.
    prepared: Option<(CellShape, ShortFrontier<ROOM>)>,
    counts: Vec<u64>,
}

impl<S: Simd> CellCounter<S> {
    pub fn new(simd: S) -> Self {
        Self { simd, table: CellTable::new(), prepared: None, counts: Vec::new() }
    }

    /// What a cell adds to the value of its row set. The search must [apply to](applies_to) its class.
    pub fn value(&mut self, cell: Cell, cancel: &Cancel) -> Result<u128> {
        let Self { simd, table, prepared, counts } = self;
        let (simd, class) = (*simd, cell.class);
        prepared.take_if(|(shape, _)| shape.key != CellShape::key(class));
        let (shape, frontier) = prepared.get_or_insert_with(|| {
            assert!(applies_to(class));
            (CellShape::new(class), ShortFrontier::new(class.queens(class.heavy())))
        });
        let [first, second] = shape.colours.map(|colour| Vec::from_iter(cell.rows(colour)));
        if first.iter().chain(&second).any(|row| row.places == 0) {
            return Ok(0);
        }
        counts.resize(shape.labels.len(), 0);

        // 1. Tally the first colour, and again with care if an entry may have saturated.
        let mut tally =
            |capacity| tally((simd, frontier, cancel), &first, (table, &shape.layouts[0]), capacity, counts);
        let mut bound = tally(usize::MAX)?;
        if bound >= u16::MAX.into() {
            bound = tally(u16::MAX.into())?;
        }
        if bound == 0 {
            return Ok(0);
        }

        // 2. Weigh the counts, unless they all weigh the same.
        let common_weight = cell.common_weight().unwrap_or_else(|| {
            let (weight, weighted) = (cell.weights(), counts.iter_mut().zip(&shape.labels));
            simd.vectorize(
                #[inline(always)]
                || weighted.for_each(|(count, &label)| *count *= u64::from(weight(label))),
            );
            bound = union(counts);
            1
        });

        // 3. Gather them for the second colour, a digit at a time.
        let digit_bits = MAX_SELECTED.count_ones();
        let bits = u64::BITS - bound.leading_zeros();
        let mut sum = 0;
        for shift in (0..bits).step_by(digit_bits as usize) {
            let digits = |counts: &[u64; GROUP]| counts.map(|count| (count >> shift) as u16 & MAX_SELECTED);
            table.spread(&shape.layouts[1], counts.as_chunks().0.iter().map(digits));
            let gather = &mut |leaves: &mut Leaves| sum += u128::from(table.gather(simd, leaves)) << shift;
            search((simd, frontier, cancel), &second, gather)?;
        }
        Ok(sum * u128::from(common_weight * cell.factor()))
    }
}

/// Counts a colour's placements by label, and returns the [`union`] of the counts. The table is emptied before
/// it has met more than `capacity` leaves.
fn tally<S: Simd>(
    (simd, frontier, cancel): (S, &mut ShortFrontier<ROOM>, &Cancel),
    rows: &[Row],
    (table, layout): (&mut CellTable, &Layout),
    capacity: usize,
    counts: &mut [u64],
) -> Result<u64> {
    counts.fill(0);
    let mut held = 0;
    search((simd, frontier, cancel), rows, &mut |leaves| {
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

/// The most queens of one colour.
const MAX_QUEENS: usize = 2 * MAX_ROWS;

/// The places that a queen takes from a later row: its own bit times `factor`, and that bit shifted right by `shift`.
#[derive(Clone, Copy, Default)]
struct Strike {
    factor: u16,
    shift: u16,
}

/// The strikes among a colour's rows, by the rows left. A node's label is its set of even columns, so the first factor
/// of each level is all ones if the queen's row has those. The last two rows must have them.
struct Shifts([[Strike; MAX_QUEENS]; MAX_QUEENS + 1]);

impl Shifts {
    fn new(rows: &[Row]) -> Self {
        let mut shifts = Self([[Strike::default(); _]; _]);
        for (first, row) in rows.iter().enumerate() {
            let strikes = &mut shifts.0[rows.len() - first];
            strikes[0].factor = (row.columns as u16).wrapping_sub(1);
            for (strike, later) in strikes[1..].iter_mut().zip(&rows[first + 1..]) {
                // Places are two columns apart, and the odd columns' lie one column to the right of the even columns'.
                let gap = row.number.abs_diff(later.number);
                let (own, other) = (row.columns as usize, later.columns as usize);
                let factor = u32::from(own == other) | 1 << ((gap + own - other) / 2);
                *strike = Strike { factor: factor as u16, shift: ((gap + other - own) / 2) as u16 };
            }
        }
        shifts
    }
}

impl Rules for Shifts {
    const LEAF_ROWS: usize = 1;
    const UNROLLED: usize = MAX_QUEENS;
    type Strike = Strike;

    #[inline(always)]
    fn strike(&self, left: usize, row: usize) -> Strike {
        self.0[left][row]
    }

    #[inline(always)]
    fn attacked<S: Simd>(simd: S, queen: S::ShortVector, strike: &Strike) -> S::ShortVector {
        (queen * simd.splat_short(strike.factor)) | queen.shifted_right(strike.shift)
    }

    /// A leaf's label is its place in the table.
    #[inline(always)]
    fn label<S: Simd>(simd: S, [label, queen]: [S::ShortVector; 2], strike: &Strike, is_leaf: bool) -> S::ShortVector {
        if is_leaf { (label | queen).shifted_right(1) } else { label | queen & simd.splat_short(strike.factor) }
    }
}

/// Hands `take` the leaves of a colour that has these rows.
fn search<S: Simd>(
    (simd, frontier, cancel): (S, &mut ShortFrontier<ROOM>, &Cancel),
    rows: &[Row],
    take: &mut dyn FnMut(&mut Leaves),
) -> Result<()> {
    frontier.run((simd, &Shifts::new(rows), cancel), rows.iter().map(|row| row.places as u16), take)
}
