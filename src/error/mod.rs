//! The library's one error type, and the causes that it holds.
//!
//! May import: `types`.

mod any;
mod device;
mod dispute;
mod file;
mod grid;

pub use any::Error;
pub(crate) use any::{InFile, Result};
pub use device::{DeviceFault, DeviceRefusal};
pub(crate) use dispute::host_name;
pub use dispute::{Claim, Dispute, Failure};
pub use file::FileFault;
pub use grid::GridError;
