//! The open nodes that have the same rows left, and the step from them to their children.

use std::array::from_fn;

use bytemuck::Zeroable;

use crate::simd::shorts::{MAX_LANES, ShortVector};
use crate::simd::{Simd, expect_stores};
use crate::split::model::{MAX_ROWS, Row};

/// The most queens of one colour.
pub(super) const MAX_QUEENS: usize = 2 * MAX_ROWS;

/// A sweep takes about this many nodes. On Zen 5, 512 were 10% slower, and from 1024 up it hardly matters.
const BATCH: usize = 2048;

/// A level is swept when it has more nodes than this.
pub(super) const RIPE: usize = BATCH / 2;

/// A level can be all but ripe when a batch arrives, rounded up to whole vectors at both ends, and a vector is written
/// past its end. The length is an odd number of cache lines, so that the lists do not compete for the same cache sets.
pub(super) const ROOM: usize = RIPE + BATCH + 3 * MAX_LANES;

/// The places that a queen takes from a later row: its own bit times `factor`, and that bit shifted right by `shift`.
#[derive(Clone, Copy, Zeroable)]
struct Strike {
    factor: u16,
    shift: u16,
}

impl Strike {
    fn new(row: &Row, later: &Row) -> Self {
        // Places are two columns apart, and the odd columns' lie one column to the right of the even columns'.
        let gap = row.number.abs_diff(later.number);
        let (own, other) = (row.columns as usize, later.columns as usize);
        let factor = u32::from(own == other) | 1 << ((gap + own - other) / 2);
        Self { factor: factor as u16, shift: ((gap + other - own) / 2) as u16 }
    }
}

/// A stack of nodes. A node is the set of even columns that its queens have taken, and the free places of each row
/// that is left. Each of these has a list of its own, so that a vector holds the same one of many nodes.
#[derive(Zeroable)]
#[repr(C, align(64))]
pub(super) struct Level {
    columns: [u16; ROOM],
    rows: [[u16; ROOM]; MAX_QUEENS],
    /// What a queen in the first row does to each of them.
    strikes: [Strike; MAX_QUEENS],
    /// All ones if the first row has the even columns.
    recorded: u16,
    pub len: usize,
}

impl Level {
    /// Prepares for nodes that have these rows left.
    pub fn aim(&mut self, rows: &[Row]) {
        self.recorded = (rows[0].columns as u16).wrapping_sub(1);
        for (strike, later) in self.strikes[1..].iter_mut().zip(&rows[1..]) {
            *strike = Strike::new(&rows[0], later);
        }
    }

    /// Makes the empty board the only node.
    pub fn start(&mut self, rows: &[Row]) {
        (self.columns[0], self.len) = (0, 1);
        self.rows.iter_mut().zip(rows).for_each(|(places, row)| places[0] = row.places as u16);
    }

    /// Empties the last level, whose nodes are *leaves*. Returns their columns, shifted right by one, and their free
    /// places, of which there may be none. The lists are padded to a multiple of `STEP`.
    #[inline(always)]
    pub fn take_leaves<const STEP: usize>(&mut self) -> (&[[u16; STEP]], &[[u16; STEP]]) {
        let len = std::mem::take(&mut self.len);
        self.rows[0][len..][..STEP].fill(0);
        let steps = len.div_ceil(STEP);
        (&self.columns.as_chunks().0[..steps], &self.rows[0].as_chunks().0[..steps])
    }

    /// Puts a queen on the first free place of each node in a batch. The children go to the next level, unless they
    /// leave some row no place. The parents stay, unless that was their last place.
    pub fn sweep<S: Simd>(&mut self, simd: S, rows_left: usize, next: &mut Self) {
        macro_rules! unrolled {
            ($($left:literal)*) => {
                match rows_left {
                    $($left => simd.vectorize(#[inline(always)] || self.sweep_unrolled::<S, $left>(simd, next)),)*
                    _ => unreachable!("a level has from 2 to {MAX_QUEENS} rows"),
                }
            };
        }
        unrolled!(2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24);
    }

    #[inline(always)]
    fn sweep_unrolled<S: Simd, const LEFT: usize>(&mut self, simd: S, next: &mut Self) {
        let lanes = S::ShortVector::LANES;
        // Aligned loads save a quarter of the time.
        let (start, end) = (self.len.saturating_sub(BATCH) / lanes * lanes, self.len);
        let (mut kept, mut made) = (start, next.len);
        let (strikes, recorded): ([_; LEFT], _) = (from_fn(|i| self.strikes[i]), simd.splat_short(self.recorded));
        simd.splat_short(0).store(&mut self.rows[0][end..]);
        let mut at = start;
        while at < end {
            assert!(kept <= ROOM - lanes);
            let columns = simd.load_shorts(&self.columns[at..]);
            let mut rows = [columns; LEFT];
            for (places, list) in rows.iter_mut().zip(&self.rows) {
                *places = simd.load_shorts(&list[at..]);
            }
            let (unfinished, count) = loop {
                assert!(made <= ROOM - lanes);
                expect_stores::<S::ShortVector>(&next.columns[made..]);
                next.rows[..LEFT - 1].iter().for_each(|list| expect_stores::<S::ShortVector>(&list[made..]));
                let queen = rows[0] & rows[0].negated();
                let (mut later, mut is_alive) = (rows, queen);
                for i in 1..LEFT {
                    let Strike { factor, shift } = strikes[i];
                    later[i] = rows[i].without((queen * simd.splat_short(factor)) | queen.shifted_right(shift));
                    is_alive = is_alive.least(later[i]);
                }

                if LEFT == 2 {
                    // Few leaves are dead, and those do no harm.
                    (columns | queen).shifted_right(1).store(&mut next.columns[made..]);
                    later[1].store(&mut next.rows[0][made..]);
                    made += lanes.min(end - at);
                } else {
                    if let [_, a, b] = &mut later[..] {
                        // The last two rows strike each other alike. Each place of the first costs a leaf, and the
                        // second's cost nothing.
                        [*a, *b] = a.sparser_first(*b);
                    }
                    let (alive, count) = is_alive.choose();
                    (columns | queen & recorded).pack(alive, &mut next.columns[made..]);
                    for (places, list) in later[1..].iter().zip(&mut next.rows) {
                        places.pack(alive, &mut list[made..]);
                    }
                    made += count;
                }

                rows[0] = rows[0] ^ queen;
                let (unfinished, count) = rows[0].choose();
                // The last few nodes of a level stay in registers until they are done.
                if LEFT == 2 || end > lanes || count == 0 {
                    break (unfinished, count);
                }
            };
            columns.pack(unfinished, &mut self.columns[kept..]);
            for (places, list) in rows.iter().zip(&mut self.rows) {
                places.pack(unfinished, &mut list[kept..]);
            }
            kept += count;
            at += lanes;
        }
        (self.len, next.len) = (kept, made);
    }
}
