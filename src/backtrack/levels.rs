//! The rows that a search has to fill, and the step from one to the next.

use bytemuck::Zeroable;

use super::model::{Region, bits};
use crate::problem::low_bits;
use crate::simd::words::{WordVector, Words};
use crate::types::{MAX_SIZE, Variant};

/// The queens of the rows above, as one row sees them: for one node of the search, or one in each lane.
#[derive(Clone, Copy, Zeroable)]
pub(crate) struct Node<V> {
    pub columns: V,
    /// The diagonals that move to higher columns on the way down.
    pub rightward: V,
    pub leftward: V,
    /// The row's squares that are open and not yet tried.
    pub untried: V,
    /// The squares of the next level that are a knight's move from a queen above.
    pub leaps: V,
}

/// The variant that a kernel is compiled for, from its number. A kernel never computes or stores the words of a node
/// that its variant does not use.
pub(crate) const fn variant(number: usize) -> Variant {
    Variant::ALL[number]
}

/// The unplaced rows of a settled region, from the top. Each is a *level* of the search.
pub(crate) struct Levels {
    pub len: usize,
    rows: [u32; MAX_SIZE],
    open: [u32; MAX_SIZE],
    /// For each level, the columns that no later one may use.
    due: [u32; MAX_SIZE],
    taken: u32,
    size: u32,
    pub variant: Variant,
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
        Self { len: levels, rows, open, due, taken: !later, size: region.size() as u32, variant: region.variant() }
    }

    pub fn root(&self) -> Node<u32> {
        Node { columns: self.taken, rightward: 0, leftward: 0, untried: self.open[0], leaps: 0 }
    }

    /// The step from a level to the next, which looks at the `SIGHT` levels below it.
    #[inline(always)]
    pub fn step<S: Words, const SIGHT: usize>(&self, simd: S, level: usize) -> Step<S::WordVector, SIGHT> {
        let zero = simd.splat_word(0);
        let lies_below = |ahead: usize, rows: u32| {
            simd.splat_word(if ahead <= SIGHT && self.rows[level + ahead] == self.rows[level] + rows { !0 } else { 0 })
        };
        let mut step = Step {
            drops: [zero; SIGHT],
            open: [zero; SIGHT],
            due: simd.splat_word(self.due[level + SIGHT]),
            wraps: [zero; SIGHT],
            board: simd.splat_word(low_bits(self.size as usize)),
            leaps: [lies_below(1, 1), lies_below(1, 2), lies_below(2, 2)],
            one: simd.splat_word(1),
            two: simd.splat_word(2),
        };
        for ahead in 0..SIGHT {
            let drop = self.rows[level + ahead + 1] - self.rows[level + ahead];
            step.drops[ahead] = simd.splat_word(drop);
            step.wraps[ahead] = simd.splat_word(self.size - drop);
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
    /// The size less each drop: how far back a diagonal comes when it wraps.
    wraps: [V; SIGHT],
    /// All the columns.
    board: V,
    /// All ones if the next level is one row below, if it is two rows below, and if the level after it is.
    leaps: [V; 3],
    one: V,
    two: V,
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
    pub fn child<const VARIANT: usize>(&self, parent: Node<V>, queen: V) -> Child<V> {
        // 1. Find the squares that the queens leave on the next level.
        let columns = parent.columns | queen;
        let (mut rightward, mut leftward) = self.lower::<VARIANT>(0, parent.rightward | queen, parent.leftward | queen);
        let mut untried = self.open_squares::<VARIANT>(0, columns, rightward, leftward);
        let (wide, narrow) = (queen << self.two | queen >> self.two, queen << self.one | queen >> self.one);
        let leaps = narrow & self.leaps[2];
        if const { variant(VARIANT).leaps() } {
            untried = untried.without(parent.leaps | wide & self.leaps[0] | narrow & self.leaps[1]);
        }
        let node = Node { columns, rightward, leftward, untried, leaps };
        // 2. Follow them through the other levels in sight, for a row or a column with no square.
        let (mut room, mut reached) = (untried.least(queen), columns | untried);
        for ahead in 1..SIGHT {
            (rightward, leftward) = self.lower::<VARIANT>(ahead, rightward, leftward);
            let mut open = self.open_squares::<VARIANT>(ahead, columns, rightward, leftward);
            if const { variant(VARIANT).leaps() } && ahead == 1 {
                open = open.without(leaps);
            }
            (room, reached) = (room.least(open), reached | open);
        }
        Child { node, room, stranded: self.due.without(reached) }
    }

    /// Follows the diagonals down to a level in sight from the one before.
    #[inline(always)]
    fn lower<const VARIANT: usize>(&self, ahead: usize, rightward: V, leftward: V) -> (V, V) {
        let (drop, wrap) = (self.drops[ahead], self.wraps[ahead]);
        if const { variant(VARIANT).wraps() } {
            ((rightward << drop | rightward >> wrap) & self.board, (leftward >> drop | leftward << wrap) & self.board)
        } else {
            (rightward << drop, leftward >> drop)
        }
    }

    #[inline(always)]
    fn open_squares<const VARIANT: usize>(&self, ahead: usize, columns: V, rightward: V, leftward: V) -> V {
        let has_both = const { variant(VARIANT).is_mirror_symmetric() };
        self.open[ahead].without(if has_both { columns | rightward | leftward } else { columns | leftward })
    }
}
