//! The search for the ways to pair off the lines.
//!
//! Four queens that a quarter turn takes to each other hold the rows and the columns of two lines, and every diagonal at
//! two distances from the centre. Their mirror images hold just the same, so a pair stands for both.

use crate::cancel::Cancel;
use crate::error::Result;
use crate::problem::low_bits;
use crate::split::model::bits;

/// A search with no more lines left than this takes a millisecond at most, and does not look at the flag.
const UNWATCHED_LINES: u32 = 14;

/// Some pairs of lines.
#[derive(Clone, Copy, Debug)]
pub(super) struct Pairing {
    /// The lines that have no partner yet.
    free: u32,
    /// The distances of the diagonals that are held.
    distances: u64,
    /// What two lines add to their sum, to give their farther diagonal.
    offset: usize,
}

impl Pairing {
    pub fn none(size: usize) -> Self {
        Self { free: low_bits(size / 2), distances: 0, offset: 1 + size % 2 }
    }

    pub fn lines_left(self) -> u32 {
        self.free.count_ones()
    }

    /// The free line that is nearest to the centre. Pairing those first takes a quarter of the nodes that the outermost do.
    pub fn next_line(self) -> usize {
        self.free.trailing_zeros() as usize
    }

    /// The lines that the next one may pair with.
    pub fn partners(self) -> u32 {
        let line = self.next_line();
        let attacked = self.distances >> (line + self.offset) | self.distances << line;
        self.free & self.free.wrapping_sub(1) & !(attacked as u32)
    }

    pub fn with_partner(self, partner: usize) -> Self {
        let line = self.next_line();
        let distances = self.distances | 1 << (line + partner + self.offset) | 1 << (partner - line);
        Self { free: self.free ^ 1 << line ^ 1 << partner, distances, ..self }
    }

    pub fn children(self) -> impl Iterator<Item = Self> {
        bits(self.partners().into()).map(move |partner| self.with_partner(partner))
    }

    /// The ways to pair off the rest. There are fewer than 31!! < 2^58.
    pub fn completions(self, cancel: &Cancel) -> Result<u64> {
        if self.lines_left() <= UNWATCHED_LINES {
            return Ok(self.unwatched_completions());
        }
        cancel.check()?;
        self.children().map(|child| child.completions(cancel)).sum()
    }

    fn unwatched_completions(self) -> u64 {
        if self.free == 0 { 1 } else { self.children().map(Self::unwatched_completions).sum() }
    }
}
