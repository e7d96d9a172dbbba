//! Plans for parts of a free board: a published chunk, or a single row set.

use std::cmp::Reverse;

use super::labels::Class;
use super::plan::{cut, shape};
use super::row_set::RowSet;
use super::worker::Units;
use crate::error::{Error, Result};
use crate::{Board, board::low_bits};

/// Chunks are numbered by this many of a row set's top rows.
const CHUNK_ROWS: usize = 12;

/// Units that name their row sets one by one.
pub(super) struct Listed {
    board: Board,
    units: Vec<Vec<RowSet>>,
}

impl Listed {
    /// The orbits whose least member has these top rows.
    pub fn chunk(n: usize, chunk: usize) -> Result<Self> {
        let board = Board::new(n)?;
        if n < CHUNK_ROWS {
            return Err(Error::ChunkSize(n));
        }
        if chunk >= 1 << CHUNK_ROWS {
            return Err(Error::Chunk(chunk));
        }
        let rest = n - CHUNK_ROWS;
        let sets = (0..1 << rest).map(|low| RowSet::from_mask((chunk as u32) << rest | low));
        let is_least = |set: &RowSet| set.images(n).iter().all(|image| image.mask() >= set.mask());
        Ok(Self::new(board, sets.filter(|set| set.is_feasible(n)).filter(is_least)))
    }

    /// The orbit of one row set.
    pub fn row_set(n: usize, mask: u32) -> Result<Self> {
        let board = Board::new(n)?;
        if mask > low_bits(n) {
            return Err(Error::RowSet { size: n, mask });
        }
        Ok(Self::new(board, Some(RowSet::from_mask(mask)).filter(|set| set.is_feasible(n)).into_iter()))
    }

    /// Leaders that are the same image of their row sets still form a rectangle, so each such family is cut by itself.
    fn new(board: Board, sets: impl Iterator<Item = RowSet>) -> Self {
        let n = board.size();
        let leader = |set: RowSet| set.images(n).into_iter().enumerate().find(|(_, image)| image.is_leader(n));
        let mut leaders: Vec<_> =
            sets.filter_map(leader).map(|(image, set)| ((set.odd.count_ones(), image), set)).collect();
        leaders.sort_unstable();
        let mut units = Vec::new();
        for family in leaders.chunk_by(|a, b| a.0 == b.0) {
            let (height, width) = shape(Class::new(&board, family[0].0.0 as usize));
            let mut by_odd: Vec<_> = family.chunk_by(|a, b| a.1.odd == b.1.odd).collect();
            by_odd.sort_by_key(|sets| super::row_set::half_rank(n, super::row_set::Parity::Odd, sets[0].1.odd));
            for band in cut(0..by_odd.len(), height) {
                let mut sets: Vec<_> = by_odd[band].iter().flat_map(|sets| sets.iter().map(|&(_, set)| set)).collect();
                sets.sort_unstable_by_key(|set| set.even);
                let by_even: Vec<_> = sets.chunk_by(|a, b| a.even == b.even).collect();
                units.extend(cut(0..by_even.len(), width).map(|lines| by_even[lines].concat()));
            }
        }
        units.sort_by_key(|sets| Reverse(sets.len()));
        Self { board, units }
    }
}

impl Units for Listed {
    const NAME: &str = "split-listed";

    fn board(&self) -> &Board {
        &self.board
    }

    fn len(&self) -> usize {
        self.units.len()
    }

    fn weight(&self, unit: usize) -> u64 {
        self.units[unit].len() as u64
    }

    fn identity(&self, unit: usize) -> Vec<u64> {
        self.units[unit].iter().map(|set| set.mask().into()).collect()
    }

    fn row_sets(&self, unit: usize) -> Vec<RowSet> {
        self.units[unit].clone()
    }
}
