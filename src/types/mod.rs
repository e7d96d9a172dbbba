//! The plain public values that every layer names, errors included. What they can do is added where it is known.
//!
//! May import: nothing.

mod device;
mod engine;
mod kernel;
mod limits;
mod place;
mod square;
mod variant;

pub(crate) use device::OpenClOffer;
pub use device::{Device, OpenClDevice};
pub use engine::Engine;
pub use kernel::Kernel;
pub(crate) use limits::MAX_SEMI_SIZE;
pub(crate) use limits::{DEVICE_SIZES, MAX_BOARD_BYTES};
pub use limits::{MAX_ESTIMATE_THREADS, MAX_SIZE, MAX_SYMMETRIC_SIZE, MAX_THREADS};
pub use place::Place;
pub(crate) use square::LETTERS;
pub use square::Square;
pub use variant::Variant;
