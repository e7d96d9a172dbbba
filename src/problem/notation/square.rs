//! Reads a square in chess notation.

use std::str::FromStr;

use crate::error::{Error, Result};
use crate::terms::{LETTERS, Square};

impl Square {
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
