//! What several commands have to say: an `answer` with its checks, or the `remedy` for journals that give none.
//!
//! May import: `exit`, `output`.

pub mod answer;
pub mod remedy;
