//! Tests that drive the real binary, one module a topic.

mod audit;
mod count;
mod crashes;
mod journals;
mod sandbox;
mod usage;
