//! The frontier of 16-bit nodes, by which the cell search and the half turn find the placements of one colour.
//!
//! A node is a label, which records the columns that its queens have taken, and the free places of each row left.
//!
//! ```text
//! while some level has nodes, take the deepest ripe one, or else the highest; for each vector of its nodes:
//!     put a queen on the first free place of the first row
//!     strike her places from the later rows, and push the children that leave each a place onto the next level
//!     keep the parents that have more places to try
//! hand over the nodes of the last level, the leaves
//! ```

use bytemuck::{Zeroable, zeroed_slice_box};

use crate::cancel::Cancel;
use crate::error::Result;
use crate::simd::shorts::{MAX_LANES, ShortVector};
use crate::simd::{Lanewise, Simd, expect_stores};

/// The most rows in a search.
const MAX_LEFT: usize = 32;

/// A level is swept when it has more nodes than this.
const RIPE: usize = 1024;

/// The length of a list, for sweeps of about `batch` nodes. A level can be all but ripe when a batch arrives, rounded
/// up to whole vectors at both ends, and a vector is written past its end. The length is an odd number of cache lines,
/// so that the lists do not compete for the same cache sets.
pub(super) const fn room(batch: usize) -> usize {
    RIPE + batch + 3 * MAX_LANES
}

/// How the queens of one search attack.
pub(super) trait Rules {
    /// The rows that a leaf has left: 0, or 1 if the last two rows strike each other alike.
    const LEAF_ROWS: usize;

    /// Levels with up to this many rows left get loops of a known length.
    const UNROLLED: usize;

    type Strike: Copy;

    /// What a queen in the first of the last `left` rows does to another of them, or for row 0 to the label.
    fn strike(&self, left: usize, row: usize) -> Self::Strike;

    /// The places that a queen takes from a later row.
    fn attacked<S: Simd>(simd: S, queen: S::ShortVector, strike: &Self::Strike) -> S::ShortVector;

    /// A child's label, from its parent's and its queen.
    fn label<S: Simd>(simd: S, from: [S::ShortVector; 2], strike: &Self::Strike, is_leaf: bool) -> S::ShortVector;
}

/// One short of each node of a level, so that a vector holds the same one of many nodes.
#[derive(Clone, Copy, Zeroable)]
#[repr(C, align(64))]
pub(super) struct List<const ROOM: usize>(pub [u16; ROOM]);

/// A stack of the nodes that have the same rows left: the list of their labels, and then one for each row.
pub(super) struct Level<const ROOM: usize> {
    pub lists: Box<[List<ROOM>]>,
    pub len: usize,
}

/// The open nodes, by the number of their rows left.
pub(super) struct ShortFrontier<const ROOM: usize>(Vec<Level<ROOM>>);

impl<const ROOM: usize> ShortFrontier<ROOM> {
    /// For up to this many queens.
    pub fn new(queens: usize) -> Self {
        Self((0..=queens).map(|left| Level { lists: zeroed_slice_box(left + 1), len: 0 }).collect())
    }

    pub fn bytes(queens: usize) -> usize {
        (queens + 1) * (queens + 2) / 2 * size_of::<List<ROOM>>()
    }

    /// Puts a queen on one of the `places` of each row in every way, and hands `take` the leaves.
    pub fn run<S: Simd, R: Rules>(
        &mut self,
        (simd, rules, cancel): (S, &R, &Cancel),
        places: impl ExactSizeIterator<Item = u16>,
        take: &mut dyn FnMut(&mut Level<ROOM>),
    ) -> Result<()> {
        // A search that was stopped has left its nodes behind.
        self.0.iter_mut().for_each(|level| level.len = 0);
        let (rows, top) = (places.len(), &mut self.0[places.len()]);
        (top.lists[0].0[0], top.len) = (0, 1);
        top.lists[1..].iter_mut().zip(places).for_each(|(list, places)| list.0[0] = places);
        (R::LEAF_ROWS..=rows).rev().try_for_each(|left| self.drain((simd, rules, cancel), left, 0, take))
    }

