//! The kernel: a search that keeps a stack of open nodes for each level, in place of recursion.
//!
//! Recursion spends its time on mispredicted branches. Here one step takes the lowest untried square of a vector of
//! nodes, packs the live children onto the next stack and the unfinished parents back, and never branches on a node.

use super::course::{Course, Node};
use super::region::Region;
use super::trail::{self, Trail};
use crate::error::Result;
use crate::plan::Cancel;
use crate::simd::words::{MAX_LANES, WordVector, Words};
use crate::simd::{Isa, Portable, Simd, dispatch};

/// A stack holds fewer nodes than this. A power of two, so that a mask proves every index in bounds. Speed is flat
/// from 256 to 2048.
const CAPACITY: usize = 512;

/// One word of every node of a stack, with room for a vector that starts at the last.
type Field = [u32; CAPACITY + MAX_LANES];

/// The open nodes of one level. Each carries a *trail* of `TRAIL` words: the columns of its queens so far.
#[derive(Clone)]
#[repr(C, align(64))]
struct Stack<const TRAIL: usize> {
    nodes: Node<Field>,
    trails: [Field; TRAIL],
    len: usize,
}

impl<const TRAIL: usize> Stack<TRAIL> {
    const EMPTY: Self = Self {
        nodes: Node { columns: [0; _], rightward: [0; _], leftward: [0; _], untried: [0; _] },
        trails: [[0; _]; _],
        len: 0,
    };

    #[inline(always)]
    fn load<S: Words>(&self, simd: S, at: usize) -> (Node<S::WordVector>, [S::WordVector; TRAIL]) {
        let at = at % CAPACITY;
        let node = Node {
            columns: simd.load_words(&self.nodes.columns[at..]),
            rightward: simd.load_words(&self.nodes.rightward[at..]),
            leftward: simd.load_words(&self.nodes.leftward[at..]),
            untried: simd.load_words(&self.nodes.untried[at..]),
        };
        let mut trail = [node.untried; TRAIL];
        for (word, words) in trail.iter_mut().zip(&self.trails) {
            *word = simd.load_words(&words[at..]);
        }
        (node, trail)
    }

    #[inline(always)]
    fn store<V: WordVector>(&mut self, at: usize, choice: V::Choice, node: Node<V>, trail: [V; TRAIL]) {
        let at = at % CAPACITY;
        node.columns.pack(choice, &mut self.nodes.columns[at..]);
        node.rightward.pack(choice, &mut self.nodes.rightward[at..]);
        node.leftward.pack(choice, &mut self.nodes.leftward[at..]);
        node.untried.pack(choice, &mut self.nodes.untried[at..]);
        for (word, words) in trail.iter().zip(&mut self.trails) {
            word.pack(choice, &mut words[at..]);
        }
    }
}

/// The stacks of one thread.
pub(super) struct Frontier<const TRAIL: usize> {
    isa: Isa,
    stacks: Vec<Stack<TRAIL>>,
}

/// Numbers of solutions. They are found one by one, so 128 bits cannot wrap.
#[derive(Clone, Copy, Default)]
pub(super) struct Tally {
    pub all: u128,
    pub marked: u128,
}

impl Frontier<0> {
    /// Counts the solutions of a settled region, and those whose bottom queen is in a `marked` column.
    pub(super) fn count(&mut self, region: &Region, marked: u32, cancel: &Cancel) -> Result<Tally> {
        let bottom = region.rows().last().map_or(0, |open| open & marked);
        // Where the bottom row has a choice, it is the last level. Where it has none, the leaves lie in another row.
        let is_forced = region.rows().last().is_some_and(|open| open.is_power_of_two());
        let mut tally = Tally::default();
        self.search(&Course::new(region), cancel, &mut |leaves| {
            let queens = &leaves.nodes.untried[..leaves.len];
            tally.all += queens.len() as u128;
            tally.marked += queens.iter().filter(|&queen| queen & bottom != 0).count() as u128;
        })?;
        Ok(if is_forced && bottom != 0 { Tally { marked: tally.all, ..tally } } else { tally })
    }
}

