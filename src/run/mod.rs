//! Everything above the engines: units on threads, progress, estimates, shards, journals and audits.

mod classes;
mod columns;
mod count;
mod crew;
mod engine;
mod hash;
mod list;
mod machine;
mod notice;
mod options;
mod progress;

pub use classes::Classes;
pub use count::{Count, count};
pub use engine::Engine;
pub use machine::Machine;
pub use notice::Notice;
pub use options::{MAX_THREADS, Options};
pub use progress::Progress;
