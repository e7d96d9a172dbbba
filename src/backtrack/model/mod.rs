//! Regions, the sectors that symmetry makes of a board, and the tree of prefixes. Released plans depend on all of it.
//!
//! May import: `problem`, `types`.

mod region;
mod sector;
mod tree;

pub(crate) use region::{Line, Orientation, Region, bits};
pub(crate) use sector::Sector;
pub(crate) use tree::{Branch, Order, Prefix, Tree};
