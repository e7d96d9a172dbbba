//! Evaluates row sets of one size together, so that they share their lists.
//!
//! Lists on the odd rows are X: they are turned into lanes once, and meet the lists of every even half, which are Y.
//! The matrix has a row for each label of the heavy colour's X, and a column for each label of the light colour's.

use super::dense::{KeyShortener, ProbeFilter};
use super::limits::Limits;
use super::matrix::Count;
use super::workspace::Workspace;
use crate::cancel::Cancel;
use crate::error::Result;
use crate::plan::Outcome;
use crate::simd::Simd;
use crate::split::cpu::parts::{PartSource, Parts};
use crate::split::model::{Class, Demand, Label, Parity, Quarter, RowSet};

/// A heavy colour with one queen more than the light takes the dense join if it has no more queens than this.
const MAX_DENSE_QUEENS: usize = 12;

/// A row set in a batch.
#[derive(Clone, Copy)]
pub(crate) struct Member {
    pub set: RowSet,
    /// The number of its odd half.
    pub odd: usize,
    pub demand: Demand,
}

/// The row sets that share an even half.
pub(crate) struct Family {
    pub members: Vec<Member>,
    pub demand: Demand,
}

/// Row sets of one class, and what their evaluation needs to know.
pub(crate) struct Batch<'a, S> {
    pub simd: S,
    pub class: Class<'a>,
    pub limits: Limits,
    pub witness: Option<RowSet>,
    pub cancel: &'a Cancel,
    /// The distinct odd halves, with the demand of the row sets that have each.
    pub odd_halves: Vec<(u32, Demand)>,
    pub families: Vec<Family>,
}

/// The lists on the even rows of one family.
pub(crate) struct Sources {
    pub light: PartSource,
    pub heavy: PartSource,
}

/// One way to join the heavy colour, with X prepared for it.
pub(crate) trait Joiner<S: Simd> {
    /// What these slabs add to the values of a family's row sets, or `None` if a weighted count would pass `limit`.
    fn join<C: Count>(
        &self,
        family: &Family,
        y: &Sources,
        limit: u64,
        space: &mut Workspace<S>,
    ) -> Result<Option<Outcome>>;
}

impl<'a, S: Simd> Batch<'a, S> {
    /// `sets` are of this class.
    pub fn new(simd: S, class: Class<'a>, sets: &[RowSet], limits: Limits, cancel: &'a Cancel) -> Self {
        assert!(sets.iter().all(|set| class.holds(*set)), "a batch has row sets of one size");
        let mut sets: Vec<_> = sets.iter().filter_map(|&set| Some((set, class.demand(set)?))).collect();
        sets.sort_unstable_by_key(|&(set, _)| set);
        let (mut odd_halves, mut members) = (Vec::new(), Vec::new());
        for (odd, sharing) in sets.chunk_by(|a, b| a.0.odd == b.0.odd).enumerate() {
            odd_halves.push((sharing[0].0.odd, Demand::any(sharing.iter().map(|&(_, demand)| demand))));
            members.extend(sharing.iter().map(|&(set, demand)| Member { set, odd, demand }));
        }
        members.sort_by_key(|member| member.set.even);
        let family = |members: &[Member]| Family {
            demand: Demand::any(members.iter().map(|m| m.demand)),
            members: members.to_vec(),
        };
        let families = members.chunk_by(|a, b| a.set.even == b.set.even).map(family).collect();
        Self { simd, class, limits, witness: None, cancel, odd_halves, families }
    }

    /// Whether the heavy colour matches often enough for the dense join to beat the sparse.
    pub fn is_balanced(&self) -> bool {
        let (excess, queens) = (self.class.excess(), self.class.queens(self.class.heavy()));
        excess == 0 || excess == 1 && queens <= MAX_DENSE_QUEENS
    }

    pub fn source(&self, colour: Parity, rows: Parity, half: u32) -> Result<PartSource> {
        self.cancel.check()?;
        Ok(PartSource::new(self.simd, self.class.problem, Quarter::new(self.class.n(), colour, rows, half)))
    }

    /// What a row set adds to the outcome when its weighted solutions number `sum`.
    pub fn outcome(&self, set: RowSet, sum: u128) -> Outcome {
        let value = sum * u128::from(self.class.orbit(set));
        Outcome { value, witness: if self.witness == Some(set) { value } else { 0 } }
    }

    /// Makes a list of Y for the dense join, with a bucket for each label.
    pub fn list(
        &self,
        (family, source): (&Family, &PartSource),
        labels: &[Label],
        shortener: KeyShortener,
        filter: &mut ProbeFilter,
        bucket: &mut Parts,
    ) -> Result<()> {
        let list = filter.restart(self.limits.passing_bytes() / 2);
        for (number, label) in labels.iter().enumerate().filter(|(_, label)| family.demand.admits(label)) {
            self.cancel.check()?;
            list.push(
                self.simd,
                number,
                source.bucket(self.simd, label.half, bucket),
                source.quarter.width(),
                shortener,
            );
        }
        list.finish();
        Ok(())
    }
}
