//! Y as the dense join takes it: a list of probes, cell by cell.

use std::ops::Range;

use super::source::Parts;
use super::tables::probe;
use super::tags::{Tag, Tagger};
use crate::simd::Simd;
use crate::simd::words::MAX_LANES;

/// The dense join's parts have at most eight rows, and so need at most four tables. Stored little-endian.
pub(super) type Probe = u32;

/// The groups in a piece of Y, whose tallies stay in the second-level cache while all the layers of a stripe go by.
const PIECE: usize = 4096;

/// Marks the tag of a real part, as against padding.
const PRESENT: u32 = 1 << Tag::BITS;

/// As many parts of one cell as the widest vector holds.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub(super) struct Group {
    /// Zero where there is no part.
    pub tags: [u32; MAX_LANES],
    pub probes: [Probe; MAX_LANES],
}

/// The parts of Y with one label.
pub(super) struct Cell {
    pub label: u32,
    groups: Range<u32>,
}

/// A list of Y.
#[derive(Default)]
pub(super) struct Probes {
    groups: Vec<Group>,
    /// Those with any parts, by size, so that the branch predictor knows when each ends.
    cells: Vec<Cell>,
    /// Where each piece of the cells ends.
    ends: Vec<usize>,
}

impl Probes {
    /// The memory for a cell of this many parts, in a list that has grown by doubling.
    pub fn cell_bytes(parts: usize) -> usize {
        2 * parts.div_ceil(MAX_LANES) * size_of::<Group>()
    }

    pub fn clear(&mut self) {
        self.groups.clear();
        self.cells.clear();
        self.ends.clear();
    }

    /// Adds a cell, from a quarter of this width.
    pub fn push<S: Simd>(&mut self, simd: S, label: usize, parts: &Parts, width: usize, tagger: Tagger) {
        let start = self.groups.len() as u32;
        simd.vectorize(
            #[inline(always)]
            || {
                for first in (0..parts.len()).step_by(MAX_LANES) {
                    let (mut group, span) = (Group { tags: [0; _], probes: [0; _] }, first..first + MAX_LANES);
                    let real = (parts.len() - first) as u32;
                    for (tag, key) in group.tags.iter_mut().zip(parts.keys(span.clone())) {
                        *tag = u32::from(tagger.tag(key)) | PRESENT;
                    }
                    for (lane, tag) in (0..).zip(&mut group.tags) {
                        *tag = if lane < real { *tag } else { 0 };
                    }
                    for (to, places) in group.probes.iter_mut().zip(parts.places(span)) {
                        *to = (probe(places, width) as Probe).to_le();
                    }
                    self.groups.push(group);
                }
            },
        );
        if parts.len() > 0 {
            self.cells.push(Cell { label: label as u32, groups: start..self.groups.len() as u32 });
        }
    }

    /// Ends the list, and cuts it into pieces of about equal size.
    pub fn finish(&mut self) {
        self.cells.sort_by_key(|cell| cell.groups.len());
        let share = self.groups.len().div_ceil(self.groups.len().div_ceil(PIECE).max(1));
        let mut groups = 0;
        for (end, cell) in (1..).zip(&self.cells) {
            groups += cell.groups.len();
            if groups >= share || end == self.cells.len() {
                self.ends.push(end);
                groups = 0;
            }
        }
    }

    pub fn pieces(&self) -> usize {
        self.ends.len()
    }

    pub fn piece(&self, piece: usize) -> &[Cell] {
        &self.cells[piece.checked_sub(1).map_or(0, |last| self.ends[last])..self.ends[piece]]
    }

    #[inline(always)]
    pub fn groups(&self, cell: &Cell) -> &[Group] {
        &self.groups[cell.groups.start as usize..cell.groups.end as usize]
    }
}
