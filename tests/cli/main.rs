//! Tests that drive the real binary, one module a topic.

mod audit;
mod bench;
mod boards;
mod completions;
mod count;
mod crashes;
#[cfg(all(feature = "gpu", target_os = "linux"))]
mod devices;
mod journals;
mod list;
mod memory;
mod orientation;
mod plans;
mod sandbox;
#[cfg(unix)]
mod shell;
mod squares;
mod symmetric;
mod usage;
mod variants;
mod verify;
