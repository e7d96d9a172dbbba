//! Reads a board that is drawn row by row.
//!
//! `array`, `table` and `grid` each find the rows of one layout. What follows is the same for all: `blanks` tells
//! padding from free squares, `labels` turns the board as its ranks and files say, `margins` accounts for the lines
//! around it, and `alphabet` knows the cells. `read` runs these steps.
//!
//! May import: `problem`, `error`, `terms`.

mod alphabet;
mod array;
mod blanks;
mod grid;
mod labels;
mod margins;
mod read;
mod table;

pub(super) use labels::is_file_labels;
pub(super) use read::{has_rows, read, why_no_rows};