impl Frontier<{ Trail::WORDS }> {
    /// The solutions of a settled region with at most [`Trail::LEVELS`] rows unplaced, in no order.
    pub(super) fn trails(&mut self, region: &Region) -> Vec<Trail> {
        let course = &Course::new(region);
        let (mut trails, last) = (Vec::new(), course.levels().saturating_sub(1));
        let mut harvest = |leaves: &Stack<_>| {
            let leaves = (0..leaves.len).map(|at| leaves.load(Portable, at));
            trails.extend(leaves.map(|(node, words)| Trail::new(trail::extended(Portable, words, last, node.untried))));
        };
        self.search(course, &Cancel::new(), &mut harvest).expect("nobody else holds the flag");
        trails
    }
}

impl<const TRAIL: usize> Frontier<TRAIL> {
    /// The bytes that a level takes.
    pub(super) const LEVEL_BYTES: usize = size_of::<Stack<TRAIL>>();

    pub(super) fn new(isa: Isa) -> Self {
        Self { isa, stacks: Vec::new() }
    }

    /// Hands over the nodes of the last level, a stack at a time. One column is left to each, so it is one solution.
    fn search(&mut self, course: &Course, cancel: &Cancel, harvest: &mut dyn FnMut(&Stack<TRAIL>)) -> Result<()> {
        let levels = course.levels().max(1);
        if self.stacks.len() < levels {
            self.stacks = vec![Stack::EMPTY; levels];
        }
        let stacks = &mut self.stacks[..levels];
        stacks.iter_mut().for_each(|stack| stack.len = 0);
        stacks[0].store(0, (), course.root(), [0; TRAIL]);
        stacks[0].len = 1;
        dispatch!(self.isa, simd => Search { simd, course, cancel, harvest }.drain(stacks, true))
    }
}

struct Search<'a, S, const TRAIL: usize> {
    simd: S,
    course: &'a Course,
    cancel: &'a Cancel,
    harvest: &'a mut dyn FnMut(&Stack<TRAIL>),
}

impl<S: Simd, const TRAIL: usize> Search<'_, S, TRAIL> {
    /// Works the first stack down, and the later ones as they fill. Unless `finish` is set it leaves each a remainder,
    /// since short passes waste lanes.
    fn drain(&mut self, stacks: &mut [Stack<TRAIL>], finish: bool) -> Result<()> {
        let [stack, below @ ..] = stacks else { return Ok(()) };
        if below.is_empty() {
            (self.harvest)(stack);
            stack.len = 0;
            return Ok(());
        }
        self.cancel.check()?;
        let level = self.course.levels() - 1 - below.len();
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
    fn pass<const SIGHT: usize>(&self, level: usize, parents: &mut Stack<TRAIL>, children: &mut Stack<TRAIL>) {
        let (simd, course) = (self.simd, self.course);
        simd.vectorize(
            #[inline(always)]
            move || {
                let lanes = S::WordVector::LANES;
                let step = course.step::<S, SIGHT>(simd, level);
                let zero = simd.splat_word(0);
                let end = parents.len;
                let start = end.saturating_sub((CAPACITY - 1 - children.len) / lanes * lanes);
                // The lanes past the end have nothing to try.
                parents.nodes.untried[end..][..lanes].fill(0);
                let (mut kept, mut born) = (start, children.len);
                let mut at = start;
                while at < end {
                    let (parent, trail) = parents.load(simd, at);
                    let queen = parent.untried & zero.minus(parent.untried);
                    let child = step.child(parent, queen);
                    let (live, count) = child.room.choose(child.stranded);
                    children.store(born, live, child.node, trail::extended(simd, trail, level, queen));
                    born += count;
                    let untried = parent.untried ^ queen;
                    let (unfinished, count) = untried.choose(zero);
                    parents.store(kept, unfinished, Node { untried, ..parent }, trail);
                    kept += count;
                    at += lanes;
                }
                (parents.len, children.len) = (kept, born);
            },
        );
    }
}
