//! Makes the parts of a quarter, and holds them.
//!
//! May import: `split::model`, `simd`, `problem`.

mod list;
mod source;

pub(crate) use list::{Parts, Places};
pub(crate) use source::PartSource;
