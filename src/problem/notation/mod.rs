//! Board files, by the grammar in `docs/boards.md`. A file is read whole, or refused with the line, cause and remedy.
//!
//! `file` is the way in and out. It hands the `text` to one reader: `statements` for CSPLib and ASP, `position` for
//! FEN, permutations and JSON, or `drawing`, which finds its `rows` and knows their `signs`. `captions` checks the
//! text around a board. Each reader passes over the text a fixed number of times. `names` reads squares and options.
//!
//! May import: `problem`, `error`, `types`.

mod captions;
mod drawing;
mod file;
mod names;
mod position;
mod rows;
mod signs;
mod statements;
#[cfg(test)]
mod tests;
mod text;

pub use signs::Signs;
