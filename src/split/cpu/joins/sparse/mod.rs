//! The sparse join, for colours where matches are rare: X in blocks, and Y in tiles.
//!
//! May import: `split::cpu`, `split::model`, `plan`, `cancel`, `simd`, `error`.

mod block;
mod block_sorter;
mod join;
mod tile;

pub(crate) use block::Block;
pub(crate) use block_sorter::BlockSorter;
pub(crate) use join::{SparseJoin, SparseScratch};
