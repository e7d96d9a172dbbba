//! The library's one error type, and the causes that it holds.
//!
//! May import: `types`.

mod any;
mod file;
mod grid;
mod hardware;

pub use any::Error;
pub(crate) use any::{InFile, Result};
pub use file::FileFault;
pub use grid::GridError;
pub(crate) use hardware::host_name;
pub use hardware::{Claim, DeviceFault, DeviceRefusal, Dispute, Failure};
