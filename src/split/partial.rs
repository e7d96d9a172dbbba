//! Plans for parts of a free board: a published chunk, or a single row set.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use super::model::{Parity, RowSet, cut, half_rank};
use super::plan::{Outline, RowSetPlan};
use crate::error::{Error, Result};
use crate::plan::Plan;
use crate::problem::{Problem, low_bits};

/// Chunks are numbered by this many of a row set's top rows.
const CHUNK_ROWS: usize = 12;

/// How much of a unit's rectangle its row sets fill.
const MIN_FILL_PERCENT: usize = 80;

/// Units that name their row sets one by one.
pub(crate) struct Listed {
    problem: Problem,
    units: Vec<Vec<RowSet>>,
}

impl Listed {
    /// The orbits whose least member has these top rows.
    pub fn chunk(n: usize, chunk: usize) -> Result<Self> {
        let problem = Problem::free(n)?;
        if n < CHUNK_ROWS {
            return Err(Error::ChunkSize(n));
        }
        if chunk >= 1 << CHUNK_ROWS {
            return Err(Error::Chunk(chunk));
        }
        let rest = n - CHUNK_ROWS;
        let sets = (0..1 << rest).map(|low| RowSet::from_mask((chunk as u32) << rest | low));
        let is_least = |set: &RowSet| set.images(n).iter().all(|image| image.mask() >= set.mask());
        Ok(Self::new(problem, sets.filter(|set| set.is_feasible(n)).filter(is_least)))
    }

    /// The orbit of one row set.
    pub fn row_set(n: usize, mask: u32) -> Result<Self> {
        let problem = Problem::free(n)?;
        if mask > low_bits(n) {
            return Err(Error::RowSet { size: n, mask });
        }
        Ok(Self::new(problem, Some(RowSet::from_mask(mask)).filter(|set| set.is_feasible(n)).into_iter()))
    }

    fn new(problem: Problem, sets: impl Iterator<Item = RowSet>) -> Self {
        let n = problem.size();
        let leader = |set: RowSet| set.images(n).into_iter().find(|image| image.is_leader(n));
        let mut leaders: Vec<_> = sets.filter_map(leader).collect();
        leaders.sort_unstable_by_key(|&set| (set.odd.count_ones(), half_rank(n, Parity::Odd, set.odd), set));
        let (height, width) = match n {
            ..=25 => (16, 64),
            26..=27 => (4, 16),
            28.. => (1, 4),
        };
        let mut units = Vec::new();
        for class in leaders.chunk_by(|a, b| a.odd.count_ones() == b.odd.count_ones()) {
            let mut halves: Vec<_> = class.chunk_by(|a, b| a.odd == b.odd).collect();
            while !halves.is_empty() {
                let (band, families) = take_band(&mut halves, height);
                for run in cut(0..families.len(), width) {
                    let run = families[run.start]..=families[run.end - 1];
                    units.push(Vec::from_iter(band.iter().copied().filter(|set| run.contains(&set.even))));
                }
            }
        }
        units.sort_by_key(|sets| Reverse(sets.len()));
        Self { problem, units }
    }
}

/// Takes the row sets of the first odd half, and of others that nearly make a rectangle with them. Returns their even
/// halves too, in order.
///
/// The sparse join pairs every odd half of a unit with every even half, so each hole in the rectangle is wasted work.
fn take_band(halves: &mut Vec<&[RowSet]>, height: usize) -> (Vec<RowSet>, Vec<u32>) {
    let (mut band, mut families, mut taken) = (Vec::new(), BTreeSet::new(), 0);
    halves.retain(|sets| {
        let width = || families.len() + sets.iter().filter(|set| !families.contains(&set.even)).count();
        let fits = taken < height && 100 * (band.len() + sets.len()) >= MIN_FILL_PERCENT * (taken + 1) * width();
        if fits {
            band.extend_from_slice(sets);
            families.extend(sets.iter().map(|set| set.even));
            taken += 1;
        }
        !fits
    });
    (band, Vec::from_iter(families))
}

impl Plan for Listed {
    fn name(&self) -> &'static str {
        "split-listed"
    }

    fn units(&self) -> usize {
        self.units.len()
    }

    fn weight(&self, unit: usize) -> u64 {
        self.units[unit].len() as u64
    }

    fn identity(&self, unit: usize) -> Vec<u64> {
        self.units[unit].iter().map(|set| set.mask().into()).collect()
    }
}

impl RowSetPlan for Listed {
    fn problem(&self) -> &Problem {
        &self.problem
    }

    fn row_sets(&self, unit: usize) -> Vec<RowSet> {
        self.units[unit].clone()
    }

    fn outline(&self, unit: usize) -> Outline {
        let sets = &self.units[unit];
        Outline {
            size: sets[0].odd.count_ones() as usize,
            odd_halves: sets.chunk_by(|a, b| a.odd == b.odd).count(),
            families: BTreeSet::from_iter(sets.iter().map(|set| set.even)).len(),
            half: None,
        }
    }
}
