//! The mathematics that plans and devices share: row sets, halves, labels, ranks, weights and the moment bound.
//!
//! May import: `problem`.

mod cell;
mod class;
mod demand;
mod halves;
mod moment;
mod quarter;
mod row_set;
mod runs;
mod semi;
mod symmetry;
mod weights;

pub(crate) use cell::{Cell, CellLabels, Row, Slice};
pub(crate) use class::Class;
pub(crate) use demand::Demand;
pub(crate) use halves::{Parity, bits, own_half, reverse, subsets};
pub(crate) use quarter::{Key, MAX_ROWS, Quarter};
pub(crate) use row_set::RowSet;
pub(crate) use runs::cut;
pub(crate) use semi::SemiWeights;
pub(crate) use symmetry::{half_rank, leads};
pub(crate) use weights::Label;
