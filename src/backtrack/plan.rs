//! The plans `backtrack-1` and `tightest-1`, and one for each variant. Their units are prefixes of one length.
//!
//! `docs/plan-backtrack.md` specifies them. Journals depend on every constant here, so none may ever change.

use std::cmp::Reverse;

use super::model::{Branch, Order, Prefix, Tree, bits};
use crate::plan::Plan;
use crate::problem::Problem;
use crate::types::Variant;

pub(crate) const BACKTRACK_1: &str = "backtrack-1";
pub(crate) const TIGHTEST_1: &str = "tightest-1";

/// The plan of [`PrefixPlan::new`] for all the solutions of a variant.
pub(crate) const fn plan_name(variant: Variant) -> &'static str {
    match variant {
        Variant::Queens => BACKTRACK_1,
        Variant::Semi => "backtrack-semi-1",
        Variant::Super => "backtrack-super-1",
        Variant::Torus => "backtrack-torus-1",
        Variant::TorusSemi => "backtrack-torus-semi-1",
    }
}

/// Symmetry looks at the first two rows, so these tell the sectors apart.
const MIN_DEPTH: usize = 2;

/// Up to this many rows to choose in, a board is too small to share out. Each further row doubles the units wanted.
const SMALL_SPAN: usize = 7;

/// The tightest lines add little work, so a plan that begins with them reckons with this many rows fewer.
const TIGHT_ROWS: usize = 3;

/// The most units wanted. One more row multiplies them by at most 32, so no plan has 2^20.
const MAX_WANTED: usize = 1 << 15;

/// A witness is at least this many rows deeper than its unit, so that it adds under 1% to the unit's work.
const WITNESS_EXTRA_ROWS: usize = 3;

/// A witness leaves at most this many rows undecided, which takes the reference some milliseconds.
const WITNESS_UNDECIDED: usize = 12;

/// The same for semi-queens, which have far more solutions.
const SEMI_WITNESS_UNDECIDED: usize = 9;

/// Queens on a free torus have so few solutions that a plan reckons with this many rows fewer.
const TORUS_ROWS: usize = 5;

/// The weight of a prefix that closes no square. It leaves room to add up all the weights in 64 bits.
const FULL_WEIGHT: u64 = 1 << 36;

pub(crate) struct PrefixPlan {
    pub tree: Tree,
    units: Vec<(u64, Prefix)>,
}

impl PrefixPlan {
    pub fn new(problem: &Problem) -> Self {
        Self::of(Tree::new(problem))
    }

    pub fn tightest_first(problem: &Problem) -> Self {
        Self::of(Tree::tightest_first(problem))
    }

    pub fn of(tree: Tree) -> Self {
        let enough = Self::enough(&tree);
        Self::cut(tree, enough)
    }

    /// Whether prefixes of some length and number make a tree's units.
    pub fn enough(tree: &Tree) -> impl Fn(usize, usize) -> bool + use<> {
        let span = match tree.order {
            Order::TopDown if tree.board.variant() == Variant::Torus => tree.size().saturating_sub(TORUS_ROWS),
            Order::TopDown => tree.board.undecided(),
            Order::TightestFirst => tree.board.undecided().saturating_sub(TIGHT_ROWS),
        };
        let wanted = MAX_WANTED.min(1 << span.saturating_sub(SMALL_SPAN));
        move |depth, units| depth >= MIN_DEPTH && units >= wanted
    }

    /// Lengthens the prefixes until they fill the board, or their length and number are `enough`.
    pub fn cut(tree: Tree, enough: impl Fn(usize, usize) -> bool) -> Self {
        let mut prefixes: Vec<_> = tree.roots().map(|root| root.prefix).collect();
        tree.lengthen(&mut prefixes, tree.order, enough);
        let mut units: Vec<_> = prefixes.into_iter().map(|prefix| (weight(&tree, &prefix), prefix)).collect();
        // The sort is stable, so equal weights stay in lexicographic order.
        units.sort_by_key(|&(weight, _)| Reverse(weight));
        Self { tree, units }
    }

    pub fn unit(&self, unit: usize) -> Branch {
        self.tree.branch(&self.units[unit].1)
    }

    /// The piece of a unit that `pick` selects: its digits, in a mixed radix, choose the further queens.
    pub fn witness(&self, mut piece: Branch, mut pick: u64) -> Branch {
        let least_depth = piece.depth() + WITNESS_EXTRA_ROWS;
        let most =
            if self.tree.board.variant().is_mirror_symmetric() { WITNESS_UNDECIDED } else { SEMI_WITNESS_UNDECIDED };
        let undecided = |piece: &Branch| match self.tree.order {
            Order::TopDown => piece.region.undecided(),
            Order::TightestFirst => self.tree.size() - piece.depth(),
        };
        while (piece.depth() < least_depth || undecided(&piece) > most)
            && let Some(line) = piece.next_line(self.tree.order)
        {
            let radix = line.choices().max(1) as u64;
            let Some(square) = line.squares().nth((pick % radix) as usize) else { break };
            piece = piece.child(square);
            pick /= radix;
        }
        piece
    }
}

/// Work grows with the share of each later row that is still open.
fn weight(tree: &Tree, prefix: &Prefix) -> u64 {
    let branch = tree.branch(prefix);
    let squares = |row: u32| u64::from(row.count_ones());
    let most = |row: usize| match tree.order {
        Order::TopDown => squares(tree.board.rows()[row]).max(1),
        Order::TightestFirst => (tree.size() - branch.depth()) as u64,
    };
    let full = FULL_WEIGHT * tree.sector(prefix).effort;
    bits(branch.region.unplaced())
        .fold(full, |weight, row| weight * squares(branch.region.rows()[row]) / most(row))
        .max(1)
}

impl Plan for PrefixPlan {
    fn name(&self) -> &'static str {
        match self.tree.board.variant() {
            Variant::Queens if self.tree.order == Order::TightestFirst => TIGHTEST_1,
            variant => plan_name(variant),
        }
    }

    fn units(&self) -> usize {
        self.units.len()
    }

    fn weight(&self, unit: usize) -> u64 {
        self.units[unit].0
    }

    fn identity(&self, unit: usize) -> Vec<u64> {
        let number = |(row, column): (usize, usize)| match self.tree.order {
            Order::TopDown => column as u64,
            Order::TightestFirst => (row * self.tree.size() + column) as u64,
        };
        self.units[unit].1.queens().map(number).collect()
    }

    fn divisor(&self) -> u128 {
        self.tree.divisor
    }
}
