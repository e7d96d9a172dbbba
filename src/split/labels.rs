//! Labels: which of them a group of row sets needs, and what each weighs.

use super::matrix::Count;
use super::moment::Moments;
use super::parts::own_lines;
use super::row_set::{Parity, RowSet, half_rank, reverse, subsets};
use crate::Board;
use crate::simd::Simd;

/// One half of a column set.
#[derive(Clone, Copy, Debug)]
pub(super) struct Label {
    pub half: u32,
    /// A row set whose rank starts above this gives the label no weight.
    rank: u32,
    /// 2 if it stands for its mirror image too.
    copies: u8,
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

    /// What a row set demands, unless the moment bound rules it out. On a free board it must be a leader.
    pub fn demand(self, set: RowSet) -> Option<Demand> {
        let spread = (self.moments(Parity::Even, set.even) + self.moments(Parity::Odd, set.odd)).shortfall();
        let rank = if self.symmetric { half_rank(self.n(), Parity::Odd, set.odd) } else { 0 };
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
                rank: if self.symmetric { half_rank(n, parity, half) } else { u32::MAX },
                copies: if mirrored && half != mirror { 2 } else { 1 },
                reach: others.iter().map(|&other| (moments + other).spread()).max().unwrap_or(i32::MIN),
            })
        };
        halves(parity).filter_map(label).filter(|label| demand.admits(label)).collect()
    }

    /// How many row sets this one stands for.
    pub fn orbit(self, set: RowSet) -> u32 {
        if self.symmetric { set.orbit(self.n()) } else { 1 }
    }
}

/// Multiplies the rows of one row set's matrix by the weights of their column sets.
pub(super) struct Weigher<'a, C> {
    class: Class<'a>,
    set: RowSet,
    rank: u32,
    columns: &'a [Label],
    /// The weight of each column, unless a label ties with the row set's rank.
    scales: Vec<C>,
    tied: Vec<usize>,
}

impl<'a, C: Count> Weigher<'a, C> {
    /// Every weight is multiplied by `factor`, which is 1 or 2.
    pub fn new(class: Class<'a>, set: RowSet, demand: Demand, columns: &'a [Label], factor: u8) -> Self {
        let rank = demand.rank;
        let whole = factor * (1 + u8::from(class.symmetric));
        let scales = columns.iter().map(|label| C::from(u8::from(label.rank >= rank) * whole * label.copies)).collect();
        let tied = (0..columns.len()).filter(|&i| columns[i].rank == rank).collect();
        Self { class, set, rank, columns, scales, tied }
    }

    /// Weighs rows whose labels meet the row set's demand, and returns the largest product that any weight could make.
    pub fn weigh<S: Simd>(&self, simd: S, matrix: &mut [C], rows: impl Iterator<Item = (usize, Label)>) -> u64 {
        let mut largest = C::from(0);
        simd.vectorize(
            #[inline(always)]
            || {
                for (offset, label) in rows {
                    let (row, copies) = (&mut matrix[offset..][..self.columns.len()], C::from(label.copies));
                    let mut most = largest;
                    for (count, &scale) in row.iter_mut().zip(&self.scales) {
                        most = most.max(*count);
                        *count = count.times(scale.times(copies));
                    }
                    largest = most;
                    if label.rank == self.rank {
                        (0..row.len()).for_each(|i| self.settle(label, i, &mut row[i]));
                    } else {
                        self.tied.iter().for_each(|&i| self.settle(label, i, &mut row[i]));
                    }
                }
            },
        );
        let heaviest = self.scales.iter().copied().max().map_or(0, Into::into) * (1 + self.class.n() as u32 % 2);
        u64::from(largest.into()) * u64::from(heaviest)
    }

    /// Corrects a count that was doubled although one of its labels ties with the row set.
    #[inline(always)]
    fn settle(&self, row: Label, column: usize, count: &mut C) {
        let column = self.columns[column];
        // The matrix's rows are the labels of the heavy colour's list on the odd rows.
        let (odd, even) = if self.class.heavy() == Parity::Even { (row, column) } else { (column, row) };
        let weight = self.set.weight(self.class.n(), RowSet { odd: odd.half, even: even.half });
        *count = count.half().times(C::from(weight as u8));
    }
}
