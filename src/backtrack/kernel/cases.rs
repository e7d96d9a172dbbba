//! Cuts a sector into regions whose solutions the frontier can count alike.

use super::frontier::Tally;
use crate::backtrack::model::{Region, Sector};

impl Sector {
    /// Cuts a part of this sector into cases, by which of its ties hold a queen.
    ///
    /// One tie in the last row makes no case of its own, which would repeat the whole search above that row.
    pub fn cases(&self, part: Region) -> impl Iterator<Item = Case> {
        let times = |square| self.ties.iter().filter(|&&tie| tie == square).count() as u128;
        let is_open = |region: &Region, (row, column): (usize, usize)| region.rows()[row] >> column & 1 == 1;
        let last = self.ties.iter().copied().find(|&tie| tie.0 + 1 == part.size() && is_open(&part, tie));
        let mut cases = vec![(part, 1)];
        for (index, &tie @ (row, column)) in self.ties.iter().enumerate() {
            if Some(tie) == last || self.ties[..index].contains(&tie) {
                continue;
            }
            for case in 0..cases.len() {
                let (region, shares) = cases[case];
                if is_open(&region, tie) {
                    cases[case].0.close(row, 1 << column);
                    cases.push((region.with_queen(row, column), shares + times(tie)));
                }
            }
        }
        let (last_tie, last_shares) = last.map_or((0, 0), |tie| (1 << tie.1, times(tie)));
        cases.into_iter().filter_map(move |(region, shares)| {
            let (worth, tied_worth) = (self.worth / shares, self.worth / (shares + last_shares));
            Some(Case { region: region.settled()?, worth, last_tie, tied_worth })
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
