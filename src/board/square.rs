//! Squares in chess notation.

use std::fmt;
use std::str::FromStr;

use crate::error::{Error, Result};

const LETTERS: usize = 26;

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

    /// Whether a queen here attacks another square.
    pub(super) fn attacks(self, other: Self) -> bool {
        let (across, up) = (self.file.abs_diff(other.file), self.rank.abs_diff(other.rank));
        self != other && (across == 0 || up == 0 || across == up)
    }

    fn parse(text: &str) -> Option<Self> {
        let (letters, digits) = text.split_at(text.find(|c: char| c.is_ascii_digit())?);
        let file = letters.chars().try_fold(0usize, |file, letter| {
            let place_in_alphabet = letter.to_digit(36)? as usize - 9;
            file.checked_mul(LETTERS)?.checked_add(place_in_alphabet)
        })?;
        let rank: usize = digits.parse().ok()?;
        Some(Self::new(file.checked_sub(1)?, rank.checked_sub(1)?))
    }
}

impl FromStr for Square {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Self::parse(text.trim()).ok_or_else(|| Error::NotASquare(text.to_owned()))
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_round_trip() {
        for (name, file, rank) in [("a1", 0, 0), ("h8", 7, 7), ("z10", 25, 9), ("aa1", 26, 0), ("af32", 31, 31)] {
            assert_eq!(name.parse::<Square>().unwrap(), Square::new(file, rank));
            assert_eq!(Square::new(file, rank).to_string(), name);
        }
    }

    #[test]
    fn other_text_is_no_square() {
        let huge = ["a999999999999999999999999", "zzzzzzzzzzzzzzzzzzzzzzzz1"];
        for text in ["", "a", "4", "a0", "4b", "a-1", "a+1", "a 1", "a1b2", "é1"].into_iter().chain(huge) {
            assert!(matches!(text.parse::<Square>(), Err(Error::NotASquare(_))), "{text}");
        }
    }
}
