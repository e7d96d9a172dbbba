//! Which labels a group of row sets needs.

use super::class::Class;
use super::halves::{Parity, subsets};
use super::moment::Moments;
use super::row_set::RowSet;
use super::weights::Label;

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

impl Class<'_> {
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
