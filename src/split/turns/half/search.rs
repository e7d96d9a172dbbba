//! The search for all placements of one colour on some segments.
//!
//! It is a frontier like the cell search's. But folding reflects diagonals, so a queen's attacks are no shifts of its
//! bit, and come from tables.

use bytemuck::{Zeroable, zeroed_slice_box};

use super::cell::BAND;
use super::strikes::{DE_BRUIJN, Strikes};
use crate::cancel::Cancel;
use crate::error::Result;
use crate::simd::shorts::{MAX_LANES, ShortVector};
use crate::simd::{Isa, Simd, dispatch, expect_stores};

/// The most queens of one colour, without their images.
const MAX_QUEENS: usize = 2 * BAND;

/// A level is swept, this many nodes at a time, when it has that many.
const BATCH: usize = 1024;

/// A batch is rounded up to whole vectors, and may arrive at a level that is all but ripe. The length is an odd number
/// of cache lines, so that the lists do not compete for the same cache sets.
const ROOM: usize = 2 * BATCH + 3 * MAX_LANES;

/// One short of each node of a level.
#[derive(Clone, Copy, Zeroable)]
#[repr(C, align(64))]
struct List([u16; ROOM]);

/// A stack of nodes that have the same segments left. Its first list has their labels, which are the loose columns that
/// they have taken. Then comes the list of each segment's free places.
struct Level {
    lists: Box<[List]>,
    len: usize,
}

/// The open nodes, by the number of their segments left.
pub(super) struct Search {
    isa: Isa,
    levels: Vec<Level>,
}

impl Search {
    /// For up to this many queens.
    pub fn new(isa: Isa, queens: usize) -> Self {
        Self { isa, levels: (0..=queens).map(|left| Level { lists: zeroed_slice_box(left + 1), len: 0 }).collect() }
    }

    pub fn bytes(queens: usize) -> usize {
        (queens + 1) * (queens + 2) / 2 * size_of::<List>()
    }

    /// Puts a queen on one of the `places` of each segment, in every way, and hands over the placements' labels.
    pub fn run(
        &mut self,
        strikes: &Strikes,
        segments: &[usize],
        places: &[u16],
        take: &mut dyn FnMut(&[u16]),
        cancel: &Cancel,
    ) -> Result<()> {
        if places.contains(&0) {
            return Ok(());
        }
        let (isa, top) = (self.isa, segments.len());
        self.levels.iter_mut().for_each(|level| level.len = 0);
        self.levels[top].len = 1;
        self.levels[top].lists.iter_mut().zip([0].iter().chain(places)).for_each(|(list, &short)| list.0[0] = short);

        // The deepest ripe level goes first, and failing that the highest that has any node.
        let (mut highest, mut left) = (top, top);
        loop {
            let len = self.levels[left].len;
            if len == 0 && left == highest {
                let Some(below) = left.checked_sub(1) else { return Ok(()) };
                (highest, left) = (below, below);
            } else if len < BATCH && left < highest {
                left += 1;
            } else if let [.., next, level] = &mut self.levels[..=left] {
                cancel.check()?;
                dispatch!(isa, simd => level.sweep(simd, strikes, &segments[top - left..], next));
                left -= 1;
            } else {
                take(&self.levels[0].lists[0].0[..len]);
                self.levels[0].len = 0;
            }
        }
    }
}

impl Level {
    /// Puts a queen on the first free place of each node in a batch. The children go to the next level, unless they
    /// leave some segment no place. The parents stay, unless that was their last place.
    fn sweep<S: Simd>(&mut self, simd: S, strikes: &Strikes, segments: &[usize], next: &mut Self) {
        // Nearly all nodes are in the last levels, which gain from loops of a known length.
        macro_rules! unrolled {
            ($($left:literal)*) => {
                match segments.len() {
                    $($left => simd.vectorize(
                        #[inline(always)] || self.sweep_up_to::<S, $left>(simd, strikes, &segments[..$left], next),
                    ),)*
                    _ => simd.vectorize(
                        #[inline(always)] || self.sweep_up_to::<S, MAX_QUEENS>(simd, strikes, segments, next),
                    ),
                }
            };
        }
        unrolled!(1 2 3 4 5 6 7 8);
    }

    #[inline(always)]
    fn sweep_up_to<S: Simd, const MAX_LEFT: usize>(
        &mut self,
        simd: S,
        strikes: &Strikes,
        segments: &[usize],
        next: &mut Self,
    ) {
        let (lanes, left) = (S::ShortVector::LANES, segments.len());
        let (lists, next_lists) = (&mut self.lists[..=left], &mut next.lists[..left]);
        // A queen adds to the label, and takes from each later segment.
        let mut tables = [*strikes.labels(segments[0]); MAX_LEFT];
        (1..left).for_each(|i| tables[i] = *strikes.attacks(segments[0], segments[i]));

        let (start, end) = (self.len.saturating_sub(BATCH) / lanes * lanes, self.len);
        let (mut kept, mut made) = (start, next.len);
        simd.splat_short(0).store(&mut lists[1].0[end..]);
        let mut child = [simd.splat_short(0); MAX_LEFT];
        for at in (start..end).step_by(lanes) {
            assert!(at.max(kept).max(made) <= ROOM - lanes);
            next_lists.iter().for_each(|list| expect_stores::<S::ShortVector>(&list.0[made..]));
            let (label, places) = (simd.load_shorts(&lists[0].0[at..]), simd.load_shorts(&lists[1].0[at..]));
            let queen = places & places.negated();
            let entry = (queen * simd.splat_short(DE_BRUIJN)).shifted_right(12);
            let (unfinished, count) = (places ^ queen).choose();
            label.pack(unfinished, &mut lists[0].0[kept..]);
            (places ^ queen).pack(unfinished, &mut lists[1].0[kept..]);

            child[0] = label | entry.look_up(&tables[0]);
            let mut is_alive = queen;
            for i in 1..left {
                let later = simd.load_shorts(&lists[i + 1].0[at..]);
                later.pack(unfinished, &mut lists[i + 1].0[kept..]);
                child[i] = later.without(entry.look_up(&tables[i]));
                is_alive = is_alive.least(child[i]);
            }
            kept += count;

            if left == 1 {
                child[0].store(&mut next_lists[0].0[made..]);
                made += lanes.min(end - at);
            } else {
                let (alive, count) = is_alive.choose();
                for i in 0..left {
                    child[i].pack(alive, &mut next_lists[i].0[made..]);
                }
                made += count;
            }
        }
        (self.len, next.len) = (kept, made);
    }
}
