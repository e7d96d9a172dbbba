//! Cuts a sector into regions whose solutions the frontier can count alike.

use super::frontier::Tally;
use crate::backtrack::model::{Region, Sector, bits};

impl Sector {
    /// Cuts a part of this sector into cases, by which of its ties hold a queen.
    ///
    /// A tie in the last row makes no case of its own, which would repeat the whole search above that row.
    pub fn cases(&self, part: Region) -> impl Iterator<Item = Case> {
        let (mut upper_ties, mut last_tie) = (0, 0);
        for (tie, &(row, column)) in self.ties.iter().enumerate() {
            if row + 1 == part.size() {
                last_tie = 1 << column;
            } else if part.rows()[row] >> column & 1 == 1 {
                upper_ties |= 1 << tie;
            }
        }
        (0..=upper_ties).filter(move |taken| taken & !upper_ties == 0).filter_map(move |taken: u32| {
            let mut region = part;
            for tie in bits(upper_ties) {
                let (row, column) = self.ties[tie];
                if taken >> tie & 1 == 1 { region.place(row, column) } else { region.close(row, 1 << column) }
            }
            let worth = |more| self.worth / u128::from(1 + taken.count_ones() + more);
            Some(Case { region: region.settled()?, worth: worth(0), last_tie, tied_worth: worth(1) })
        })
    }
}

/// A settled region whose solutions are all worth the same, but for those whose last queen is in one column.
pub(crate) struct Case {
    pub region: Region,
    worth: u128,
    /// That column as a mask, if there is one.
    pub last_tie: u32,
    tied_worth: u128,
}

impl Case {
    /// The worth of the solutions, counted with that column marked.
    pub fn value(&self, Tally { all, marked }: Tally) -> u128 {
        (all - marked) * self.worth + marked * self.tied_worth
    }
}
