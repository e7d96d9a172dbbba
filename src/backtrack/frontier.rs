//! The backtracker's kernel: a search that keeps a stack of open nodes for each level, in place of recursion.
//!
//! ```text
//! while some stack has nodes, take a full one, or else the highest; for each vector of its nodes:
//!     put a queen on the lowest untried square of each
//!     push the children that leave the next few rows a square, and strand no column, onto the next stack
//!     keep the parents that have more squares to try
//! each node of the last level is a solution
//! ```
//!
//! Recursion spends its time on mispredicted branches. This never branches on a node.

use bytemuck::{Zeroable, zeroed_vec};

use super::levels::{Levels, Node, variant};
use super::model::Region;
use crate::cancel::Cancel;
use crate::error::Result;
use crate::simd::words::{MAX_LANES, WordVector, Words};
use crate::simd::{Isa, Lanewise, Portable, Simd, dispatch, expect_stores};
use crate::types::Variant;

/// A stack holds fewer nodes than this. A power of two, so that a mask proves every index in bounds. Speed is flat
/// from 256 to 2048.
const CAPACITY: usize = 512;

/// One word of every node of a stack, with room for a vector that starts at the last.
type Field = [u32; CAPACITY + MAX_LANES];

/// The open nodes of one level. Each carries a *placement* of `RECORDED` words: the columns of its queens so far.
#[derive(Zeroable)]
#[repr(C, align(64))]
struct Stack<const RECORDED: usize> {
    nodes: Node<Field>,
    placements: [Field; RECORDED],
    len: usize,
}

impl<const RECORDED: usize> Stack<RECORDED> {
    #[inline(always)]
    fn load<S: Words>(&self, simd: S, at: usize) -> (Node<S::WordVector>, [S::WordVector; RECORDED]) {
        let at = at % CAPACITY;
        let node = Node {
            columns: simd.load_words(&self.nodes.columns[at..]),
            rightward: simd.load_words(&self.nodes.rightward[at..]),
            leftward: simd.load_words(&self.nodes.leftward[at..]),
            untried: simd.load_words(&self.nodes.untried[at..]),
            leaps: simd.load_words(&self.nodes.leaps[at..]),
        };
        let mut placement = [node.untried; RECORDED];
        for (word, words) in placement.iter_mut().zip(&self.placements) {
            *word = simd.load_words(&words[at..]);
        }
        (node, placement)
    }

    /// Readies the cache for the nodes that will follow those stored here, in the fields that a count of queens has.
    #[inline(always)]
    fn expect_stores<V>(&self, at: usize) {
        let Node { columns, rightward, leftward, untried, .. } = &self.nodes;
        for field in [columns, rightward, leftward, untried] {
            expect_stores::<V>(&field[at % CAPACITY..]);
        }
    }

    #[inline(always)]
    fn store<V: WordVector, const VARIANT: usize>(
        &mut self,
        at: usize,
        choice: V::Choice,
        node: Node<V>,
        placement: [V; RECORDED],
    ) {
        let at = at % CAPACITY;
        node.columns.pack(choice, &mut self.nodes.columns[at..]);
        if const { variant(VARIANT).is_mirror_symmetric() } {
            node.rightward.pack(choice, &mut self.nodes.rightward[at..]);
        }
        if const { variant(VARIANT).leaps() } {
            node.leaps.pack(choice, &mut self.nodes.leaps[at..]);
        }
        node.leftward.pack(choice, &mut self.nodes.leftward[at..]);
        node.untried.pack(choice, &mut self.nodes.untried[at..]);
        for (word, words) in placement.iter().zip(&mut self.placements) {
            word.pack(choice, &mut words[at..]);
        }
    }
}

/// The stacks of one thread.
pub(crate) struct Frontier<const RECORDED: usize> {
    isa: Isa,
    stacks: Vec<Stack<RECORDED>>,
}

/// Numbers of solutions. They are found one by one, so 128 bits cannot wrap.
#[derive(Clone, Copy, Default)]
pub(crate) struct MarkedCount {
    pub all: u128,
    pub marked: u128,
}

