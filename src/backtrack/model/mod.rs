//! Regions, the sectors that symmetry makes of a board, and the tree of prefixes. Released plans depend on all of it.
//!
//! May import: `problem`, `types`.

mod line;
mod orientation;
mod region;
mod sector;
mod tree;
mod variant_sector;

pub(crate) use line::Line;
pub(crate) use orientation::Orientation;
pub(crate) use region::{Region, bits};
pub(crate) use sector::Sector;
pub(crate) use tree::{Branch, Order, Prefix, Tree};
