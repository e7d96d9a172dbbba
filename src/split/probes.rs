//! Y as the dense join takes it: a list of probes, cell by cell, and those of them that a layer has to meet.

use std::ops::Range;

use super::source::Parts;
use super::stripes::{Tag, Tagger};
use super::tables::{NO_PROBE, probe};
use crate::simd::Simd;
use crate::simd::bits::MOST_TALLIED;
use crate::simd::words::{MAX_LANES, WordVector};

/// The dense join's parts have at most eight rows, and so need at most four tables.
pub(super) type Probe = u32;

/// The groups in a piece of Y, which stays in the second-level cache while all the layers of a stripe go by.
const PIECE: usize = 1024;

/// Marks the tag of a real part, as against padding.
const PRESENT: u32 = 1 << Tag::BITS;

/// As many parts of one cell as the widest vector holds.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
struct Group {
    tags: [u32; MAX_LANES],
    probes: [Probe; MAX_LANES],
}

/// A list of Y.
#[derive(Default)]
pub(super) struct Probes {
    groups: Vec<Group>,
    /// The groups of each cell.
    cells: Vec<Range<u32>>,
    /// The numbers of the cells with any parts, by size, so that the branch predictor knows when each ends.
    order: Vec<usize>,
}

impl Probes {
    /// The memory for a cell of this many parts, in a list that has grown by doubling.
    pub fn cell_bytes(parts: usize) -> usize {
        2 * parts.div_ceil(MAX_LANES) * size_of::<Group>()
    }

    pub fn clear(&mut self) {
        self.groups.clear();
        self.cells.clear();
    }

    /// Adds the next cell, from a quarter of this width.
    pub fn push<S: Simd>(&mut self, simd: S, parts: &Parts, width: usize, tagger: Tagger) {
        let start = self.groups.len() as u32;
        simd.vectorize(
            #[inline(always)]
            || {
                for first in (0..parts.len()).step_by(MAX_LANES) {
                    let (mut group, span) = (Group { tags: [0; _], probes: [0; _] }, first..first + MAX_LANES);
                    let real = (parts.len() - first) as u32;
                    for ((lane, tag), key) in (0..).zip(&mut group.tags).zip(parts.keys(span.clone())) {
                        *tag = if lane < real { u32::from(tagger.tag(key)) | PRESENT } else { 0 };
                    }
                    group
                        .probes
                        .iter_mut()
                        .zip(parts.places(span))
                        .for_each(|(to, places)| *to = probe(places, width) as Probe);
                    self.groups.push(group);
                }
            },
        );
        self.cells.push(start..self.groups.len() as u32);
    }

    /// Ends the list.
    pub fn finish(&mut self) {
        self.order.clear();
        self.order.extend((0..self.cells.len()).filter(|&cell| !self.cells[cell].is_empty()));
        self.order.sort_by_key(|&cell| self.cells[cell].len());
    }

    /// The cells to which `row` gives a row of the matrix.
    pub fn cells(&self, row: impl Fn(usize) -> Option<usize>) -> Vec<Cell> {
        let cell = |&cell: &usize| Some(Cell { row: row(cell)? as u32, groups: self.cells[cell].clone() });
        self.order.iter().filter_map(cell).collect()
    }
}

/// A cell of Y, and the row of the matrix that it adds to.
pub(super) struct Cell {
    pub row: u32,
    groups: Range<u32>,
}

impl Cell {
    /// Cuts cells into pieces of about equal size.
    pub fn pieces(mut cells: &[Self]) -> impl Iterator<Item = &[Self]> {
        let groups: usize = cells.iter().map(|cell| cell.groups.len()).sum();
        let share = groups.div_ceil(groups.div_ceil(PIECE).max(1));
        std::iter::from_fn(move || {
            let mut sum = 0;
            let last = cells.iter().position(|cell| {
                sum += cell.groups.len();
                sum >= share
            });
            cells.split_off(..=last.or(cells.len().checked_sub(1))?)
        })
    }
}

/// As many pairs of one cell's probes as one tally can count, or fewer.
#[derive(Clone, Copy)]
pub(super) struct Run {
    pub row: u32,
    pub first_pair: u32,
}

/// The probes that leave some diagonals free.
#[derive(Default)]
pub(super) struct Survivors {
    probes: Vec<Probe>,
    /// By their number of pairs, so that the branch predictor knows when each ends.
    pub runs: [Vec<Run>; MOST_TALLIED + 1],
}

impl Survivors {
    pub fn pairs(&self) -> &[[Probe; 2]] {
        self.probes.as_chunks().0
    }

    /// Takes those probes of these cells that have none of the diagonals in `shared`.
    pub fn sift<S: Simd>(&mut self, simd: S, y: &Probes, cells: &[Cell], shared: Tag) {
        let room = (cells.iter().map(|cell| cell.groups.len()).sum::<usize>() + 1) * MAX_LANES;
        self.probes.resize(room.max(self.probes.len()), 0);
        self.runs.iter_mut().for_each(Vec::clear);
        let (from, to, runs) = (&y.groups[..], &mut self.probes[..], &mut self.runs);
        simd.vectorize(
            #[inline(always)]
            move || {
                let (shared, mut len) = (simd.splat_word(shared.into()), 0);
                for &Cell { row, ref groups } in cells {
                    let mut first_pair = len / 2;
                    for Group { tags, probes } in &from[groups.start as usize..groups.end as usize] {
                        for lane in (0..MAX_LANES).step_by(S::WordVector::LANES) {
                            let tags = simd.load_words(&tags[lane..]);
                            let (choice, count) = tags.choose(tags & shared);
                            simd.load_words(&probes[lane..]).pack(choice, &mut to[len..]);
                            len += count;
                        }
                    }
                    to[len] = NO_PROBE.into();
                    len += len % 2;
                    while len / 2 - first_pair > MOST_TALLIED {
                        runs[MOST_TALLIED].push(Run { row, first_pair: first_pair as u32 });
                        first_pair += MOST_TALLIED;
                    }
                    runs[len / 2 - first_pair].push(Run { row, first_pair: first_pair as u32 });
                }
            },
        );
    }
}
