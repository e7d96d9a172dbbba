//! The memory of one thread: the buffers that it keeps, and how the rest of its budget is shared out.

use super::labels::Class;
use super::matrix::Matrix;
use super::sieve::Sieve;
use super::source::{Parts, Source};
use super::{dense, sparse};

/// Limits that change how the work is done, and never its result.
#[derive(Clone, Copy, Debug)]
pub(super) struct Limits {
    /// The bytes that lists and matrices may take.
    pub memory: usize,
    /// The largest weighted count that a narrow matrix may hold.
    pub narrow: u64,
}

impl Limits {
    /// For a thread that may hold `memory` bytes in all.
    pub fn new(memory: usize) -> Self {
        Self { memory: memory.saturating_sub(Workspace::BYTES), narrow: u64::from(u16::MAX) - 1 }
    }

    /// The room for each of the two slabs, with the lists and the matrix that go with it.
    pub fn slab_bytes(self) -> usize {
        self.memory / 8 * 3
    }

    /// The room for what is needed only in turn: to make a slab, to sort it into blocks, and to keep what is sifted.
    pub fn passing_bytes(self) -> usize {
        self.memory / 4
    }

    /// The most odd halves in a batch, whose sources all have to fit while a slab is made.
    pub fn halves(self, class: Class) -> usize {
        let source = Source::bytes(class.queens(class.heavy()).div_ceil(2), class.n().div_ceil(2));
        (self.passing_bytes() / source).max(1)
    }
}

/// The buffers of one thread.
pub(super) struct Workspace {
    pub dense: dense::Scratch,
    pub sparse: Box<sparse::Scratch>,
    pub light_matrix: Matrix,
    pub heavy_matrix: Matrix,
    pub light_y: Sieve,
    pub heavy_y: Sieve,
    pub cell: Parts,
}

impl Workspace {
    /// The memory that it holds whatever the board.
    const BYTES: usize = size_of::<sparse::Scratch>();

    pub fn new() -> Self {
        Self {
            dense: dense::Scratch::new(),
            sparse: sparse::Scratch::new(),
            light_matrix: Matrix::default(),
            heavy_matrix: Matrix::default(),
            light_y: Sieve::default(),
            heavy_y: Sieve::default(),
            cell: Parts::default(),
        }
    }

    /// Gives back the memory of Y's lists, and of what was sifted from them.
    pub fn drop_lists(&mut self) {
        (self.light_y, self.heavy_y) = Default::default();
    }
}
