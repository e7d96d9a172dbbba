//! The library's one error type, and the causes that it holds.
//!
//! May import: `terms`.

mod any;
mod device;
mod dispute;
mod file;
mod grid;

pub use any::Error;
pub(crate) use any::{InFile, Result};
pub use device::{DeviceFault, DeviceRefusal};
pub use dispute::{Claim, Dispute};
pub use file::FileFault;
pub use grid::GridError;
