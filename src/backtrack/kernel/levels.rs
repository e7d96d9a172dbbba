//! The rows that a search has to fill, and the step from one to the next.

use crate::backtrack::model::{Region, bits};
use crate::problem::low_bits;
use crate::simd::words::{WordVector, Words};
use crate::terms::MAX_SIZE;

/// The queens of the rows above, as one row sees them: for one node of the search, or one in each lane.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Node<V> {
    pub columns: V,
    /// The diagonals that move to higher columns on the way down.
    pub rightward: V,
    pub leftward: V,
    /// The row's squares that are open and not yet tried.
    pub untried: V,
}

/// The unplaced rows of a settled region, from the top. Each is a *level* of the search.
pub(crate) struct Levels {
    len: usize,
    rows: [u32; MAX_SIZE],
    open: [u32; MAX_SIZE],
    /// For each level, the columns that no later one may use.
    due: [u32; MAX_SIZE],
    taken: u32,
}

impl Levels {
    pub fn new(region: &Region) -> Self {
        let (mut rows, mut open, mut due) = ([0; MAX_SIZE], [0; MAX_SIZE], [0; MAX_SIZE]);
        let levels = region.unplaced().count_ones() as usize;
        for (level, row) in bits(region.unplaced()).enumerate() {
            (rows[level], open[level]) = (row as u32, region.rows()[row]);
        }
        let mut later = 0;
        for level in (0..levels).rev() {
            due[level] = low_bits(region.size()) & !later;
            later |= open[level];
        }
        Self { len: levels, rows, open, due, taken: !later }
    }

    pub fn len(&self) -> usize {
        self.len
    }

    pub fn root(&self) -> Node<u32> {
        Node { columns: self.taken, rightward: 0, leftward: 0, untried: self.open[0] }
    }

    /// The step from a level to the next, which looks at the `SIGHT` levels below it.
    #[inline(always)]
    pub fn step<S: Words, const SIGHT: usize>(&self, simd: S, level: usize) -> Step<S::WordVector, SIGHT> {
        let zero = simd.splat_word(0);
        let mut step =
            Step { drops: [zero; SIGHT], open: [zero; SIGHT], due: simd.splat_word(self.due[level + SIGHT]) };
        for ahead in 0..SIGHT {
            step.drops[ahead] = simd.splat_word(self.rows[level + ahead + 1] - self.rows[level + ahead]);
            step.open[ahead] = simd.splat_word(self.open[level + ahead + 1]);
        }
        step
    }
}

/// What it takes to place a queen on one level and judge the result by the next `SIGHT` levels.
pub(crate) struct Step<V, const SIGHT: usize> {
    /// How many rows each lies below the one before.
    drops: [V; SIGHT],
    open: [V; SIGHT],
    /// The columns that no level out of sight may use.
    due: V,
}

/// A node, and what would rule it out.
pub(crate) struct Child<V> {
    pub node: Node<V>,
    /// Zero if there was no queen to place, or a row in sight has no square left.
    pub room: V,
    /// The columns that can no longer get a queen.
    pub stranded: V,
}

impl<V: WordVector, const SIGHT: usize> Step<V, SIGHT> {
    #[inline(always)]
    pub fn child(&self, parent: Node<V>, queen: V) -> Child<V> {
        let columns = parent.columns | queen;
        let mut rightward = (parent.rightward | queen) << self.drops[0];
        let mut leftward = (parent.leftward | queen) >> self.drops[0];
        let untried = self.open[0].without(columns | rightward | leftward);
        let node = Node { columns, rightward, leftward, untried };
        let (mut room, mut reached) = (untried.least(queen), columns | untried);
        for ahead in 1..SIGHT {
            (rightward, leftward) = (rightward << self.drops[ahead], leftward >> self.drops[ahead]);
            let open = self.open[ahead].without(columns | rightward | leftward);
            (room, reached) = (room.least(open), reached | open);
        }
        Child { node, room, stranded: self.due.without(reached) }
    }
}
