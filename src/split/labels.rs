//! Labels: which of them a group of row sets needs, and what each weighs.

use super::moment::Moments;
use super::parts::own_lines;
use super::row_set::{Parity, RowSet, half_rank, reverse, subsets};
use crate::Board;

/// One half of a column set.
#[derive(Clone, Copy, Debug)]
pub(super) struct Label {
    pub half: u32,
    pub mirror: u32,
    /// A row set whose rank starts above this gives the label no weight.
    pub rank: u32,
    /// 2 if it stands for its mirror image too.
    pub copies: u8,
    /// The widest spread of the heavy colour's columns, with any other half.
    reach: i32,
}

/// What a label must have to count for a row set, or for at least one of several.
#[derive(Clone, Copy, Debug)]
pub(super) struct Demand {
    rank: u32,
    spread: i32,
}

impl Demand {
    /// The demand of no row set.
    pub const NONE: Self = Self { rank: u32::MAX, spread: i32::MAX };

    pub fn or(self, other: Self) -> Self {
        Self { rank: self.rank.min(other.rank), spread: self.spread.min(other.spread) }
    }

    pub fn admits(self, label: &Label) -> bool {
        label.rank >= self.rank && label.reach >= self.spread
    }
}

/// The row sets of one size on one board.
#[derive(Clone, Copy)]
pub(super) struct Class<'a> {
    pub board: &'a Board,
    /// Whether the board is free, so that solutions stand for their images.
    pub symmetric: bool,
    /// The size of a row set's odd half.
    size: usize,
}

impl<'a> Class<'a> {
    pub fn new(board: &'a Board, size: usize) -> Self {
        Self { board, symmetric: board.is_free(), size }
    }

    pub fn n(self) -> usize {
        self.board.size()
    }

    /// The size of a half with this parity.
    pub fn half_size(self, parity: Parity) -> usize {
        self.size + parity.width(self.n()) - self.n() / 2
    }

    /// Whether a row set is of this class.
    pub fn holds(self, set: RowSet) -> bool {
        set.odd.count_ones() as usize == self.size && set.is_feasible(self.n())
    }

    /// The number of queens of a colour.
    pub fn queens(self, colour: Parity) -> usize {
        let even = 2 * self.size + self.n() % 2;
        if colour == Parity::Even { even } else { self.n() - even }
    }

    /// The colour with more queens; the even one if they tie.
    pub fn heavy(self) -> Parity {
        if self.queens(Parity::Even) >= self.queens(Parity::Odd) { Parity::Even } else { Parity::Odd }
    }

    /// How many more queens the heavy colour has than the light.
    pub fn excess(self) -> usize {
        2 * self.queens(self.heavy()) - self.n()
    }

    /// Whether any row set of the class passes the moment bound.
    pub fn is_possible(self) -> bool {
        let widest = Moments::widest(self.n(), self.queens(self.heavy()));
        widest.spread() >= widest.shortfall()
    }

    /// The moments of the heavy colour's lines in one half of a row set or a column set.
    pub fn moments(self, parity: Parity, half: u32) -> Moments {
        Moments::of(parity.lines(own_lines(self.n(), self.heavy(), parity, half)))
    }

    /// What a row set demands, unless the moment bound rules it out.
    pub fn demand(self, set: RowSet) -> Option<Demand> {
        let spread = (self.moments(Parity::Even, set.even) + self.moments(Parity::Odd, set.odd)).shortfall();
        let rank = self.rank(set).0;
        (Moments::widest(self.n(), self.queens(self.heavy())).spread() >= spread).then_some(Demand { rank, spread })
    }

    /// The labels on the columns of one parity that meet a demand.
    pub fn labels(self, parity: Parity, demand: Demand) -> Vec<Label> {
        let n = self.n();
        let halves = |parity: Parity| subsets(parity.width(n), self.half_size(parity));
        let others = Moments::frontier(halves(parity.other()).map(|half| self.moments(parity.other(), half)).collect());
        let label = |half: u32| {
            // On an odd board, mirroring the columns changes neither a solution's row set nor its weight.
            let mirror = reverse(half, parity.width(n));
            let mirrored = self.symmetric && n % 2 == 1 && parity == Parity::Even;
            let moments = self.moments(parity, half);
            (!mirrored || half <= mirror).then(|| Label {
                half,
                mirror,
                rank: if self.symmetric { half_rank(n, parity, half) } else { u32::MAX },
                copies: if mirrored && half != mirror { 2 } else { 1 },
                reach: others.iter().map(|&other| (moments + other).spread()).max().unwrap_or(i32::MIN),
            })
        };
        halves(parity).filter_map(label).filter(|label| demand.admits(label)).collect()
    }

    /// A row set's rank. On a constrained board, where every column set counts once, it is below any label's.
    pub fn rank(self, set: RowSet) -> (u32, u32) {
        if self.symmetric { set.rank(self.n()) } else { (0, 0) }
    }

    /// How many row sets this one stands for.
    pub fn orbit(self, set: RowSet) -> u32 {
        if self.symmetric { set.orbit(self.n()) } else { 1 }
    }
}