impl Frontier<0> {
    /// Counts the solutions of a settled region, and those whose bottom queen is in a `marked` column.
    pub fn count(&mut self, region: &Region, marked: u32, cancel: &Cancel) -> Result<MarkedCount> {
        let bottom = region.rows().last().map_or(0, |open| open & marked);
        // Where the bottom row has a choice, it is the last level. Where it has none, the leaves lie in another row.
        let is_forced = region.rows().last().is_some_and(|open| open.is_power_of_two());
        let mut count = MarkedCount::default();
        self.search(&Levels::new(region), cancel, &mut |leaves| {
            let queens = &leaves.nodes.untried[..leaves.len];
            count.all += queens.len() as u128;
            count.marked += queens.iter().filter(|&queen| queen & bottom != 0).count() as u128;
        })?;
        Ok(if is_forced && bottom != 0 { MarkedCount { marked: count.all, ..count } } else { count })
    }
}

impl Frontier<{ Placement::WORDS }> {
    /// The solutions of a settled region with at most [`Placement::LEVELS`] rows unplaced, in no order.
    pub fn placements(&mut self, region: &Region, cancel: &Cancel) -> Result<Vec<Placement>> {
        let levels = &Levels::new(region);
        let (mut placements, last) = (Vec::new(), levels.len.saturating_sub(1));
        self.search(levels, cancel, &mut |leaves| {
            placements.extend((0..leaves.len).map(|at| {
                let (node, words) = leaves.load(Portable, at);
                Placement::new(with_queen_at(Portable, words, last, node.untried))
            }));
        })?;
        Ok(placements)
    }
}

impl<const RECORDED: usize> Frontier<RECORDED> {
    /// The bytes that a level takes.
    pub const LEVEL_BYTES: usize = size_of::<Stack<RECORDED>>();

    pub fn new(isa: Isa) -> Self {
        Self { isa, stacks: Vec::new() }
    }

    /// Hands over the nodes of the last level, a stack at a time. One column is left to each, so it is one solution.
    fn search(
        &mut self,
        levels: &Levels,
        cancel: &Cancel,
        take_leaves: &mut dyn FnMut(&Stack<RECORDED>),
    ) -> Result<()> {
        let search = match levels.variant {
            Variant::Queens => Self::search_for::<{ Variant::Queens as usize }>,
            Variant::Semi => Self::search_for::<{ Variant::Semi as usize }>,
            Variant::Super => Self::search_for::<{ Variant::Super as usize }>,
            Variant::Torus => Self::search_for::<{ Variant::Torus as usize }>,
            Variant::TorusSemi => Self::search_for::<{ Variant::TorusSemi as usize }>,
        };
        search(self, levels, cancel, take_leaves)
    }

    fn search_for<const VARIANT: usize>(
        &mut self,
        levels: &Levels,
        cancel: &Cancel,
        take_leaves: &mut dyn FnMut(&Stack<RECORDED>),
    ) -> Result<()> {
        let depth = levels.len.max(1);
        if self.stacks.len() < depth {
            self.stacks = zeroed_vec(depth);
        }
        let stacks = &mut self.stacks[..depth];
        stacks.iter_mut().for_each(|stack| stack.len = 0);
        stacks[0].store::<_, VARIANT>(0, (), levels.root(), [0; RECORDED]);
        stacks[0].len = 1;
        dispatch!(self.isa, simd => FrontierSearch::<_, RECORDED, VARIANT> { simd, levels, cancel, take_leaves }.drain(stacks, true))
    }
}

struct FrontierSearch<'a, S, const RECORDED: usize, const VARIANT: usize> {
    simd: S,
    levels: &'a Levels,
    cancel: &'a Cancel,
    take_leaves: &'a mut dyn FnMut(&Stack<RECORDED>),
}

