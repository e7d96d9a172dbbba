//! Classes: the row sets with the same number of queens on even squares. What they and their labels weigh, and which
//! of them ranks and the moment bound rule out without a search.

use derive_more::{Add, Sum};

use super::halves::{Parity, RowSet, own_half, reverse, subsets};
use super::symmetry::half_rank;
use crate::problem::Problem;

/// The row sets of one size on one board.
#[derive(Clone, Copy)]
pub(crate) struct Class<'a> {
    pub problem: &'a Problem,
    /// Whether the board is free, so that solutions stand for their images.
    pub symmetric: bool,
    /// The size of a row set's odd half.
    size: usize,
}

impl<'a> Class<'a> {
    pub fn new(problem: &'a Problem, size: usize) -> Self {
        Self { problem, symmetric: problem.has_all_symmetries(), size }
    }

    pub fn n(self) -> usize {
        self.problem.size()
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

    /// The moments of the heavy colour's members of one half of a row set or a column set.
    fn moments(self, parity: Parity, half: u32) -> Moments {
        Moments::of(parity.members(own_half(self.n(), self.heavy(), parity, half)))
    }

    /// The label with this half, unless its mirror image stands for it.
    fn label(self, parity: Parity, half: u32, reach: i32) -> Option<Label> {
        let n = self.n();
        // On an odd board, mirroring the columns changes neither a solution's row set nor its weight.
        let mirror = reverse(half, parity.width(n));
        let mirrored = self.symmetric && n % 2 == 1 && parity == Parity::Even;
        (!mirrored || half <= mirror).then(|| Label {
            half,
            mirror,
            rank: if self.symmetric { half_rank(n, parity, half) } else { u32::MAX },
            copies: if mirrored && half != mirror { 2 } else { 1 },
            reach,
        })
    }

    /// A row set's rank. On a constrained board, where every column set counts once, it is below any label's.
    pub fn rank(self, set: RowSet) -> (u32, u32) {
        if self.symmetric { set.rank(self.n()) } else { (0, 0) }
    }

    /// How many row sets this one stands for.
    pub fn orbit(self, set: RowSet) -> u32 {
        if self.symmetric { set.orbit(self.n()) } else { 1 }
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
            let moments = self.moments(parity, half);
            let reach = others.iter().map(|&other| (moments + other).spread()).max().unwrap_or(i32::MIN);
            self.label(parity, half, reach)
        };
        halves(parity).filter_map(label).filter(|label| demand.admits(label)).collect()
    }
}

/// One half of a column set.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Label {
    pub half: u32,
    pub mirror: u32,
    /// A row set whose rank starts above this gives the label no weight.
    pub rank: u32,
    /// 2 if it stands for its mirror image too.
    pub copies: u8,
    /// The widest spread of the heavy colour's columns, with any other half.
    pub reach: i32,
}

/// What a label must have to count for a row set, or for at least one of several.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Demand {
    rank: u32,
    spread: i32,
}

impl Demand {
    /// Admits every label.
    pub const NONE: Self = Self { rank: 0, spread: i32::MIN };

    /// The demand that admits whatever one of these does.
    pub fn any(demands: impl Iterator<Item = Self>) -> Self {
        let either = |a: Self, b: Self| Self { rank: a.rank.min(b.rank), spread: a.spread.min(b.spread) };
        demands.fold(Self { rank: u32::MAX, spread: i32::MAX }, either)
    }

    pub fn admits(self, label: &Label) -> bool {
        label.rank >= self.rank && label.reach >= self.spread
    }
}

/// The count, the sum and the sum of squares of some rows or columns, for the *moment bound*.
///
/// `q` queens of one colour need `q` diagonals, two apart, in each direction. So the squared distances of their rows
/// and of their columns from the means add up to at least `q (q² - 1) / 3`. Everything here is scaled by `3 q`, to stay
/// in integers: the bound can hold with equality.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Add, Sum)]
struct Moments {
    count: i32,
    sum: i32,
    squares: i32,
}

impl Moments {
    fn of(members: impl Iterator<Item = usize>) -> Self {
        members.map(|member| member as i32).map(|x| Self { count: 1, sum: x, squares: x * x }).sum()
    }

    /// Those of the `count` rows of a board that are spread the widest.
    fn widest(n: usize, count: usize) -> Self {
        Self::of((0..count / 2).chain(n - count.div_ceil(2)..n))
    }

    /// Of sets that are equal in size, those that spread wider than any other with their sum.
    fn frontier(mut all: Vec<Self>) -> Vec<Self> {
        all.sort_unstable_by(|a, b| b.cmp(a));
        all.dedup_by_key(|moments| moments.sum);
        all
    }

    /// How far they are spread.
    fn spread(self) -> i32 {
        3 * (self.count * self.squares - self.sum * self.sum)
    }

    /// The spread that columns need to go with these rows.
    fn shortfall(self) -> i32 {
        self.count.pow(2) * (self.count.pow(2) - 1) - self.spread()
    }
}
