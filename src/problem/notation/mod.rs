//! Reads squares and boards as people write them. A file is read whole, or refused with the line and the cause.
//!
//! `read` picks the notation by its mark. Each has a reader: `drawing` for boards drawn row by row, and `asp`,
//! `csplib`, `fen`, `jsonl` and `permutation`. They share `text`, `tokens` and `rows`, and `captions` checks the text
//! around a board. `write` is the way back. `names` reads the options' names.
//!
//! May import: `problem`, `error`, `terms`.

mod asp;
mod captions;
mod csplib;
mod drawing;
mod fen;
mod jsonl;
mod names;
mod permutation;
mod read;
mod rows;
mod square;
#[cfg(test)]
mod tests;
mod text;
mod tokens;
mod write;
