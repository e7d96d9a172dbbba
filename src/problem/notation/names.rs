//! Reads what has a name: squares in chess notation, and the options.

use std::fmt::Display;
use std::str::FromStr;

use crate::error::{Error, Result};
use crate::problem::definition::Turn;
use crate::types::{Engine, Kernel, LETTERS, Square, Variant};

/// The one of `all` that is displayed as `text`, in any case.
fn named<T: Copy + Display>(what: &'static str, all: &[T], text: &str) -> Result<T> {
    let found = all.iter().copied().find(|value| value.to_string().eq_ignore_ascii_case(text.trim()));
    found.ok_or_else(|| Error::UnknownName { what, text: text.into(), names: all.iter().map(T::to_string).collect() })
}

/// Reads each of these options by its name.
macro_rules! from_name {
    ($($option:ty => $what:literal),+) => {
        $(impl FromStr for $option {
            type Err = Error;

            fn from_str(text: &str) -> Result<Self> {
                named($what, Self::ALL, text)
            }
        })+
    };
}

from_name!(Engine => "engine", Kernel => "kernel", Turn => "turn");

impl FromStr for Variant {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        named("variant", Self::ALL, text).map_err(|_| Error::UnknownVariant(text.to_owned()))
    }
}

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
    fn each_option_reads_as_it_displays() {
        assert!(Engine::ALL.iter().all(|&engine| engine.to_string().parse().ok() == Some(engine)));
        assert!(Kernel::ALL.iter().all(|&kernel| kernel.to_string().parse().ok() == Some(kernel)));
        assert!(Turn::ALL.iter().all(|&turn| turn.to_string().parse().ok() == Some(turn)));
        assert_eq!("AVX2".parse::<Kernel>().unwrap(), Kernel::Avx2);
    }

    #[test]
    fn another_name_is_refused_with_the_known_ones() {
        let error = "third".parse::<Turn>().unwrap_err();
        assert_eq!(error.to_string(), r#"there is no turn "third": give one of half, quarter"#);
    }

    #[test]
    fn squares_round_trip() {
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
