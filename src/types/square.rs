//! Squares in chess notation.

use std::fmt;

/// The letters that name files.
pub(crate) const LETTERS: usize = 26;

/// A square in chess notation: `a1` is the bottom left, and the files go on after `z` with `aa`, `ab` and so on.
///
/// ```
/// let square: nqueens::Square = "B4".parse()?;
/// assert_eq!(square, nqueens::Square::new(1, 3));
/// assert_eq!(square.to_string(), "b4");
/// # Ok::<(), nqueens::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Square {
    file: usize,
    rank: usize,
}

impl Square {
    /// The square on a file, from 0 at the left, and a rank, from 0 at the bottom.
    pub fn new(file: usize, rank: usize) -> Self {
        Self { file, rank }
    }

    /// The file, from 0 at the left.
    pub fn file(self) -> usize {
        self.file
    }

    /// The rank, from 0 at the bottom.
    pub fn rank(self) -> usize {
        self.rank
    }
}

impl fmt::Display for Square {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{}{}", file_name(self.file), self.rank as u128 + 1))
    }
}

/// Files are named as a spreadsheet's columns are.
fn file_name(file: usize) -> String {
    let mut name = (file / LETTERS).checked_sub(1).map(file_name).unwrap_or_default();
    name.push(char::from(b'a' + (file % LETTERS) as u8));
    name
}