    /// Sweeps a level until it has at most `spared` nodes, and no level below it is ripe.
    fn drain<S: Simd, R: Rules>(
        &mut self,
        search @ (simd, rules, cancel): (S, &R, &Cancel),
        left: usize,
        spared: usize,
        take: &mut dyn FnMut(&mut Level<ROOM>),
    ) -> Result<()> {
        while self.0[left].len > spared {
            if let [.., next, level] = &mut self.0[R::LEAF_ROWS..=left] {
                cancel.check()?;
                level.sweep(simd, rules, left, next);
                if next.len > RIPE {
                    self.drain(search, left - 1, RIPE, take)?;
                }
            } else {
                take(&mut self.0[left]);
                self.0[left].len = 0;
            }
        }
        Ok(())
    }
}

impl<const ROOM: usize> Level<ROOM> {
    /// Tries one place of each node in a batch.
    fn sweep<S: Simd, R: Rules>(&mut self, simd: S, rules: &R, left: usize, next: &mut Self) {
        macro_rules! unrolled {
            ($($left:literal)*) => {
                match left {
                    $($left if const { R::LEAF_ROWS < $left && $left <= R::UNROLLED } => {
                        simd.vectorize(#[inline(always)] || self.step::<S, R, $left>(simd, rules, $left, next))
                    })*
                    _ => simd.vectorize(#[inline(always)] || self.step::<S, R, MAX_LEFT>(simd, rules, left, next)),
                }
            };
        }
        unrolled!(1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24);
    }

    /// The sweep of a level that has `left` rows, which are at most `MAX`.
    #[inline(always)]
    fn step<S: Simd, R: Rules, const MAX: usize>(&mut self, simd: S, rules: &R, left: usize, next: &mut Self) {
        let (lanes, zero, makes_leaves) = (S::ShortVector::LANES, simd.splat_short(0), left == R::LEAF_ROWS + 1);
        let (lists, next_lists) = (&mut self.lists[..=left], &mut next.lists[..left]);
        let mut strikes = [rules.strike(left, 0); MAX];
        (1..left).for_each(|row| strikes[row] = rules.strike(left, row));
        // Aligned loads save a quarter of the time.
        let (start, end) = (self.len.saturating_sub(ROOM - room(0)) / lanes * lanes, self.len);
        let (mut at, mut kept, mut made) = (start, start, next.len);
        zero.store(&mut lists[1].0[end..]);
        let (mut rows, mut child) = ([zero; MAX], [zero; MAX]);
        while at < end {
            // 1. Load a vector of parents.
            assert!(kept <= ROOM - lanes);
            let label = simd.load_shorts(&lists[0].0[at..]);
            for row in 0..left {
                rows[row] = simd.load_shorts(&lists[row + 1].0[at..]);
            }
            let (unfinished, count) = loop {
                // 2. Put a queen on the first free place of each, and strike the later rows.
                assert!(made <= ROOM - lanes);
                next_lists.iter().for_each(|list| expect_stores::<S::ShortVector>(&list.0[made..]));
                let queen = rows[0] & zero.minus(rows[0]);
                let mut is_alive = queen;
                for row in 1..left {
                    child[row] = rows[row].without(R::attacked(simd, queen, &strikes[row]));
                    is_alive = is_alive.least(child[row]);
                }
                child[0] = R::label(simd, [label, queen], &strikes[0], makes_leaves);

                // 3. Push the live children. Few leaves are dead, and those do no harm.
                if makes_leaves {
                    for list in 0..left {
                        child[list].store(&mut next_lists[list].0[made..]);
                    }
                    made += lanes.min(end - at);
                } else {
                    if let ([_, a, b], 1) = (&mut child[..left], R::LEAF_ROWS) {
                        // Each place of the first of the last two rows costs a leaf, and the second's cost nothing.
                        [*a, *b] = a.sparser_first(*b);
                    }
                    let (alive, count) = is_alive.choose();
                    for list in 0..left {
                        child[list].pack(alive, &mut next_lists[list].0[made..]);
                    }
                    made += count;
                }

                // 4. The last few nodes of a level stay in registers until they are done.
                rows[0] = rows[0] ^ queen;
                let (unfinished, count) = rows[0].choose();
                if makes_leaves || end > lanes || count == 0 {
                    break (unfinished, count);
                }
            };

            // 5. Keep the parents that have places left.
            label.pack(unfinished, &mut lists[0].0[kept..]);
            for row in 0..left {
                rows[row].pack(unfinished, &mut lists[row + 1].0[kept..]);
            }
            kept += count;
            at += lanes;
        }
        (self.len, next.len) = (kept, made);
    }
}
