//! The mathematics that plans and devices share: row sets, halves, labels, ranks, weights, slices and the moment bound.
//!
//! May import: `problem`.

mod cell;
mod class;
mod halves;
mod quarter;
mod slice;
mod symmetry;

pub(crate) use cell::{Cell, CellLabels, KnownLabels, Row};
pub(crate) use class::{Class, Demand, Label};
pub(crate) use halves::{Parity, RowSet, bits, cut, own_half, reverse, subsets};
pub(crate) use quarter::{Key, MAX_ROWS, Quarter};
pub(crate) use slice::{Slice, Star, UnitSets, moment};
pub(crate) use symmetry::{SemiWeights, half_rank, leads};
