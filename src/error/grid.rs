//! The ways in which a file can fail to hold a board.

use std::io;

use crate::types::MAX_BOARD_BYTES;

/// Why a file holds no board. Lines and columns count from 1, as an editor shows them.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum GridError {
    /// The source could not be read.
    #[error("cannot read the board: {0}")]
    Unreadable(io::Error),

    /// The source is far longer than any board. The rest of it was not read.
    #[error("this is no board: it is longer than {} KiB", MAX_BOARD_BYTES / 1024)]
    TooLong,

    /// There are no cells at all.
    #[error("there is no board here: expected rows of {LEGEND}")]
    Empty,

    /// A character is neither a cell nor a separator.
    #[error("line {line}, column {column}: unknown character {found:?}; a cell is {LEGEND}. {OTHER_SIGNS}")]
    UnknownCharacter {
        /// The line of the character.
        line: usize,
        /// Its column.
        column: usize,
        /// The character.
        found: char,
    },

    /// Some free squares seem to be left blank, in a way that cannot be told from padding.
    #[error("line {line}: blanks could be free squares or padding here; write a . on each free square")]
    EmptyCells {
        /// The first line with such a cell.
        line: usize,
    },

    /// A row is longer or shorter than the others.
    #[error("line {line}: row {row} has a length of {cells}, where {expected} is expected; give each square one sign")]
    Ragged {
        /// The line where the row starts.
        line: usize,
        /// Which row it is, from 1 at the top.
        row: usize,
        /// Its number of cells.
        cells: usize,
        /// The number of cells that it should have.
        expected: usize,
    },

    /// There are more or fewer rows than columns.
    #[error("line {line}: the grid that starts here is not square: it is {rows} high and {columns} wide; {ONE_SQUARE}")]
    NotSquare {
        /// The line of the first row.
        line: usize,
        /// The number of rows.
        rows: usize,
        /// The number of cells in each.
        columns: usize,
    },

    /// A line breaks the rules of the file's notation.
    #[error("line {line}: {cause}")]
    Malformed {
        /// The line.
        line: usize,
        /// What is wrong with it.
        cause: String,
    },

    /// The file could mean more than one board.
    #[error("line {line}: {cause}")]
    Ambiguous {
        /// The line that raises the doubt.
        line: usize,
        /// What is in doubt.
        cause: &'static str,
    },

    /// The text states no [`Signs`](crate::Signs).
    #[error("{0}; state signs as in 'queen=O free=* barred=.'")]
    Signs(String),
}

impl GridError {
    /// The cause may quote the file, so its control characters are escaped.
    pub(crate) fn malformed(line: usize, cause: impl AsRef<str>) -> Self {
        let shown = |c: char| if c.is_control() { c.escape_default().to_string() } else { c.to_string() };
        Self::Malformed { line, cause: cause.as_ref().chars().map(shown).collect() }
    }
}

const LEGEND: &str = "Q (a queen), X, # or * (barred), or . or _ (free)";
const OTHER_SIGNS: &str = "Mend it, or state other signs as in --signs 'queen=O free=-'";
const ONE_SQUARE: &str = "draw one whole board, with a . on each free square";