impl<S: Simd, const RECORDED: usize, const VARIANT: usize> FrontierSearch<'_, S, RECORDED, VARIANT> {
    /// Works the first stack down, and the later ones as they fill. Unless `finish` is set it leaves each a remainder,
    /// since short passes waste lanes.
    fn drain(&mut self, stacks: &mut [Stack<RECORDED>], finish: bool) -> Result<()> {
        let [stack, below @ ..] = stacks else { return Ok(()) };
        if below.is_empty() {
            (self.take_leaves)(stack);
            stack.len = 0;
            return Ok(());
        }
        self.cancel.check()?;
        let level = self.levels.len - 1 - below.len();
        while stack.len > if finish { 0 } else { CAPACITY / 4 } {
            // A longer sight costs as much as it saves, except near the end, where most nodes die. Looking ahead at all
            // saves two fifths of the steps.
            match below.len() {
                1 => self.pass::<1>(level, stack, &mut below[0]),
                2 => self.pass::<2>(level, stack, &mut below[0]),
                4 | 5 => self.pass::<4>(level, stack, &mut below[0]),
                _ => self.pass::<3>(level, stack, &mut below[0]),
            }
            if below[0].len > CAPACITY / 2 {
                self.drain(below, false)?;
            }
        }
        if finish { self.drain(below, true) } else { Ok(()) }
    }

    /// Tries one square of each parent from the top of the stack, for as many as the children's stack has room.
    fn pass<const SIGHT: usize>(&self, level: usize, parents: &mut Stack<RECORDED>, children: &mut Stack<RECORDED>) {
        let (simd, levels) = (self.simd, self.levels);
        simd.vectorize(
            #[inline(always)]
            move || {
                let lanes = S::WordVector::LANES;
                let step = levels.step::<S, SIGHT>(simd, level);
                let zero = simd.splat_word(0);
                let end = parents.len;
                let start = end.saturating_sub((CAPACITY - 1 - children.len) / lanes * lanes);
                // The lanes past the end have nothing to try.
                parents.nodes.untried[end..][..lanes].fill(0);
                let (mut kept, mut born) = (start, children.len);
                let mut at = start;
                while at < end {
                    // 1. Put a queen on the lowest untried square of each parent.
                    let (parent, placement) = parents.load(simd, at);
                    children.expect_stores::<S::WordVector>(born);
                    let queen = parent.untried & zero.minus(parent.untried);
                    // 2. Push the children that survive the look ahead.
                    let child = step.child::<VARIANT>(parent, queen);
                    let (live, count) = child.room.choose(child.stranded);
                    children.store::<_, VARIANT>(born, live, child.node, with_queen_at(simd, placement, level, queen));
                    born += count;
                    // 3. Keep the parents that have more to try.
                    let untried = parent.untried ^ queen;
                    let (unfinished, count) = untried.choose(zero);
                    parents.store::<_, VARIANT>(kept, unfinished, Node { untried, ..parent }, placement);
                    kept += count;
                    at += lanes;
                }
                (parents.len, children.len) = (kept, born);
            },
        );
    }
}

const COLUMN_BITS: usize = 5;
const LEVELS_PER_WORD: usize = 32 / COLUMN_BITS;

/// The column of each level's queen, the first level in the highest bits: placements sort as their solutions do.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Placement(u128);

impl Placement {
    /// The words that a placement takes in a node.
    pub const WORDS: usize = 3;

    /// The most levels that a placement records.
    pub const LEVELS: usize = Self::WORDS * LEVELS_PER_WORD;

    pub fn new(words: [u32; Self::WORDS]) -> Self {
        Self(words.iter().fold(0, |placement, &word| placement << (LEVELS_PER_WORD * COLUMN_BITS) | u128::from(word)))
    }

    /// The column of each level, from the first, and then zeros without end.
    pub fn columns(self) -> impl Iterator<Item = usize> {
        let first = self.0 << (128 - Self::LEVELS * COLUMN_BITS);
        let rests = std::iter::successors(Some(first), |rest| Some(rest << COLUMN_BITS));
        rests.map(|rest| (rest >> (128 - COLUMN_BITS)) as usize)
    }
}

/// The words of a placement, or of one in each lane, with a level's queen added. A count has no words, and pays nothing.
#[inline(always)]
fn with_queen_at<S: Words, const WORDS: usize>(
    simd: S,
    mut words: [S::WordVector; WORDS],
    level: usize,
    queen: S::WordVector,
) -> [S::WordVector; WORDS] {
    let shift = (LEVELS_PER_WORD - 1 - level % LEVELS_PER_WORD) * COLUMN_BITS;
    for (index, word) in words.iter_mut().enumerate() {
        if index == level / LEVELS_PER_WORD {
            *word = *word | queen.bit_position() << simd.splat_word(shift as u32);
        }
    }
    words
}
