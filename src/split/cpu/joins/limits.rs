//! How a thread's memory budget is shared out.

use crate::split::cpu::parts::PartSource;
use crate::split::model::Class;

/// A bound on the buffers that a thread holds whatever the board.
pub(crate) const FIXED_BYTES: usize = 3 << 20;

/// Limits that change how the work is done, and never its result.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Limits {
    /// The bytes that lists and matrices may take.
    pub memory: usize,
    /// The largest weighted count that a narrow matrix may hold.
    pub narrow: u64,
}

impl Limits {
    /// For a thread that may hold `memory` bytes in all.
    pub fn new(memory: usize) -> Self {
        Self { memory: memory.saturating_sub(FIXED_BYTES), narrow: u64::from(u16::MAX) - 1 }
    }

    /// The room for each of the two slabs, with the lists and the matrix that go with it.
    pub fn slab_bytes(self) -> usize {
        self.memory / 8 * 3
    }

    /// The room for what is needed only in turn: to make a slab, to sort it into blocks, and to keep what is filtered.
    pub fn passing_bytes(self) -> usize {
        self.memory / 4
    }

    /// The most odd halves in a batch, whose sources all have to fit while a slab is made.
    pub fn halves(self, class: Class) -> usize {
        let source = PartSource::bytes(class.queens(class.heavy()).div_ceil(2), class.n().div_ceil(2));
        (self.passing_bytes() / source).max(1)
    }
}
