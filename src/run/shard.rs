//! Shares of a count, for machines that do not talk to each other.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::str::FromStr;

use crate::error::{Error, Result};
use crate::hash;
use crate::plan::Plan;

/// Share I of K. The shares of one deal hold each unit once, and have nearly equal amounts of work.
///
/// A share depends on nothing but the plan, K and the deal. It is displayed as `I/K`, and parsed from it.
///
/// ```
/// use nqueens::Shard;
///
/// assert_eq!("3/16".parse::<Shard>()?, Shard::new(3, 16)?);
/// assert!(Shard::new(16, 16).is_err());
/// # Ok::<(), nqueens::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, derive_more::Display)]
#[display("{index}/{count}")]
pub struct Shard {
    pub(crate) index: usize,
    pub(crate) count: usize,
    pub(crate) seed: u64,
}

impl Shard {
    /// The only share of one.
    pub const WHOLE: Self = Self { index: 0, count: 1, seed: 0 };

    /// Share `index`, from 0, of `count`, in deal 0.
    pub fn new(index: usize, count: usize) -> Result<Self> {
        if index < count { Ok(Self { index, count, seed: 0 }) } else { Err(Error::Shard(format!("{index}/{count}"))) }
    }

    /// The same share of another deal. Deals are unrelated, so what one left undone is spread over all of the next.
    #[must_use]
    pub fn deal(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// The units of this share, in order.
    pub(crate) fn units(self, plan: &dyn Plan) -> Vec<usize> {
        if self.count == 1 {
            return (0..plan.units()).collect();
        }
        let own = self.deal_out(plan).filter(|&(_, share)| share == self.index);
        let mut units = Vec::from_iter(own.map(|(unit, _)| unit));
        units.sort_unstable();
        units
    }

    /// Every unit, with the index of the share that has it in this deal.
    ///
    /// Each unit goes to the share with the least weight so far. Taking them strictly from the heaviest down would give
    /// every seed the same deal, so each round of K is shuffled first.
    pub(crate) fn deal_out(self, plan: &dyn Plan) -> impl Iterator<Item = (usize, usize)> {
        let (units, shares) = (plan.units(), self.count.min(plan.units()));
        let order = (0..units).step_by(self.count).flat_map(move |first| {
            let mut round = Vec::from_iter(first..units.min(first + shares));
            round.sort_by_cached_key(|&unit| hash::draw(self.seed, unit));
            round
        });
        let mut loads: BinaryHeap<_> = (0..shares).map(|share| Reverse((0, share))).collect();
        order.map(move |unit| {
            let Reverse((load, share)) = &mut *loads.peek_mut().expect("there is a share when there is a unit");
            *load += u128::from(plan.weight(unit));
            (unit, *share)
        })
    }
}

impl FromStr for Shard {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match text.split_once('/').map(|(index, count)| (index.parse(), count.parse())) {
            Some((Ok(index), Ok(count))) => Self::new(index, count),
            _ => Err(Error::Shard(text.into())),
        }
    }
}
