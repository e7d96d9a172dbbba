//! A colour's counts by the even half of their columns, laid out so that a leaf takes one vector operation.
//!
//! A leaf has taken all its columns but one, and may take any of several as the last. So the table has 16 entries for
//! each such set, one for each last column. The count of a label of `k` columns is thus *spread* over `k` entries.

use std::array::from_fn;

use bytemuck::{Zeroable, cast_slice, cast_slice_mut, zeroed_box};

use crate::simd::Simd;
use crate::simd::shorts::Entries;
use crate::split::frontier::{Level, room};
use crate::split::model::{bits, subsets};

/// A sweep takes about 2048 nodes. On Zen 5, 512 were 10% slower, and from 1024 up it hardly matters.
pub(super) const ROOM: usize = room(2048);

/// The nodes with one row left.
pub(super) type Leaves = Level<ROOM>;

/// Leaves are handled this many at a time.
const STEP: usize = 8;

/// Labels are handled this many at a time, so that their loads overlap.
pub(super) const GROUP: usize = 8;

/// The number of entries in the table.
const ENTRIES: usize = 16 << 16;

/// Where the entries of some labels of one size lie.
pub(super) struct Layout {
    size: usize,
    /// For each group of labels in turn, the numbers of their first entries, of their second, and so on.
    entries: Vec<[u32; GROUP]>,
    /// The sets of columns that a leaf can have, as places in the table.
    places: Vec<u16>,
}

impl Layout {
    /// The labels have `size` of `width` columns. The size is at least 1.
    pub fn new(labels: impl Iterator<Item = [u32; GROUP]>, width: usize, size: usize) -> Self {
        let entries = |labels: [u32; GROUP]| {
            let mut entries =
                labels.map(|label| bits(label.into()).map(move |last| (label ^ 1 << last) / 2 * 16 + last as u32));
            (0..size).map(move |_| entries.each_mut().map(|entries| entries.next().expect("a label has its size")))
        };
        let places = subsets(width, size - 1).map(|columns| (columns / 2) as u16).collect();
        Self { size, entries: labels.flat_map(entries).collect(), places }
    }
}

/// The leaves' places in the table, and the free places of their last rows, of which there may be none.
#[inline(always)]
fn in_steps(leaves: &mut Leaves) -> (&[[u16; STEP]], &[[u16; STEP]]) {
    leaves.lists[1].0[leaves.len..][..STEP].fill(0);
    let steps = leaves.len.div_ceil(STEP);
    (&leaves.lists[0].0.as_chunks().0[..steps], &leaves.lists[1].0.as_chunks().0[..steps])
}

/// The entries for each set of columns. The first column is left out of its place, since the set's size implies it.
/// Only the lower half is ever used, but so any short is a place, with no check.
pub(super) struct CellTable(Box<[Entries; ENTRIES / 16]>);

impl CellTable {
    pub fn new() -> Self {
        Self(zeroed_box())
    }

    pub fn clear(&mut self, layout: &Layout) {
        layout.places.iter().for_each(|&place| self.0[usize::from(place)] = Entries::zeroed());
    }

    /// Counts the placements that some leaves stand for. An entry goes up by at most 1 for each leaf, and saturates.
    pub fn tally<S: Simd>(&mut self, simd: S, leaves: &mut Leaves) {
        let table = &mut *self.0;
        simd.vectorize(
            #[inline(always)]
            move || {
                let (places, masks) = in_steps(leaves);
                for (places, masks) in places.iter().zip(masks) {
                    for (&place, &mask) in places.iter().zip(masks) {
                        simd.increment(&mut table[usize::from(place)], mask);
                    }
                }
            },
        );
    }

    /// The sum of the entries of the placements that some leaves stand for.
    pub fn gather<S: Simd>(&self, simd: S, leaves: &mut Leaves) -> u64 {
        const { assert!(ROOM / 2 <= 1 << 15, "the sums hold a level") };
        let table = &*self.0;
        simd.vectorize(
            #[inline(always)]
            move || {
                let (places, masks) = in_steps(leaves);
                let mut sums = S::Sums::zeroed();
                for (places, masks) in places.iter().zip(masks) {
                    for (&[a, b], masks) in places.as_chunks().0.iter().zip(masks.as_chunks().0) {
                        sums = simd.add_selected(sums, [&table[usize::from(a)], &table[usize::from(b)]], masks);
                    }
                }
                cast_slice::<_, u32>(&[sums]).iter().copied().map(u64::from).sum()
            },
        )
    }

    /// Adds each label's entries to its count.
    pub fn fold(&self, layout: &Layout, counts: &mut [[u64; GROUP]]) {
        let table = &cast_slice::<_, u16>(&self.0[..])[..ENTRIES];
        for (counts, entries) in counts.iter_mut().zip(layout.entries.chunks_exact(layout.size)) {
            let add = |sums: [u64; GROUP], entries: &[u32; GROUP]| {
                from_fn(|i| sums[i] + u64::from(table[entries[i] as usize % ENTRIES]))
            };
            *counts = entries.iter().fold(*counts, add);
        }
    }

    /// Writes a value for each label into all its entries.
    pub fn spread(&mut self, layout: &Layout, values: impl Iterator<Item = [u16; GROUP]>) {
        let table = &mut cast_slice_mut::<_, u16>(&mut self.0[..])[..ENTRIES];
        for (values, entries) in values.zip(layout.entries.chunks_exact(layout.size)) {
            for entries in entries {
                (0..GROUP).for_each(|i| table[entries[i] as usize % ENTRIES] = values[i]);
            }
        }
    }
}
